"""The values that people enter."""

import unicodedata
import uuid
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Origin = Literal["person", "import", "model", "review", "followed", "projected", "copied"]
"""`model` is an accepted prediction or a clicked outline, and `review` a person's answer to a prediction.

An outline can also be followed through the video, found from the projected CAD model, or copied from another frame.
"""
BY_MODEL = ("model", "followed", "projected")
Point = tuple[float, float]
Ring = tuple[Point, ...]

UNKNOWN = "unknown"
"""The id and name of the built-in class for "truly outside the classes". It is never trained."""
CONSENSUS = "consensus"
"""The rater whose labels settle where the others differ."""
SET_ASIDE = " (copy)"
"""After a rater's name, for their labels from a copy that clashed with those here."""
DEFAULT_LANE = "activity"


def new_id() -> str:
    return str(uuid.uuid4())


def name_key(name: str) -> str:
    """Names that differ only in case, spacing or a closing full stop are the same name."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split()).removesuffix(".")


class Region(NamedTuple):
    """The endoscope's picture, in pixels of the frame as displayed."""

    left: int
    top: int
    width: int
    height: int


@dataclass(frozen=True, slots=True)
class Recording:
    id: str
    name: str
    frames: int
    width: int
    height: int
    duration: float
    region: Region
    damage: str = ""

    @property
    def code(self) -> str:
        """Stands for it in exports where its name must not. It is the same in every copy of the project."""
        return f"V{self.id[:8].upper()}"


@dataclass(frozen=True, slots=True)
class LabelClass:
    id: str
    name: str
    colour: str
    key: str = ""
    description: str = ""


@dataclass(frozen=True, slots=True)
class Lane:
    id: str
    name: str


@dataclass(frozen=True, slots=True)
class Track:
    """One rater's labels in one lane of one recording. Its segments never overlap."""

    recording: str
    lane: str
    rater: str


@dataclass(frozen=True, slots=True)
class Segment:
    """An activity over frames `start` up to, but not including, `stop`."""

    start: int
    stop: int
    label: str
    note: str = ""
    open_from: int | None = None
    """Nobody has set the end, nor watched from this frame on."""
    origin: Origin = "person"
    id: str = field(default_factory=new_id, compare=False)

    @property
    def confirmed_stop(self) -> int:
        return self.stop if self.open_from is None else self.open_from


@dataclass(frozen=True, slots=True)
class Instrument:
    """One physical instrument in one recording, the same across frames."""

    id: str
    recording: str
    name: str
    colour: str


@dataclass(frozen=True, slots=True)
class Piece:
    outline: Ring
    holes: tuple[Ring, ...] = ()


@dataclass(frozen=True, slots=True)
class Contour:
    """All that is visible of an instrument in one frame."""

    instrument: str
    frame: int
    rater: str
    pieces: tuple[Piece, ...]
    origin: Origin = "person"
