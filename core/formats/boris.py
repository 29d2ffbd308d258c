"""What BORIS's projects and its exported events share. A subject is a lane."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from ..errors import UserError
from ..labels import name_key
from ..project import names
from .document import Document
from .entries import Contents, Entry, Moment, ReadOptions

NO_SUBJECT = "No focal subject"
RATER_VARIABLES = ("rater", "observer", "annotator")


class Event(NamedTuple):
    seconds: float
    subject: str
    behaviour: str
    modifier: str
    comment: str
    kind: Literal["point", "start", "stop", "either"]
    line: int = 0


@dataclass(slots=True)
class Observation:
    name: str
    video: str
    """The first of the first player's. A live observation has none."""
    rater: str = ""
    offset: float = 0.0
    later_videos: tuple[tuple[str, float], ...] = ()
    events: list[Event] = field(default_factory=list)


def contents_of(document: Document, observations: Sequence[Observation], options: ReadOptions) -> Contents:
    """Where a video has several observations, each counts as a rater."""
    if options.observation:
        chosen = names.find(observations, options.observation)
        if chosen is None:
            raise document.error(f"it has no such observation. It has: {', '.join(one.name for one in observations)}.")
        observations = [chosen]
    observations = [one for one in observations if one.events]
    contents = Contents(may_overlap=True, is_collection=True, observations=tuple(one.name for one in observations))
    counts = Counter((one.video or one.name, one.rater) for one in observations)
    for one in observations:
        rater = one.name if counts[one.video or one.name, one.rater] > 1 else one.rater
        contents.entries += (
            replace(entry, video=one.video or one.name, rater=rater, later_videos=one.later_videos)
            for entry in _paired(document, one)
        )
    return contents


def observation_name(video: str, rater: str) -> str:
    return f"{video} ({rater})"


def _paired(document: Document, observation: Observation) -> Iterable[Entry]:
    """A state that never stops gets an open end."""
    running: dict[tuple[str, ...], list[Entry]] = {}
    for event in sorted(observation.events, key=lambda event: event.seconds):
        moment, started = (
            Moment(seconds=max(event.seconds - observation.offset, 0)),
            running.setdefault(tuple(map(name_key, event[1:4])), []),
        )
        if started and event.kind in ("stop", "either"):
            entry = started.pop(0)
            yield replace(entry, stop=moment, note=_joined(entry.note, event.comment))
            continue
        if event.kind == "stop":
            raise UserError(f"{document.path}, line {event.line}: “{event.behaviour}” stops, but has not started.")
        lane = "" if name_key(event.subject) == name_key(NO_SUBJECT) else event.subject
        note = _joined("" if event.modifier == "None" else event.modifier, event.comment)
        entry = Entry(event.behaviour, moment, None, lane=lane, note=note, line=event.line)
        if event.kind == "point":
            yield replace(entry, stop=moment, is_point=True)
        else:
            started.append(entry)
    yield from (entry for started in running.values() for entry in started)


def _joined(*notes: str) -> str:
    return "\n".join(dict.fromkeys(filter(None, notes)))
