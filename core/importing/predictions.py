"""Brings predictions made elsewhere into a project, for review. They never become labels by themselves."""

import hashlib
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from ..errors import UserError
from ..formats.placing import Found, place
from ..formats.predictions_table import NotPredictions, on_frames, read_predictions
from ..jobs.progress import SILENT, Progress
from ..labels import UNKNOWN, Recording, name_key
from ..model_card import IMPORTED, ModelCard
from ..predictions import NO_OPINION, Prediction
from ..project import Project
from ..scoring import check_fits
from ..words import counted, listed
from .matching import VideoMatcher, no_such_video
from .reading import label_files, read_all
from .report import Imported, ImportOptions


@dataclass(frozen=True, slots=True)
class ImportedPredictions:
    source: str
    videos: list[str]
    notes: list[str]

    def summary(self) -> list[str]:
        done = (
            f"Predictions for {counted(len(self.videos), 'video')}, as “{self.source}”: {listed(self.videos, most=3)}."
        )
        return [done, *self.notes[:5]]


def import_predictions(
    folder: Path, paths: Sequence[Path], options: ImportOptions | None = None, progress: Progress = SILENT
) -> ImportedPredictions:
    """Predictions tables and label files, as one source. Nothing is stored unless all can be read."""
    options = options or ImportOptions()
    notes: list[str] = []
    with Project(folder) as project:
        tables, others = _read_tables(project, paths, options, notes, progress.named("Reading predictions"))
        from_labels = read_all(project, others, options, Imported(notes=notes)).entries
        if both := tables.keys() & from_labels.keys():
            raise UserError(f"There are two files for the video “{both.pop().name}”. Import one at a time.")
        predictions = tables | {
            recording: _from_labels(project, recording, items, notes) for recording, items in from_labels.items()
        }
        if not predictions:
            raise UserError(" ".join([f"There are no predictions in {listed(list(map(str, paths)))}.", *notes[:1]]))
        first = paths[0].absolute()
        card = _card_for(project, predictions, first.stem if len(paths) == 1 else first.parent.name, options)
        for recording, prediction in predictions.items():
            if not options.dry_run:
                project.runs.save_prediction(recording.id, _under(card, prediction))
    return ImportedPredictions(card.title, [recording.name for recording in predictions], notes)


def _read_tables(
    project: Project, paths: Sequence[Path], options: ImportOptions, notes: list[str], progress: Progress
) -> tuple[dict[Recording, Prediction], list[tuple[Path, bool]]]:
    """Also returns the other files, each with whether it was merely found in a folder."""
    tables, others, matcher = {}, [], VideoMatcher(project, options.video)
    for (path, is_in_folder), _ in progress.over(label_files(paths)):
        try:
            prediction = read_predictions(path)
        except NotPredictions:
            others.append((path, is_in_folder))
            continue
        if not (match := matcher.of_file(path)):
            if not is_in_folder:
                raise no_such_video(str(path), path.stem)
            notes.append(f"Left out {path.stem}: no video's name starts like it.")
        else:
            recording = match[0]
            if recording in tables:
                raise UserError(f"{path} is a second table for the video “{recording.name}”. Import one at a time.")
            prediction = on_frames(prediction, project.recordings.clock(recording))
            check_fits(recording, prediction)
            tables[recording] = prediction
    return tables, others


def _from_labels(project: Project, recording: Recording, items: list[Found], notes: list[str]) -> Prediction:
    """A row at each end of every segment and gap, so that the nearest row is right for all frames."""
    spellings = {name_key(item.entry.label): item.entry.label for item in reversed(items)}
    names = {item.entry.label: spellings[name_key(item.entry.label)] for item in items}
    unknown = project.classes.named(UNKNOWN)
    classes = [name for name in dict.fromkeys(names.values()) if project.classes.find(name) != unknown]
    if not classes:
        raise UserError(f"{items[0].path} predicts no class but unknown.")
    best, rejected, latest = np.full(recording.frames, NO_OPINION), np.zeros(recording.frames, bool), 0
    for segment in place(items, project.recordings.clock(recording), names, notes)[0]:
        latest = classes.index(segment.label) if segment.label in classes else latest
        best[segment.start : segment.stop] = latest
        rejected[segment.start : segment.stop] = segment.label not in classes
    changes = np.flatnonzero((np.diff(best) != 0) | np.diff(rejected))
    frames = np.unique([0, *changes, *(changes + 1), recording.frames - 1]).astype(int)
    rejected = rejected[frames]
    return Prediction(tuple(classes), frames, best[frames], rejected.astype(float), rejected, np.ones(len(frames)))


def _card_for(
    project: Project, predictions: Mapping[Recording, Prediction], name: str, options: ImportOptions
) -> ModelCard:
    """The card that came with the tables, or else one made from them. The same files always get the same id."""
    cards = [prediction.card for prediction in predictions.values()]
    if any(card != cards[0] for card in cards):
        raise UserError("These predictions are from several models. Import each model's on their own.")
    classes = list({name_key(name): name for one in predictions.values() for name in one.classes}.values())
    if cards[0] and len(classes) == len(cards[0].classes):
        return cards[0]
    digest = hashlib.sha256(repr((name, classes, [recording.id for recording in predictions])).encode())
    for prediction in predictions.values():
        digest.update(b"".join(column.tobytes() for column in prediction.columns().values()))
    every = Prediction.joined(list(predictions.values()))
    accepted, rejected = every.scores[~every.rejected], every.scores[every.rejected]
    highest = accepted.max() if len(accepted) else rejected.min() - 1
    return ModelCard(
        id=str(uuid.UUID(bytes=digest.digest()[:16])),
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        method=IMPORTED,
        classes=classes,
        class_ids=[found.id if (found := project.classes.find(one)) else "" for one in classes],
        lane_id=project.lanes.choose(options.lane).id,
        threshold=float((highest + rejected.min()) / 2 if len(rejected) else highest),
        trained_on=[],
        settings={"name": name},
    )


def _under(card: ModelCard, prediction: Prediction) -> Prediction:
    keys = list(map(name_key, card.classes))
    places = np.array([*(keys.index(name_key(name)) for name in prediction.classes), NO_OPINION])
    return replace(prediction, classes=tuple(card.classes), best=places[prediction.best], card=card)
