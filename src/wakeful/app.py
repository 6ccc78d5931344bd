"""Builds the parts from settings, and starts and stops them."""

import asyncio
import json
import logging
import signal
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from functools import cache, partial
from typing import TYPE_CHECKING

from wakeful.changes.excerpts import source_excerpts
from wakeful.changes.offers import Offering, what_it_proposes
from wakeful.changes.reviews import Reviews
from wakeful.chats.compaction import Compaction
from wakeful.chats.conclusions import Work
from wakeful.chats.needs import stop_asking_for_a_model
from wakeful.chats.notifications.notifier import Notifier
from wakeful.chats.replies import Replies
from wakeful.chats.streams import Streams
from wakeful.chats.turns import TurnKind
from wakeful.chats.worker import Worker
from wakeful.data_folder import SERVER_FILE, TOKEN_FILE, claimed, kept_secret, write_private
from wakeful.errors import Conflict
from wakeful.library.catalog import installed_library
from wakeful.library.project_checks import project_checks
from wakeful.library.search_console.console import SearchConsole
from wakeful.library.upgrades import upgrade_projects
from wakeful.listeners import listening, take_port
from wakeful.projects.models import Models
from wakeful.projects.repository.mirrors import Mirrors
from wakeful.projects.secrets import Vault, digest, new_secret
from wakeful.projects.stored_models import load_models
from wakeful.routines.asking import Asking
from wakeful.routines.checking import Checking
from wakeful.routines.compiling import Compiler
from wakeful.routines.crawls import Crawls
from wakeful.routines.execution import Runs
from wakeful.routines.hearings import Hearings
from wakeful.routines.sites import SiteAccess
from wakeful.routines.sweep import keep_sweeping, wake_what_is_due
from wakeful.settings import Settings
from wakeful.sources.parts import polled_sources
from wakeful.sources.poller import Poller
from wakeful.sources.recording import record_sent
from wakeful.store.database import Clock, Database, system_clock
from wakeful.store.engines import Engines, open_engines
from wakeful.store.group_commit import GroupCommit
from wakeful.store.transactions import Transaction
from wakeful.tools.extensions.parts import extending
from wakeful.tools.kit import Kit
from wakeful.tools.toolbox import tools_for
from wakeful.watcher.parts import watching
from wakeful.web.addresses import Addresses, local_url
from wakeful.web.application import build_application
from wakeful.web.receiver import build_receiver
from wakeful.web.services import Services

if TYPE_CHECKING:
    from wakeful.chats.mind import Mind
    from wakeful.store.durable import Workflows


