"""The one error that users see, and how the system's errors become it."""

import errno
import sqlite3


class UserError(Exception):
    """Something a user can cause and mend. The message names the file, the cause and what to do."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self._message = message

    def __str__(self) -> str:
        return self._message  # PySide writes its own words into `args` on the way through an event handler


class AnswerNeeded(UserError):
    """The work can go on once the user gives an option. A command names it, and the window asks."""

    def __init__(self, question: str, option: str, remedy: str, choices: tuple[str, ...] = ()) -> None:
        super().__init__(f"{question} {remedy}")
        self.question, self.option, self.remedy, self.choices = question, option, remedy, choices

    def __reduce__(self) -> tuple[type, tuple]:
        return type(self), (self.question, self.option, self.remedy, self.choices)


_DISK_FULL = "the disk is full. Free some space and try again"
_NO_ACCESS = "it is read-only, or you lack the right to use it. Change its permissions, or use another folder"
_ADVICE_FOR_ERRNO = {
    errno.ENOSPC: _DISK_FULL,
    errno.EDQUOT: _DISK_FULL,
    errno.EFBIG: _DISK_FULL,
    errno.EROFS: _NO_ACCESS,
    errno.EACCES: _NO_ACCESS,
    errno.EPERM: _NO_ACCESS,
    errno.ENOENT: "it does not exist. Check the path",
    errno.EISDIR: "it is a folder. Name a file",
    errno.ENOTDIR: "part of that path is a file, not a folder",
    errno.EEXIST: "a file of that name is in the way",
}
_ADVICE_FOR_SQLITE = {
    sqlite3.SQLITE_FULL: _DISK_FULL,
    sqlite3.SQLITE_IOERR: "the disk refused. It may be full or disconnected",
    sqlite3.SQLITE_READONLY: _NO_ACCESS,
    sqlite3.SQLITE_CANTOPEN: _NO_ACCESS,
    sqlite3.SQLITE_BUSY: "another program is writing to it. Try again in a moment",
}
OUT_OF_MEMORY = "There is not enough memory for this. Close other programs, or use fewer videos."


def cause_of(error: OSError | sqlite3.Error) -> str:
    """The cause and its remedy, as the second half of a sentence."""
    if isinstance(error, OSError):
        return _ADVICE_FOR_ERRNO.get(error.errno or 0, error.strerror or str(error))
    primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return _ADVICE_FOR_SQLITE.get(primary_code, str(error))


def message_for(error: BaseException) -> str | None:
    """What to tell the user, or None if the error is a fault in EndoLab."""
    if isinstance(error, UserError):
        return str(error)
    if isinstance(error, OSError):
        return f"Cannot use {error.filename2 or error.filename or 'a file'}: {cause_of(error)}."
    if isinstance(error, MemoryError):
        return OUT_OF_MEMORY
    return None
