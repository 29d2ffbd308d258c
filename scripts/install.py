"""Installs EndoLab, and puts its icon on the desktop: python scripts/install.py"""

import subprocess
import sys

from environment import PYTHON, prepare

if __name__ == "__main__":
    prepare()
    sys.exit(subprocess.call([PYTHON, "-m", "endolab", "icon"]))
