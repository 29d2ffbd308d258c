"""The pose network's presets and ablations. The window and --help read this, so it needs no torch."""

from dataclasses import dataclass, replace

from ...core.errors import UserError

TASK = "pose"
PARTS = {
    "double-encoder": "The first encoder and the decoder",
    "mask-guidance": "The loss on the mask, which refinement needs",
    "box-aware": "The box and the class as inputs to the pose",
    "rotation": "Turning pictures about the optical axis",
}
"""Each can be left out."""


@dataclass(frozen=True, slots=True)
class Architecture:
    encoder: str
    encoder_stages: int
    decoder_widths: list[int]
    """From the deepest stage to half size."""
    has_full_stem: bool
    widths: list[int]
    """Of the second encoder's stages. The last four feed the head."""
    blocks: list[int]
    head_width: int


@dataclass(frozen=True, slots=True)
class Schedule:
    steps: int
    peak_rate: float
    """One cycle, from a tenth of this up to it and down to a two-hundredth."""


@dataclass(frozen=True, slots=True)
class Preset:
    name: str
    architecture: Architecture
    batch: int
    training: Schedule
    tuning: Schedule
    real_in_a_batch: int
    mask_weight: float
    pretrained_rate_share: float
    without: tuple[str, ...] = ()

    @classmethod
    def named(
        cls, name: str, without: tuple[str, ...] = (), steps: int | None = None, tuning_steps: int | None = None
    ) -> "Preset":
        for kind, given, known in (("preset", [name], PRESETS), ("part", without, PARTS)):
            for wrong in set(given) - set(known):
                raise UserError(f"There is no {kind} “{wrong}”. Choose from: {', '.join(known)}.")
        preset = PRESETS[name]
        return replace(
            preset,
            training=replace(preset.training, steps=steps or preset.training.steps),
            tuning=replace(preset.tuning, steps=tuning_steps or preset.tuning.steps),
            without=tuple(sorted(without)),
        )


@dataclass(frozen=True, slots=True)
class Estimation:
    rate: float = 10.0
    """Frames a second that are looked at."""
    refines: bool = True
    smoothing: float = 0.15
    """Seconds."""
    device: str = "auto"


PRESETS = {
    "small": Preset(
        "small",
        Architecture("resnet18", 3, [64, 48, 32, 24], False, [32, 64, 128, 160, 160, 160], [1, 1, 2, 2, 1, 1], 128),
        batch=12,
        training=Schedule(6000, 2e-3),
        tuning=Schedule(200, 3e-4),
        real_in_a_batch=2,
        mask_weight=60.0,
        pretrained_rate_share=0.3,
    ),
    "paper": Preset(
        "paper",
        Architecture("resnet34", 4, [256, 128, 64, 64, 32], True, [64, 128, 256, 512, 512, 512], [2] * 6, 256),
        batch=20,
        training=Schedule(120_000, 1e-4),
        tuning=Schedule(10_000, 1e-4),
        real_in_a_batch=2,
        mask_weight=4.0,
        pretrained_rate_share=1.0,
    ),
}
