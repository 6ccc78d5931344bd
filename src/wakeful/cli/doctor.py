"""`wakeful doctor`."""

import json
import sys
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option, echo, style

from wakeful.cli.options import Data, Token, Url
from wakeful.cli.terminal import printable
from wakeful.errors import WakefulError

if TYPE_CHECKING:
    from wakeful.doctor.diagnoses import Diagnosis
    from wakeful.settings import Settings

_COLOURS = {"ok": "green", "off": "blue", "warning": "yellow", "fault": "red"}
# Each of its calls to a model may take the longest that a setting allows.
_SERVER_SECONDS = 2 * 3600


def doctor(
    as_json: Annotated[bool, Option("--json", help="Print what was found as JSON.")] = False,
    data: Data = None,
    url: Url = None,
    token: Token = None,
) -> None:
    """Test the set-up, with one real call to the model. Exits 1 if something that is set does not work."""
    from wakeful.doctor.diagnoses import fault
    from wakeful.settings import Settings

    if sys.stderr.isatty():
        print("Testing. A local model may take a minute.", file=sys.stderr)
    try:
        settings = Settings.load(data=data, url=url, token=token)
    except WakefulError as error:
        found = [fault("Settings", str(error))]
    else:
        found = _examine(settings)
    if as_json:
        print(json.dumps({"items": [one.to_json() for one in found]}))
    else:
        for one in found:
            state = style(f"{one.state:<8}", fg=_COLOURS[one.state], bold=True)
            echo(f"{state} {printable(one.part):<12} {printable(one.detail)}")
    raise Exit(int(any(one.state == "fault" for one in found)))


def _examine(settings: "Settings") -> "list[Diagnosis]":
    """A running server examines itself, since its settings and its user need not be this command's."""
    from wakeful.cli.client import Client, Unreachable
    from wakeful.doctor.diagnoses import Diagnosis, fault, off, ok

    try:
        client = Client.find(settings)
        items = client.call("POST", "/doctor", seconds=_SERVER_SECONDS)["items"]
        return [ok("Server", f"It runs at {client.url}."), *map(Diagnosis.parse, items)]
    except WakefulError as error:
        if settings.url or not isinstance(error, Unreachable):
            return [fault("Server", str(error))]
    import uvloop

    from wakeful.doctor.examination import examine_without_a_server

    stopped = off("Server", "None is running on this data folder. Start one with `wakeful serve`.")
    return [stopped, *uvloop.run(examine_without_a_server(settings))]
