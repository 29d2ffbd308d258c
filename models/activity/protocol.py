"""The OSSAR paper's protocol on JIGSAWS, and what it reports (arXiv:2402.06985, tables I and II)."""

from dataclasses import dataclass

from ...core.errors import UserError
from ...core.formats.table import heading_key

Figures = tuple[float, float, float]
"""Accuracy, AUROC and OSCR."""


@dataclass(frozen=True, slots=True)
class Task:
    """A gesture that is neither known nor unknown is ignored."""

    name: str
    known: tuple[str, ...]
    unknown: tuple[str, ...]
    published: Figures


TASKS = (
    Task("Suturing", ("G1", "G2", "G3", "G6", "G8", "G11"), ("G4", "G5", "G9", "G10"), (83.52, 79.33, 69.74)),
    Task("Knot_Tying", ("G1", "G11", "G12", "G15"), ("G13", "G14"), (82.32, 71.98, 61.49)),
    Task("Needle_Passing", ("G1", "G3", "G4", "G5", "G6"), ("G2", "G8", "G11"), (64.33, 60.27, 41.73)),
)


def task_named(name: str) -> Task:
    for task in TASKS:
        if heading_key(task.name) == heading_key(name):
            return task
    raise UserError(f"There is no task “{name}”. Choose from: {', '.join(task.name for task in TASKS)}.")
