import json
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import cv2
import numpy as np

from endolab.core.colours import UNKNOWN_GREY, rgb_of

ROOT = Path(__file__).parent.parent
SOURCE = ("core", "calibration", "models", "gui", "resources")


def test_every_package_and_data_file_is_listed():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]
    files = {path for folder in SOURCE for path in (ROOT / folder).rglob("*.*") if "__pycache__" not in path.parts}
    packages = {".".join(("endolab", *path.parent.relative_to(ROOT).parts)) for path in files if path.suffix == ".py"}
    data = {
        path
        for package, patterns in settings["package-data"].items()
        for pattern in patterns
        for path in ROOT.joinpath(*package.split(".")[1:]).glob(pattern)
    }
    assert set(settings["packages"]) == packages | {"endolab"}
    assert data == {path for path in files if path.suffix != ".py" and not path.name.startswith(".")}


def test_the_demo_runs_from_a_wheel_outside_the_checkout(tmp_path):
    """The one test that uses the network: it builds with pip, and downloads the pretrained weights once."""
    source = tmp_path / "source"
    for folder in SOURCE:
        shutil.copytree(ROOT / folder, source / folder)
    for path in (*ROOT.glob("*.py"), *(ROOT / name for name in ("pyproject.toml", "README.md", "LICENSE"))):
        shutil.copy(path, source)
    subprocess.run([sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", source], cwd=tmp_path, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")

    def python(*arguments):
        return subprocess.run(
            [sys.executable, *arguments], cwd=tmp_path / "installed", check=True, stdout=subprocess.PIPE, text=True
        ).stdout

    assert "installed" in python("-c", "import endolab; print(endolab.__file__)")
    python("-m", "endolab", "demo", tmp_path / "demo", "--no-window")
    score = json.loads(
        python("-m", "endolab", "score", tmp_path / "demo/demo.endolab", tmp_path / "demo/predictions", "--json")
    )
    assert score["unknown_classes"] == ["marking", "installation and debugging"]
    assert min(score["accuracy"], score["auroc"]) > 85
    picture = cv2.imread(str(tmp_path / "demo" / "ribbons.png"))
    assert np.all(picture == rgb_of(UNKNOWN_GREY)[::-1], axis=2).mean() > 0.03
