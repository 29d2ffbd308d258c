"""Options that the commands for models share."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from ..core.console import Device, Seed, comma_list
from ..core.errors import UserError
from .activity.settings import (
    AMC_DISTANCES,
    DEFAULT_METHOD,
    METHOD_TITLES,
    PRESET_TITLES,
    Recipe,
    Terms,
    TrainingOptions,
)

Unknown = Annotated[list[str] | None, typer.Option(metavar="CLASS,...", help="Withheld from the model altogether.")]
Weights = Annotated[Path | None, typer.Option(metavar="DIR", help="Pretrained weights, for use with no network.")]
Float32 = Annotated[bool, typer.Option("--float32", help="Use it also where half precision is faster.")]
_PAPER = Terms()


@dataclass(frozen=True, slots=True, kw_only=True)
class HowToTrain:
    method: Annotated[str, typer.Option(help=f"{', '.join(METHOD_TITLES)}.")] = DEFAULT_METHOD
    preset: Annotated[
        str | None, typer.Option(help=f"For the paper's methods: {' (the default) or '.join(PRESET_TITLES)}.")
    ] = None
    epochs: Annotated[int | None, typer.Option(min=1, help="In place of the preset's.")] = None
    logits: Annotated[str, typer.Option(help="OSSAR's: cosine, or arpl for its ablation.")] = _PAPER.logits
    theta: Annotated[float, typer.Option(help="The gap between logits that COC allows.")] = _PAPER.theta
    alpha: Annotated[float, typer.Option(help="AMC's weight.")] = _PAPER.alpha
    beta: Annotated[float, typer.Option(help="COC's weight. 0 leaves it out.")] = _PAPER.beta
    amc_distance: Annotated[str, typer.Option(help=f"{', '.join(AMC_DISTANCES)}.")] = _PAPER.amc_distance
    weights: Weights = None
    device: Device = "auto"
    seed: Seed = 0

    def options(self) -> TrainingOptions:
        return self._options(self.method, self._terms())

    def for_each_method(self) -> list[TrainingOptions]:
        """`method` may list several, or be `all` for the paper's main table."""
        from .activity.protocol import MAIN_TABLE

        if self.method.lower() != "all":
            return [self._options(method, self._terms()) for method in comma_list([self.method]) or [""]]
        if self._terms().changed():
            raise UserError("--method all has its own ablations. Name a method to go with these settings.")
        return [self._options(method, terms) for method, terms in MAIN_TABLE]

    def _terms(self) -> Terms:
        return Terms(self.logits, self.theta, self.alpha, self.beta, self.amc_distance)

    def _options(self, method: str, terms: Terms) -> TrainingOptions:
        recipe = Recipe.named(method, self.preset or "", terms, self.epochs)
        return TrainingOptions(recipe, weights=self.weights, device=self.device, seed=self.seed)


def with_training_options(command: Callable[..., None]) -> Callable[..., None]:
    """Shows Typer the fields of `HowToTrain` in place of the command's first parameter, which then gets them."""
    shared, signature = inspect.signature(HowToTrain).parameters, inspect.signature(command)

    @wraps(command)
    def run(**values: Any) -> None:
        command(HowToTrain(**{name: values.pop(name) for name in shared}), **values)

    parameters = [*list(signature.parameters.values())[1:], *shared.values()]
    run.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def names_in(folder: Path, classes: list[str] | None, videos: list[str] | None) -> tuple[list[str], list[str]]:
    """Splits both lists at their commas, except inside one of the project's own names."""
    from ..core.project import Project

    with Project(folder) as project:
        class_names = [label.name for label in project.classes.all()]
        video_names = [recording.name for recording in project.recordings.all()]
    return comma_list(classes, class_names), comma_list(videos, video_names)
