"""Overlaps making the next items with using this one."""

from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from typing import TypeVar

from .ranks import usable_cores

Item = TypeVar("Item")
_MOST_THREADS = 8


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


def side_by_side(
    make: Callable[[Sequence[int]], Iterator[Item]], numbers: Sequence[int], longest_turn: int
) -> Generator[Item, None, None]:
    """An item for each number, in order. A thread for each core takes some in a row, since a video is slow to seek in.

    That keeps every core busy, which one decoder with threads of its own does not.
    """
    count = min(usable_cores(), _MOST_THREADS)
    rounds = -(-len(numbers) // (count * longest_turn))
    turns = [place * rounds * count // len(numbers) % count for place in range(len(numbers))]
    with ExitStack() as stack:
        makers = {}
        for own in set(turns):
            share = [number for number, turn in zip(numbers, turns, strict=True) if turn == own]
            makers[own] = stack.enter_context(closing(Ahead(make(share), longest_turn)))
        for turn in turns:
            yield next(makers[turn])
