"""The keys of the Review workspace."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtGui import QCursor

from ...core.clock import format_time
from ...core.errors import UserError
from ...core.labels import LabelClass
from ...core.review import Review, decisions
from ...core.review.stretches import Stretch
from ..actions import Command
from ..class_menus import ClassPopup, ClassShortcuts
from ..widgets import ask_text
from ..workspace import Shared
from .cursor import Cursor
from .state import ReviewState

_THRESHOLD_STEP = 0.05
"""Of the scores' standard deviation."""


class Deciding:
    def __init__(self, shared: Shared, state: ReviewState, cursor: Cursor) -> None:
        self._session, self._canvas, self._state, self._cursor = shared.session, shared.canvas, state, cursor
        add = partial(shared.actions.add, "Review")
        add(
            Command("next_stretch", "Next in the list", partial(cursor.step, 1), ("Down",), "chevron-down"),
            Command("previous_stretch", "Previous in the list", partial(cursor.step, -1), ("Up",), "chevron-up"),
        )
        add(
            Command("accept", "Accept the prediction\tEnter", self.accept),
            Command("review_relabel", "Relabel…", lambda: self.offer_classes(QCursor.pos()), ("R",)),
            Command("stretch_in", "Start the stretch at the playhead", partial(cursor.set_end, True), ("I",)),
            Command("stretch_out", "End the stretch at the playhead", partial(cursor.set_end, False), ("O",)),
        )
        self.class_keys = ClassShortcuts(shared.session, shared.actions.menus["Review"].addMenu("Label as"), self.label)
        add(
            Command(
                "accept_video",
                "Accept this video's predictions where it is unlabelled",
                self._accept_video,
                ("Shift+Return", "Shift+Enter"),
            )
        )
        add(
            Command("reject_more", "Lower the threshold", partial(self._nudge, -1), ("[",), repeats=True),
            Command("reject_less", "Raise the threshold", partial(self._nudge, 1), ("]",), repeats=True),
            Command("own_threshold", "Back to the model's own threshold", self._reset_threshold),
        )

    def accept(self) -> None:
        self._decide(decisions.accept)

    def label(self, chosen: LabelClass) -> None:
        self._decide(partial(decisions.label, chosen=chosen))

    def offer_classes(self, where: QPoint) -> None:
        menu = ClassPopup("Relabel", self._canvas, self._session.classes.values(), self.label)
        menu.addAction("A new class…", lambda: ask_text(self._canvas, "A new class", "Its name:", "", self._name))
        menu.popup(where)

    def _name(self, name: str) -> None:
        self._decide(lambda review, stretch: decisions.name_group(review, [stretch], name))

    def _review(self) -> Review:
        review = self._state.settled()
        if review is None:
            raise UserError("There are no predictions yet. Choose Model ▸ Predict all videos.")
        return review

    def _decide(self, decision: Callable[[Review, Stretch], object]) -> None:
        review = self._review()
        if self._cursor.current is None:
            self._session.hinted.emit("Nothing is predicted here. ↓ goes to the queue.")
        else:
            self._session.require_picture()
            self._cursor.decide(partial(decision, review))

    def _accept_video(self) -> None:
        recording = self._session.video
        frames = decisions.accept_video(self._review(), recording)
        length = format_time(frames * recording.duration / recording.frames)
        self._session.told.emit(
            f"Labelled {length} of {recording.name} from the predictions, and left what was rejected. Ctrl+Z undoes it."
            if frames
            else f"{recording.name} has nothing to fill: it is labelled or rejected throughout.",
            False,
        )

    def _nudge(self, direction: int) -> None:
        review = self._review()
        self._state.move_threshold(review.threshold + direction * _THRESHOLD_STEP * float(review.pieces.scores.std()))
        self._state.store_threshold()

    def _reset_threshold(self) -> None:
        self._state.move_threshold(self._review().card.threshold)
        self._state.store_threshold()
