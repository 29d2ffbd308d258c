"""Counts and lists in sentences."""

import re
from collections.abc import Sequence
from os.path import commonprefix


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 'es' if noun.endswith(('s', 'ch')) else 's'}"


def distinguishing_parts(names: Sequence[str]) -> list[str]:
    """Without the words that all of them start or end with, for where there is little room."""
    words = [re.split(r"(?<=[_ -])", name) for name in names]
    fewest = min(map(len, words), default=0)
    first = min(len(commonprefix(words)), fewest - 1)
    last = min(len(commonprefix([own[::-1] for own in words])), fewest - 1 - first)
    return ["".join(own[first : len(own) - last]).strip("_ -") for own in words] if len(names) > 1 else list(names)


def listed(names: Sequence[str], total: int = 0, most: int = 8) -> str:
    hidden = max(total, len(names)) - min(len(names), most)
    return ", ".join(names[:most]) + (f" and {hidden} more" if hidden else "")
