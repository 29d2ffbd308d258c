"""The benchmark commands."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from ..core.console import (
    AsJson,
    LaneName,
    ProjectPath,
    RaterName,
    WorkFolder,
    progress_bar,
    show,
)
from ..core.files import work_folder
from .options import HowToTrain, Unknown, names_in, with_training_options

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
@with_training_options
def jigsaws(
    how: HowToTrain,
    data: Annotated[Path, typer.Argument(metavar="DIR", help="JIGSAWS, or one task's folder.")],
    task: Annotated[str, typer.Option(help="Suturing, Knot_Tying or Needle_Passing.")],
    work: WorkFolder = None,
    as_json: AsJson = False,
) -> None:
    """Run the paper's five folds. --method takes several, or all for its table. With --work, a stopped run resumes."""
    from .activity.protocol import task_named

    chosen, each_method = task_named(task), how.for_each_method()
    from .activity.benchmark import benchmark_jigsaws

    with work_folder(work) as folder, progress_bar() as progress:
        results = [benchmark_jigsaws(data, chosen, folder, one, step) for one, step in progress.over(each_method)]
    _show(results, as_json)


@commands.command()
@with_training_options
def project(
    how: HowToTrain,
    project: ProjectPath,
    test: Annotated[
        list[str], typer.Option(metavar="NAME,...", help="The videos to score on. It learns from the rest.")
    ],
    unknown: Unknown = None,
    lane: LaneName = None,
    rater: RaterName = None,
    as_json: AsJson = False,
) -> None:
    """Run one fixed split of a project, as the paper does for DREAMS. A stopped run resumes."""
    withheld, tested = names_in(project, unknown, test)
    each_method = [replace(one, unknown=withheld, lane=lane, rater=rater) for one in how.for_each_method()]
    from .activity.benchmark import benchmark_project

    with progress_bar() as progress:
        results = [benchmark_project(project, tested, one, step) for one, step in progress.over(each_method)]
    _show(results, as_json)


def _show(results: list[dict[str, Any]], as_json: bool) -> None:
    if as_json:
        show(results[0] if len(results) == 1 else {"methods": results}, as_json)
        return
    folds = [fold for fold in results[0]["folds"] if "repetition" in fold] if len(results) == 1 else []
    rows = {f"Repetition {fold['repetition']}": fold for fold in folds} | {one["title"]: one for one in results}
    width = max(map(len, rows))
    beside = "   The paper" if "paper" in results[0] else ""
    print(" " * width + "".join(f"{heading:>9}" for heading in _HEADINGS.values()) + beside)
    for title, row in rows.items():
        cells = "".join(f"{'':9}" if row.get(key) is None else f"{row[key]:9.1f}" for key in _HEADINGS)
        paper = row.get("paper")
        beside = "   {accuracy:.1f} / {auroc:.1f} / {oscr:.1f}".format(**paper) if paper else ""
        print(f"{title:{width}}{cells}{beside}{' (its OSSAR)' if paper and not paper['is_same'] else ''}")
