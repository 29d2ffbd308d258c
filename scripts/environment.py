"""Creates .venv and installs what is missing. Standard library only, since it runs before anything is installed."""

import compileall
import hashlib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCE = ("core", "calibration", "models", "gui", "resources")
VENV = ROOT / ".venv"
TOOLS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = TOOLS / ("python.exe" if os.name == "nt" else "python")

# Looked for by library, since a package's name changes between releases of Debian and Ubuntu.
DEBIAN_PACKAGE_OF = {
    "libdbus-1.so.3": "libdbus-1-3",
    "libEGL.so.1": "libegl1",
    "libfontconfig.so.1": "libfontconfig1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libGLU.so.1": "libglu1-mesa",
    "libOSMesa.so": "libosmesa6",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-xinerama.so.0": "libxcb-xinerama0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
DEBIAN_LLVM = "libllvm19"
"""Rendering is several times slower without it, and aborts with older ones."""
DEBIAN_FONT = Path("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def succeeds(*command: object) -> bool:
    """Run a set-up step, keeping its output off standard output, where `--json` prints."""
    return subprocess.call([str(word) for word in command], stdin=subprocess.DEVNULL, stdout=sys.stderr) == 0


def is_offered(package: str) -> bool:
    """With no lists yet, as in a new container, it probably is."""
    has_lists = any(Path("/var/lib/apt/lists").glob("*_Packages*"))
    return not has_lists or subprocess.run(["apt-cache", "show", package], capture_output=True).returncode == 0


def missing_debian_packages() -> list[str]:
    if sys.platform != "linux" or not shutil.which("apt-get"):
        return []
    libraries = subprocess.run(["/sbin/ldconfig", "-p"], capture_output=True, text=True).stdout
    missing = [package for library, package in DEBIAN_PACKAGE_OF.items() if library not in libraries]
    if not re.search(r"libLLVM\.so\.(19|[2-9]\d)", libraries) and is_offered(DEBIAN_LLVM):
        missing.append(DEBIAN_LLVM)
    return missing if DEBIAN_FONT.exists() else [*missing, "fonts-dejavu-core"]


def install_debian_packages(packages: list[str]) -> None:
    as_root = [] if os.geteuid() == 0 else ["sudo", "--non-interactive"]
    apt = [*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    if not as_root or (shutil.which("sudo") and subprocess.call([*as_root, "true"], stderr=subprocess.DEVNULL) == 0):
        say("Installing the system's libraries for Qt, OpenGL and rendering…")
        succeeds(*apt, "update")
        if succeeds(*apt, "install", "--yes", *(one for one in packages if one != DEBIAN_LLVM or is_offered(one))):
            return
    say(f"EndoLab needs some system libraries. Install them with:\n  sudo apt-get install {' '.join(packages)}")


def install_python_packages(extras: str) -> None:
    # The checkout's place is part of the stamp, because an editable install points at it.
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    stamp = VENV / "installed"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() in (wanted + extras, wanted + "[dev]"):
        return
    say("Installing EndoLab into .venv. The first time, this takes a few minutes…")
    has_pip = PYTHON.exists() and shutil.which("pip", path=TOOLS)
    if not has_pip and not succeeds(sys.executable, "-m", "venv", "--clear", VENV):
        sys.exit("Could not create .venv. On Debian and Ubuntu, run: sudo apt-get install python3-venv")
    if not succeeds(PYTHON, "-m", "pip", "install", "--quiet", "--editable", f"{ROOT}{extras}"):
        sys.exit("Installing failed for the reason above. Check the network and free disk space, then run this again.")
    if not succeeds(PYTHON, "-m", "pip", "install", "--quiet", "--editable", f"{ROOT}[render]"):
        say("Mitsuba could not be installed here. Everything works but the rendering of training pictures.")
    # As pip does for a wheel. It shortens every start where Python cannot keep what it compiles.
    for folder in SOURCE:
        compileall.compile_dir(ROOT / folder, quiet=2)
    stamp.write_text(wanted + extras)


def prepare(extras: str = "") -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("EndoLab needs Python 3.11 or newer.")
    if packages := missing_debian_packages():
        install_debian_packages(packages)
    install_python_packages(extras)
