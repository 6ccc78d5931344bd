"""An Apprise URL: which ones are taken, and sending to one. All of this blocks, so it runs on a thread."""

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from wakeful.chats.notifications.causes import cause_of, clues_of_failure, keep_out_of_the_log
from wakeful.chats.notifications.letters import Bundle, fitted_letter
from wakeful.errors import Invalid
from wakeful.fetch.network import is_on_loopback

if TYPE_CHECKING:
    from apprise import AppriseAsset, NotifyBase

SOCKET_SECONDS = 20

_ON_THIS_MACHINE = {
    *("blink1", "cups", "cupss", "dbus", "gio", "glib", "gnome", "ipp", "ipps", "kde", "macosx", "qt"),
    *("rsyslog", "swiftdialog", "syslog", "windows"),
}
_FILE_OPTIONS = ("attach", "keyfile", "subfile", "template", "pgp_key", "pgp_privkey")


@dataclass(frozen=True)
class Destination:
    url: str
    label: str
    is_on_loopback: bool


def check_url(url: str) -> Destination:
    service = _open(url)
    host = _host(service)
    label = f"{service.service_name} at {host}" if host else str(service.service_name)
    return Destination(url, label, is_on_loopback(f"//{host}"))


def send(url: str, bundle: Bundle, app_url: str) -> str | None:
    """Why it was not sent, if it was not."""
    from apprise import NotifyFormat, OverflowMode

    service = _open(url)
    # Apprise's own four seconds would often give up on a message that then arrives.
    service.socket_connect_timeout = service.socket_read_timeout = SOCKET_SECONDS
    as_html = service.resolve_format() == NotifyFormat.HTML
    subject, body = fitted_letter(bundle, app_url, as_html=as_html, limit=service.body_maxlen)
    with clues_of_failure() as clues:
        is_sent = service.notify(
            body=body,
            title=subject,
            body_format=NotifyFormat.HTML if as_html else NotifyFormat.TEXT,
            # Of a message in pieces, a retry would repeat those that had arrived.
            overflow=OverflowMode.TRUNCATE,
        )
        if is_sent:
            return None
    return cause_of(clues)


def _open(url: str) -> "NotifyBase":
    """No error quotes the URL, or Apprise's words about it."""
    from apprise import Apprise
    from apprise.plugins import url_to_dict

    asset = _asset()
    options = url_to_dict(url)  # type: ignore[no-untyped-call]
    if options is None:
        raise _refusal(
            "This is not an Apprise URL. Write one such as ntfys://ntfy.sh/topic or "
            "mailtos://user:password@example.com?to=ann@example.com, "
            "or paste a Slack or Discord webhook's address."
        )
    if options["schema"] in _ON_THIS_MACHINE:
        raise _refusal(
            f"{options['schema']}:// acts on a desktop, a printer or a system log. Use e-mail or the like."
        )
    if options["schema"] == "vapid" or any(options.get(name) for name in _FILE_OPTIONS):
        raise _refusal("A template, an attachment or a key file cannot be used. Give a URL that names none.")
    service = Apprise.instantiate(options, asset)
    if service is None:
        raise _refusal(
            f"Apprise cannot use this {options['schema']}:// URL: a part of it is missing or malformed, or "
            "the service needs a package that is not installed. See Apprise's page for the service."
        )
    if len(service) > 1 or options.get("cc") or options.get("bcc"):
        # A retry for one of them would reach the others twice.
        raise _refusal("This URL names several addresses or channels. Add a recipient for each.")
    return service


def _refusal(message: str) -> Invalid:
    return Invalid(message, field="url")


@cache
def _asset() -> "AppriseAsset":
    from apprise import AppriseAsset

    keep_out_of_the_log()
    return AppriseAsset(
        app_id="Wakeful",
        app_desc="Wakeful",
        app_url="",
        image_url_mask="",
        image_url_logo="",
        image_path_mask=False,
        allow_path="",
        pgp_autogen=False,
        pem_autogen=False,
        # A redirected POST becomes a GET, which would pass for a delivery.
        http_redirects=False,
    )


def _host(service: "NotifyBase") -> str:
    """Many services keep a token or a secret topic where a URL has its host."""
    if mail_server := getattr(service, "smtp_host", None):
        return str(mail_server)
    host = service.host or ""
    is_a_host = "host" in service.template_tokens and (host == "localhost" or "." in host or ":" in host)
    masked = service.url(privacy=True)  # type: ignore[no-untyped-call]
    return host if is_a_host and host in masked else ""
