"""The OSSAR paper's protocol on JIGSAWS, and what it reports (arXiv:2402.06985, tables I, II and IV to VI)."""

from dataclasses import dataclass

from ...core.errors import UserError
from ...core.formats.table import heading_key
from .settings import Terms

Figures = tuple[float, float, float]
"""Accuracy, AUROC and OSCR."""


@dataclass(frozen=True, slots=True)
class JigsawsTask:
    """A gesture that is neither known nor unknown is ignored."""

    name: str
    known: tuple[str, ...]
    unknown: tuple[str, ...]


TASKS = (
    JigsawsTask("Needle_Passing", ("G1", "G3", "G4", "G5", "G6"), ("G2", "G8", "G11")),
    JigsawsTask("Knot_Tying", ("G1", "G11", "G12", "G15"), ("G13", "G14")),
    JigsawsTask("Suturing", ("G1", "G2", "G3", "G6", "G8", "G11"), ("G4", "G5", "G9", "G10")),
)

MAIN_TABLE: dict[tuple[str, Terms], tuple[Figures, ...]] = {
    ("openmax", Terms()): ((53.99, 52.49, 34.30), (65.48, 59.46, 54.44), (70.69, 66.39, 54.82)),
    ("rpl", Terms()): ((61.48, 56.61, 37.35), (81.38, 60.72, 55.06), (83.02, 68.97, 56.05)),
    ("dias", Terms()): ((59.74, 55.75, 37.87), (81.99, 66.64, 59.97), (81.39, 70.04, 60.84)),
    ("dear", Terms()): ((62.04, 56.80, 38.16), (82.33, 62.92, 59.87), (82.87, 68.10, 56.37)),
    ("arpl", Terms()): ((62.49, 58.04, 39.62), (81.85, 69.16, 60.33), (83.32, 77.64, 67.71)),
    ("arpl-cs", Terms()): ((53.69, 53.86, 34.08), (66.30, 59.76, 53.63), (71.61, 63.42, 55.36)),
    ("mls", Terms()): ((61.64, 56.43, 37.09), (81.72, 68.38, 60.82), (81.08, 70.94, 60.48)),
    ("ossar", Terms(logits="arpl")): ((61.80, 59.44, 40.44), (81.67, 68.69, 60.84), (82.84, 78.84, 68.87)),
    ("ossar", Terms(beta=0)): ((62.62, 59.11, 40.24), (81.93, 71.40, 61.16), (83.28, 77.60, 68.53)),
    ("ossar", Terms()): ((64.33, 60.27, 41.73), (82.32, 71.98, 61.49), (83.52, 79.33, 69.74)),
}
"""In the order of `TASKS`."""

_ABLATIONS_ON_NEEDLE_PASSING: dict[Terms, Figures] = {
    Terms(theta=0): (60.32, 57.20, 37.67),
    Terms(theta=5): (61.69, 59.04, 38.85),
    Terms(theta=15): (62.20, 59.75, 40.57),
    Terms(theta=20): (62.78, 58.48, 39.53),
    Terms(alpha=0.05, beta=0.05): (62.04, 58.40, 38.10),
    Terms(alpha=0.05): (61.11, 58.72, 39.21),
    Terms(beta=0.05): (61.51, 59.53, 40.14),
    Terms(beta=0.5): (61.49, 57.69, 38.85),
    Terms(alpha=0.5): (61.82, 57.35, 37.87),
    Terms(alpha=0.5, beta=0.5): (61.55, 58.21, 39.02),
    Terms(amc_distance="angular"): (62.57, 55.57, 38.48),
    Terms(amc_distance="manhattan"): (57.10, 60.25, 37.56),
    Terms(amc_distance="chebyshev"): (53.83, 58.97, 34.05),
}


def task_named(name: str) -> JigsawsTask:
    for task in TASKS:
        if heading_key(task.name) == heading_key(name):
            return task
    raise UserError(f"There is no task “{name}”. Choose from: {', '.join(task.name for task in TASKS)}.")


def published(task: JigsawsTask, method: str, terms: Terms) -> tuple[Figures, bool]:
    """The paper's figures for that, and True; or, where it has none, those of its OSSAR, and False."""
    if (method, terms) in MAIN_TABLE:
        return MAIN_TABLE[method, terms][TASKS.index(task)], True
    if method == "ossar" and task.name == "Needle_Passing" and terms in _ABLATIONS_ON_NEEDLE_PASSING:
        return _ABLATIONS_ON_NEEDLE_PASSING[terms], True
    return MAIN_TABLE["ossar", Terms()][TASKS.index(task)], False
