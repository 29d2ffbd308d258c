"""Counts and lists in sentences."""

import re
from collections.abc import Sequence


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 'es' if noun.endswith(('s', 'ch')) else 's'}"


def distinguishing_parts(names: Sequence[str]) -> list[str]:
    """Without the words that all of them start or end with, for where there is little room."""
    words = [re.split(r"(?<=[_ -])", name) for name in names]
    while len(words) > 1 and min(map(len, words)) > 1:
        shared_end = next((end for end in (0, -1) if len({own[end] for own in words}) == 1), None)
        if shared_end is None:
            break
        for own in words:
            del own[shared_end]
    return ["".join(own).strip("_ -") for own in words]


def listed(names: Sequence[str], total: int = 0, most: int = 8) -> str:
    hidden = max(total, len(names)) - min(len(names), most)
    return ", ".join(names[:most]) + (f" and {hidden} more" if hidden else "")


def add_once(lines: list[str], line: str) -> None:
    if line not in lines:
        lines.append(line)
