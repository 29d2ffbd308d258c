"""Counts and lists in sentences."""

from collections.abc import Sequence


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 'es' if noun.endswith(('s', 'ch')) else 's'}"


def listed(names: Sequence[str], total: int = 0, most: int = 8) -> str:
    hidden = max(total, len(names)) - min(len(names), most)
    return ", ".join(names[:most]) + (f" and {hidden} more" if hidden else "")
