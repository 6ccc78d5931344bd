"""The whole set-up, part by part."""

import os

from wakeful.doctor import of_database, of_machine
from wakeful.doctor.diagnoses import Diagnosis, fault, off
from wakeful.doctor.of_models import examine_models
from wakeful.errors import WakefulError
from wakeful.projects.models import Models
from wakeful.projects.secrets import Vault
from wakeful.projects.stored_models import load_models
from wakeful.settings import Settings
from wakeful.store.database import Database
from wakeful.store.engines import open_engines


async def examine(settings: Settings, db: Database | Diagnosis) -> list[Diagnosis]:
    """`db` is the database, or why there is none to read."""
    key, vault = of_machine.key_in(settings.data)
    database = db if isinstance(db, Diagnosis) else await _tables(db)
    found = [of_machine.data_folder(settings.data), key, database]
    if isinstance(db, Database) and database.state == "ok":
        found += await _stored(settings, db, vault)
    else:
        found += await _models(Models(settings, vault), [])
    return [*found, await of_machine.browser(settings.chromium), await of_machine.sandbox()]


async def examine_without_a_server(settings: Settings) -> list[Diagnosis]:
    """Makes, claims and migrates nothing."""
    try:
        engines = open_engines(settings.database_url, settings.data)
    except WakefulError as error:
        return await examine(settings, fault("Database", str(error)))
    if not (settings.database_url or os.access(engines.label, os.F_OK)):
        return await examine(settings, off("Database", "There is none yet. `wakeful serve` makes it."))
    db = Database(engines)
    try:
        return await examine(settings, db)
    finally:
        db.close()


async def _tables(db: Database) -> Diagnosis:
    try:
        return await db.read(of_database.tables)
    except WakefulError as error:
        return fault(
            "Database", f"{error} Check WAKEFUL_DATABASE_URL and its server, or put back a copy of the file."
        )


async def _models(models: Models, of_agents: list[str]) -> list[Diagnosis]:
    try:
        return await examine_models(models, of_agents)
    finally:
        await models.close()


async def _stored(settings: Settings, db: Database, vault: Vault | None) -> list[Diagnosis]:
    models = Models(settings, vault, await db.read(load_models))
    return [
        await db.read(of_database.secrets, vault),
        *await _models(models, await db.read(of_database.models_of_agents)),
        *await db.read(of_database.mcp_servers_as_last_seen),
        *await db.read(of_database.recipients_as_last_seen),
    ]
