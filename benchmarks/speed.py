"""Times every feature on small and large inputs, beside its baselines: python benchmarks/speed.py CLIP WORK

CLIP is some seconds of 1080p video, from which the inputs are made in WORK (10 GB). It needs a display or Xvfb.
"""

import argparse
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil
from features import features_on
from inputs import Inputs
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication
from window import during, wait

from endolab.core.project import Project
from endolab.gui.app import open_window

HERE = Path(__file__).parent
SECONDS_WATCHED = 90


def timed(*arguments: object) -> tuple[float, float]:
    """Seconds, and the most megabytes that it and its children held."""
    started, most = time.perf_counter(), 0
    with tempfile.TemporaryFile() as output:
        process = psutil.Popen([sys.executable, *map(str, arguments)], stdout=output, stderr=output)
        while process.returncode is None:
            with suppress(psutil.Error):
                most = max(most, sum(one.memory_info().rss for one in (process, *process.children(recursive=True))))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.1)
        if process.returncode:
            output.seek(0)
            raise RuntimeError(output.read().decode())
    return time.perf_counter() - started, most / 1e6


def time_feature(inputs: Inputs, make) -> None:
    with tempfile.TemporaryDirectory(dir=inputs.folder) as out:
        work = make(Path(out))
        seconds, megabytes = timed("-m", "endolab", *work.command)
        print(f"  command: {seconds:.2f} s, {megabytes:.0f} MB")
        for name, arguments in work.baselines.items():
            theirs = timed(HERE / "baselines.py", name, *arguments)[0]
            print(f"  {name}: {theirs:.2f} s, which is {theirs / seconds:.2f} times as long")
    if work.job:
        with tempfile.TemporaryDirectory(dir=inputs.folder) as out:
            job = make(Path(out)).job
            with Project(job.arguments.get("folder", inputs.small_study)) as own:
                window = open_window([own.folder if own.recordings.all() else inputs.small_study])
            while not window.session.player.is_exact:
                wait(0.2)
            window.workspaces.enter("Label")
            wait(1)
            print(f"  window: {during(window, job, SECONDS_WATCHED, work.edits)}")
            window.close()


def script(name: str, *arguments: object) -> None:
    subprocess.run([sys.executable, HERE / name, *map(str, arguments)], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clip", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--only", default="", metavar="PATTERN", help="of the parts' titles")
    arguments = parser.parse_args()
    inputs, _ = Inputs(arguments.clip.absolute(), arguments.work.absolute()), QApplication([])
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(inputs.folder))
    parts = {
        "start": lambda: script("start.py"),
        "seeking, two hours": lambda: script("window.py", inputs.two_hours),
        "seeking, four k": lambda: script("window.py", inputs.four_k),
        **{title: partial(time_feature, inputs, make) for title, make in features_on(inputs).items()},
        "editing, large study": lambda: script("study.py", inputs.two_hours, "--keep", inputs.large_study),
        "clicking": lambda: script("clicking.py", inputs.minute),
        "overlay": lambda: script("overlay.py"),
        "scrubbing for an hour": lambda: script("scrubbing.py", inputs.two_hours),
    }
    for title, run in parts.items():
        if re.search(arguments.only, title):
            print(title, flush=True)
            run()


if __name__ == "__main__":
    main()
