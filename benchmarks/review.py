"""A scripted reviewer who knows the truth, with the queue and without: python benchmarks/review.py TASK_FOLDER

It trains on four videos and predicts the rest, unlabelled. Each decision gives a stretch the class that most of it has.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np

from endolab.core.importing import import_labels
from endolab.core.labels import UNKNOWN
from endolab.core.project import Project, is_project
from endolab.core.project.adding import add_videos
from endolab.core.review import Review, decisions
from endolab.core.review.likeness import Likeness
from endolab.core.review.stretches import queue, stretch_at
from endolab.core.truth import UNLABELLED, stored_truth
from endolab.models.activity.prediction import predict_in_project
from endolab.models.activity.protocol import task_named
from endolab.models.activity.settings import TrainingOptions
from endolab.models.activity.training import train

DECISIONS = 50


def in_time_order(review):
    for recording in review.recordings:
        frame = 0
        while stretch := stretch_at(review, recording, frame):
            yield stretch
            frame = stretch.stop


def by_queue(review):
    while stretches := queue(review).stretches:
        yield stretches[0]


def corrected(review, stretches, truths):
    """Frames that were wrong and are now right, less those that were right and are now wrong."""
    unknown, total = len(review.classes) - 1, 0
    for _, stretch in zip(range(DECISIONS), stretches, strict=False):
        truth = truths[stretch.recording][stretch.start : stretch.stop]
        truth, said = truth[truth != UNLABELLED], unknown if stretch.is_rejected else review.places[stretch.guess]
        chosen = np.bincount(truth).argmax() if len(truth) else said
        decisions.label(review, stretch, review.classes[chosen])
        total += (truth == chosen).sum() - (truth == said).sum()
    for _ in range(DECISIONS):
        review.project.store.undo()
    return total


def purity(review, truths):
    """The share of grouped frames that have their group's commonest class, and the same with all in one group."""
    groups = [
        np.concatenate([truths[one.recording][one.start : one.stop] for one in group])
        for group in Likeness(review).groups()
    ]
    counts = np.array([np.bincount(truth[truth != UNLABELLED], minlength=len(review.classes)) for truth in groups])
    return len(groups), 100 * counts.max(1).sum() / counts.sum(), 100 * counts.sum(0).max() / counts.sum()


def trial(data, study, seed, withheld):
    import_labels(study, [data / "transcriptions"])
    with Project(study) as project:
        recordings, classes, lane = project.recordings.all(), project.classes.all(), project.lanes.choose().id
        learned = [recordings[place] for place in np.random.default_rng(seed).choice(len(recordings), 4, replace=False)]
        truths = {one: stored_truth(project, one, classes, lane) for one in recordings if one not in learned}
        for recording in truths:
            project.segments.change(project.own_track(recording.id), "Unlabel", lambda _: [])
        model = train(study, options=TrainingOptions(unknown=withheld)).path
        predict_in_project(model, study, [recording.name for recording in truths])
        places = Review.of_latest(project).places
        # The stricter count: calling an activity that the model never learned “unknown” is right already.
        unknown = classes.index(project.classes.named(UNKNOWN))
        open_set = {one: np.where(np.isin(own, [*places, UNLABELLED]), own, unknown) for one, own in truths.items()}
        cells = []
        for standard in (truths, open_set):
            reviews = Review.of_latest(project), Review.of_latest(project)
            queued, timed = (
                corrected(one, way(one), standard) for one, way in zip(reviews, (by_queue, in_time_order), strict=True)
            )
            cells.append(f"{queued:5} against {timed:4} ({queued / max(timed, 1):.1f}×)")
        groups = "{} groups, {:.0f}% pure against {:.0f}%".format(*purity(Review.of_latest(project), truths))
        print(
            f"seed {seed}, {len(withheld)} withheld: {cells[0]}; unknown counted right: {cells[1]}; {groups}",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="A JIGSAWS task's folder, such as Suturing.")
    parser.add_argument("--seeds", type=int, nargs="+", default=[20, 21, 22], help="Each picks four videos.")
    parser.add_argument("--work", type=Path, help="Keeps the features for the next run.")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        study = (arguments.work or Path(temporary)) / "review.endolab"
        if not is_project(study):
            Project.create(study).close()
        add_videos(study, [arguments.data / "video"])
        for seed in arguments.seeds:
            for withheld in ((), task_named(arguments.data.name).unknown):
                trial(arguments.data, study, seed, withheld)


if __name__ == "__main__":
    main()
