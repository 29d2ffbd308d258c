"""Ready sets of classes. A new one is one file in resources/templates."""

import re
import tomllib
from dataclasses import dataclass

from .. import resources
from .errors import UserError


@dataclass(frozen=True, slots=True)
class Template:
    name: str
    title: str
    summary: str
    classes: dict[str, str]
    """Each name with its description."""


def templates() -> list[Template]:
    paths = (resources.FOLDER / "templates").glob("*.toml")
    found = (Template(path.stem, **tomllib.loads(path.read_text(encoding="utf-8"))) for path in paths)
    return sorted(found, key=lambda template: (template.name != "dreams", not template.classes, template.name))


def template_named(name: str) -> Template:
    """`jigsaws-knot-tying`, `Knot_Tying` and `knot tying` are the same."""

    def essence(text: str) -> str:
        return re.sub(r"jigsaws|[\W_]", "", text.casefold())

    for template in templates():
        if essence(template.name) == essence(name):
            return template
    raise UserError(f"There is no template “{name}”. Choose from: {', '.join(t.name for t in templates())}.")
