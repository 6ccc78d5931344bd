"""The models as the API shows them."""

from typing import Any, Literal

from pydantic import Field

from wakeful.errors import WakefulError
from wakeful.models.connections import PRICE_WORDS, PriceSource
from wakeful.projects.models import Models
from wakeful.shapes import Shape
from wakeful.store import tables
from wakeful.store.transactions import not_found


class ListedModel(Shape):
    id: str = Field(description="For a model from the environment, its variable.")
    name: str
    read_only: bool = Field(description="True for a model from the environment.")
    has_key: bool = Field(False, description="Whether a key is stored with it.")
    base_url: str | None = None
    input_price: float | None = None
    output_price: float | None = None
    is_default: bool
    is_judge: bool
    serves_as: list[Literal["default", "judge"]] = Field(
        description="What it is now. The environment wins, and with no judge the default judges."
    )
    price_known: bool = False
    price_source: PriceSource | None = None
    warning: str | None = None
    problem: str | None = Field(None, description="Why it cannot be used, as far as shows without a call.")


async def list_models(models: Models) -> list[ListedModel]:
    """The environment's first, and then the oldest."""
    return [await _listed(models, fields) for fields in _fields_by_id(models).values()]


async def get_model(models: Models, model_id: str) -> ListedModel:
    if (fields := _fields_by_id(models).get(model_id)) is None:
        raise not_found(tables.models, model_id)
    return await _listed(models, fields)


def _fields_by_id(models: Models) -> dict[str, dict[str, Any]]:
    of_environment: list[dict[str, Any]] = [
        {
            "id": variable,
            "name": name,
            "read_only": True,
            "is_default": variable == "WAKEFUL_MODEL",
            "is_judge": variable == "WAKEFUL_JUDGE",
        }
        for variable, name in models.in_environment.items()
    ]
    of_app = [
        {name: value for name, value in row._asdict().items() if name in ListedModel.model_fields}
        | {"read_only": False, "has_key": row.sealed_key is not None}
        for row in models.stored
    ]
    return {fields["id"]: fields for fields in of_environment + of_app}


async def _listed(models: Models, fields: dict[str, Any]) -> ListedModel:
    roles = {"default": models.name_for(), "judge": models.judge_name()}
    serves_as = [role for role, name in roles.items() if name == fields["name"]]
    try:
        source = (await models.connect(fields["name"])).price_source
    except WakefulError as error:
        return ListedModel(**fields, serves_as=serves_as, problem=str(error))
    is_known = source != "cautious"
    warning = None if is_known else PRICE_WORDS[source]
    return ListedModel(
        **fields, serves_as=serves_as, price_known=is_known, price_source=source, warning=warning
    )
