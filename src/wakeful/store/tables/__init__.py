"""Every table. A change here needs a migration, and a test says so."""

from wakeful.store.columns import metadata as metadata
from wakeful.store.tables.of_changes import *  # noqa: F403
from wakeful.store.tables.of_chats import *  # noqa: F403
from wakeful.store.tables.of_extensions import *  # noqa: F403
from wakeful.store.tables.of_findings import *  # noqa: F403
from wakeful.store.tables.of_library import *  # noqa: F403
from wakeful.store.tables.of_memory import *  # noqa: F403
from wakeful.store.tables.of_models import *  # noqa: F403
from wakeful.store.tables.of_notifications import *  # noqa: F403
from wakeful.store.tables.of_projects import *  # noqa: F403
from wakeful.store.tables.of_repositories import *  # noqa: F403
from wakeful.store.tables.of_routines import *  # noqa: F403
from wakeful.store.tables.of_search_console import *  # noqa: F403
from wakeful.store.tables.of_sources import *  # noqa: F403
from wakeful.store.tables.of_visibility import *  # noqa: F403
from wakeful.store.tables.of_watches import *  # noqa: F403
