"""Which proposals a command means, when the user has marked no range."""

from collections.abc import Collection, Container, Sequence
from itertools import count, takewhile

from .proposals import Place, Proposal


def up_to(places: Sequence[Place], outlined: Container[int], frame: int) -> list[Place]:
    """From where following began to this frame, which is what somebody has seen who watched it."""
    return [place for place in _stretch(places, outlined, frame) if (frame - place.frame) * place.direction >= 0]


def onward(places: Sequence[Place], outlined: Container[int], frame: int) -> list[Place]:
    """From this frame to where following ended."""
    return [place for place in _stretch(places, outlined, frame) if (place.frame - frame) * place.direction >= 0]


def after_correction(corrected: Proposal, places: Sequence[Place], outlined: Collection[int]) -> range:
    """The frames to follow again, from the corrected one to the instrument's next contour at most.

    Only a loss is tried again. Where the user cancelled, dismissed or accepted, that stands.
    """
    frame, direction = corrected.frame, corrected.place.direction
    own = {place.frame: place for place in places if place.instrument == corrected.instrument}
    if corrected.until is None or not direction:
        return range(0)
    stretch = list(takewhile(own.__contains__, count(frame + direction, direction)))
    is_lost = own[stretch[-1]].is_stop if stretch else corrected.place.is_stop
    last = corrected.until - direction if is_lost else [frame, *stretch][-1]
    ahead = takewhile(lambda one: one not in outlined, range(frame + direction, last + direction, direction))
    return range(frame, frame + direction * (1 + sum(1 for _ in ahead)), direction)


def _stretch(places: Sequence[Place], outlined: Container[int], frame: int) -> list[Place]:
    """Those with no empty frame between them and this one, that were followed the same way as the nearest."""
    proposed = {place.frame for place in places}
    unbroken = {
        one
        for step in (-1, 1)
        for one in takewhile(lambda one: one in proposed or one in outlined or one == frame, count(frame, step))
    }
    near = [place for place in places if place.frame in unbroken]
    nearest = min(near, key=lambda place: abs(place.frame - frame), default=None)
    return [place for place in near if nearest and place.direction == nearest.direction]
