"""Where the user left off."""

from .store import Store


class Bookmarks:
    def __init__(self, store: Store) -> None:
        self._store = store

    @property
    def recording(self) -> str | None:
        return self._store.recall("recording")

    def frame_in(self, recording: str) -> int:
        return self._store.recall(f"frame in {recording}") or 0

    def set(self, recording: str, frame: int) -> None:
        with self._store.transaction():
            self._store.remember("recording", recording)
            self._store.remember(f"frame in {recording}", frame)
