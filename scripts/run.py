"""Runs EndoLab from a checkout, installing what is missing first: python scripts/run.py [COMMAND …]"""

import os
import subprocess
import sys

from environment import PYTHON, ROOT, prepare

if __name__ == "__main__":
    prepare()
    command = [str(PYTHON), str(ROOT / "main.py"), *sys.argv[1:]]
    if os.name == "nt":  # where exec returns to the shell before the program ends
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)
