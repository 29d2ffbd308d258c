"""What a person points at, to have it outlined. A prompt is these in the order in which they were given."""

from typing import NamedTuple

from .labels import Point


class Click(NamedTuple):
    point: Point
    is_inside: bool = True


class Box(NamedTuple):
    corner: Point
    opposite: Point


Prompt = tuple[Click | Box, ...]
