import importlib.util
import os
from pathlib import Path

import pytest


@pytest.fixture
def environment(tmp_path, monkeypatch):
    """The set-up script, pointed at an empty checkout, with its commands recorded and not run."""
    spec = importlib.util.spec_from_file_location(
        "environment", Path(__file__).parent.parent / "scripts/environment.py"
    )
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.ROOT = module.VENV = module.TOOLS = tmp_path
    module.PYTHON, module.commands = tmp_path / "python", []
    for name in ("pyproject.toml", "python"):
        (tmp_path / name).touch()
    monkeypatch.setattr(module, "succeeds", lambda *command: module.commands.append(command) or True)
    return module


def test_packages_are_installed_only_when_something_has_changed(environment):
    def installs(extras):
        environment.commands.clear()
        environment.install_python_packages(extras)
        return any("install" in command for command in environment.commands)

    assert [installs(extras) for extras in ("", "", "[dev]", "", "[dev]")] == [True, False, True, False, False]
    (environment.ROOT / "pyproject.toml").write_text("changed")
    assert installs("")


def test_without_rights_it_prints_the_line_to_run(environment, monkeypatch, capsys):
    monkeypatch.setattr(os, "geteuid", lambda: 1000, raising=False)
    monkeypatch.setattr(environment.shutil, "which", lambda name: None)
    environment.install_debian_packages(["libegl1", "libgl1"])
    assert "sudo apt-get install libegl1 libgl1" in capsys.readouterr().err
    assert environment.commands == []
