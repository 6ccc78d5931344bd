"""What the database holds. All of this only reads."""

from collections import Counter

import sqlalchemy as sa
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory

from wakeful.doctor.diagnoses import Diagnosis, fault, off, ok, warning
from wakeful.errors import WakefulError
from wakeful.projects.secrets import Vault
from wakeful.prose import counted, listed
from wakeful.store.migrations import alembic_config
from wakeful.store.tables import agents, mcp_servers, metadata, recipients
from wakeful.store.transactions import Reader, Row


def tables(db: Reader) -> Diagnosis:
    scripts = ScriptDirectory.from_config(alembic_config(db.connection))
    revision = MigrationContext.configure(
        db.connection, opts={"version_table": "wakeful_version"}
    ).get_current_revision()
    kind = "SQLite" if db.connection.dialect.name == "sqlite" else "PostgreSQL"
    if revision == scripts.get_current_head():
        return ok("Database", f"{kind} answers, and its tables are up to date.")
    if revision is None or revision in {script.revision for script in scripts.walk_revisions()}:
        return off("Database", f"{kind} answers. `wakeful serve` brings its tables up to date.")
    return fault("Database", "It was written by a newer Wakeful. Upgrade Wakeful to open it.")


def secrets(db: Reader, vault: Vault | None) -> Diagnosis:
    sealed = [
        (table.name.replace("_", " "), value)
        for table in metadata.sorted_tables
        for column in table.c
        if column.name.startswith("sealed_")
        for value in db.scalars(sa.select(column).where(column.is_not(None)))
    ]
    if lost := Counter(place for place, value in sealed if not _can_unseal(vault, value)):
        places = listed([f"{count:,} in {place}" for place, count in lost.items()])
        remedy = "Put the old secret.key back in the data folder, or enter them again."
        return fault("Secrets", f"Some cannot be unsealed: {places}. {remedy}")
    return ok(
        "Secrets", f"{counted(len(sealed), 'secret')} can be unsealed." if sealed else "None is stored."
    )


def models_of_agents(db: Reader) -> list[str]:
    return sorted(db.scalars(sa.select(agents.c.model).where(agents.c.model.is_not(None)).distinct()))


def mcp_servers_as_last_seen(db: Reader) -> list[Diagnosis]:
    query = sa.select(*mcp_servers.c["name", "error", "tools"], agents.c.name.label("agent")).join(agents)
    return [
        fault("MCP server", f"{row.name}, of {row.agent}: {row.error}")
        if row.error
        else ok(
            "MCP server",
            f"{row.name}, of {row.agent}, had {counted(len(row.tools), 'tool')} when last asked.",
        )
        for row in db.all(query.order_by(mcp_servers.c.seq))
    ]


def recipients_as_last_seen(db: Reader) -> list[Diagnosis]:
    return [_recipient(row) for row in db.all(recipients.select().order_by(recipients.c.seq))]


def _recipient(row: Row) -> Diagnosis:
    if row.error:
        return fault("Recipient", f"{row.name}: {row.error} Correct it under Settings, and send it a test.")
    if row.tried_at is None:
        return warning(
            "Recipient", f"{row.name} has not been sent anything yet. Send it a test under Settings."
        )
    return ok("Recipient", f"{row.name} took the last message.")


def _can_unseal(vault: Vault | None, sealed: str) -> bool:
    try:
        return vault is not None and vault.unseal(sealed) is not None
    except WakefulError:
        return False
