"""`wakeful emit`."""

import json
from typing import Annotated

from typer import Argument, Option

from wakeful.cli.options import Data, ProjectName, Token, Url


def emit(
    kind: Annotated[str, Argument(metavar="KIND", help="Such as site.published.")],
    fields: Annotated[
        list[str] | None, Argument(metavar="[FIELD=VALUE]...", help="The event's fields.")
    ] = None,
    project: ProjectName = None,
    as_json: Annotated[bool, Option("--json", help="Print the API's answer.")] = False,
    data: Data = None,
    url: Url = None,
    token: Token = None,
) -> None:
    """Send an event."""
    from wakeful.cli.client import Client
    from wakeful.settings import Settings
    from wakeful.triggers.events import event_from_pairs

    event = event_from_pairs(kind, fields or [])
    client = Client.find(Settings.load(data=data, url=url, token=token))
    answer = client.call("POST", f"/projects/{client.project_id(project)}/events", event)
    if as_json:
        print(json.dumps(answer))
    elif answer["duplicate"]:
        print(f"The project already has the event {answer['id']}, so nothing was added.")
    else:
        print(f"Sent {kind} as {answer['id']}.")
