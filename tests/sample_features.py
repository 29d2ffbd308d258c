"""Features of made-up activities, and recipes that learn them in a moment."""

from dataclasses import replace

import numpy as np

from endolab.models.activity.projection import FEATURES
from endolab.models.activity.sequences import LabelledSequence
from endolab.models.activity.settings import Recipe

CENTRES = np.random.default_rng(0).normal(size=(4, FEATURES))


def sequence(seed, classes=3):
    random = np.random.default_rng(seed)
    labels = np.repeat(random.permutation(np.tile(np.arange(classes), 2)), 30)
    features = (CENTRES[labels] + random.normal(size=(len(labels), FEATURES))).astype(np.float16)
    return LabelledSequence(features, labels, np.arange(len(labels)))


def quick(method="temporal", steps=30, **settings):
    recipe = Recipe.named(method, **settings)
    return replace(recipe, heads=1, schedule=replace(recipe.schedule, epochs=0, fewest_steps=steps))
