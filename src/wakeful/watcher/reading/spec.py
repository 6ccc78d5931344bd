"""The closed language that says what to watch."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, StringConstraints, WrapValidator, model_validator
from pydantic_core.core_schema import ValidatorFunctionWrapHandler

from wakeful.errors import Invalid, faults_under
from wakeful.fetch.urls import site_url_as_typed
from wakeful.prose import clipped, listed
from wakeful.shapes import HeaderName, HeaderValue, Shape
from wakeful.watcher.reading.patterns import PREFIX, check_pattern
from wakeful.watcher.reading.selectors import (
    check_path,
    check_selector,
    is_bare_path,
    is_css,
    is_path,
    target_of,
)

Selector = Annotated[str, StringConstraints(min_length=1, max_length=1000, pattern=r"^[^\x00]*$")]

_NAME = re.compile(r"\w(?:[\w -]{0,58}\w)?")
# fmt: off
_OWN_HEADERS = frozenset({
    "accept-encoding", "connection", "content-length", "expect", "host", "if-modified-since", "if-none-match",
    "if-range", "keep-alive", "proxy-authorization", "proxy-connection", "range", "te", "trailer",
    "transfer-encoding", "upgrade", "user-agent",
})
# fmt: on


class Rows(Shape):
    each: Selector
    fields: dict[str, Selector] = Field(
        min_length=1,
        max_length=20,
        description="Selectors inside a row. `.` is the row's own text, and `@attr` its own attribute.",
    )
    key: str | None = Field(None, description="The field that names a row. Default: the first.")

    @property
    def key_field(self) -> str:
        return self.key or next(iter(self.fields))

    @property
    def value_fields(self) -> list[str]:
        """The key is no value, unless a row has nothing else."""
        return [field for field in self.fields if field != self.key_field] or [self.key_field]

    @model_validator(mode="after")
    def _check(self) -> Self:
        with faults_under("each"):
            check_selector(self.each)
        for name, selector in self.fields.items():
            with faults_under(f"fields.{clipped(name, 60)}"):
                _check_name(name)
                if is_path(selector) and not is_path(self.each):
                    raise Invalid("The rows are found by CSS, so their fields must be too.")
                _check_value(selector, html=not is_path(self.each), json=is_path(self.each))
        if self.key is not None and self.key not in self.fields:
            choices = listed(list(self.fields), "or")
            raise Invalid(f"There is no field {clipped(self.key, 60)!r}. Use {choices}.", field="key")
        return self


def _one_form(given: object, validate: ValidatorFunctionWrapHandler) -> object:
    """A union would report a fault for each of its forms, under the form's name."""
    if isinstance(given, dict):
        return Rows.parse(given)
    if isinstance(given, Rows) or (isinstance(given, str) and 0 < len(given) <= 1000):
        return validate(given)
    raise Invalid("This must be a selector of 1 to 1,000 characters, or an object with `each` and `fields`.")


class Spec(Shape):
    version: Literal[1] = 1
    url: Annotated[str, StringConstraints(max_length=4000), AfterValidator(site_url_as_typed)]
    select: Selector | None = Field(None, description="Default: the page's main content.")
    ignore: list[Selector] = Field(
        [], max_length=50, description="Selectors, and patterns such as `re:/\\d+ visitors/`."
    )
    extract: dict[str, Annotated[str | Rows, WrapValidator(_one_form)]] = Field({}, max_length=50)
    render: Literal["auto", "never", "always"] = "auto"
    ordered: bool = Field(False, description="Whether a list in a new order is a change.")
    confirm: bool = Field(False, description="Whether to fetch again before reporting.")
    headers: dict[HeaderName, HeaderValue] = Field({}, max_length=20, repr=False)
    cookies: dict[HeaderName, HeaderValue] = Field({}, max_length=50, repr=False)

    @classmethod
    def stored(cls, given: Mapping[str, Any]) -> "Spec":
        """One that was checked when it was saved. Checking selectors is slow."""
        extract = given.get("extract", {}).items()
        rows = {name: one if isinstance(one, str) else Rows.model_construct(**one) for name, one in extract}
        return cls.model_construct(**{**given, **({"extract": rows} if rows else {})})

    @property
    def patterns(self) -> list[str]:
        return [entry for entry in self.ignore if entry.startswith(PREFIX)]

    def as_given(self) -> dict[str, Any]:
        """Its JSON without the defaults that nobody wrote."""
        return {"version": self.version, **self.model_dump(mode="json", exclude_unset=True)}

    @model_validator(mode="after")
    def _check_selectors(self) -> Self:
        if self.select:
            with faults_under("select"):
                check_selector(self.select)
        for index, entry in enumerate(self.ignore):
            with faults_under(f"ignore.{index}"):
                (check_pattern if entry.startswith(PREFIX) else check_selector)(entry)
        in_json = is_path(self.select or "")
        for name, wanted in self.extract.items():
            with faults_under(f"extract.{clipped(name, 60)}"):
                _check_name(name)
                if isinstance(wanted, str):
                    _check_value(wanted, html=not in_json, json=in_json or not self.select)
        return self

    @model_validator(mode="after")
    def _check_request(self) -> Self:
        for name in self.headers:
            if name.lower() in _OWN_HEADERS:
                raise Invalid("Wakeful sets this header itself. Remove it.", field=f"headers.{name}")
        for name, value in self.cookies.items():
            if ";" in value:
                raise Invalid("A cookie cannot hold `;`. Give each by its own name.", field=f"cookies.{name}")
        return self


def _check_name(name: str) -> None:
    """Dots and brackets would make a key such as `plans[Lite].price` ambiguous."""
    if not _NAME.fullmatch(name):
        raise Invalid(
            "A name has 1 to 60 letters, digits or `_`, with spaces or `-` between them. Rename it."
        )


def _check_value(selector: str, *, html: bool, json: bool) -> None:
    """`html` and `json` say which kinds of document the rest of the spec allows."""
    css = target_of(selector).css
    if html and not is_path(selector) and (is_css(css) or (not css and selector.strip())):
        return
    if is_path(selector) or (json and (not html or is_bare_path(selector))):
        check_path(selector)
    else:
        check_selector(css)
