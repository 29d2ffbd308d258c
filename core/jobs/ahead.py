"""Overlaps making the next items with using this one."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")


class Ahead(Iterator[Item]):
    """The same items, made on another thread from now on. Close this before closing what they are read from."""

    def __init__(self, items: Iterator[Item], count: int = 1) -> None:
        self._items, self._maker = items, ThreadPoolExecutor(1)
        self._coming = deque(self._maker.submit(next, items, None) for _ in range(count))

    def __next__(self) -> Item:
        item = self._coming.popleft().result()
        self._coming.append(self._maker.submit(next, self._items, None))
        if item is None:
            raise StopIteration
        return item

    def close(self) -> None:
        self._maker.shutdown(cancel_futures=True)
