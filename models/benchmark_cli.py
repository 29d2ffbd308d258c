"""The benchmark commands."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ..core.console import (
    AsJson,
    Device,
    LaneName,
    ProjectPath,
    RaterName,
    Seed,
    WorkFolder,
    progress_bar,
    show,
    work_folder,
)
from .activity.settings import DEFAULT_METHOD, Recipe, TrainingOptions
from .options import Method, Unknown, Weights, names_in

commands = typer.Typer(
    help="Train and score on fixed splits, as the OSSAR paper does.", no_args_is_help=True, rich_markup_mode=None
)

_HEADINGS = {
    "accuracy": "Accuracy",
    "auroc": "AUROC",
    "oscr": "OSCR",
    "edit": "Edit",
    "f1_10": "F1@10",
    "f1_25": "F1@25",
    "f1_50": "F1@50",
}


@commands.command()
def jigsaws(
    data: Annotated[Path, typer.Argument(metavar="DIR", help="JIGSAWS, or one task's folder.")],
    task: Annotated[str, typer.Option(help="Suturing, Knot_Tying or Needle_Passing.")],
    method: Method = DEFAULT_METHOD,
    work: WorkFolder = None,
    weights: Weights = None,
    device: Device = "auto",
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Run the paper's five folds. With --work, a stopped run resumes."""
    from .activity.protocol import task_named

    chosen = task_named(task)
    from .activity.benchmark import benchmark_jigsaws

    options = TrainingOptions(Recipe(method.lower()), weights=weights, device=device, seed=seed)
    with work_folder(work) as folder, progress_bar() as progress:
        result = benchmark_jigsaws(data, chosen, folder, options, progress)
    folds = {f"Repetition {fold['repetition']}": fold for fold in result["folds"]}
    _show(result, folds | {"Mean": result, "The paper's OSSAR": result["paper"]}, as_json)


@commands.command()
def project(
    project: ProjectPath,
    test: Annotated[
        list[str], typer.Option(metavar="NAME,...", help="The videos to score on. It learns from the rest.")
    ],
    unknown: Unknown = None,
    method: Method = DEFAULT_METHOD,
    lane: LaneName = None,
    rater: RaterName = None,
    weights: Weights = None,
    device: Device = "auto",
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Run one fixed split of a project, as the paper does for DREAMS."""
    withheld, tested = names_in(project, unknown, test)
    from .activity.benchmark import benchmark_project

    options = TrainingOptions(Recipe(method.lower()), withheld, (), lane, rater, weights, device, seed)
    with work_folder(None) as folder, progress_bar() as progress:
        result = benchmark_project(project, tested, folder, options, progress)
    _show(result, {result["method"]: result}, as_json)


def _show(result: dict[str, Any], rows: dict[str, dict[str, Any]], as_json: bool) -> None:
    if as_json:
        show(result, as_json)
        return
    print(f"{'':18}" + "".join(f"{heading:>9}" for heading in _HEADINGS.values()))
    for title, row in rows.items():
        print(f"{title:18}" + "".join(f"{'':9}" if row.get(key) is None else f"{row[key]:9.1f}" for key in _HEADINGS))
