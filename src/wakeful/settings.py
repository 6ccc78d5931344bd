"""What the operator sets, by flag or by environment variable."""

from pathlib import Path
from typing import Annotated, Self
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import AfterValidator, BeforeValidator, Field, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from wakeful.errors import Invalid
from wakeful.shapes import invalid_from


def _base_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_web = False
    if "@" in url:
        raise Invalid("The address cannot hold a user name or password.")
    if not (is_web and url.isascii() and url.isprintable() and " " not in url):
        raise Invalid(f"{url!r} is not a web address. Write it like https://wakeful.example.com.")
    return url.rstrip("/")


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
    model: str | None = None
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
