"""What the operator sets, by flag or by environment variable."""

from pathlib import Path
from typing import Annotated, Self
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import AfterValidator, BeforeValidator, Field, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from wakeful.errors import Invalid
from wakeful.shapes import invalid_from


def _is_web(url: str) -> bool:
    try:
        parts = urlsplit(url)
        has_host = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return has_host and url.isascii() and url.isprintable() and " " not in url


def _base_url(url: str) -> str:
    if "@" in url:
        raise Invalid("The address cannot hold a user name or password.")
    if not _is_web(url):
        raise Invalid(f"{url!r} is not a web address. Write it like https://wakeful.example.com.")
    return url.rstrip("/")


def check_service(text: str) -> str:
    """The error does not repeat the address, which holds a key."""
    address = text.strip()
    if not (_is_web(address) and "{url}" in urlsplit(address).path + urlsplit(address).query):
        raise Invalid(
            "A fetch service is a web address with {url} where the page's address goes. "
            "Write it like https://fetch.example/?key=KEY&url={url}."
        )
    return address


def check_proxy(text: str) -> str:
    """The error does not repeat the address, which may hold a password."""
    address = text.strip().removesuffix("/")
    if not (_is_web(address) and address.partition("://")[2] == urlsplit(address).netloc):
        raise Invalid(
            "A proxy is an http:// or https:// address with no path. Write it like "
            "http://user:password@proxy.example:8080, with any signs in the password percent-encoded."
        )
    return address


def _token(given: str) -> str:
    token = given.strip()
    if not (token and token.isascii() and token.isprintable()):
        raise Invalid("A token is one line of ASCII letters, digits and signs.")
    return token


def _hosts(value: object) -> object:
    if isinstance(value, str):
        return frozenset(host.strip().lower() for host in value.split(",") if host.strip())
    return value


BaseUrl = Annotated[str, AfterValidator(_base_url)]
Seconds = Annotated[float, Field(gt=0, le=3600)]
Port = Annotated[int, Field(ge=0, le=65535)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="WAKEFUL_", env_ignore_empty=True, frozen=True)

    data: Annotated[Path, AfterValidator(Path.expanduser)] = user_data_path("wakeful", appauthor=False)
    database_url: str | None = Field(None, repr=False)
    token: Annotated[str, AfterValidator(_token)] | None = Field(None, repr=False)
    url: BaseUrl | None = None
    public_url: BaseUrl | None = None
    hook_url: BaseUrl | None = None
    allow_private: Annotated[frozenset[str], NoDecode, BeforeValidator(_hosts)] = frozenset()
    host_delay: Annotated[float, Field(ge=0, le=3600)] = 1
    chromium: str | None = None
    fetch_service: Annotated[str, AfterValidator(check_service)] | None = Field(None, repr=False)
    fetch_proxy: Annotated[str, AfterValidator(check_proxy)] | None = Field(None, repr=False)
    fetch_cost: Annotated[float, Field(ge=0, allow_inf_nan=False)] = 0
    searxng_url: BaseUrl | None = None
    model: str | None = None
    model_seconds: Seconds | None = None
    judge: str | None = None
    judge_seconds: Seconds = 15
    compile_seconds: Seconds = 20
    host: str = "127.0.0.1"
    port: Port = 8700
    hook_port: Port = 8800

    @classmethod
    def load(cls, **flags: object) -> Self:
        """Flags that were given win over the environment."""
        given = {name: value for name, value in flags.items() if value is not None}
        try:
            return cls(**given)  # type: ignore[arg-type]
        except ValidationError as error:
            fault = invalid_from(error.errors()[0])
            flag = "--" + fault.field.replace("_", "-")
            source = flag if fault.field in given else f"WAKEFUL_{fault.field.upper()}"
            raise Invalid(fault.message, field=source) from None
