"""The contract that every method keeps, and each loss against values worked out from its formula."""

from math import exp, log, sqrt

import numpy as np
import pytest
import torch
from sample_features import quick, sequence
from scipy.special import softmax
from scipy.stats import weibull_min

from endolab.core.jobs.progress import Cancelled, Progress
from endolab.core.metrics import open_set_figures
from endolab.models.activity.classifier import Task, Verdicts
from endolab.models.activity.fitting import fit, kind_of, try_out
from endolab.models.activity.frame_networks import LastStage, WholeResNet
from endolab.models.activity.methods import METHODS
from endolab.models.activity.methods.forgery import embed_foreign
from endolab.models.activity.settings import METHOD_TITLES, TEMPORAL_METHODS, Preprocessing, Recipe, Schedule, Terms
from endolab.models.artefact import digest_of
from endolab.models.training_loop import Run, optimise

CPU = torch.device("cpu")
NO_GPU = pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")
SEQUENCES = [sequence(seed) for seed in range(4)]


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=NO_GPU)])
@pytest.mark.parametrize("method", METHOD_TITLES)
def test_every_method_learns_rejects_streams_and_reloads(method, device):
    task = Task(quick(method, steps=60), 3)
    classifier, test = fit(SEQUENCES, task, Run(torch.device(device))), sequence(9, classes=4)
    verdicts = classifier.judge(test.features)
    figures = open_set_figures(test.labels < 3, verdicts.best == test.labels, verdicts.scores)
    assert figures.accuracy > 90
    assert figures.auroc > 75

    reloaded = kind_of(task.recipe).from_tensors(classifier.tensors(), task, CPU)
    streamed = Verdicts.joined(reloaded.judge_stream(np.array_split(test.features, 17)))
    assert np.array_equal(streamed.best, verdicts.best)
    assert streamed.scores == pytest.approx(verdicts.scores, abs=2e-2)


def test_the_window_offers_every_method():
    assert set(METHOD_TITLES) == {*METHODS, *TEMPORAL_METHODS}


def test_the_threshold_accepts_most_new_frames_and_follows_the_seed():
    task = Task(quick(), 3)
    first, again, other = (try_out(SEQUENCES, task, Run(CPU, (seed,))).threshold for seed in (1, 1, 2))
    assert first == again != other
    assert np.mean(fit(SEQUENCES, task, Run(CPU)).judge(sequence(8).features).scores <= first) > 0.8


def test_only_the_default_looks_ahead():
    features, changed = sequence(8).features, np.concatenate([sequence(8).features[:100], sequence(7).features[100:]])
    for method in TEMPORAL_METHODS:
        classifier = fit(SEQUENCES, Task(quick(method), 3), Run(CPU))
        scores = [classifier.judge(inputs).scores[:100] for inputs in (features, changed)]
        assert np.allclose(*scores, atol=1e-4) == (method == "look-back")


def test_an_adversarial_method_resumes_to_the_same_weights_even_past_a_damaged_checkpoint(tmp_path):
    def stop_halfway(report):
        if report.fraction >= 0.5:
            raise Cancelled

    task, run, seen = Task(quick("dias", steps=6), 3), Run(CPU, checkpoints=tmp_path), []
    whole = digest_of(fit(SEQUENCES, task, Run(CPU)).tensors())
    with pytest.raises(Cancelled):
        fit(SEQUENCES, task, run, Progress(stop_halfway))
    assert digest_of(fit(SEQUENCES, task, run, Progress(seen.append)).tensors()) == whole
    assert len(seen) == 3
    [checkpoint] = tmp_path.iterdir()
    checkpoint.write_bytes(checkpoint.read_bytes()[:1000])
    assert digest_of(fit(SEQUENCES, task, run).tensors()) == whole


def test_mixed_precision_changes_the_arithmetic_but_not_the_answers():
    task = Task(quick("ossar", steps=5), 3)
    plain, mixed = (
        fit(SEQUENCES, task, Run(CPU, mixed_precision=half)).judge(sequence(8).features) for half in (False, True)
    )
    assert np.array_equal(plain.best, mixed.best)
    assert 0 < np.abs(plain.scores - mixed.scores).max() < 1


@pytest.mark.parametrize("name", METHODS)
def test_every_method_trains_all_of_resnet(name):
    torch.manual_seed(0)
    network = WholeResNet(Preprocessing(width=64, height=32))
    method, pictures = METHODS[name](network.width, 2, Terms()), torch.randint(256, (4, 32, 64, 3), dtype=torch.uint8)
    objectives = method.objectives(network, 1e-3)
    before = [next(objective.module.parameters()).clone() for objective in objectives]
    optimise(objectives, lambda step: (pictures, torch.tensor([0, 1, 0, 1])), 1, Run(CPU))
    for objective, first_layer in zip(objectives, before, strict=True):
        assert (next(objective.module.parameters()) - first_layer).abs().max() > 1e-4
    assert network.stages[0][1].num_batches_tracked == 1  # by real frames alone


def test_the_paper_preset_has_its_schedule():
    assert Recipe.named("ossar", "paper").schedule == Schedule(batch=64, learning_rate=1e-5, epochs=90)


def test_generated_inputs_leave_the_statistics_alone():
    network = LastStage(Preprocessing())
    embed_foreign(network, 5 + torch.randn(8, len(network.mean)))
    assert not network.stages[0][1].running_mean.any()
    network(5 + torch.randn(8, len(network.mean)))
    assert network.stages[0][1].running_mean.any()


