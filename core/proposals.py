"""Outlines that a model suggests. They are not labels until a person accepts them."""

from dataclasses import dataclass
from typing import NamedTuple

from .contour_edits import Pieces
from .labels import Origin

LEFT, DOUBTFUL, UNLIKE = (
    "left the picture",
    "could not be followed with confidence",
    "is not confirmed by the CAD model",
)


class Place(NamedTuple):
    """A proposal without its outline, of which a video can have many thousands."""

    instrument: str
    frame: int
    until: int | None
    is_stop: bool

    @property
    def direction(self) -> int:
        """That of following, or 0."""
        return 0 if self.until is None else 1 if self.until > self.frame else -1


@dataclass(frozen=True, slots=True)
class Proposal:
    """With no pieces it is a stop, which marks where the instrument was lost."""

    instrument: str
    frame: int
    pieces: Pieces
    origin: Origin
    doubt: str = ""
    until: int | None = None
    """The first frame beyond the range that was being followed."""

    @property
    def place(self) -> Place:
        return Place(self.instrument, self.frame, self.until, not self.pieces)
