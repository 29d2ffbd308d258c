"""The project's SQLite file: its version, its transactions, and its failures in plain words."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from ..errors import UserError, cause_of
from ..files import write_whole

SCHEMA_VERSION = 1
SNAPSHOTS = "snapshots"
_APPLICATION_ID = int.from_bytes(b"EnLb")
_SECONDS_TO_WAIT_FOR_OTHERS = 10
_NOT_STORED = "That change was not stored. Cannot write"

Row = dict[str, Any]


class DamagedDatabase(UserError):
    def __init__(self, path: Path) -> None:
        has_snapshots = any((path.parent / SNAPSHOTS).glob("*.sqlite"))
        recovery = f'Go back to its last snapshot with: endolab recover "{path.parent}"'
        super().__init__(
            f"{path} is damaged, or is not from EndoLab. {recovery if has_snapshots else 'Restore it from a backup.'}"
        )
        self.path = path

    def __reduce__(self) -> tuple[type, tuple]:
        return type(self), (self.path,)


class Database:
    """Keeps SQLite's rollback journal: unlike WAL it is safe on network drives, and a project at rest is one file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self.explained("Cannot open"):
            self.connection = sqlite3.connect(path, timeout=_SECONDS_TO_WAIT_FOR_OTHERS, isolation_level=None)
            self.connection.row_factory = sqlite3.Row
        try:
            self._check_version()
        except UserError:
            self.close()
            raise
        self.run("PRAGMA foreign_keys = ON")
        self.run("PRAGMA cache_size = -64000")  # in kB; ids are random, so a long import goes all over their indexes
        self.run("PRAGMA cache_spill = OFF")  # which would shut readers out for the rest of a long import

    @staticmethod
    def create(path: Path) -> None:
        with closing(sqlite3.connect(":memory:")) as blank:
            blank.executescript((Path(__file__).parent / "schema.sql").read_text(encoding="utf-8"))
            blank.executescript(f"PRAGMA user_version = {SCHEMA_VERSION}; PRAGMA application_id = {_APPLICATION_ID}")
            write_whole(path, blank.serialize())

    def rows(self, query: str, *values: Any) -> list[Row]:
        with self.explained("Cannot read"):
            return [dict(row) for row in self.connection.execute(query, values)]

    def value(self, query: str, *values: Any) -> Any:
        """The first column of the first row, or None."""
        with self.explained("Cannot read"):
            row = self.connection.execute(query, values).fetchone()
        return row[0] if row else None

    def run(self, statement: str, *values: Any) -> None:
        with self.explained(_NOT_STORED):
            self.connection.execute(statement, values)

    def run_for_each(self, statement: str, rows: Iterable[Sequence[Any]]) -> None:
        with self.explained(_NOT_STORED):
            self.connection.executemany(statement, rows)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Takes the write lock before anything is read, so that an edit builds on what another window just stored."""
        self.run("BEGIN IMMEDIATE")
        try:
            yield
            self.run("COMMIT")
        finally:
            self.connection.rollback()

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Reads inside see one state of the project. Other windows cannot store edits meanwhile, so be quick."""
        if self.connection.in_transaction:
            yield
            return
        self.run("BEGIN")
        try:
            yield
        finally:
            self.connection.rollback()

    @contextmanager
    def impatient(self) -> Iterator[None]:
        """Fail at once if another program holds the file."""
        self.run("PRAGMA busy_timeout = 0")
        try:
            yield
        finally:
            self.run(f"PRAGMA busy_timeout = {1000 * _SECONDS_TO_WAIT_FOR_OTHERS}")

    def is_free(self, patiently: bool = False) -> bool:
        """Whether no other program is writing. Any other failure is left for the edit itself to explain."""
        if self.connection.in_transaction:
            return True
        with nullcontext() if patiently else self.impatient():
            try:
                self.connection.execute("BEGIN IMMEDIATE")
            except sqlite3.DatabaseError as error:
                return getattr(error, "sqlite_errorcode", 0) & 0xFF != sqlite3.SQLITE_BUSY
        self.connection.rollback()
        return True

    def check_writable(self) -> None:
        with self.explained("Cannot write"):
            self.connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")

    def check_sound(self) -> None:
        """Reads all of it."""
        if self.value("PRAGMA integrity_check(1)") != "ok":
            raise DamagedDatabase(self.path)

    def close(self) -> None:
        self.connection.close()

    def _check_version(self) -> None:
        if self.value("PRAGMA application_id") != _APPLICATION_ID:
            raise DamagedDatabase(self.path)
        version = self.value("PRAGMA user_version")
        if version > SCHEMA_VERSION:
            raise UserError(
                f"{self.path.parent} was saved by a newer EndoLab (format {version}; this one reads {SCHEMA_VERSION}). "
                "It has not been touched. Update EndoLab to open it."
            )

    @contextmanager
    def explained(self, failure: str) -> Iterator[None]:
        try:
            yield
        except sqlite3.IntegrityError as error:
            raise UserError(
                "That change was not stored: it clashes with a later one from another window or rater."
            ) from error
        except sqlite3.ProgrammingError:
            raise
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            # An error with no code is text that could not be decoded.
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
            if isinstance(error, UnicodeDecodeError) or code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise DamagedDatabase(self.path) from error
            raise UserError(f"{failure} {self.path}: {cause_of(error)}.") from error


def is_damaged(database: Path) -> bool:
    database.stat()  # opening a missing one would make it
    try:
        with closing(Database(database)) as opened:
            opened.check_sound()
    except DamagedDatabase:
        return True
    return False
