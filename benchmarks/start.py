"""Until the window is first painted, beside an empty one, and until --help ends: python benchmarks/start.py"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

ROUNDS = 9
ENDING_AT_THE_FIRST_PAINT = """
import os, runpy, sys
from PySide6.QtWidgets import QApplication, QMainWindow
from PySide6.QtCore import QSettings, QTimer
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, os.getcwd())
QMainWindow.paintEvent = lambda *_: QTimer.singleShot(0, lambda: os._exit(0))
"""
BASELINES = Path(__file__).absolute().with_name("baselines.py")
PROGRAMS = {
    "Empty window": ["-c", f"{ENDING_AT_THE_FIRST_PAINT}runpy.run_path({str(BASELINES)!r})['empty_window']()"],
    "EndoLab's window": ["-c", f"{ENDING_AT_THE_FIRST_PAINT}runpy.run_module('endolab')['main']()"],
    "--help": ["-m", "endolab", "--help"],
}

if __name__ == "__main__":
    times = {name: [] for name in PROGRAMS}
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(ROUNDS):
            for name, arguments in PROGRAMS.items():
                started = time.perf_counter()
                subprocess.run([sys.executable, *arguments], cwd=folder, check=True, stdout=subprocess.DEVNULL)
                times[name].append(time.perf_counter() - started)
    for name, own in times.items():
        print(f"  {name}: {np.median(own):.2f} s in the median")
