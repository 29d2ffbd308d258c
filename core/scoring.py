"""Scores predictions against a project's labels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .comparison import Pieces, Standard, compare
from .errors import UserError
from .formats.predictions_table import NotPredictions, on_frames, read_predictions
from .jobs.progress import SILENT, Progress
from .labels import UNKNOWN, Recording
from .metrics import OpenSetFigures
from .model_card import IMPORTED
from .predictions import Prediction
from .project import Project
from .project.runs import read_prediction
from .project.video_names import match_recording
from .segment_metrics import SegmentFigures, segment_figures
from .truth import places_of_predicted
from .words import counted, listed


@dataclass(frozen=True, slots=True)
class Score:
    figures: OpenSetFigures
    segments: SegmentFigures
    """Of the likeliest known class, over the known frames."""
    videos: list[str]
    known_frames: int
    unknown_frames: int
    unknown_classes: list[str]
    trained_on: list[str]
    """Those of the videos that the model learned from, on which it looks better than it is."""

    def summary(self) -> str:
        accuracy, auroc, oscr = self.figures.accuracy, self.figures.auroc, self.figures.oscr
        videos = f"On {counted(len(self.videos), 'labelled video')} that the model did not learn from"
        if accuracy is None:
            return f"{videos}, no frame is of a class that it knows."
        if auroc is None:
            return f"{videos}, its accuracy is {accuracy:.1f}%."
        return (
            f"{videos}, its accuracy on known activities is {accuracy:.1f}%. At telling unknown from known, "
            f"its AUROC is {auroc:.1f}%, where guessing gets 50%. OSCR, for both at once, is {oscr:.1f}%."
        )


def score_stored(folder: Path, progress: Progress = SILENT) -> Score:
    """The model that predicted last, on the videos that it did not learn from."""
    with Project(folder) as project:
        predictions = {}
        latest = next(filter(_is_from_a_model, project.runs.predictions_by_model().values()), {})
        for recording, _ in progress.over(
            [recording for recording in project.recordings.all() if recording.id in latest]
        ):
            prediction = read_prediction(latest[recording.id])
            if prediction.card and not project.recordings.taught(recording, prediction.card):
                predictions[recording] = prediction
        if not predictions:
            raise UserError(
                "A fair score needs a labelled video that the model did not learn from. "
                "Leave one out of training, and predict it."
            )
        return score(project, predictions)


def _is_from_a_model(paths: dict[str, Path]) -> bool:
    card = read_prediction(next(iter(paths.values()))).card
    return card is not None and card.method != IMPORTED


def predictions_in(project: Project, path: Path) -> tuple[dict[Recording, Prediction], list[str]]:
    """The tables in a folder, or one table, by the video that each is named after. Also notes on those left out."""
    if not path.exists():
        raise UserError(f"{path} does not exist. Name the folder that `endolab predict` wrote.")
    tables = (
        sorted(table for table in path.iterdir() if table.suffix.lower() == ".csv" and table.name[0] != ".")
        if path.is_dir()
        else [path]
    )
    recordings, predictions, notes = project.recordings.all(), {}, []
    for table in tables:
        recording = match_recording(recordings, table.stem)
        try:
            if recording is None:
                notes.append(f"Left out {table.name}: the project has no video of that name.")
            elif recording in predictions:
                raise UserError(f"{path} has two tables for the video “{recording.name}”. Remove one.")
            else:
                predictions[recording] = on_frames(read_predictions(table), project.recordings.clock(recording))
        except NotPredictions as error:
            notes.append(str(error))
    if not predictions:
        raise UserError(" ".join([f"{path} has no predictions for this project's videos.", *notes[:1]]))
    return predictions, notes


def score(
    project: Project,
    predictions: Mapping[Recording, Prediction],
    unknown: Sequence[str] = (),
    lane: str | None = None,
    rater: str | None = None,
    ignored: Sequence[str] = (),
) -> Score:
    """Frames are pooled. A class is known if the model's card lists it.

    With no card, the known classes are those outside `unknown` if that is given, and else those ever predicted.
    Frames of `ignored` classes count as unlabelled.
    """
    classes = project.classes.all()
    rater = project.rater_named(rater)
    withheld = {classes.index(project.classes.named(name)) for name in (*unknown, UNKNOWN)}
    places = {
        recording: places_of_predicted(project, prediction.classes, prediction.card, classes)
        for recording, prediction in predictions.items()
    }
    ever_predicted = set(range(len(classes))) if unknown else {int(place) for some in places.values() for place in some}
    passed_over = [classes.index(project.classes.named(name)) for name in ignored]
    scored, trained_on = {}, []
    for number, (recording, prediction) in enumerate(predictions.items()):
        check_fits(recording, prediction)
        judged = project.lanes.choose(lane) if lane else project.lanes.judged_by(prediction.card)
        known = (set(places[recording]) if prediction.card else ever_predicted) - withheld
        standard = Standard(classes, judged.id, known, rater)
        pieces = compare(project, recording, prediction, places[recording], standard, number)
        pieces = pieces[pieces.is_scored & ~np.isin(pieces.truth, passed_over)]
        if len(pieces.truth):
            scored[recording.name] = pieces
            if prediction.card and project.recordings.taught(recording, prediction.card):
                trained_on.append(recording.name)
    if not scored:
        raise UserError(
            f"There are no labels to score against in {listed([recording.name for recording in predictions])}. "
            "Those made in review do not count, since a model prompted them."
        )
    pooled = Pieces.joined(list(scored.values()))
    segments = segment_figures(
        (own.truth.repeat(own.lengths), own.best.repeat(own.lengths))
        for own in (pieces[pieces.is_known] for pieces in scored.values())
    )
    unknown_classes = [classes[place].name for place in np.unique(pooled.truth[~pooled.is_known])]
    known_frames, unknown_frames = (int(pooled.lengths[kind].sum()) for kind in (pooled.is_known, ~pooled.is_known))
    return Score(pooled.figures(), segments, list(scored), known_frames, unknown_frames, unknown_classes, trained_on)


def check_fits(recording: Recording, prediction: Prediction) -> None:
    if prediction.frames[-1] >= recording.frames:
        raise UserError(
            f"The predictions for “{recording.name}” reach frame {prediction.frames[-1]}, "
            f"but it has {recording.frames} frames. They must be from another video."
        )
