"""BORIS projects. An event has no flag: a state's events start and stop it in turn."""

import json
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import accumulate
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from ..files import write_whole
from .boris import RATER_VARIABLES, Event, Observation, contents_of, observation_name
from .document import Document, Lenient
from .entries import Contents, Labelled, ReadOptions

_PLAYERS = 8


def _first_five(event: object) -> object:
    """Newer versions add the frame, and an observation of pictures may have no times."""
    return (
        [0 if event[:1] in (["NA"], [None]) else event[0], *event[1:], "", ""][:5]
        if isinstance(event, list) and event
        else event
    )


_Event = Annotated[tuple[float, str, str, str, str], BeforeValidator(_first_five)]


class _Behaviour(Lenient):
    code: str
    type: str


class _Media(Lenient):
    length: dict[str, float] = Field(default_factory=dict)


class _Observation(Lenient):
    type: str = "MEDIA"
    file: dict[str, list[str]] | list[Any] = Field(default_factory=list)
    offset: float = Field(0, alias="time offset")
    independent_variables: dict[str, Any] = Field(default_factory=dict)
    media_info: _Media = _Media()
    events: list[_Event]


class _Project(Lenient):
    behaviors_conf: dict[str, _Behaviour]
    observations: dict[str, _Observation]


def read(document: Document, options: ReadOptions) -> Contents | None:
    if not document.has_keys("behaviors_conf", "observations"):
        return None
    project, observations, notes = document.parsed(_Project, "BORIS"), [], []
    points = {one.code for one in project.behaviors_conf.values() if "point" in one.type.lower()}
    for name, one in project.observations.items():
        if one.type == "IMAGES":
            notes.append(f"Left out the observation “{name}”, which is of single pictures.")
            continue
        files = one.file.get("1", []) if isinstance(one.file, dict) else []
        starts = accumulate(one.media_info.length.get(file, float("inf")) for file in files)
        variables = {key.lower(): str(value) for key, value in one.independent_variables.items()}
        rater = next((variables[key] for key in RATER_VARIABLES if key in variables), "")
        events = [Event(*row, "point" if row[2] in points else "either") for row in one.events]
        later = tuple(zip(files[1:], starts, strict=False))
        observations.append(Observation(name, next(iter(files), ""), rater, one.offset, later, events))
    contents = contents_of(document, observations, options)
    contents.notes += notes
    return contents


def write(path: Path, videos: Sequence[Labelled]) -> None:
    entries, now = (
        [entry for video in videos for entry in video.entries],
        datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S"),
    )
    state = {"type": "State event", "key": "", "description": "", "category": "", "modifiers": {}, "excluded": ""}
    rater = {"label": "rater", "description": "", "type": "text", "default value": "", "possible values": ""}
    project = {
        "project_format_version": "7.0",
        "project_name": "EndoLab",
        "project_date": now,
        "project_description": "",
        "time_format": "hh:mm:ss",
        "subjects_conf": dict(
            enumerate({"key": "", "name": lane, "description": ""} for lane in {one.lane: 0 for one in entries})
        ),
        "behaviors_conf": dict(
            enumerate({**state, "code": label, "coding map": ""} for label in {one.label: 0 for one in entries})
        ),
        "behavioral_categories": [],
        "independent_variables": {0: rater},
        "coding_map": {},
        "converters": {},
        "observations": {
            observation_name(video.name, name): _observation(video, name, now)
            for video in videos
            for name in sorted({entry.rater for entry in video.entries})
        },
    }
    write_whole(path, json.dumps(project).encode())


def _observation(video: Labelled, rater: str, now: str) -> dict[str, Any]:
    file = video.name + video.suffix
    events = [
        [round(seconds, 3), entry.lane, entry.label, "", comment]
        for entry in video.entries
        if entry.rater == rater
        for seconds, comment in zip(entry.times, (entry.note, ""), strict=True)
    ]
    facts = {"length": video.clock.duration, "fps": video.clock.rate, "hasVideo": True, "hasAudio": False}
    return {
        "type": "MEDIA",
        "date": now,
        "description": "",
        "file": {player: [file] if player == 1 else [] for player in range(1, _PLAYERS + 1)},
        "media_info": {key: {file: value} for key, value in facts.items()} | {"offset": {1: 0.0}},
        "time offset": 0.0,
        "independent_variables": {"rater": rater},
        "visualize_spectrogram": False,
        "close_behaviors_between_videos": False,
        "events": sorted(events, key=lambda event: event[0]),
    }
