from dataclasses import replace

import numpy as np
import pytest
import torch

from endolab.core.metrics import open_set_figures
from endolab.models.activity.fitting import fit
from endolab.models.activity.head import DilatedLayer, HalfDropout, Head
from endolab.models.activity.methods import METHODS
from endolab.models.activity.model import Classifier
from endolab.models.activity.motion import MOTION_FEATURES, Motion
from endolab.models.activity.sequences import CUT, LabelledSequence, labelled_sequence, split_for_threshold, stride_for
from endolab.models.activity.settings import METHOD_TITLES, Recipe

CPU = torch.device("cpu")
CENTRES = np.random.default_rng(0).normal(size=(4, 100 + MOTION_FEATURES))
DEVICES = [
    "cpu",
    pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")),
]


def sequence(seed, classes=3):
    random = np.random.default_rng(seed)
    labels = np.repeat(random.permutation(np.tile(np.arange(classes), 2)), 30)
    return LabelledSequence(
        (CENTRES[labels] + random.normal(size=(len(labels), CENTRES.shape[1]))).astype(np.float16), labels
    )


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("method", METHODS)
def test_every_method_learns_rejects_streams_and_reloads(method, device):
    fitted = fit([sequence(seed) for seed in range(5)], 3, Recipe(method, heads=2, steps=60), torch.device(device))
    test = sequence(9, classes=4)
    best, scores = fitted.classifier.judge(test.features)
    figures = open_set_figures(test.labels < 3, best == test.labels, scores)
    assert figures.accuracy > 95
    assert figures.auroc > 80
    assert np.mean(fitted.classifier.judge(sequence(8).features)[1] <= fitted.threshold) > 0.8

    reloaded = Classifier.from_tensors(fitted.classifier.tensors(), METHODS[method], CPU)
    streamed_best, streamed_scores = map(
        np.concatenate, zip(*reloaded.judge_stream(np.array_split(test.features, 17)), strict=True)
    )
    assert np.array_equal(streamed_best, best)
    assert streamed_scores == pytest.approx(scores, abs=2e-2)


def test_the_window_offers_every_method():
    assert list(METHOD_TITLES) == list(METHODS)


def test_a_seed_fixes_the_model():
    thresholds = [fit([sequence(0)], 3, Recipe(heads=1, steps=5), CPU, seed).threshold for seed in (1, 1, 2)]
    assert thresholds[0] == thresholds[1] != thresholds[2]


def test_ossars_loss_by_its_formula():
    head = Head(4, 2)
    head.points.data, head.radius.data = torch.tensor([[1.0, 0], [0, 2]]), torch.tensor([0.5])
    # The cosines are 0.96 and 0.28, so the logits are 15.36 and 4.48. The true class is the second.
    cross_entropy = np.log(1 + np.exp(15.36 - 4.48))
    margin = (24**2 + (7 - 2) ** 2) / 2 - 0.5 + 1
    overconfidence = 15.36 - 4.48 - 10
    loss = METHODS["ossar"].loss(head, torch.tensor([[24.0, 7]]), torch.tensor([1]))
    assert loss.item() == pytest.approx(cross_entropy + 0.1 * margin + 0.1 * overconfidence, rel=1e-5)


def test_the_matrix_product_is_a_dilated_convolution():
    layer, state = DilatedLayer(4).eval(), torch.randn(2, 30, 64)
    kernel = layer.mix[0].weight.reshape(64, 3, 64).transpose(1, 2)
    convolved = torch.nn.functional.conv1d(state.transpose(1, 2), kernel, layer.mix[0].bias, padding=4, dilation=4)
    assert torch.allclose(layer(state), state + layer.mix[1:](convolved.transpose(1, 2)), atol=1e-5)


def test_dropout_drops_half_and_keeps_the_mean():
    torch.manual_seed(0)
    dropped = HalfDropout()(torch.ones(20_001, 8))
    assert dropped.unique().tolist() == [0, 2]
    assert dropped.mean(0).tolist() == pytest.approx([1] * 8, abs=0.03)


def test_motion_to_the_right_shows_in_that_direction_alone():
    import cv2

    texture = cv2.resize(np.random.default_rng(0).integers(0, 255, (24, 32, 3), np.uint8), (256, 192))
    right, down, left, up = np.median(np.expm1(Motion()(texture, np.roll(texture, 3, axis=1))).reshape(-1, 4), axis=0)
    assert (right, down, left, up) == pytest.approx((3, 0, 0, 0), abs=0.2)


def test_cut_samples_are_gone_and_steps_never_mix_labels():
    labels = np.array([0, 0, 0, CUT, CUT, 1, 1, 0])
    steps = labelled_sequence(np.arange(8, dtype=np.float16)[:, None], labels, stride=2)
    assert (steps.features.ravel().tolist(), steps.labels.tolist()) == ([0.5, 2, 5.5, 7], [0, 0, 1, 0])


def test_phases_get_a_longer_stride_than_gestures():
    assert stride_for([np.repeat(np.arange(400) % 3, 25)]) == 1
    assert stride_for([np.repeat(np.arange(7), 1200)] * 5) == 25


def test_whole_recordings_are_held_out_unless_a_class_would_go_with_them():
    random, alike = np.random.default_rng(0), [sequence(seed) for seed in range(5)]
    split = split_for_threshold(alike, random)
    assert (split.by_recording, len(split.learned), len(split.held_out)) == (True, 4, 1)
    for sequences in (alike[:1], [alike[0], replace(alike[1], labels=alike[1].labels + 3)]):
        split = split_for_threshold(sequences, random)
        assert not split.by_recording
        assert [len(part.labels) for part in (split.learned[0], split.held_out[0])] == [144, 36]
