"""A project is a folder: all that people entered in one SQLite file, finished runs, and a cache."""

import getpass
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Self

from ..cache import Cache, limit_of
from ..errors import UserError
from ..files import check_writable
from ..labels import CONSENSUS, DEFAULT_LANE, Track, name_key
from ..templates import template_named
from ..words import listed
from . import names
from .bookmarks import Bookmarks
from .classes import Classes
from .contours import Contours
from .lanes import Lanes
from .proposals import Proposals
from .recordings import Recordings
from .reviewed import Reviewed
from .runs import Runs
from .segments import Segments
from .store import Store

SUFFIX = ".endolab"
DATABASE = "project.sqlite"


def is_project(path: Path) -> bool:
    return (path / DATABASE).is_file() or (path.name == DATABASE and path.is_file())


class Project:
    def __init__(self, folder: Path | str) -> None:
        folder = Path(folder)
        if not is_project(folder):
            fault = "is not an EndoLab project" if folder.exists() else "does not exist"
            raise UserError(f"{folder} {fault}. Check the path, or create a project with `endolab new`.")
        self.folder = (folder.parent if folder.is_file() else folder).resolve()
        self.store = Store(self.folder / DATABASE)
        self.recordings = Recordings(self.store)
        self.classes = Classes(self.store)
        self.lanes = Lanes(self.store)
        self.segments = Segments(self.store)
        self.contours = Contours(self.store)
        self.proposals = Proposals(self.store, self.contours)
        self.bookmarks = Bookmarks(self.store)
        self.reviewed = Reviewed(self.store)
        self.runs = Runs(self.folder / "runs", self.store)

    @classmethod
    def create(cls, folder: Path | str, template: str | None = None, rater: str | None = None) -> Self:
        folder = Path(folder)
        rater = names.checked_name(rater or _login_name(), "rater")
        classes = template_named(template or "empty")
        if folder.exists() and (not folder.is_dir() or any(not path.name.startswith(".") for path in folder.iterdir())):
            raise UserError(f"{folder} already exists. Choose a new name, or an empty folder.")
        # Built aside and moved in, so that a crash leaves a whole project or none.
        draft = folder / ".new" / DATABASE
        check_writable(folder / DATABASE)
        try:
            Store.create(draft)
            with cls(draft.parent) as project, project.store.edit("Create project", "fixed"):
                project.store.remember("rater", rater)
                project.lanes.add(DEFAULT_LANE)
                project.classes.add_unknown()
                project.classes.add_template(classes)
            draft.replace(folder / DATABASE)
        finally:
            shutil.rmtree(draft.parent, ignore_errors=True)
        return cls(folder)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self.store.close()

    @property
    def name(self) -> str:
        return self.folder.name.removesuffix(SUFFIX)

    @property
    def rater(self) -> str:
        """Who new labels belong to."""
        return self.store.rater

    @property
    def is_blind(self) -> bool:
        """Whether the window hides other raters' labels, and predictions."""
        return self.store.recall("blind") is True

    @property
    def cache(self) -> Cache:
        return self.recordings.cache

    def limit_cache(self, gigabytes: float) -> None:
        self.store.remember("cache limit", limit_of(gigabytes))

    def raters(self) -> list[str]:
        """Those who have labels."""
        query = "SELECT rater FROM segments UNION SELECT rater FROM contours ORDER BY rater"
        return [row["rater"] for row in self.store.rows(query)]

    def set_rater(self, name: str) -> None:
        self.store.remember("rater", self.rater_called(name))

    def rater_called(self, name: str) -> str:
        """The project's own spelling of a rater's name, if it knows them."""
        known = {name_key(rater): rater for rater in (CONSENSUS, self.rater, *self.raters())}
        return known.get(name_key(name)) or names.checked_name(name, "rater")

    def rater_named(self, name: str | None) -> str | None:
        """For choosing whose labels to read. None means everyone's."""
        rater = name and self.rater_called(name)
        if rater and rater not in (CONSENSUS, *self.raters()):
            raise UserError(f"Nobody called “{name}” has labels here. The raters are: {listed(self.raters())}.")
        return rater or None

    def own_track(self, recording: str, lane: str | None = None) -> Track:
        return Track(recording, lane or self.lanes.all()[0].id, self.rater)


def _login_name() -> str:
    with suppress(OSError, KeyError):
        return getpass.getuser()
    return "rater"
