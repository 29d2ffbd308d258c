"""Predictions written out by hand, for a project with the videos one, two and three."""

import numpy as np

from endolab.core.embeddings import Embeddings
from endolab.core.labels import new_id
from endolab.core.model_card import ModelCard
from endolab.core.predictions import Prediction

FRAMES = np.arange(2, 375, 5)
"""So that each row stands for five frames, from a multiple of five."""
LOOKS = {"cut": (1, 0, 0, 0), "lift": (0, 1, 0, 0), "rinse": (0, 0, 1, 0), "smoke": (0, 0, 0, 1)}

# Each stretch: its frames, the likeliest class, the score, the confidence, and what it looks like.
SAID = {
    "one": [(125, "cut", 0.1, 1, "cut"), (125, "cut", 0.9, 1, "rinse"), (125, "lift", 0.1, 1, "lift")],
    "two": [
        (125, "lift", 0.1, 1, "lift"),
        (75, "cut", 0.2, 1, "cut"),
        (50, "lift", 0.1, 1, "lift"),
        (100, "cut", 0.8, 1, "rinse"),
        (25, "cut", 0.15, 1, "rinse"),
    ],
    "three": [
        (100, "cut", 0.1, 1, "cut"),
        (25, "cut", 0.6, 1, "smoke"),
        (100, "lift", 0.1, 0.85, "lift"),
        (40, "lift", 0.9, 1, "rinse"),
        (20, "cut", 0.1, 1, "cut"),
        (90, "cut", 0.9, 1, "rinse"),
    ],
}


def predict(project):
    """By a model that learned cut and lift from video one. Video three loses its labels."""
    classes, videos = ["cut", "lift"], {name: project.recordings.named(name) for name in SAID}
    ids, lane = [project.classes.named(name).id for name in classes], project.lanes.choose().id
    learned = [project.recordings.fingerprint(videos["one"])]
    card = ModelCard(new_id(), "2027-01-02T10:00:00+00:00", "temporal", classes, ids, lane, 0.5, learned, {})
    for name, stretches in SAID.items():
        rows = [row for frames, *row in stretches for _ in range(frames // 5)]
        best, scores, confidence, looks = map(np.array, zip(*rows, strict=True))
        columns = FRAMES, (best == "lift").astype(int), scores, scores > 0.5, confidence
        vectors = np.array([LOOKS[look] for look in looks]) + np.random.default_rng(0).normal(0, 0.02, (75, 4))
        project.runs.save_embeddings(videos[name].id, card.id, Embeddings(FRAMES, vectors))
        project.runs.save_prediction(videos[name].id, Prediction(tuple(classes), *columns, card))
    project.segments.change(project.own_track(videos["three"].id), "Clear", lambda _: [])
    return card
