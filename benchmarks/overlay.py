"""Plays 1080p at 30 frames a second under a dense model, in the real window: python benchmarks/overlay.py"""

import tempfile
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication
from window import play, wait

from endolab.calibration.synthetic import Plan, write_scene
from endolab.gui.app import open_window


def main() -> None:
    app = QApplication([])
    with tempfile.TemporaryDirectory() as temporary:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, temporary)
        plan = Plan(size=(1920, 1080), rate=30, seconds=12)
        job = write_scene(Path(temporary), plan).job
        dense = plan.surface.subdivide(iterations=6)
        dense.export(job.with_name("instrument.stl"))
        window = open_window([job])
        wait(1)
        workspace = window.workspaces.current
        while not (workspace.state.rig.model and workspace.state.take_rig.tracking) or window.session.jobs.running:
            wait(0.5)
        print(f"{app.platformName()}, {len(dense.faces)} triangles")
        play(window, 10, title="Outline", start=30)
        window.commands["shaded"].trigger()
        while workspace.overlay.shading.layer(window.session.player.frame) is None:
            wait(0.5)
        shaded = {}
        window.canvas.overlays.append(
            lambda _: shaded.update(
                {(frame := window.session.player.frame): workspace.overlay.shading.layer(frame) is not None}
            )
        )
        play(window, 10, title="Outline and shading", start=30)
        print(f"{sum(shaded.values()) / len(shaded):.0%} of those pictures were shaded in time")
        window.close()


if __name__ == "__main__":
    main()
