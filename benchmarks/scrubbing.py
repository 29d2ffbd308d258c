"""The window's memory while somebody drags, steps and plays: python benchmarks/scrubbing.py VIDEO [MINUTES]"""

import random
import sys
import tempfile
import time
from pathlib import Path

import psutil
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication
from window import wait

from endolab.core.project import Project
from endolab.core.project.adding import add_videos
from endolab.gui.app import open_window

SPANS = 6


def scrub(window, chance: random.Random) -> None:
    player = window.session.player
    frame, pace = chance.randrange(player.clock.frames), chance.choice((3, 100, 2000)) * chance.choice((-1, 1))
    for step in range(40):
        player.seek(frame + step * pace, is_drag=True)
        wait(1 / 40)
    wait(1)
    for _ in range(15):
        player.step(1 if pace > 0 else -1)
        wait(1 / 30)
    player.play()
    wait(1)
    player.pause()
    window.commands[chance.choice(("timeline_in", "timeline_out"))].trigger()


def main(video: Path, minutes: float) -> None:
    _, chance, most = QApplication([]), random.Random(0), []
    with tempfile.TemporaryDirectory() as temporary, Project.create(Path(temporary) / "study") as project:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, temporary)
        add_videos(project.folder, [video])
        window = open_window([project.folder])
        wait(1)
        for _ in range(SPANS):
            end, held = time.monotonic() + 60 * minutes / SPANS, []
            while time.monotonic() < end:
                scrub(window, chance)
                held.append(psutil.Process().memory_info().rss // 10**6)
            most.append(max(held))
            print(f"  After {minutes * len(most) / SPANS:g} minutes: at most {most[-1]} MB", flush=True)
        window.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]) if sys.argv[2:] else 60)
