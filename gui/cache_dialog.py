"""Shows how large the project's cache is, and limits or empties it."""

from PySide6.QtWidgets import QWidget

from ..core.cache import GIGABYTE, LIMITS_IN_GIGABYTES
from ..core.jobs.job import Job
from .form_dialog import FormDialog, number_field
from .session import Session
from .widgets import STRETCH, button, label, row

_ABOUT = (
    "Previews and features are kept to save time, and are made again when they are needed. "
    "Past the limit, those of the videos used longest ago go."
)


class CacheDialog(FormDialog):
    def __init__(self, window: QWidget, session: Session) -> None:
        self._session, self.size_now = session, label("Measuring…")
        self.limit = number_field(session.project.cache.limit / GIGABYTE, *LIMITS_IN_GIGABYTES, " GB", 1, 1)
        self.empty = button("Empty it", lambda: self._measure(clear=True))
        self.empty.setAutoDefault(False)
        size = row(self.size_now, STRETCH, self.empty)
        super().__init__(window, "Cache", _ABOUT, {"Size": size, "Limit": self.limit}, self._set_limit)
        self._measure()

    def _job(self, **what: bool) -> Job:
        return Job("endolab.core.project.caching:tend_cache", {"folder": self._session.project.folder, **what})

    def _measure(self, clear: bool = False) -> None:
        self._session.jobs.start("Cache", self._job(clear=clear), unseen=not clear).succeeded.connect(self._show)

    def _show(self, sizes: dict[str, float]) -> None:
        rendered = sizes["rendered_pictures_gb"]
        more = f", and {_in_words(rendered)} of rendered pictures, which Pose deletes" if rendered else ""
        self.size_now.setText(_in_words(sizes["size_gb"]) + more)

    def _set_limit(self) -> None:
        self.limit.interpretText()
        self._session.project.limit_cache(self.limit.value())
        self._session.jobs.start("Trimming the cache", self._job(trim=True))


def _in_words(gigabytes: float) -> str:
    return f"{gigabytes:.1f} GB" if gigabytes >= 1 else f"{1000 * gigabytes:.0f} MB"
