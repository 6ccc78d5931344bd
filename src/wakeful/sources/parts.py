"""Builds the polled sources."""

from wakeful.projects.repository.mirrors import Mirrors
from wakeful.routines.sites import SiteAccess
from wakeful.sources.git.source import GitSource
from wakeful.sources.looks import PolledSource
from wakeful.sources.site.source import SiteSource
from wakeful.sources.wordpress.source import WordPressSource
from wakeful.store.database import Database


def polled_sources(db: Database, access: SiteAccess, mirrors: Mirrors) -> list[PolledSource]:
    """The site comes last, since a publish follows the changes that it brings."""
    return [GitSource(db, mirrors), WordPressSource(db, access), SiteSource(db, access)]
