"""Errors that a person reads. Each message says what happened and what to do next."""

from collections.abc import Iterator
from contextlib import contextmanager


class WakefulError(Exception):
    """Shown as it is, with no traceback."""


class Invalid(WakefulError, ValueError):
    """Input that cannot be accepted. Being a `ValueError`, it can be raised inside a validator."""

    def __init__(self, message: str, *, field: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.field = field

    def __str__(self) -> str:
        return f"{self.field}: {self.message}" if self.field else self.message

    def under(self, parent: str) -> "Invalid":
        """The same error, seen from the object that holds the faulty one at `parent`."""
        return Invalid(self.message, field=".".join(part for part in (parent, self.field) if part))


@contextmanager
def faults_under(parent: str) -> Iterator[None]:
    """Whatever is found invalid inside is a part of the field `parent`."""
    try:
        yield
    except Invalid as fault:
        raise fault.under(parent) from None


class Malformed(WakefulError):
    """The request cannot even be read."""


class Forbidden(WakefulError):
    """The request comes from somewhere that may not make it."""


class NotAuthorised(WakefulError):
    """The token, secret or session is missing or wrong."""


class NotFound(WakefulError):
    """No such thing exists."""


class Conflict(WakefulError):
    """The thing's present state does not allow this."""


class TooLarge(WakefulError):
    """The input is past a stated limit."""


class TooBusy(WakefulError):
    """The same request will be accepted later."""

    def __init__(self, message: str, *, retry_after: int) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class DatabaseUnavailable(WakefulError):
    """The database cannot be reached or written."""


class Offline(WakefulError):
    """This machine has no network, so the work waits and nobody is to blame."""
