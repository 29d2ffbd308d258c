"""A calibration's report: one HTML file with its pictures inside, and no paths."""

import base64
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

import cv2
import numpy as np

from ..core.files import write_whole
from ..core.jobs.progress import SILENT, Progress
from .gathering import Footage
from .mounts import Mounts
from .problem import Problem
from .result import Result
from .silhouette import Silhouette
from .views import View

_MOST_PICTURES = 12
_PICTURE_WIDTH = 480
_CONTOUR, _NOMINAL, _CALIBRATED = (86, 180, 233), (230, 159, 0), (60, 255, 170)
_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; max-width: 1000px; margin: 2em auto; padding: 0 1em; color: #20242b }
table { border-collapse: collapse; margin-bottom: 1em } td, th { padding: 2px 12px; text-align: right }
tr:nth-child(even) { background: #f1f3f6 } .warning { background: #ffe9bd; padding: 8px } img { max-width: 49% }
figure { margin: 1em 0; break-inside: avoid }"""


def write_report(
    path: Path, result: Result, problem: Problem, footage: Sequence[Footage], progress: Progress = SILENT
) -> None:
    frames = [
        (
            result.recordings[one.recording].name,
            one.frame,
            one.status,
            one.iou_before,
            one.iou_after,
            one.error_px,
            one.error_mm,
        )
        for one in result.frames
    ]
    parts = [
        f"<!doctype html><meta charset=utf-8><title>Calibration</title><style>{_STYLE}</style><h1>Calibration of "
        "the tracker mounts</h1>",
        *(f"<p class=warning>{escape(line)}</p>" for line in result.warnings),
        *(f"<p>{escape(line)}</p>" for line in result.summary()),
        f"<p>Solver: {result.solver}. MBAPose's objective went from {result.objective_before:.3f} to "
        f"{result.objective_after:.3f}.</p>",
        f"<h2>marker_from_tip</h2>{_table((), result.marker_from_tip, 5)}<h2>marker_from_camera</h2>"
        f"{_table((), result.marker_from_camera, 5)}",
        f"<h2>Corrections</h2>{_table(('Parameter', 'mm or degrees'), result.corrections.items(), 3)}",
        _table(("Recording", "Time offset, s"), ((one.name, one.time_offset) for one in result.recordings), 4),
        "<h2>Contours</h2>"
        f"{_table(('Recording', 'Frame', 'Status', 'IoU before', 'IoU after', 'Error, px', 'Error, mm'), frames, 2)}",
        "<h2>Before and after</h2><p>The contour is blue, the nominal model orange, and the calibrated one green.</p>",
    ]
    tracked = sorted(
        (
            place
            for place, one in enumerate(result.frames)
            if one.status != "untracked" and one.frame not in footage[one.recording].withheld
        ),
        key=lambda place: -(result.frames[place].error_mm or np.inf),
    )
    for place, _ in progress.named("Writing the report").over(tracked[:: max(-(-len(tracked) // _MOST_PICTURES), 1)]):
        view, recording = problem.views[place], result.recordings[problem.views[place].take]
        with footage[view.take].video.open() as reader:
            picture = (
                reader.picture(view.frame) * view.aperture.mask[..., None]
            )  # the surround may show a patient's name
        before = _drawn(picture, problem, view, problem.nominal, problem.start.offsets[view.take], _NOMINAL)
        after = _drawn(picture, problem, view, result.mounts, recording.time_offset, _CALIBRATED)
        parts.append(
            f"<figure>{before} {after}<figcaption>{escape(recording.name)}, frame {view.frame}: "
            f"{result.frames[place].status}</figcaption></figure>"
        )
    write_whole(path, "\n".join(parts).encode())


def _table(header: Sequence[str], rows: Iterable[Iterable[object]], decimals: int) -> str:
    def cell(value: object) -> str:
        return "" if value is None else f"{value:.{decimals}f}" if isinstance(value, float) else escape(str(value))

    lines = [
        "".join(f"<th>{heading}" for heading in header),
        *("".join(f"<td>{cell(value)}" for value in row) for row in rows),
    ]
    return f"<table><tr>{'<tr>'.join(lines)}</table>"


def _drawn(
    picture: np.ndarray, problem: Problem, view: View, mounts: Mounts, offset: float, colour: tuple[int, int, int]
) -> str:
    markers = problem.videos[view.take].tracking.endoscope_from_instrument(np.array(view.time + offset))
    outline = Silhouette(problem.mesh, problem.camera, mounts.camera_from_tip(markers)).outline()
    picture, thickness = picture.copy(), round(1.6 * problem.pixel) or 1
    rings = [np.round(ring).astype(np.int32) for piece in view.pieces for ring in (piece.outline, *piece.holes)]
    cv2.polylines(picture, rings, True, _CONTOUR, thickness, cv2.LINE_AA)
    cv2.polylines(
        picture,
        list(np.stack([outline.starts, outline.stops], 1).round().astype(np.int32)),
        False,
        colour,
        thickness,
        cv2.LINE_AA,
    )
    left, top, width, height = cv2.boundingRect(view.aperture.corners)
    small = cv2.resize(
        picture[top : top + height, left : left + width, ::-1],
        (_PICTURE_WIDTH, _PICTURE_WIDTH * height // width),
        interpolation=cv2.INTER_AREA,
    )
    encoded = base64.b64encode(cv2.imencode(".jpg", small)[1].tobytes()).decode()
    return f"<img alt='' src='data:image/jpeg;base64,{encoded}'>"
