"""Divides videos among a team. One that fails does not stop the rest."""

from collections.abc import Callable, Mapping
from itertools import chain
from typing import TypeVar

from ..core.errors import UserError, message_for
from ..core.jobs.progress import Progress
from .devices import memory_explained
from .team import Team

Video = TypeVar("Video")
Result = TypeVar("Result")


def for_each_video(
    team: Team,
    videos: Mapping[str, Video],
    work: Callable[[str, Video, Progress], Result],
    progress: Progress,
    length: Callable[[Video], float] = lambda _: 1,
) -> tuple[dict[str, Result], list[str]]:
    """Everyone's results by name, and why the others failed."""
    own, results, failures = team.share(list(videos)), {}, []
    for name, step in progress.over(own, (length(videos[name]) for name in own)):
        try:
            with memory_explained():
                results[name] = work(name, videos[name], step)
        except (UserError, OSError) as error:
            why = message_for(error) or ""
            failures.append(why if name in why else f"{name}: {why}")
    results = {name: result for theirs in team.gathered(results) for name, result in theirs.items()}
    return {name: results[name] for name in videos if name in results}, list(chain(*team.gathered(failures)))
