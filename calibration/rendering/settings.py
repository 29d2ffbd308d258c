"""What to render. The window and --help read this, so it imports nothing heavy."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from ...core.errors import UserError

if TYPE_CHECKING:
    from ..equipment import Equipment

SWITCHES = {
    "lights": "The number, type, place and strength of the lights",
    "backgrounds": "Turned, tinted and zoomed backgrounds",
    "unrelated": "Unrelated pictures among the backgrounds",
    "colour": "The instrument's colour, and a dark or a metal shaft",
    "gloss": "The instrument's gloss",
    "scratches": "Scratches in the normal map",
    "bumps": "Bumps in the normal map",
    "separately": "Each instrument's surface on its own",
    "shadows": "The instrument's shadow on the background",
}
HELPFUL = tuple(name for name in SWITCHES if name not in ("gloss", "bumps"))
PATH_TRACED, CUT_AND_PASTE = "path-traced", "cut-and-paste"
INSTRUMENTS = {"1": 0.0, "1-2": 0.3, "2": 1.0}
"""The share of pictures that have two."""
MOST_INSTRUMENTS = 2
MOST_PICTURES = 1_000_000
SAMPLES = (4, 12, 16, 36, 64, 144, 256)
"""Those that can be stratified, and shared evenly among the lights."""
SIDES = (64, 2048)


@dataclass(frozen=True, slots=True)
class Scale:
    pictures: int
    side: int
    samples: int


SCALES = {"small": Scale(8_000, 160, 12), "paper": Scale(90_000, 320, 36)}


@dataclass(frozen=True, slots=True)
class RenderSettings:
    side: int = SCALES["small"].side
    """The picture's longer one, in pixels."""
    samples: int = SCALES["small"].samples
    """Paths for each pixel."""
    switches: list[str] = field(default_factory=lambda: list(HELPFUL))
    method: str = PATH_TRACED
    instruments: str = "1-2"
    distances: list[float] | None = None
    """The tip's nearest and furthest, in millimetres. By default they follow from the shaft's width."""
    seed: int = 0

    def __post_init__(self) -> None:
        choices = (
            ("randomisation", self.switches, SWITCHES),
            ("method", [self.method], (PATH_TRACED, CUT_AND_PASTE)),
            ("number of instruments", [self.instruments], INSTRUMENTS),
        )
        for kind, given, known in choices:
            for name in set(given) - set(known):
                raise UserError(f"There is no {kind} “{name}”. Choose from: {', '.join(known)}.")
        if self.samples not in SAMPLES:
            raise UserError(f"Choose the paths for each pixel from: {', '.join(map(str, SAMPLES))}.")
        if not SIDES[0] <= self.side <= SIDES[1]:
            raise UserError(f"A picture's longer side must be from {SIDES[0]} to {SIDES[1]} pixels, not {self.side}.")
        if self.distances and not (len(self.distances) == 2 and 0 < self.distances[0] <= self.distances[1] <= 5000):
            raise UserError("Give the tip's nearest and furthest distance in millimetres, such as 40,150.")


@dataclass(frozen=True, slots=True)
class Recipe:
    equipment: "Equipment"
    settings: RenderSettings
    backgrounds: Sequence[Path] = ()
    """By default, the videos of the project or the calibration job."""
    unrelated: Sequence[Path] = ()
    """By default, random shapes."""
