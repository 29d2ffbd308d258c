"""Accepting and dismissing proposals, in one frame or many."""

from collections.abc import Callable, Sequence

from ...core import proposal_stretches as stretches
from ...core.proposals import Place
from ..actions import Actions, Command
from ..timeline.view import TimelineView
from .outlines import Outlines

COMMANDS = ("accept_here", "accept_range", "dismiss_here", "dismiss_range")


class Settling:
    def __init__(self, outlines: Outlines, actions: Actions, view: TimelineView) -> None:
        self._outlines, self._session, self._view = outlines, outlines.session, view
        actions.add(
            "Instruments",
            Command(
                "accept_here", "Accept this frame's proposals", lambda: self.accept(self.here), ("Shift+Y",), "check"
            ),
            Command(
                "accept_range",
                "Accept proposals up to here, or in the marked range",
                lambda: self.accept(self.watched),
                ("Ctrl+Shift+Y",),
                "check-all",
            ),
            Command(
                "dismiss_here", "Dismiss this frame's proposals", lambda: self.dismiss(self.here), ("Shift+N",), "close"
            ),
            Command(
                "dismiss_range",
                "Dismiss proposals from here on, or in the marked range",
                lambda: self.dismiss(self.coming),
                ("Ctrl+Shift+N",),
                "close-box-multiple-outline",
            ),
            Command("next_stop", "Go to where following stopped", self._go_to_stop, ("Shift+T",)),
        )
        self._accept_range = actions["accept_range"]
        view.marks_changed.connect(self._name_range)
        self._name_range()

    @property
    def here(self) -> list[Place]:
        return [one.place for one in self._outlines.proposals.values()]

    @property
    def watched(self) -> list[Place]:
        return self._marked_or(stretches.up_to)

    @property
    def coming(self) -> list[Place]:
        return self._marked_or(stretches.onward)

    def accept(self, places: Sequence[Place], only: str | None = None) -> None:
        self._settle(self._session.project.proposals.accept, [one for one in places if not one.is_stop], only)

    def dismiss(self, places: Sequence[Place], only: str | None = None) -> None:
        self._settle(self._session.project.proposals.dismiss, places, only)

    def _settle(self, settle: Callable[[list[Place]], None], places: Sequence[Place], only: str | None) -> None:
        if chosen := [place for place in places if only in (None, place.instrument)]:
            settle(chosen)
        else:
            self._session.hinted.emit(
                f"There are no proposals {'in the marked range' if self._view.marks else 'here'}."
            )

    def _name_range(self) -> None:
        self._accept_range.setIconText("Marked range" if self._view.marks else "Up to here")

    def _marked_or(self, choose: Callable[..., list[Place]]) -> list[Place]:
        outlines = self._outlines
        if marks := self._view.marks:
            return [place for place in outlines.all_places if place.frame in range(*marks)]
        return choose(outlines.all_places, outlines.annotated, self._session.player.frame)

    def _go_to_stop(self) -> None:
        """The next one, and after the last the first."""
        player = self._session.player
        stops = [place for place in self._outlines.all_places if place.is_stop]
        if stop := min(stops, key=lambda place: (place.frame <= player.frame, place.frame), default=None):
            player.pause()
            player.seek(stop.frame)
            self._outlines.choose(stop.instrument)
        else:
            self._session.hinted.emit("Following has not lost an instrument in this video.")
