"""The stretch under review, and the list that it comes from: the queue, or what a figure was asked for."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, Signal

from ...core.comparison import Pieces
from ...core.labels import LabelClass, Recording
from ...core.review.decisions import was_undone
from ...core.review.stretches import Listing, Stretch, queue, stretch_at
from ..session import Session
from ..timeline.view import TimelineView
from .state import ReviewState

_SHORTEST_LOOP_SECONDS = 1.0
FILTERS = {"all": "All", "rejected": "Rejected", "disputed": "Disagreements", "video": "This video"}


class Cursor(QObject):
    moved = Signal()
    listed = Signal()

    def __init__(self, session: Session, state: ReviewState, view: TimelineView) -> None:
        super().__init__(session)
        self._session, self._state, self._view = session, state, view
        self.listing = Listing([], 0)
        self.selection = ""
        """What the listing is, if it is not the queue."""
        self.place = 0
        self._only: Callable[[Pieces], np.ndarray] | None = None
        self._left: Stretch | None = None
        self.current: Stretch | None = None
        self._is_on = self._is_pinned = self._is_moving = False
        self._last_decided: list[Stretch] = []
        self._classes: list[LabelClass] = []
        state.source_changed.connect(self._start_over)
        state.threshold_moved.connect(self._drop_stale_selection)
        state.changed.connect(self._refresh)
        session.recording_changed.connect(self._follow)
        session.player.moved.connect(self._on_playhead)
        view.marks_changed.connect(self._on_marks)

    @property
    def is_listed(self) -> bool:
        """Whether the current stretch came from the list, with its ends moved or not."""
        listed, current = self.listing.stretches[self.place : self.place + 1], self.current
        return any(
            current and one.recording == current.recording and one.start < current.stop and current.start < one.stop
            for one in listed
        )

    def set_on(self, is_on: bool) -> None:
        if self._is_on and not is_on:
            self._session.player.pause()
            self._set(None)
        self._is_on = is_on

    def narrow(self, name: str) -> None:
        """The queue, to one of `FILTERS`. “This video” stays with the one that is open now."""
        shown, state = self._session.recording, self._state
        filters: dict[str, Callable[[Pieces], np.ndarray]] = {
            "rejected": lambda stretches: stretches.rejected,
            "disputed": lambda stretches: stretches.is_labelled,
            "video": lambda stretches: (
                stretches.videos == (state.review.number_of(shown.id) if state.review and shown else -1)
            ),
        }
        self._only, self.selection, self.place = filters.get(name), "", 0
        self._refresh()

    def select(self, title: str, listing: Listing, place: int = 0) -> None:
        if listing.stretches:
            self.selection, self.listing = title, listing
            self.listed.emit()
            self.go_to_place(place)
        else:
            self._session.hinted.emit("No frames are there.")

    def back(self) -> bool:
        """Esc: from a similar moment to its stretch, and else to the queue. Says whether there was anything to do."""
        if self._left:
            self.play(self._left)
            return True
        had_one = bool(self.selection or self._is_pinned)
        self.drop_selection()
        return had_one

    def drop_selection(self) -> None:
        self.place = 0 if self.selection else self.place
        self.selection, self._is_pinned = "", False
        self._refresh()

    def look_at(self, recording: Recording, frame: int) -> None:
        """For a moment, after which `back` returns."""
        left = self._left or self.current
        self.visit(recording, frame)
        self._left = left
        self._session.hinted.emit("Esc goes back to the stretch.")

    def step(self, direction: int) -> None:
        """After a look elsewhere, back to where the list was left."""
        self.go_to_place(self.place + direction if self.is_listed else self.place)

    def go_to_place(self, place: int) -> None:
        if 0 <= place < len(self.listing.stretches):
            self.place = place
            self.play(self.listing.stretches[place])
        else:
            self._session.hinted.emit("That is the end of the list.")

    def play(self, stretch: Stretch) -> None:
        self.visit(stretch.recording, stretch.start)
        player, scale = self._session.player, self._view.time_scale
        start, stop = (player.clock.time_of(frame) for frame in (stretch.start, stretch.stop))
        padding = max(_SHORTEST_LOOP_SECONDS - (stop - start), 0) / 2
        first, last = (player.clock.nearest_boundary(time) for time in (start - padding, stop + padding))
        self._set(stretch)
        player.loop = range(first, last)
        if not scale.start <= start <= stop <= scale.stop or (stop - start) * scale.pixels_per_second < 8:
            margin = 8 * (stop - start + 2 * padding)
            self._view.show_range(start - margin, stop + margin)
        player.play()

    def visit(self, recording: Recording, frame: int) -> None:
        session = self._session
        session.player.pause()
        self._is_pinned, self._is_moving, self._left = False, True, None
        try:
            if session.recording is None or session.recording.id != recording.id:
                session.show(recording)
            session.player.seek(frame)
        finally:
            self._is_moving = False
        self._follow()

    def set_end(self, is_start: bool, frame: int | None = None) -> None:
        """By default to the playhead. The stretch then stays, while the playhead goes to look for its other end."""
        if current := self.current:
            frame = self._session.player.frame if frame is None else frame
            start, stop = (frame, max(current.stop, frame + 1)) if is_start else (min(current.start, frame), frame + 1)
            self._is_pinned = True
            self._set(replace(current, start=start, stop=stop))

    def decide(self, decision: Callable[[Stretch], object]) -> None:
        """Stores it, and moves on: down the list, or along the video if the stretch was not from the list."""
        stretch, was_listed = self.current, self.is_listed
        assert stretch is not None
        decision(stretch)
        review = self._state.settled()
        if self.selection and was_listed:
            rest = [one for place, one in enumerate(self.listing.stretches) if place != self.place]
            self.listing, self.selection = Listing(rest, self.listing.total - 1), self.selection if rest else ""
        self._refresh()
        self._last_decided.append(stretch)
        if was_listed and self.listing.stretches:
            self.go_to_place(self.place)
        elif not was_listed and review and (following := stretch_at(review, stretch.recording, stretch.stop)):
            self.play(replace(following, start=stretch.stop))
        else:
            self.visit(stretch.recording, stretch.start)

    def _start_over(self) -> None:
        self._left = None
        self.selection, self.place, self._last_decided, self._is_pinned = "", 0, [], False
        if self._is_on:
            self._session.player.pause()
            self._set(None)

    def _drop_stale_selection(self) -> None:
        self.selection = ""

    def _refresh(self) -> None:
        review, was_listed = self._state.review, self.is_listed
        if review and review.classes != self._classes:  # a selection's stretches count in the old ones
            self._classes, self.selection = review.classes, ""
        if not self.selection:
            self.listing = queue(review, self._only) if review else Listing([], 0)
        stretches = self.listing.stretches
        if was_listed and self.current and self.current in stretches:
            self.place = stretches.index(self.current)
        self.place = min(self.place, max(len(stretches) - 1, 0))
        self.listed.emit()
        if review and self._last_decided and was_undone(review, self._last_decided[-1]):
            undone = self._last_decided.pop()
            self.place = stretches.index(undone) if undone in stretches else self.place
            self.play(undone)
        elif self._is_pinned:
            self._set(self.current, keep_loop=True)
        elif self.current and self.current in stretches and not self.selection:
            self._set(stretches[stretches.index(self.current)], keep_loop=True)
        elif not (self.selection and was_listed):
            self._follow()

    def _on_playhead(self, frame: int) -> None:
        current = self.current
        is_within = current and (current.start <= frame < current.stop or frame in self._session.player.loop)
        if not is_within and not self._is_pinned:
            self._follow()

    def _follow(self) -> None:
        """A key applies to what is on screen."""
        session, review = self._session, self._state.review
        if self._is_on and not self._is_moving:
            self._is_pinned = False
            recording = session.recording
            self._set(stretch_at(review, recording, session.player.frame) if review and recording else None)

    def _on_marks(self) -> None:
        """A drag with Shift chooses any stretch."""
        session, review, marks = self._session, self._state.review, self._view.marks
        if self._is_on and not self._is_moving and marks and review and session.recording:
            middle = stretch_at(review, session.recording, sum(marks) // 2)
            self._is_pinned = middle is not None
            self._set(middle and replace(middle, start=marks[0], stop=marks[1]))

    def _set(self, stretch: Stretch | None, keep_loop: bool = False) -> None:
        self.current, self._is_moving = stretch, True
        self._view.set_marks((stretch.start, stretch.stop) if stretch else None)
        self._is_moving = False
        if not keep_loop:
            self._session.player.loop = range(0)
        self.moved.emit()
