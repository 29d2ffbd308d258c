"""What a trained model says about itself. It can be read without torch."""

import json
import uuid
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open

from .errors import UserError

FORMAT_VERSION = 1
METADATA_KEY = "endolab"
MODEL_SUFFIX = ".endomodel"
ACTIVITY = "activity"
IMPORTED = "imported"
"""The method of predictions that came with no card."""


@dataclass(frozen=True, slots=True)
class ModelCard:
    id: str
    created: str
    method: str
    classes: list[str]
    class_ids: list[str]
    lane_id: str
    threshold: float
    """A frame whose unknown score is higher is rejected."""
    trained_on: list[str]
    """The videos' fingerprints, which say nothing of their names or content."""
    settings: dict[str, Any]
    """All that the model's code needs to rebuild it and its preprocessing."""
    task: str = ACTIVITY

    @property
    def title(self) -> str:
        if self.method == IMPORTED:
            return self.settings["name"]
        return f"{self.method} {datetime.fromisoformat(self.created).astimezone():%d %b %H:%M}"

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT_VERSION, **asdict(self)}, ensure_ascii=False, indent=1)

    @classmethod
    def from_json(cls, text: str, source: Path) -> "ModelCard":
        try:
            values = dict(json.loads(text))
            if values.pop("format") > FORMAT_VERSION:
                raise UserError(f"{source} was made by a newer EndoLab. Update EndoLab to use it.")
            card = cls(**values)
            return replace(card, id=str(uuid.UUID(card.id)), created=datetime.fromisoformat(card.created).isoformat())
        except (ValueError, KeyError, TypeError, AttributeError):
            raise UserError(f"{source} is damaged, or is not from EndoLab.") from None

    @classmethod
    def of_model(cls, path: Path, task: str | None = ACTIVITY) -> "ModelCard":
        """With no task, any will do."""
        if not path.is_file():
            raise UserError(f"There is no model at {path}. Check the path, or train one.")
        try:
            with safe_open(path, framework="numpy") as file:
                card = cls.from_json((file.metadata() or {}).get(METADATA_KEY, ""), path)
        except SafetensorError:
            raise UserError(f"{path} is damaged, or is not an EndoLab model. Copy or train it again.") from None
        if task not in (None, card.task):
            raise UserError(f"{path} is a model of {card.task}, and this needs one of {task}. Choose another.")
        return card
