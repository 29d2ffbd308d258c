"""The current video's instruments, and the current frame's contours and proposals."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from PySide6.QtCore import QObject, Signal

from ...core.claiming import Claim, claim_for
from ...core.colours import PALETTE
from ...core.contour_edits import Pieces
from ...core.errors import UserError
from ...core.labels import SET_ASIDE, Contour, Instrument, Point
from ...core.proposals import Place, Proposal
from ..canvas import Canvas
from ..session import Session


class Outlines(QObject):
    changed = Signal()
    places_changed = Signal()
    """Which frames have contours or proposals, and of which instruments."""
    corrected = Signal(str, int)
    """A person has edited that instrument's contour in that frame."""

    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__(canvas)
        self.session, self.canvas = session, canvas
        self.instruments: dict[str, Instrument] = {}
        self.annotated: dict[int, list[str]] = {}
        self.places: dict[int, dict[str, Place]] = {}
        self.contours: list[Contour] = []
        """With the proposed ones, which the tools work on alike."""
        self.proposals: dict[str, Proposal] = {}
        self.active: str | None = None
        self._frame: int | None = None
        session.recording_changed.connect(self.read)
        session.edited.connect(self._on_edit)
        session.player.moved.connect(self._on_move)

    @property
    def can_edit(self) -> bool:
        """Only on the exact frame, and standing still."""
        self.session.player.pause()
        return self.session.player.is_exact

    @property
    def colour(self) -> str:
        """Of what is being drawn."""
        return self.instruments[self.active].colour if self.active else PALETTE[0]

    @property
    def all_places(self) -> list[Place]:
        return [place for own in self.places.values() for place in own.values()]

    def read(self) -> None:
        self.instruments, self.annotated, self.places, self._frame = {}, {}, {}, None
        if recording := self.session.recording:
            project = self.session.project
            self.instruments = {one.id: one for one in project.contours.instruments(recording.id)}
            self.annotated = project.contours.annotated(recording.id)
            self._note(project.proposals.places(recording.id))
        self._on_move(self.session.player.frame)
        self.choose(self.active if self.active in self.instruments else next(iter(self.instruments), None))
        self.places_changed.emit()

    def read_frame(self) -> None:
        self._frame = None
        self._on_move(self.session.player.frame)
        self.choose(self.active)

    def propose(self, proposals: Sequence[Proposal]) -> None:
        """From a job, whose video need not be on screen. It does not disturb an edit on another frame."""
        if not proposals:
            return
        session = self.session
        session.project.proposals.add(proposals)
        self._note(
            [
                one.place
                for one in proposals
                if one.instrument in self.instruments and one.instrument not in self.annotated.get(one.frame, ())
            ]
        )
        if any(one.frame == self._frame for one in proposals):
            self.read_frame()
        self.places_changed.emit()

    def choose(self, instrument: str | None) -> None:
        self.active = instrument
        self.changed.emit()
        self.canvas.update()

    def proposals_in(self, frame: int) -> dict[str, Proposal]:
        found = self.session.project.proposals.at(self.session.video.id, frame) if frame in self.places else []
        return {one.instrument: one for one in found}

    def shown_in(self, frame: int) -> list[Contour]:
        """Its contours, and its proposals as if they were."""
        contours = self.session.project.contours.at(self.session.video.id, frame) if frame in self.annotated else []
        proposed = [one for one in self.proposals_in(frame).values() if one.pieces]
        return contours + [
            Contour(one.instrument, frame, self.session.project.rater, one.pieces, one.origin) for one in proposed
        ]

    def edit(
        self,
        description: str,
        frame: int,
        edit: Callable[[Pieces], Pieces],
        of: Contour | None = None,
        starts_afresh: bool = False,
    ) -> None:
        """Of that contour, or else the user's own for the active instrument, which is made if there is none.

        A proposal there is accepted along with the edit, or dismissed if the edit starts afresh.
        """
        project = self.session.project
        with self._editing(description):
            if of and not self.session.may_edit(of.rater.removesuffix(SET_ASIDE)):
                raise UserError(f"That contour is {of.rater}'s. Only they can change it: see Edit ▸ Who is labelling.")
            instrument = of.instrument if of else self.active or self._new_instrument()
            self._settle(instrument, frame, keeps=not starts_afresh)
            project.contours.change(instrument, frame, description, edit, of.rater if of else "")
        self.corrected.emit(instrument, frame)

    def claim(self, pieces: Pieces, clicks: Sequence[Point]) -> Claim:
        """For an outline clicked in this frame."""
        rater = self.session.project.rater
        frame, in_turn = self.session.player.frame, [one for one in (self.active, *self.instruments) if one]
        here = [one for one in self.contours if one.instrument not in self.proposals and one.rater == rater]
        return claim_for(
            pieces, clicks, here, [one for step in (-1, 0, 1) for one in self.shown_in(frame + step)], in_turn
        )

    def accept(self, frame: int, claim: Claim) -> None:
        with self._editing("Accept contour"):
            instrument = claim.instrument or self._new_instrument()
            self._settle(instrument, frame, keeps=False)
            self.session.project.contours.change(instrument, frame, "", lambda _: claim.pieces, origin="model")
        self.choose(instrument)
        self.corrected.emit(instrument, frame)

    @contextmanager
    def _editing(self, description: str) -> Iterator[None]:
        try:
            with self.session.project.store.edit(description):
                yield
        finally:
            self.read_frame()  # a drag that failed or changed nothing leaves no trace

    def _settle(self, instrument: str, frame: int, keeps: bool) -> None:
        proposals = self.session.project.proposals
        if place := self.places.get(frame, {}).get(instrument):
            (proposals.accept if keeps and not place.is_stop else proposals.dismiss)([place])

    def _new_instrument(self) -> str:
        return self.session.project.contours.add_instrument(self.session.video.id).id

    def _note(self, places: Sequence[Place]) -> None:
        for place in places:
            self.places.setdefault(place.frame, {})[place.instrument] = place

    def _on_edit(self, tables: frozenset[str]) -> None:
        if tables == {"contours"} and all(one.before and one.after for one in self.session.changes):
            self.read_frame()
        elif tables & {"instruments", "contours", "settled"}:
            self.read()

    def _on_move(self, frame: int) -> None:
        if frame != self._frame:
            self._frame, self.contours, self.proposals = frame, [], {}
            if self.session.recording:
                self.contours, self.proposals = self.shown_in(frame), self.proposals_in(frame)
