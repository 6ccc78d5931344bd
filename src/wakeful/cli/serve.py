"""`wakeful serve`."""

import gc
import logging
import resource
import signal
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Annotated

from typer import Option

from wakeful.cli.options import Data
from wakeful.errors import faults_under

if TYPE_CHECKING:
    from wakeful.settings import Settings


def serve(
    site: Annotated[
        str | None,
        Option(metavar="URL", help="Make a project for this site, if there is none, and check it."),
    ] = None,
    host: Annotated[str | None, Option(help="The address to listen on. Default: 127.0.0.1.")] = None,
    port: Annotated[int | None, Option(help="The port of the app and the API. Default: 8700.")] = None,
    hook_port: Annotated[int | None, Option(help="The port of the hook receiver. Default: 8800.")] = None,
    data: Data = None,
    database_url: Annotated[str | None, Option(help="PostgreSQL, in place of the SQLite file.")] = None,
    token: Annotated[str | None, Option(help="The API token. Default: one kept in the data folder.")] = None,
    public_url: Annotated[str | None, Option(help="The app's address behind a proxy.")] = None,
    hook_url: Annotated[str | None, Option(help="The receiver's address behind a proxy.")] = None,
    allow_private: Annotated[
        str | None, Option(metavar="HOSTS", help="Private hosts that may be fetched, comma-separated.")
    ] = None,
    host_delay: Annotated[
        float | None, Option(help="Seconds between the watcher's requests to one host. Default: 1.")
    ] = None,
    chromium: Annotated[
        str | None, Option(metavar="PATH", help="The browser for pages that need one. Default: any found.")
    ] = None,
    fetch_service: Annotated[
        str | None, Option(metavar="URL", help="A service for blocked pages, with {url} in its address.")
    ] = None,
    fetch_proxy: Annotated[str | None, Option(metavar="URL", help="A proxy for blocked pages.")] = None,
    fetch_cost: Annotated[
        float | None, Option(help="Dollars for one request to that service or proxy. Default: 0.")
    ] = None,
    model: Annotated[str | None, Option(help="A pydantic-ai model name, such as ollama:NAME.")] = None,
    model_seconds: Annotated[
        float | None, Option(help="How long the model may be silent. Default: 180, or 900 if it is local.")
    ] = None,
    judge: Annotated[str | None, Option(help="The model that answers triggers' questions.")] = None,
    judge_seconds: Annotated[float | None, Option(help="How long the judge may take. Default: 15.")] = None,
    compile_seconds: Annotated[
        float | None, Option(help="How long the model may take to read a trigger. Default: 20.")
    ] = None,
) -> None:
    """Start the app, the hook receiver and the routines, and print a sign-in link."""
    import uvloop

    from wakeful.fetch.urls import site_url
    from wakeful.settings import Settings

    settings = Settings.load(
        host=host,
        port=port,
        hook_port=hook_port,
        data=data,
        database_url=database_url,
        token=token,
        public_url=public_url,
        hook_url=hook_url,
        allow_private=allow_private,
        host_delay=host_delay,
        chromium=chromium,
        fetch_service=fetch_service,
        fetch_proxy=fetch_proxy,
        fetch_cost=fetch_cost,
        model=model,
        model_seconds=model_seconds,
        judge=judge,
        judge_seconds=judge_seconds,
        compile_seconds=compile_seconds,
    )
    with faults_under("--site"):
        address = None if site is None else site_url(site)
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
    _allow_more_connections()
    uvloop.run(_serve(settings, address))


def _allow_more_connections() -> None:
    """macOS starts a process with room for 256, and a sweep of many hosts keeps more than that open."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 8192 if hard == resource.RLIM_INFINITY else min(8192, hard)
    if 0 < soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


async def _serve(settings: "Settings", site: str | None) -> None:
    import asyncio

    from wakeful.app import running
    from wakeful.library.starter import adopt_site
    from wakeful.projects.sign_ins import new_link_code

    stop = asyncio.Event()
    for signum in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(signum, stop.set)
    first = partial(adopt_site, url=site, timezone=_this_machines_zone()) if site else None
    async with running(settings, first) as app:
        link = app.addresses.sign_in(await app.db.write(new_link_code))
        # What start-up built lives for good, and the collector would walk it again and again.
        gc.collect()
        gc.freeze()
        print(
            f"Wakeful is running. Press Ctrl+C to stop it.\n\n"
            f"  Sign in  {link}\n"
            f"  Hooks    {app.addresses.hooks}\n"
            f"  Data     {settings.data}\n"
            f"  Model    {app.models.name_for() or 'none yet (checks run without one)'}\n",
            flush=True,
        )
        await stop.wait()


def _this_machines_zone() -> str:
    from tzlocal import get_localzone_name

    from wakeful.zones import zone_name

    with suppress(LookupError, ValueError):
        return zone_name(get_localzone_name() or "UTC")
    return "UTC"
