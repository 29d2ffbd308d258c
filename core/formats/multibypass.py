"""MultiBypass140's phases and steps, in milliseconds."""

from pydantic import Field

from .document import Document, Lenient
from .entries import Contents, Entry, Moment, ReadOptions

_LANES = {"out_of_body": "out of body", "severe_index": "events"}
"""These are listed among the phases, but lie on top of them."""


class _Stretch(Lenient):
    start: float = Field(ge=0)
    end: float = Field(ge=0)
    label_name: str


class _Labels(Lenient):
    phases: list[_Stretch]
    steps: list[_Stretch] = Field(default_factory=list)


def read(document: Document, options: ReadOptions) -> Contents | None:
    if not document.has_keys("phases"):
        return None
    labels = document.parsed(_Labels, "MultiBypass140")
    entries = [
        Entry(
            one.label_name,
            Moment(seconds=one.start / 1000),
            Moment(seconds=one.end / 1000),
            lane=lane or _LANES.get(one.label_name, ""),
        )
        for lane, stretches in (("", labels.phases), ("steps", labels.steps))
        for one in stretches
    ]
    return Contents(entries, may_overlap=True)