@asynccontextmanager
async def running(
    settings: Settings, first: Callable[[Transaction], object] | None = None, clock: Clock = system_clock
) -> AsyncIterator[Services]:
    """`first` is a change to make before any work or request is taken."""
    async with AsyncExitStack() as parts:
        app_port = parts.enter_context(take_port(settings.host, settings.port, "--port"))
        hook_port = parts.enter_context(take_port(settings.host, settings.hook_port, "--hook-port"))
        local, local_hooks = (
            local_url(settings.host, port.getsockname()[1]) for port in (app_port, hook_port)
        )
        addresses = Addresses(local, settings.public_url or local, settings.hook_url or local_hooks)

        parts.enter_context(claimed(settings.data))
        token = settings.token or kept_secret(settings.data / TOKEN_FILE, new_secret())
        vault = Vault(settings.data)

        models = Models(settings, vault)
        parts.push_async_callback(models.close)
        # Before the stored ones are loaded: only a fault in the environment stops the start.
        for name in models.in_environment.values():
            await models.connect(name)
        engines = open_engines(settings.database_url, settings.data)
        db = Database(engines, clock)
        parts.callback(db.close)
        db.open()
        models.stored = await db.read(load_models)
        if await models.default():
            await db.write(stop_asking_for_a_model)
        await upgrade_projects(db, installed_library())
        if first:
            await db.write(first)

        streams = Streams()
        compiler = Compiler(db, models, settings.compile_seconds)
        watcher, sampler = await parts.enter_async_context(watching(settings, db, vault, models))
        mirrors = Mirrors(db, settings.data, vault, settings.allow_private)
        extensions = await parts.enter_async_context(extending(settings, db.patient(), vault, mirrors))
        access = SiteAccess(vault, settings.allow_private, settings.chromium)
        console = SearchConsole(db.patient(), vault, settings.allow_private)
        crawls = Crawls(db.patient(), settings.data / "crawls", console.figures)
        checking = Checking(db.patient(), access, crawls, project_checks(db.patient(), models))
        kit = Kit(
            db.patient(), settings, access, models, compiler, watcher, sampler, extensions, checking, mirrors
        )
        poller = Poller(db, polled_sources(db, access, mirrors))
        reviews = Reviews(db, mirrors, checking, settings.allow_private, partial(poller.soon, name="git"))
        worker = _worker(db, engines, kit, streams)
        notifier = Notifier(db, vault, addresses.app)
        asking = Asking(db, models, settings.judge_seconds)
        hearings = Hearings(db, asking)

        async def wake() -> None:
            await wake_what_is_due(db)
            await hearings.sweep()

        await parts.enter_async_context(worker.working(has_model=models.name_for() is not None))
        await parts.enter_async_context(hearings.open())
        await parts.enter_async_context(_sweeping(wake, every=0.25))
        parts.push_async_callback(notifier.settled)
        await parts.enter_async_context(_sweeping(notifier.sweep, every=1))
        await parts.enter_async_context(_sweeping(watcher.sweep, every=0.5))
        await parts.enter_async_context(_sweeping(watcher.manners.forget_idle_hosts, every=3600))
        await parts.enter_async_context(_sweeping(mirrors.remove_abandoned, every=600))
        await parts.enter_async_context(poller.open())
        await parts.enter_async_context(_sweeping(poller.sweep, every=2))
        await parts.enter_async_context(reviews.open())
        await parts.enter_async_context(_sweeping(reviews.sweep, every=1))
        await parts.enter_async_context(_sweeping(worker.sweep, every=2))
        await parts.enter_async_context(_sweeping(partial(_keep_claim, db), every=1))

        services = Services(
            db=db,
            worker=worker,
            vault=vault,
            addresses=addresses,
            token_digest=digest(token),
            intake=GroupCommit(db, record_sent),
            compiler=compiler,
            asking=asking,
            watcher=watcher,
            sampler=sampler,
            models=models,
            streams=streams,
            kit=kit,
            notifier=notifier,
            poller=poller,
            reviews=reviews,
        )
        await parts.enter_async_context(listening(build_receiver(services), hook_port))
        await parts.enter_async_context(listening(build_application(services), app_port))
        parts.callback(db.changes.end)
        write_private(settings.data / SERVER_FILE, json.dumps({"url": local, "token": token}))
        parts.callback((settings.data / SERVER_FILE).unlink, missing_ok=True)
        yield services


def _worker(db: Database, engines: Engines, kit: Kit, streams: Streams) -> Worker:
    @cache
    def mind() -> "Mind":
        from wakeful.chats.mind import Mind

        return Mind(kit.db, kit.models, streams, kit.settings.model_seconds)

    def workflows() -> "Workflows":
        from wakeful.store.durable import Workflows

        # Its steps must be known before DBOS resumes a workflow.
        mind()
        return Workflows(engines.writer)

    tools = partial(tools_for, kit)
    sources = partial(source_excerpts, kit.db, kit.mirrors)
    work: dict[TurnKind, Work] = {
        "run": Offering(Runs(kit.db, kit.checking, kit.models, mind, tools, what_it_proposes, sources)),
        "chat": Offering(Replies(kit.models, mind, streams, tools)),
        "summary": Compaction(kit.models, mind),
    }
    return Worker(db, work, workflows)


async def _keep_claim(db: Database) -> None:
    try:
        await asyncio.to_thread(db.claim)
    except Conflict:
        logging.getLogger(__name__).error(
            "Another Wakeful took the database while it restarted. This one stops."
        )
        signal.raise_signal(signal.SIGTERM)


@asynccontextmanager
async def _sweeping(sweep: Callable[[], Awaitable[None]], *, every: float) -> AsyncIterator[None]:
    task = asyncio.create_task(keep_sweeping(sweep, every=every))
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])
