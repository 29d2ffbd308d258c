"""A file that may be in any of the formats. Each way of reading it is done once, within the limits."""

import io
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar
from xml.etree.ElementTree import Element, ParseError

import pydantic
import pydantic_core
from defusedxml import DefusedXmlException, ElementTree

from ..errors import UserError
from ..pictures import PICTURE_SUFFIXES
from .text import read_text
from .workbook import is_workbook, sheets_as_text

DEEPEST = 200
"""Which is also the JSON parser's own limit."""
Parsed = TypeVar("Parsed")


class Lenient(pydantic.BaseModel):
    """Ids are numbers in one program's files, and text in another's."""

    model_config = pydantic.ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)


class Document:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.is_pictures = path.is_dir() or path.suffix.lower() in PICTURE_SUFFIXES

    @cached_property
    def text(self) -> str:
        return "" if self.is_pictures else sheets_as_text(self.path) if is_workbook(self.path) else read_text(self.path)

    @cached_property
    def table(self) -> str:
        """Its text, unless that is JSON or XML."""
        return self.text if self.json is None and self.xml is None else ""

    @cached_property
    def json(self) -> Any:
        if not self._starts_with("{[") and not (
            self.path.suffix.lower() in (".json", ".boris") and not self.is_pictures
        ):
            return None
        try:
            return pydantic_core.from_json(self.text.rstrip("\x1a"))
        except ValueError as error:
            return self._refuse("JSON", None if "recursion limit" in str(error) else error)

    @cached_property
    def xml(self) -> Element | None:
        if not self._starts_with("<"):
            return None
        depth, events = 0, ElementTree.iterparse(io.StringIO(self.text.strip().rstrip("\x1a")), ("start", "end"))
        try:
            for event, _ in events:
                depth += 1 if event == "start" else -1
                if depth > DEEPEST:
                    return self._refuse("XML", None)
        except (ParseError, DefusedXmlException) as error:
            return self._refuse("XML", error)
        return events.root

    def has_keys(self, *keys: str) -> bool:
        return isinstance(self.json, dict) and all(key in self.json for key in keys)

    def parsed(self, kind: type[Parsed], title: str, part: Any = None) -> Parsed:
        """Its JSON, or a part of it."""
        try:
            return pydantic.TypeAdapter(kind).validate_python(self.json if part is None else part)
        except pydantic.ValidationError as error:
            first = error.errors()[0]
            raise self.error(
                f"not as {title} writes it, at {'/'.join(map(str, first['loc']))}: {first['msg']}."
            ) from None

    def error(self, fault: str) -> UserError:
        return UserError(f"{self.path}: {fault}")

    def _starts_with(self, marks: str) -> bool:
        return self.text[:1000].lstrip().startswith(tuple(marks))

    def _refuse(self, language: str, error: Exception | None) -> Any:
        """A table's title may start with a bracket too."""
        if error is None:
            raise self.error(f"it is nested more than {DEEPEST} deep, the most that EndoLab reads.") from None
        if self.path.suffix.lower() not in (".csv", ".tsv", ".txt", ".xlsx"):
            raise self.error(f"it is damaged or cut off, and not valid {language} ({error}).") from None
