"""The job that calibrates from a calibration.toml."""

from pathlib import Path

from ..core.jobs.progress import SILENT, Progress
from ..core.outputs import check_output
from .gathering import check_complete, footage_in_files, gather
from .report import write_report
from .result import Result, SolverName
from .setup import read_setup
from .solving.solve import solve


def calibrate_mounts(
    job: Path, work: Path, solver: SolverName = "contour", report: Path | None = None, progress: Progress = SILENT
) -> Result:
    """`work` is where the videos' indexes are kept."""
    setup = read_setup(job)
    check_complete(setup)
    if report:
        check_output(report)
    footage = footage_in_files(setup, job.parent, work, progress.part(0, 0.2, "Reading"))
    problem = gather(setup, job.parent, footage)
    result = solve(problem, solver, progress.part(0.2, 0.9))
    if report:
        write_report(report, result, problem, footage, progress.part(0.9, 1))
    return result
