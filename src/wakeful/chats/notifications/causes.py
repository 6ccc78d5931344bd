"""Why a delivery failed. Apprise tells only its log, in words that may quote the URL's secrets.

So its log goes nowhere else, and a cause is always one of our own sentences.
"""

import logging
import re
import smtplib
import socket
import ssl
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

TIMEOUT = "The service did not answer in time. Check the URL's host and port."
_LOGIN = "The service refused the login. Check the URL's user, password or token."

_BY_ERROR: dict[type[BaseException], str] = {
    smtplib.SMTPAuthenticationError: _LOGIN,
    smtplib.SMTPRecipientsRefused: "The mail server refused the address. Check the URL's `to` and its login.",
    smtplib.SMTPSenderRefused: "The mail server refused the sender. Check the URL's `from` and its login.",
    smtplib.SMTPDataError: "The mail server refused the message. Its log may say why.",
    smtplib.SMTPNotSupportedError: "The mail server lacks the encryption or login that the URL asks for.",
    ConnectionRefusedError: "The connection was refused. Check the URL's host and port.",
    socket.gaierror: "The host's name was not found. Check its spelling.",
    TimeoutError: TIMEOUT,
    ssl.SSLCertVerificationError: "The service's certificate is not trusted. Check the URL's host.",
    ssl.SSLError: "No encrypted connection could be made. Check the URL's scheme and port.",
    OSError: "The connection failed or was cut. Check the URL's scheme, host and port.",
}
_BY_STATUS = {
    401: _LOGIN,
    403: _LOGIN,
    404: "The service does not know this address. Check the URL's path or token.",
    429: "The service is taking no more messages for now.",
}
_STATUS = re.compile(r"\berror[=:] ?([345]\d\d)\b")


@dataclass
class Clues:
    errors: list[BaseException] = field(default_factory=list)
    status: int | None = None

    def add(self, error: BaseException | None) -> None:
        while error and error not in self.errors:
            self.errors.append(error)
            error = error.__cause__ or error.__context__


_clues = ContextVar[Clues | None]("clues", default=None)


def _note_and_drop(record: logging.LogRecord) -> bool:
    if clues := _clues.get():
        # Apprise logs from inside its `except` blocks.
        clues.add(sys.exception())
        if record.levelno >= logging.WARNING and (found := _STATUS.search(record.getMessage())):
            clues.status = int(found[1])
    return False


def keep_out_of_the_log() -> None:
    # urllib3 quotes the whole URL when an answer's headers are malformed.
    for name in ("apprise", "urllib3.connection"):
        logger = logging.getLogger(name)
        logger.propagate = False
        logger.setLevel(logging.DEBUG)
        logger.addFilter(_note_and_drop)


@contextmanager
def clues_of_failure() -> Iterator[Clues]:
    """An exception becomes one more clue, since its words too may hold a secret."""
    token = _clues.set(clues := Clues())
    try:
        yield clues
    except Exception as error:
        clues.add(error)
    finally:
        _clues.reset(token)


def cause_of(clues: Clues) -> str:
    if clues.status:
        cause = _BY_STATUS.get(clues.status, "The service did not take the message.")
        return f"{cause} It answered with status {clues.status}."
    for kind, cause in _BY_ERROR.items():
        if any(isinstance(error, kind) for error in clues.errors):
            return cause
    return "The service did not take the message. Check the URL's token and whom it names."
