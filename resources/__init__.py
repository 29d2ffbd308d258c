"""Label templates, the icon and the theme."""

from pathlib import Path

FOLDER = Path(__file__).parent
