"""Which hosts a turn may fetch. An address can carry whatever the model knows, so each fetch also sends."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import sqlalchemy as sa
from yarl import URL

from wakeful.checks.site import Site
from wakeful.errors import Invalid
from wakeful.fetch.client import Credentials, Fetcher, Response
from wakeful.fetch.guard import is_allowed
from wakeful.fetch.network import is_on_loopback
from wakeful.fetch.urls import host_of, origin_of, path_of, resolve_if_valid, site_url
from wakeful.routines.sites import load_site
from wakeful.store.tables import messages, pages, projects, watches
from wakeful.store.transactions import Reader
from wakeful.tools.tool import Use

LONGEST_ADDRESS = 1000
_MESSAGES_SEARCHED = 200
_WORD = re.compile(r"[^\s<>()\"'\u2018-\u201d`*,;]+")
_BEGINS_WITH_A_HOST = re.compile(r"[^\s/]*[.:]")
_NOT_AN_ADDRESS = (
    "Give a whole address, such as example.com/pricing, or a path on the owner's site, such as /about. "
    "Do not guess one: ask the owner."
)


@dataclass(frozen=True)
class Reach:
    use: Use
    site: Site | None
    listed: frozenset[str]
    """The site, the watched hosts, the agent's own list, and in a chat those that the person named."""

    @property
    def is_confined(self) -> bool:
        """Whether a host must be listed."""
        is_exposed = self.use.assignment is not None or self.use.call.has_outside_text
        return is_exposed and not (self.use.assignment and self.use.agent.open_web)

    def address(self, given: str) -> str:
        """Whole, from a path on the site or an address that may lack its scheme."""
        typed = given.strip()
        if len(typed) > LONGEST_ADDRESS:
            raise Invalid(f"An address may have {LONGEST_ADDRESS:,} characters.", field="url")
        if self.site and typed.startswith("/"):
            return site_url(resolve_if_valid(self.site.url, typed) or typed)
        if not _BEGINS_WITH_A_HOST.match(typed):
            raise Invalid(_NOT_AN_ADDRESS, field="url")
        url = site_url(typed)
        if self.site and "://" not in typed and host_of(url) == host_of(self.site.url):
            return origin_of(self.site.url) + path_of(url)
        return url

    def require(self, url: str) -> None:
        """Returns if it may be fetched. A chat may ask first, but no approval widens what a run can reach."""
        if self._is_wakeful(url):
            raise Invalid("This is Wakeful's own address, which no tool fetches.")
        if self._allows(url):
            return
        if self.use.assignment:
            raise Invalid(
                f"A run can fetch only pages of the site, of watched sites and of the agent's hosts. "
                f"The owner can add {host_of(url)} in the agent's settings."
            )
        self.use.needs_approval(f"You have not named {host_of(url)}, and the chat holds text from outside.")

    async def get(self, url: str) -> Response:
        """A redirect to a host that is out of reach is not followed, and is itself the answer."""
        self.require(url)

        def may_follow(hop: str) -> bool:
            return not self._is_wakeful(hop) and (
                _name(host_of(hop)) == _name(host_of(url)) or self._allows(hop)
            )

        login = Credentials(self.site.url, self.site.headers) if self.site else None
        async with Fetcher(self._private_hosts, login) as fetcher:
            return await fetcher.get(url, may_follow)

    @property
    def _private_hosts(self) -> frozenset[str]:
        return self.site.allow_private if self.site else self.use.kit.access.allow_private

    def _allows(self, url: str) -> bool:
        if _name(host_of(url)) in self.listed:
            return True
        # The open web does not take in the other services of a private host that the operator allowed.
        is_private = is_allowed(URL(url, encoded=True), self._private_hosts)
        return not self.is_confined and not (is_private and self.use.assignment)

    def _is_wakeful(self, url: str) -> bool:
        settings = self.use.kit.settings
        return is_on_loopback(url) and URL(url, encoded=True).port in (settings.port, settings.hook_port)


def reach_of(db: Reader, use: Use) -> Reach:
    project_id = use.turn.project_id
    site = load_site(db, project_id, use.kit.access) if db.get(projects, project_id).site_url else None
    watched = sa.select(pages.c.host).distinct().join_from(watches, pages)
    hosts = [
        *([host_of(site.url)] if site else ()),
        *db.scalars(watched.where(watches.c.project_id == project_id)),
        *use.agent.hosts,
        *(() if use.assignment else _named_by_the_person(db, use.turn.agent_id)),
    ]
    return Reach(use, site, frozenset(map(_name, hosts)))


def _named_by_the_person(db: Reader, agent_id: str) -> Iterator[str]:
    """An answer to a question does not count, since a model wrote its options."""
    typed = sa.select(messages.c.text).where(
        messages.c.agent_id == agent_id, messages.c.kind == "person", messages.c.need_id.is_(None)
    )
    texts = db.scalars(typed.order_by(messages.c.seq.desc()).limit(_MESSAGES_SEARCHED))
    for word in {word.rstrip(".:!?") for text in texts for word in _WORD.findall(text)}:
        if "." in word or ":" in word:
            with suppress(Invalid):
                yield host_of(site_url(word))


def _name(host: str) -> str:
    return host.removeprefix("www.")
