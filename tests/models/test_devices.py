"""What a GPU needs. Where there is none, its lack of memory is acted."""

import numpy as np
import pytest
import timm
import torch
from sample_features import quick
from torch import nn

from endolab.core.errors import UserError
from endolab.core.jobs import ahead
from endolab.core.project import Project
from endolab.models.activity import samples
from endolab.models.activity.predictor import Predictor
from endolab.models.activity.settings import Preprocessing, TrainingOptions
from endolab.models.activity.training import train
from endolab.models.activity.trunk import Trunk
from endolab.models.devices import memory_explained, sent
from endolab.models.inference import Batcher
from endolab.models.training_loop import Objective, Run, optimise

CPU = torch.device("cpu")
needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")


def with_room_for(rows, function):
    def run(inputs):
        if len(inputs) > rows:
            raise torch.OutOfMemoryError("CUDA out of memory.")
        return function(inputs)

    return run


def test_a_batch_shrinks_until_it_fits_and_no_row_is_lost():
    batcher, rows = Batcher(CPU, 64, is_mixed=False), np.arange(100.0)
    assert torch.cat(batcher(with_room_for(20, torch.sqrt), rows)).numpy() == pytest.approx(np.sqrt(rows))
    assert batcher.batch == 16
    with pytest.raises(UserError, match="GPU ran out of memory"), memory_explained():
        batcher(with_room_for(0, torch.sqrt), rows)


def test_a_training_batch_in_pieces_learns_the_same():
    def learned(room):
        torch.manual_seed(0)
        line, inputs, labels = nn.Linear(3, 1), torch.randn(22, 3), torch.randn(22, 1)

        def loss(batch):
            return nn.functional.mse_loss(with_room_for(room, line)(batch.inputs), batch.labels)

        optimise(
            [Objective(line, loss, torch.optim.SGD(line.parameters(), 0.1))], lambda _: (inputs, labels), 5, Run(CPU)
        )
        return line.weight.detach().numpy()

    assert learned(6) == pytest.approx(learned(22), abs=1e-6)


def test_the_trunk_is_timms_resnet():
    torch.manual_seed(0)
    theirs, pictures = (
        timm.create_model("resnet18", features_only=True, out_indices=[3], zero_init_last=False),
        torch.randn(2, 3, 64, 96),
    )
    theirs(3 * pictures + 1)  # so that its batch norms have statistics
    with torch.no_grad():
        assert torch.allclose(
            Trunk(theirs.state_dict(), CPU, torch.float32)(pictures), theirs.eval()(pictures)[0], atol=1e-3
        )


def test_several_decoders_give_the_pictures_of_one(project, recording, monkeypatch):
    monkeypatch.setattr(samples, "BLOCK", 4)
    video, clock = project.recordings.video(recording), project.recordings.clock(recording)
    sampled, read = samples.VideoSamples(video, clock, recording.region, Preprocessing()), []
    for cores in (1, 3):
        monkeypatch.setattr(ahead, "usable_cores", lambda cores=cores: cores)
        read.append(np.concatenate(list(sampled.read(sampled.all_blocks))))
    assert len(read[0]) == 50
    assert np.array_equal(*read)


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_cuda)])
def test_half_precision_gives_the_labels_of_float32(acted_study, weights, device, monkeypatch):
    monkeypatch.setattr("endolab.models.activity.features.has_fast_half_precision", lambda device: True)
    model = train(acted_study, options=TrainingOptions(quick(), videos=["one"], weights=weights, device=device)).path
    with Project(acted_study) as project:
        other = project.recordings.named("two")
        video = project.recordings.video(other), project.recordings.clock(other), other.region
    half, full = (Predictor.load(model, *how).whole(*video) for how in ((device, False), ("cpu", True)))
    assert not np.array_equal(half.scores, full.scores)
    assert np.mean(half.best == full.best) > 0.97


@needs_cuda
def test_copies_on_their_own_stream_arrive_before_they_are_used():
    sums = [sent(torch.full((10**7,), number), torch.device("cuda")).sum() for number in range(20)]
    assert [int(one) for one in sums] == [number * 10**7 for number in range(20)]
