"""Trains a pose network on examples. It needs no video decoder."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import torch
from torch.optim.lr_scheduler import OneCycleLR

from ...calibration.poses.data_set import DataSet
from ...calibration.poses.examples import Example
from ...core.errors import UserError
from ...core.jobs.progress import SILENT, Progress
from ...core.jobs.ranks import usable_cores
from ..training_loop import Batch, Objective, Run, optimise
from ..weights import pretrained
from .batches import Batches
from .channels import channel_weights
from .losses import losses
from .model import new_network
from .network import PoseNetwork
from .settings import Preset

_MOST_THREADS = 8
_WARMING_SHARE = 0.15
_FEWEST_STEPS_OF_A_CYCLE = 20


def starting_network(data: DataSet, preset: Preset, run: Run, weights: Path | None = None) -> PoseNetwork:
    """The first encoder has learned ImageNet."""
    run.seed_torch()
    network = new_network(preset.architecture, data.linkage, preset.without)
    if network.first:
        name, encoder = preset.architecture.encoder, network.first.encoder
        learned = pretrained(f"timm/{name}.tv_in1k", weights)
        try:
            encoder.load_state_dict({key: value for key, value in learned.items() if key in encoder.state_dict()})
        except RuntimeError:
            raise UserError(f"These weights are not those of a {name}. Check the weights folder.") from None
    return network


def fit(
    network: PoseNetwork, data: DataSet, real: Sequence[Example], preset: Preset, run: Run, progress: Progress = SILENT
) -> None:
    """With real examples, this is the fine-tuning."""
    schedule = preset.tuning if real else preset.training
    network.to(run.device).to(memory_format=torch.channels_last)
    groups: tuple[list, list] = [], []
    for name, parameter in network.named_parameters():
        groups[name.startswith("first.encoder.")].append(parameter)
    optimiser = torch.optim.AdamW([{"params": group} for group in groups], fused=run.device.type != "mps")
    cycle = OneCycleLR(
        optimiser,
        [schedule.peak_rate, schedule.peak_rate * preset.pretrained_rate_share],
        max(schedule.steps, _FEWEST_STEPS_OF_A_CYCLE),
        pct_start=_WARMING_SHARE,
        cycle_momentum=False,
        div_factor=10,
        final_div_factor=20,
    )
    weights = torch.tensor(channel_weights(data.linkage), device=run.device)

    def loss(batch: Batch) -> torch.Tensor:
        with run.team.sharing_statistics():
            outputs = network(batch.inputs[..., :3])
        parts = losses(outputs, batch.inputs[..., 3], batch.labels, weights, run.team)
        return torch.stack([part * (preset.mask_weight if name == "mask" else 1) for name, part in parts.items()]).sum()

    # On a CPU the network has a use for every core.
    with ThreadPoolExecutor(1 if run.device.type == "cpu" else min(usable_cores(), _MOST_THREADS)) as threads:
        batches = Batches(data, real, preset, run, threads)
        optimise([Objective(network, loss, optimiser, cycle)], batches, schedule.steps, run, progress)
