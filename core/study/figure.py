"""Ribbons one under another as a figure for a paper: two columns wide, with its text kept as text."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from ..errors import UserError
from ..files import staged_file
from ..jobs.progress import SILENT, Progress
from ..outputs import check_output
from ..project import Project
from ..ribbons import MISSED, REJECTED, Shade, predicted_ribbon
from ..truth import places_of_predicted, stored_truth
from .overview import Course, overview_of

_METADATA = {
    ".svg": {"Date": None, "Creator": None},
    ".pdf": {"CreationDate": None, "Creator": None},
    ".png": {"Software": None},
}
_STYLE = {"font.size": 8, "svg.fonttype": "none", "pdf.fonttype": 42, "text.parse_math": False}
_WIDTH_INCHES, _ROW_INCHES, _MOST_PIXELS = 7.0, 0.2, 30_000
_LONGEST_TITLE = 40
_BLANK = Shade("no agreed label", "#f0f0f0")


@dataclass(frozen=True, slots=True, eq=False)
class _Strip:
    title: str
    seconds: np.ndarray
    """A start and a stop for each shade, or the time of each height."""
    duration: float
    shades: Sequence[Shade] = ()
    heights: np.ndarray | None = None
    """From 0 to 1, and last of all the threshold's."""


def write_figure(
    folder: Path,
    out: Path,
    videos: Sequence[str] = (),
    lane: str | None = None,
    rater: str | None = None,
    predictions: bool = False,
    codes: bool = False,
    progress: Progress = SILENT,
) -> int:
    """Of the named videos, or else all that have something to show. Returns how many."""
    if out.suffix.lower() not in _METADATA:
        raise UserError(f"A figure's name ends in .svg, .pdf or .png, and {out.name} does not.")
    check_output(out)
    with Project(folder) as project:
        overview = overview_of(folder, lane, project.rater_named(rater), progress.part(0, 0.5))
        courses = {one.recording: one for one in overview.courses}
        shades, groups = [Shade(one.name, one.colour) for one in overview.classes], []
        for course in [courses[project.recordings.named(name)] for name in videos] or courses.values():
            recording = course.recording
            own = [shades[kind] for kind in course.kinds]
            labels = _Strip(recording.code if codes else recording.name, course.seconds, recording.duration, own)
            predicted = _predicted(project, course) if predictions else []
            groups += [[labels, *predicted]] if own or predicted or videos else []
    if not groups:
        raise UserError("There are no labels to draw.")
    with matplotlib.rc_context(_STYLE), staged_file(out) as draft:  # type: ignore[arg-type]
        figure = _drawn(sorted(groups, key=lambda group: group[0].title) if codes else groups, shades)
        dots = min(300, _MOST_PIXELS / figure.get_figheight())
        figure.savefig(draft, format=out.suffix[1:].lower(), dpi=dots, metadata=_METADATA[out.suffix.lower()])
    return len(groups)


def _predicted(project: Project, course: Course) -> list[_Strip]:
    recording, classes = course.recording, project.classes.all()
    prediction = project.runs.latest_prediction(recording.id)
    if prediction is None:
        return []
    truth = stored_truth(project, recording, classes, project.lanes.judged_by(prediction.card).id)
    ribbon = predicted_ribbon(
        prediction, places_of_predicted(project, prediction.classes, prediction.card, classes), classes, truth
    )
    edges = project.recordings.clock(recording).edges
    scores = np.append(prediction.scores.astype(float), prediction.card.threshold if prediction.card else np.nan)
    heights = np.interp(scores, (np.nanmin(scores), np.nanmax(scores)), (0, 1))
    spans = edges[np.column_stack([ribbon.starts, ribbon.stops])]
    return [
        _Strip("predicted", spans, recording.duration, [ribbon.shades[kind] for kind in ribbon.kinds]),
        _Strip("unknown score", edges[prediction.frames], recording.duration, heights=heights),
    ]


def _drawn(groups: Sequence[Sequence[_Strip]], order: Sequence[Shade]) -> Figure:
    strips = [strip for group in groups for strip in group]
    tops = [
        place + 0.5 * number * (len(strips) > len(groups))
        for place, number in enumerate(n for n, group in enumerate(groups) for _ in group)
    ]
    used = {shade: None for strip in strips for shade in strip.shades}
    legend = sorted(
        used, key=lambda one: (one == MISSED, one == REJECTED, order.index(one) if one in order else len(order))
    )
    legend += [_BLANK] * any(one.heights is None and np.diff(one.seconds).sum() < 0.99 * one.duration for one in strips)
    columns = int(np.clip(105 // (max(map(len, (_short(one.name) for one in legend)), default=1) + 6), 1, 8))
    longest = max(strip.duration for strip in strips)
    unit, per_second = ("min", 1 / 60) if longest > 300 else ("s", 1.0)
    height = _ROW_INCHES * (tops[-1] + 1) + 0.55 + 0.18 * -(-len(legend) // columns)
    figure = Figure((_WIDTH_INCHES, height), layout="constrained")
    axes = figure.subplots()
    for top, strip in zip(tops, strips, strict=True):
        _draw(axes, strip, top, per_second)
    axes.set(xlim=(0, longest * per_second), ylim=(tops[-1] + 1, 0), xlabel=f"Time ({unit})")
    axes.set_yticks(np.add(tops, 0.5), [_short(strip.title) for strip in strips])
    axes.tick_params("y", length=0)
    axes.spines[["left", "top", "right"]].set_visible(False)
    patches = [Patch(facecolor=one.colour) for one in legend]
    figure.legend(
        patches,
        [_short(one.name) for one in legend],
        loc="outside lower center",
        ncols=columns,
        frameon=False,
        handlelength=1,
    )
    return figure


def _draw(axes: Axes, strip: _Strip, top: float, per_second: float) -> None:
    if strip.heights is not None:
        levels = top + 0.95 - 0.9 * strip.heights
        axes.plot([0, strip.duration * per_second], [levels[-1]] * 2, color=REJECTED.colour, lw=0.5, ls="--")
        axes.plot(strip.seconds * per_second, levels[:-1], color="black", lw=0.5)
        return
    spans = np.vstack([(0, strip.duration), strip.seconds]) * per_second
    boxes = np.dstack(
        [spans[:, [0, 0, 1, 1]], np.broadcast_to(top + np.array([0.08, 0.92, 0.92, 0.08]), (len(spans), 4))]
    )
    colours = [_BLANK.colour, *(shade.colour for shade in strip.shades)]
    axes.add_collection(
        PolyCollection(list(boxes), facecolors=colours, linewidths=0, antialiaseds=False), autolim=False
    )


def _short(title: str) -> str:
    return title if len(title) <= _LONGEST_TITLE else f"{title[: _LONGEST_TITLE - 1]}…"
