"""A pose network with its instrument and camera, as one model file."""

from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path

import torch

from ...calibration.camera import Camera
from ...calibration.instruments.linkage import Linkage
from ...core.errors import UserError
from ...core.labels import new_id
from ...core.model_card import ModelCard
from ..artefact import load_artefact, prefixed, save_artefact, under
from .channels import channel_weights
from .network import PoseNetwork
from .settings import TASK, Architecture

_THRESHOLD = 0.3
"""Only some of an instrument’s anchors match it, so a sure detection often has less than a half."""


@dataclass(frozen=True, slots=True, eq=False)
class PoseModel:
    card: ModelCard
    network: PoseNetwork
    linkage: Linkage

    @property
    def side(self) -> int:
        """The longer one of the pictures that it takes."""
        return self.card.settings["side"]

    @property
    def camera(self) -> Camera:
        """That of the videos which it was made for."""
        return Camera.of_values(self.card.settings["camera"])

    @classmethod
    def load(cls, path: Path) -> "PoseModel":
        card, tensors = load_artefact(path, TASK)
        linkage = Linkage.from_bytes(tensors["instrument"].numpy().tobytes())
        network = new_network(Architecture(**card.settings["architecture"]), linkage, card.settings["without"])
        network.load_state_dict(under("network", tensors))
        return cls(card, network.eval(), linkage)

    def check_instrument(self, linkage: Linkage, source: Path) -> None:
        if not self.linkage.is_like(linkage):
            raise UserError(f"{source} has another instrument than this model learned. Choose or train one for it.")

    def save(self, path: Path) -> None:
        instrument = torch.frombuffer(bytearray(self.linkage.to_bytes()), dtype=torch.uint8)
        save_artefact(path, self.card, {"instrument": instrument} | prefixed("network", self.network.state_dict()))


def new_network(architecture: Architecture, linkage: Linkage, without: tuple[str, ...]) -> PoseNetwork:
    network = PoseNetwork(architecture, len(channel_weights(linkage)), without)
    return network.to(memory_format=torch.channels_last)


def new_card(method: str, architecture: Architecture, trained_on: list[str], **settings: object) -> ModelCard:
    values = {"architecture": asdict(architecture), **settings}
    return ModelCard(
        new_id(), datetime.now(UTC).isoformat(), method, ["instrument"], [], "", _THRESHOLD, trained_on, values, TASK
    )
