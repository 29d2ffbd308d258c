"""Class colours. Grey means unknown and red means missed, so no class may look like either."""

import colorsys
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from .errors import UserError

UNKNOWN_GREY = "#8c9199"
MISSED_RED = "#e5252f"

# The first six are from Okabe and Ito's palette for colour-blind readers. The rest differ from them in lightness too.
PALETTE = (
    *("#56b4e9", "#e69f00", "#009e73", "#f0e442", "#cc79a7", "#0072b2"),
    *("#a6f0d5", "#7b4fe0", "#ffd1a1", "#8a7a12", "#d5c2ff", "#0b6b6b"),
)


def _further_colours() -> Iterator[str]:
    """For studies with dozens of steps. Hues are a golden angle apart, without the reds, at three lightnesses."""
    for place in range(48):
        hue, (saturation, value) = (
            0.07 + 0.84 * (place * 0.618 % 1),
            ((0.8, 0.85), (0.4, 0.95), (0.75, 0.55))[place % 3],
        )
        yield "#" + bytes(round(255 * part) for part in colorsys.hsv_to_rgb(hue, saturation, value)).hex()


def rgb_of(colour: str) -> tuple[int, int, int]:
    red, green, blue = bytes.fromhex(colour[1:])
    return red, green, blue


def least_used_colour(in_use: Iterable[str]) -> str:
    return min((*PALETTE, *_further_colours()), key=Counter(in_use).__getitem__)


def checked_colour(colour: str) -> str:
    if not re.fullmatch(r"#[0-9a-fA-F]{6}", colour):
        raise UserError(f"“{colour}” is not a colour. Write it like #56b4e9.")
    hue, saturation, value = colorsys.rgb_to_hsv(*(part / 255 for part in rgb_of(colour)))
    if saturation < 0.15 or value < 0.15:
        raise UserError("Grey marks unknown activity. Choose a stronger colour.")
    if min(hue, 1 - hue) < 15 / 360 and saturation > 0.55:
        raise UserError("Red marks unknown activity that a model missed. Choose another colour.")
    return colour.lower()


def ink_for(background: str) -> str:
    """Black or white, whichever reads better."""
    red, green, blue = rgb_of(background)
    return "#101216" if 0.299 * red + 0.587 * green + 0.114 * blue > 125 else "#ffffff"