def cross_entropy(right, other):
    return log(1 + exp(other - right))


def with_points(name, **terms):
    method = METHODS[name](2, 2, Terms(**terms))
    method.points.data, method.radius.data = torch.tensor([[1.0, 0], [0, 2]]), torch.tensor([0.5])
    return method


def with_plain_logits(name, classes=2):
    method = METHODS[name](classes, classes, Terms())
    method.linear.weight.data, method.linear.bias.data = torch.eye(classes), torch.zeros(classes)
    return method


# For f = (24, 7) and the second class: the cosines are 0.96 and 0.28, d is 289 and 300.5, and f·P is 24 and 14.
COSINE, AMC, COC = cross_entropy(4.48, 15.36), 300.5 - 0.5 + 1, 15.36 - 4.48 - 10


@pytest.mark.parametrize(
    ("name", "terms", "expected"),
    [
        ("rpl", {}, cross_entropy(300.5, 289) + 0.1 * 300**2),
        ("arpl", {}, cross_entropy(286.5, 265) + 0.1 * AMC),
        ("arpl-cs", {}, cross_entropy(286.5, 265) + 0.1 * AMC),
        ("ossar", {}, COSINE + 0.1 * AMC + 0.1 * COC),
        ("ossar", {"beta": 0}, COSINE + 0.1 * AMC),
        ("ossar", {"theta": 5, "alpha": 0.5, "beta": 0.05}, COSINE + 0.5 * AMC + 0.05 * (COC + 5)),
        ("ossar", {"logits": "arpl"}, cross_entropy(286.5, 265) + 0.1 * AMC + 0.1 * 11.5),
        ("ossar", {"amc_distance": "angular"}, COSINE + 0.1 * (0.72 + 0.5) + 0.1 * COC),
        ("ossar", {"amc_distance": "manhattan"}, COSINE + 0.1 * (14.5 + 0.5) + 0.1 * COC),
        ("ossar", {"amc_distance": "chebyshev"}, COSINE + 0.1 * (24 + 0.5) + 0.1 * COC),
    ],
)
def test_losses_with_points(name, terms, expected):
    loss = with_points(name, **terms).loss(torch.tensor([[24.0, 7]]), torch.tensor([1]))
    assert loss.item() == pytest.approx(expected, rel=1e-6)


def test_the_term_for_confusing_samples():
    shares = softmax([2.5, 2])  # d from (2, 2) to each point
    entropy = -(shares * np.log(shares)).sum()
    assert with_points("arpl-cs").certainty(torch.tensor([[2.0, 2]])).item() == pytest.approx(exp(-entropy))


def test_plain_losses_and_scores():
    logits, labels = torch.tensor([[2.0, -1]]), torch.tensor([1])
    for name in ("mls", "openmax", "dias"):
        assert with_plain_logits(name).loss(logits, labels).item() == pytest.approx(cross_entropy(-1, 2))
    assert with_plain_logits("mls").unknown_score(logits).item() == -2
    assert with_plain_logits("dias").unknown_score(logits).item() == pytest.approx(-1 / (1 + exp(-3)))


def test_the_loss_of_dias_on_false_samples():
    logits, own, other = torch.tensor([[2.0, -1]]), cross_entropy(2, -1), cross_entropy(-1, 2)
    smoothed, uniform = 0.75 * own + 0.25 * other, (own + other) / 2
    loss = with_plain_logits("dias").false_loss([logits] * 3, 0 * logits, torch.tensor([0]))
    assert loss.item() == pytest.approx(0.1 * (2 * smoothed + uniform) / 3 + 0.1 * log(2))


def test_dears_loss_and_score():
    dear, logits = with_plain_logits("dear"), torch.tensor([[log(5), 0]])  # alpha is 6 and 2, so p is 3/4 and u is 1/4
    assert dear.unknown_score(logits).item() == pytest.approx(1 / 4)
    right, wrong = (dear.loss(logits, torch.tensor([label]), elapsed=0.5).item() for label in (0, 1))
    assert right == pytest.approx(log(8 / 6) - sqrt(0.01) * 0.75 * log(0.75))
    assert wrong == pytest.approx(log(8 / 2) - (1 - sqrt(0.01)) * 0.25 * log(0.25))


def test_openmax_by_its_definition():
    random, labels = np.random.default_rng(0), np.repeat([0, 1], 100)
    logits = np.eye(2)[labels] * 3 + random.normal(size=(200, 2))
    method, tested, shares = with_plain_logits("openmax"), np.array([2.0, 4.8]), []
    method.calibrate(torch.tensor(logits).float(), torch.tensor(labels))
    for label, rank_weight in enumerate((0.5, 1)):
        own = logits[(labels == label) & (logits.argmax(1) == label)]
        tail = np.sort(np.linalg.norm(own - own.mean(0), axis=1))[-20:]
        shares.append(
            rank_weight * weibull_min.cdf(np.linalg.norm(tested - own.mean(0)), *weibull_min.fit(tail, floc=0))
        )
    assert 0.1 < shares[1] < 0.99
    expected = softmax([*(tested * (1 - np.array(shares))), tested @ shares])[-1]
    for batch in (tested[None], np.vstack([tested, logits])):
        assert method.unknown_score(torch.tensor(batch).float())[0].item() == pytest.approx(expected, rel=1e-3)
