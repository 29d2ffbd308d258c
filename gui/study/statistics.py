"""The study's tables: the time for each activity, transitions, and agreement."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import astuple

from PySide6.QtWidgets import QWidget

from ...core.study.agreement import Agreement
from ...core.study.overview import Overview, Place
from ...core.words import counted
from .. import theme
from ..widgets import STRETCH, column, label, row
from .table import Table


class _PlacesPage(QWidget):
    def __init__(self, go_to: Callable[..., object], about: str, name: str) -> None:
        super().__init__()
        self.table, self._go_to, self._visits = Table(), go_to, Counter[Hashable]()
        self._places: dict[tuple[int, int], Sequence[Place]] = {}
        self.table.cellClicked.connect(self._visit)
        heading = label(f"{about} A click goes to the first, and each further click to the next.", "hint")
        self.setLayout(column(row(heading, STRETCH, self.table.save_button(name)), self.table, margin=6))

    def _visit(self, *cell: int) -> None:
        if places := self._places.get((cell[0], cell[1])):
            self._go_to(*places[self._visits[cell] % len(places)])
            self._visits[cell] += 1


class ActivityPage(_PlacesPage):
    def __init__(self, go_to: Callable[..., object]) -> None:
        super().__init__(go_to, "Means are over the videos that have the activity.", "activities")

    def show_overview(self, overview: Overview) -> None:
        header = ("Activity", "Videos", "Segments", "Total (s)", "Mean in a video (s)", "SD (s)", "Median segment (s)")
        activities, kinds = overview.activities(), {one.name: kind for kind, one in enumerate(overview.classes)}
        self.table.fill(header, map(astuple, activities))
        self._places = {}
        for place, one in enumerate(activities):
            self._places |= dict.fromkeys(
                ((place, cell) for cell in range(len(header))), overview.occurrences(kinds[one.name])
            )
            if item := self.table.item(place, 0):
                item.setIcon(theme.swatch(overview.classes[kinds[one.name]].colour))


class TransitionPage(_PlacesPage):
    def __init__(self, go_to: Callable[..., object]) -> None:
        super().__init__(go_to, "How often the row's activity is followed by the column's.", "transitions")

    def show_overview(self, overview: Overview) -> None:
        found = overview.transitions()
        kinds = sorted({kind for pair in found for kind in pair})
        names, most = [overview.classes[kind].name for kind in kinds], max(map(len, found.values()), default=1)
        rows = (
            (name, *(len(found.get((before, after), ())) for after in kinds))
            for name, before in zip(names, kinds, strict=True)
        )
        self.table.fill(("From", *names), rows)
        self._places = {
            (kinds.index(before), kinds.index(after) + 1): places for (before, after), places in found.items()
        }
        for cell, places in self._places.items():
            if item := self.table.item(*cell):
                item.setBackground(theme.translucent(theme.ACCENT, 0.12 + 0.45 * len(places) / most))


class AgreementPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.verdict, self.pairs, self.classes = label(wrap=True), Table(), Table()
        headings = (
            row(label(title, "heading"), STRETCH, table.save_button(name))
            for title, table, name in (
                ("Each pair of raters", self.pairs, "agreement"),
                ("Each class", self.classes, "agreement-by-class"),
            )
        )
        self.setLayout(
            column(self.verdict, next(headings), self.pairs, next(headings), self.classes, margin=6, spacing=6)
        )

    def show_agreement(self, found: Agreement) -> None:
        kappa = "undefined" if found.fleiss_kappa is None else f"{found.fleiss_kappa:.3f}"
        self.verdict.setText(
            f"Fleiss' kappa is {kappa}, over the {counted(found.frames, 'frame')} that all of a video's "
            "raters labelled. In the Label workspace, Shift+D goes through the differences."
            if found.frames
            else "Two raters have not labelled the same frames in this lane. Study ▸ Hand out a copy gets another."
        )
        header = ("Raters", "Frames", "Same (%)", "Cohen's kappa", "Boundaries", "Median apart (s)", "Mean apart (s)")
        self.pairs.fill((*header, "Unmatched", "Outlined frames", "Dice"), map(astuple, found.pairs))
        self.classes.fill(("Class", "Frames, over all pairs", "Agreement (%)", "Kappa"), map(astuple, found.classes))
