"""A model's outline on the video."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from ...calibration.silhouette import Silhouette
from ...calibration.views import Aperture


def paint_silhouette(
    painter: QPainter,
    view: QTransform,
    silhouette: Silhouette,
    aperture: Aperture | None,
    colour: str,
    width: float = 1.6,
) -> None:
    outline = silhouette.outline()
    ends = np.stack([outline.starts, outline.stops], 1)
    ends = (ends[aperture.holds(outline.middles)] if aperture else ends).reshape(-1, 2)
    if len(ends):
        painter.strokePath(
            view.map(pg.arrayToQPath(ends[:, 0], ends[:, 1], connect="pairs")), QPen(QColor(colour), width)
        )
