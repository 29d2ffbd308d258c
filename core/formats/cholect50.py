"""CholecT50's phases. Each picture has a row for each of its triplets, which ends in the phase."""

from itertools import groupby

from pydantic import Field

from .document import Document, Lenient
from .entries import Contents, Entry, Moment, ReadOptions


class _Categories(Lenient):
    phase: dict[int, str]


class _Labels(Lenient):
    fps: float = Field(1, gt=0)
    categories: _Categories
    annotations: dict[int, list[list[float]]]


def read(document: Document, options: ReadOptions) -> Contents | None:
    if not document.has_keys("categories", "annotations") or not isinstance(document.json["annotations"], dict):
        return None
    labels = document.parsed(_Labels, "CholecT50")
    phases = {number: int(rows[0][-1]) for number, rows in labels.annotations.items() if rows and rows[0]}
    contents = Contents(notes=["Left out the triplets and boxes. Only phases are read."])
    for phase, group in groupby(sorted(phases), phases.__getitem__):
        numbers = list(group)
        start, stop = (Moment(seconds=number / labels.fps, picture=number) for number in (numbers[0], numbers[-1] + 1))
        if phase in labels.categories.phase:
            contents.entries.append(Entry(labels.categories.phase[phase], start, stop))
    return contents
