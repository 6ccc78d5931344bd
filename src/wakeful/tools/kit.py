"""The parts of the running app that tools use."""

from dataclasses import dataclass

from wakeful.projects.models import Models
from wakeful.projects.repository.mirrors import Mirrors
from wakeful.routines.checking import Checking
from wakeful.routines.compiling import Compiler
from wakeful.routines.sites import SiteAccess
from wakeful.settings import Settings
from wakeful.store.database import Database
from wakeful.tools.extensions.parts import Extensions
from wakeful.watcher.samples import Sampler
from wakeful.watcher.watcher import Watcher


@dataclass(frozen=True)
class Kit:
    db: Database
    settings: Settings
    access: SiteAccess
    models: Models
    compiler: Compiler
    watcher: Watcher
    sampler: Sampler
    extensions: Extensions
    checking: Checking
    mirrors: Mirrors
