"""This process's place among those that torchrun has started, and its share of the machine."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self, TypeVar

Item = TypeVar("Item")


@dataclass(frozen=True, slots=True)
class Rank:
    number: int = 0
    count: int = 1

    @classmethod
    def overall(cls) -> Self:
        return cls._read("RANK", "WORLD_SIZE")

    @classmethod
    def on_this_machine(cls) -> Self:
        return cls._read("LOCAL_RANK", "LOCAL_WORLD_SIZE")

    @property
    def leads(self) -> bool:
        """The leader alone reports, and writes what all have made together."""
        return self.number == 0

    def share(self, items: Sequence[Item]) -> Sequence[Item]:
        return items[self.number :: self.count]

    @classmethod
    def _read(cls, number: str, count: str) -> Self:
        # Clusters set such names for other reasons too, and a lone process must never do just a part.
        return cls(int(os.environ[number]), int(os.environ[count])) if "TORCHELASTIC_RUN_ID" in os.environ else cls()


def usable_cores() -> int:
    """A cluster's scheduler may allow fewer than the machine has."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(cores // Rank.on_this_machine().count, 1)
