"""Puts the Label workspace together: its panel, its rows on the timeline, and its captions."""

from PySide6.QtCore import QPoint

from ...core.labels import UNKNOWN, Track
from ...core.ribbons import MISSED, REJECTED, Shade
from ..chips import Chip
from ..outlining.instrument_panel import InstrumentPanel
from ..timeline.prediction_rows import RibbonRow, ScoreRow
from ..timeline.rows import Row
from ..widgets import column, holding
from ..workspace import Shared, Workspace
from .activities import Activities
from .class_panel import ClassPanel
from .differences import Differences
from .lane_commands import LaneCommands
from .model_panel import ModelPanel
from .shown_prediction import ShownPrediction
from .track_row import TrackRow


class LabelWorkspace(Workspace):
    def __init__(self, shared: Shared) -> None:
        super().__init__(shared.canvas)
        session, actions, canvas = shared.session, shared.actions, shared.canvas
        self._session, self._canvas, self._timeline = session, canvas, shared.timeline
        self.differences = Differences(session, actions, shared.timeline.view)
        self.activities = Activities(session, actions, shared.timeline.view, self.differences.settle)
        self.activities.add_commands()
        self.classes = ClassPanel(session, actions, self.activities.label)
        self._lanes = LaneCommands(session, actions, canvas)
        self.shown = ShownPrediction(session)
        shared.models.awaiting.connect(self.shown.await_rows)
        shared.models.arrived.connect(self.shown.receive)
        self.instruments = InstrumentPanel(shared.tools, actions)
        self.model = ModelPanel(session, actions, self.shown)
        layout = column(self.classes, self.instruments, self.model, spacing=0)
        layout.setStretch(0, 1)
        self.panel = holding(layout)
        self.track_rows: dict[Track, TrackRow] = {}
        self._outlined_row, self.ribbon_row, self._score_row = shared.outlined_row, RibbonRow(), ScoreRow()
        canvas.chip_sources += [self._label_chip, self._prediction_chip, self.differences.chip]
        for signal in (session.recording_changed, session.tracks_changed, self.shown.changed):
            signal.connect(self._refresh)
        self.shown.changed.connect(self._show_prediction)
        session.player.moved.connect(self._highlight_class)

    def set_active(self, is_active: bool) -> None:
        super().set_active(is_active)
        self.activities.set_active(is_active)
        if is_active:
            self.shown.load()  # its threshold may have been moved in Review
        self._refresh()

    def cancel(self) -> bool:
        return self.activities.drop_marks()

    def end(self) -> bool:
        return self.activities.end()

    def confirm(self) -> None:
        self.activities.confirm_end()

    def delete(self) -> None:
        self.activities.delete()

    def _offer_menu(self, where: QPoint, track: Track | None) -> None:
        self._lanes.offer_menu(where, track) if track else self.activities.offer_menu(where)

    def _refresh(self) -> None:
        if not self.is_active:
            return
        session = self._session
        self.instruments.setVisible(session.recording is not None)
        self.model.setVisible(session.recording is not None and not self.classes.offers_templates)
        rows: list[Row] = [*self._arrange_tracks(), *[self.differences] * self.differences.has_raters]
        rows += [self.ribbon_row, self._score_row] if self.shown.ribbon or self.shown.is_awaited else []
        self._timeline.set_rows([*rows, self._outlined_row])
        in_use = {segment.label for segments in session.tracks.values() for segment in segments}
        shades = [Shade(one.name, one.colour) for one in session.classes.values() if one.id in in_use]
        shades += self.shown.ribbon.shades if self.shown.ribbon else []
        self._timeline.legend.show_shades(sorted(shades, key=lambda shade: (shade == MISSED, shade == REJECTED)))
        self._highlight_class()

    def _arrange_tracks(self) -> list[TrackRow]:
        session = self._session
        has_other_raters = len({track.rater for track in session.tracks}) > 1
        self.track_rows = {
            track: self.track_rows.get(track) or TrackRow(session, self._timeline.view, track, self._offer_menu)
            for track in session.tracks
        }
        for track, row in self.track_rows.items():
            lane = session.lane_names[track.lane]
            row.refresh(f"{lane}\n{track.rater}" if has_other_raters else lane, track == session.track)
        return list(self.track_rows.values())

    def _show_prediction(self) -> None:
        self.ribbon_row.ribbon, self._score_row.prediction = self.shown.ribbon, self.shown.prediction
        for view in (self.ribbon_row, self._score_row, self._canvas):
            view.update()

    def _highlight_class(self) -> None:
        current = self.activities.current
        self.classes.list.highlight(current.label if current else None)

    def _label_chip(self) -> Chip | None:
        current = self.activities.current
        if current is None or not self.is_active:
            return None
        label = self._session.classes[current.label]
        name = "unknown activity" if label.id == UNKNOWN else label.name
        return Chip(f"{name} ✎ {current.note.splitlines()[0]}" if current.note else name, label.colour)

    def _prediction_chip(self) -> Chip | None:
        prediction, ribbon, frame = self.shown.prediction, self.shown.ribbon, self._session.player.frame
        shade = ribbon and ribbon.shade_at(frame)
        if not (prediction and ribbon and shade and self.is_active):
            return None
        likeliest = ribbon.shades[prediction.best[prediction.rows_at(frame)]].name
        texts = {
            REJECTED: f"unknown (nearest: {likeliest})",
            MISSED: f"{likeliest}, but it never learned this activity",
        }
        return Chip(f"Predicted: {texts.get(shade, likeliest)}", shade.colour)
