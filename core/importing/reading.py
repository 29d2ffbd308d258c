"""Reads label files, and sorts what they hold by video."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..errors import AnswerNeeded, UserError
from ..files import files_in, folders_in
from ..formats import LABEL_SUFFIXES, NotLabels, read_labels
from ..formats.entries import Contents, ReadOptions, Shape
from ..formats.mask_pictures import holds_masks
from ..formats.masks import NAMES_FILE
from ..formats.placing import Found
from ..jobs.progress import SILENT, Progress
from ..labels import Recording
from ..project import Project
from ..project.video_names import stem_of
from ..words import add_once, listed
from .matching import Match, VideoMatcher, no_such_video
from .report import Imported, ImportOptions


@dataclass(slots=True)
class ByVideo:
    entries: dict[Recording, list[Found]] = field(default_factory=dict)
    shapes: dict[Recording, list[tuple[Path, Shape]]] = field(default_factory=dict)
    unmatched: list[tuple[Path, str]] = field(default_factory=list)

    def require_some(self, paths: Sequence[Path], notes: Sequence[str]) -> None:
        if self.entries or self.shapes:
            return
        if self.unmatched:
            raise no_such_video(str(self.unmatched[0][0]), self.unmatched[0][1])
        raise UserError(" ".join([f"There are no labels to import in {listed(list(map(str, paths)))}.", *notes[:1]]))


def label_files(paths: Sequence[Path]) -> list[tuple[Path, bool]]:
    """Each with whether it was merely found in a folder, where a file that does not belong is no reason to stop.

    A folder of masks counts as one file.
    """
    found = []
    for path in paths:
        inside = [*files_in(path, LABEL_SUFFIXES), *filter(holds_masks, folders_in(path))] if path.is_dir() else [path]
        found += [(one, one != path) for one in inside if one.name != NAMES_FILE or one.parent not in inside]
    return found


def read_all(
    project: Project,
    files: Sequence[tuple[Path, bool]],
    options: ImportOptions,
    report: Imported,
    progress: Progress = SILENT,
) -> ByVideo:
    matcher, found = VideoMatcher(project, options.video), ByVideo()
    for (path, is_in_folder), _ in progress.over(files):
        try:
            label_format, contents = read_labels(path, options.format, ReadOptions(options.units, options.observation))
        except NotLabels:
            if not is_in_folder:
                raise
            report.notes.append(f"Left out {path.name}, which holds no labels.")
            continue
        add_once(report.formats, label_format.title)
        report.observations += contents.observations
        report.notes += (f"{path.name}: {note}" for note in contents.notes)
        entries = [matcher.rehomed(entry) if entry.later_videos else entry for entry in contents.entries]
        matches = _matches(path, replace(contents, entries=entries), matcher, is_in_folder)
        for name in (name for name, match in matches.items() if match is None):
            found.unmatched.append((path, name or path.stem))
            add_once(report.notes, f"Left out “{name or path.stem}”: there is no such video here.")
        for entry in entries:
            if match := matches.get(entry.video):
                item = Found(path, matcher.shifted(entry, match), contents.may_overlap)
                found.entries.setdefault(match[0], []).append(item)
        for shape in contents.shapes:
            if match := matches.get(shape.video):
                found.shapes.setdefault(match[0], []).append((path, replace(shape, frame=shape.frame + match[1])))
    report.videos = list({recording.name: None for recording in (*found.entries, *found.shapes)})
    return found


def _matches(path: Path, contents: Contents, matcher: VideoMatcher, is_in_folder: bool) -> dict[str, Match | None]:
    """For each video that the file names. With one chosen, the others are not listed."""
    lines = {entry.video: entry.line for entry in reversed(contents.entries)} | {
        one.video: 0 for one in contents.shapes
    }
    matches = {name: matcher.called(name) if name else matcher.of_file(path) for name in lines}
    if matcher.chosen:
        own = {name: match for name, match in matches.items() if match and match[0] == matcher.chosen}
        if not own and len(matches) > 1:
            videos = listed(sorted(map(stem_of, matches)))
            fault = f"{path} is about several videos ({videos}), and none is “{matcher.chosen.name}”."
            if contents.observations:
                raise AnswerNeeded(
                    fault, "observation", "Choose an observation with --observation.", contents.observations
                )
            raise UserError(fault)
        return {**own} or dict.fromkeys(matches, (matcher.chosen, 0))
    if len(matches) == 1 and contents.shapes and not any(matches.values()):
        matches = dict.fromkeys(matches, matcher.of_file(path))  # pictures are often named after something else
    for name, match in matches.items():
        if match is None and not contents.is_collection and not (is_in_folder and not (name and lines[name])):
            raise no_such_video(f"{path}, line {lines[name]}" if name and lines[name] else str(path), name or path.stem)
    return matches
