"""The closed language that says what to watch."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, StringConstraints

from wakeful.fetch.urls import site_url
from wakeful.shapes import Shape

HeaderName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_.-]{1,100}$")]
HeaderValue = Annotated[str, StringConstraints(pattern=r"^[ -~]*$", max_length=4000)]


class Rows(Shape):
    each: str
    fields: dict[str, str]
    key: str | None = Field(None, description="The field that names a row. Default: the first.")


class Spec(Shape):
    version: Literal[1] = 1
    url: Annotated[str, AfterValidator(site_url)]
    select: str | None = Field(None, description="Default: the page's main content.")
    ignore: list[str] = Field([], description="Selectors, and patterns such as `re:/\\d+ visitors/`.")
    extract: dict[str, str | Rows] = {}
    render: Literal["auto", "never", "always"] = "auto"
    ordered: bool = Field(False, description="Whether a list in a new order is a change.")
    confirm: bool = Field(False, description="Whether to fetch again before reporting.")
    headers: dict[HeaderName, HeaderValue] = Field({}, max_length=20, repr=False)
    cookies: dict[HeaderName, HeaderValue] = Field({}, max_length=50, repr=False)

    def as_given(self) -> dict[str, Any]:
        """Its JSON without the defaults that nobody wrote."""
        return {"version": self.version, **self.model_dump(mode="json", exclude_unset=True)}
