"""The flags that several commands share. Each stands for the `WAKEFUL_` variable of its name."""

from pathlib import Path
from typing import Annotated

from typer import Option

Data = Annotated[Path | None, Option(metavar="FOLDER", help="The data folder.")]
Url = Annotated[str | None, Option(help="The server. One on this machine is found without it.")]
Token = Annotated[str | None, Option(help="The API token. One on this machine is found without it.")]
ProjectName = Annotated[
    str | None, Option("--project", help="The project's name or id, if there are several.")
]
