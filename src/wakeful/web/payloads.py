"""Reading the body of a hook's delivery."""

from binascii import a2b_qp
from collections import defaultdict
from collections.abc import Iterable
from urllib.parse import parse_qsl

from python_multipart import FormParser
from python_multipart.multipart import Field, File, parse_options_header
from w3lib.encoding import http_content_type_encoding, to_unicode

from wakeful.errors import Malformed
from wakeful.sources.providers.payloads import Payload
from wakeful.web.requests import MAX_BODY, parse_json

_FORM = "application/x-www-form-urlencoded"
_MULTIPART = "multipart/form-data"


def read_payload(content_type: str, body: bytes) -> object:
    """JSON, a form's fields, or text. None if there is no body."""
    media_type = _media_type(content_type)
    if not body.strip():
        return None
    if media_type.endswith(("/json", "+json")):
        return parse_json(body)
    # `curl -d` calls anything a form.
    if media_type in ("", _FORM) and body.lstrip().startswith((b"{", b"[{", b'["')):
        return parse_json(body)
    if media_type.startswith("multipart/"):
        raise Malformed("A hook does not take multipart bodies. Send JSON, a URL-encoded form, or text.")
    text = to_unicode(body, http_content_type_encoding(content_type) or "utf-8-sig")
    if media_type == _FORM and "=" in text:
        return _by_name(parse_qsl(text, keep_blank_values=True))
    return text


def read_provider_payload(body: bytes) -> Payload:
    """JSON whatever the sender calls it, or GitHub's form that holds JSON."""
    if body.startswith(b"payload="):
        # Quoted-printable is the same escape with another sign, and `unquote` takes seconds over 25 MiB.
        escaped = body.removeprefix(b"payload=").replace(b"=", b"%3D").replace(b"+", b" ")
        body = a2b_qp(escaped.replace(b"%", b"="))
    fields = parse_json(body)
    if not isinstance(fields, dict):
        raise Malformed("The body is not a JSON object. Send the provider's own payload, unchanged.")
    return Payload(fields)


def read_form(content_type: str, body: bytes) -> Payload:
    """What a browser posts. Of a file, only the name is kept."""
    if _media_type(content_type) == _MULTIPART:
        return Payload(_by_name(_parts(content_type, body)))
    # `fetch` calls a string text, whatever it holds.
    fields = read_payload(_FORM if _media_type(content_type) == "text/plain" else content_type, body) or {}
    if not isinstance(fields, dict):
        raise Malformed("The body is not a form. Send a URL-encoded or multipart form, or a JSON object.")
    return Payload(fields)


def _parts(content_type: str, body: bytes) -> list[tuple[str, str]]:
    parts: list[tuple[bytes | None, bytes | None]] = []
    ends: list[bool] = []

    def on_field(field: Field) -> None:
        parts.append((field.field_name, field.value))

    def on_file(file: File) -> None:
        parts.append((file.field_name, file.file_name))

    boundary = parse_options_header(content_type)[1].get(b"boundary")
    try:
        in_memory = {"MAX_MEMORY_FILE_SIZE": MAX_BODY}
        parser = FormParser(
            _MULTIPART, on_field, on_file, lambda: ends.append(True), boundary, config=in_memory
        )
        parser.write(body)
    except ValueError:
        ends.clear()
    if not ends:
        raise Malformed("The multipart body is broken or cut short. Send it again.")
    return [(to_unicode(name, "utf-8"), to_unicode(value or b"", "utf-8")) for name, value in parts if name]


def _by_name(pairs: Iterable[tuple[str, str]]) -> dict[str, object]:
    fields = defaultdict[str, list[str]](list)
    for name, value in pairs:
        fields[name].append(value)
    return {name: values if len(values) > 1 else values[0] for name, values in fields.items()}


def _media_type(content_type: str) -> str:
    return content_type.partition(";")[0].strip().lower()
