from dataclasses import replace

import numpy as np
import pytest
import torch
from sample_features import sequence

from endolab.models.activity.head import DilatedLayer, HalfDropout
from endolab.models.activity.motion import Motion
from endolab.models.activity.sequences import labelled_sequence, split_for_threshold, stride_for
from endolab.models.activity.timing import View


def test_the_matrix_product_is_a_dilated_convolution():
    layer, state = DilatedLayer(4, View(looks_ahead=True)).eval(), torch.randn(2, 30, 64)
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
    features, speeds = Motion()(texture, np.roll(texture, 3, axis=1))
    right, down, left, up = np.median(np.expm1(features).reshape(-1, 4), axis=0)
    assert (speeds.shape, np.median(speeds)) == ((12, 16), pytest.approx(3, abs=0.3))
    assert (right, down, left, up) == pytest.approx((3, 0, 0, 0), abs=0.2)


def test_steps_never_mix_labels():
    values = np.array([0, 1, 2, 5, 6, 7])
    steps = labelled_sequence(values[:, None].astype(np.float16), np.array([0, 0, 0, 1, 1, 0]), 10 * values, stride=2)
    assert (steps.features.ravel().tolist(), steps.labels.tolist()) == ([0.5, 2, 5.5, 7], [0, 0, 1, 0])
    assert steps.frames.tolist() == [0, 20, 50, 70]


def test_means_along_time_by_hand():
    values = torch.tensor([[0.0], [3], [6], [12]])
    assert View(looks_ahead=True).mean(values, 1).ravel().tolist() == [1.5, 3, 7, 9]
    assert View(looks_ahead=False).mean(values, 1).ravel().tolist() == [0, 1.5, 3, 7]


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
