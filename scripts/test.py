"""Runs every check, installing what is missing first: python scripts/test.py [PYTEST ARGUMENTS]"""

import shutil
import subprocess
import sys

from environment import PYTHON, ROOT, SOURCE, VENV, prepare, say


def copy_source_for_mypy() -> None:
    """mypy names a package after its folder. A link would do, but Windows asks for rights to make one."""
    package = VENV / "typecheck" / "endolab"
    shutil.rmtree(package, ignore_errors=True)
    for folder in SOURCE:
        shutil.copytree(ROOT / folder, package / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for module in ROOT.glob("*.py"):
        shutil.copy2(module, package)


if __name__ == "__main__":
    prepare("[dev]")
    copy_source_for_mypy()
    checks = {
        "ruff check": ["-m", "ruff", "check"],
        "ruff format": ["-m", "ruff", "format", "--check"],
        "mypy": ["-m", "mypy"],
        "import-linter": ["-c", "from importlinter.cli import lint_imports_command as run; run()", "--no-logo"],
        "pytest": ["-m", "pytest", *sys.argv[1:]],
    }
    failed = [name for name, arguments in checks.items() if subprocess.call([PYTHON, *arguments], cwd=ROOT)]
    if failed:
        say(f"Failed: {', '.join(failed)}")
    sys.exit(bool(failed))
