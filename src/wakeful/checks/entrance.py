"""Getting into a site: its robots.txt and its first page. A site that is down or shut ends the crawl here."""

from dataclasses import dataclass
from functools import partial
from urllib.parse import urlsplit

from wakeful.checks.asking import Answer, ask_patiently, may_pass, stay, visit_of
from wakeful.checks.site import Site
from wakeful.checks.visits import Visit
from wakeful.errors import WakefulError
from wakeful.fetch.client import MAX_REDIRECTS, USER_AGENT, Fetcher
from wakeful.fetch.failures import FetchError
from wakeful.fetch.pacing import LONGEST_WAIT, Pace
from wakeful.fetch.responses import Response, is_html
from wakeful.fetch.robots import AGENT, Robots, read_robots
from wakeful.fetch.urls import folder_of, origin_of, path_of

LET_IN = (
    f"To let Wakeful in, allow the user agent \"{USER_AGENT}\" or this machine's address in the site's "
    "firewall or bot protection. If the site needs a sign-in, give the project a header that passes it."
)


class Down(WakefulError):
    """The site gives no page."""


class Blocked(WakefulError):
    """The site is up, and keeps Wakeful out. The message says how to let it in."""


@dataclass(frozen=True)
class Entrance:
    home: Response
    folder: str
    """Links are followed from the pages whose address starts with this."""
    robots: dict[str, Robots]
    """By origin."""
    redirects: list[Visit]


async def enter(fetcher: Fetcher, site: Site) -> Entrance:
    pace = Pace()
    robots: dict[str, Robots] = {}
    redirects: list[Visit] = []
    url = site.url
    for _ in range(MAX_REDIRECTS + 1):
        origin = origin_of(url)
        if origin not in robots:
            robots[origin] = await _robots(fetcher, pace, site, url)
            pace = Pace(delay=robots[origin].delay)
        _require_permission(robots[origin], url)
        response = await knock(fetcher, pace, url)
        if response.location is None:
            if not is_html(response.headers):
                raise Down(f"{url} is not a web page. Its type is {response.headers['Content-Type']!r}.")
            return Entrance(response, crawl_folder(site.url, url), robots, redirects)
        if not is_same_site(url, response.location):
            raise Down(f"{url} redirects to another site, {response.location}.")
        redirects.append(Visit.answered(response))
        url = response.location
    raise Down(f"{site.url} redirects in a loop.")


async def knock(fetcher: Fetcher, pace: Pace, url: str) -> Response:
    """A page or a redirect from an address that must work for the site to count as up."""
    answer = await ask_patiently(pace, partial(fetcher.get, url, stay, html_only=True), may_pass)
    if isinstance(answer, FetchError):
        raise _no_answer(answer)
    visit = Visit.answered(answer)
    if visit.state == "refused":
        raise Blocked(f"{url} keeps Wakeful out. {visit.words} {LET_IN}")
    if visit.state not in ("ok", "redirect"):
        raise Down(visit.words)
    return answer


def is_same_site(one: str, other: str) -> bool:
    """The same name, with or without `www.`, on any scheme and port."""
    return len({(urlsplit(url).hostname or "").removeprefix("www.") for url in (one, other)}) == 1


def crawl_folder(given: str, home: str) -> str:
    """The folder of the address that was given, on the origin that it led to."""
    path = path_of(given)
    folder = origin_of(home) + (path_of(home) if path_of(home) == f"{path}/" else folder_of(path))
    return folder if home.startswith(folder) else f"{origin_of(home)}/"


async def _robots(fetcher: Fetcher, pace: Pace, site: Site, page: str) -> Robots:
    url = f"{origin_of(page)}/robots.txt"
    request = partial(fetcher.get, url, lambda hop: site.external or is_same_site(url, hop))
    answer: Answer = await ask_patiently(pace, request, may_pass)
    if isinstance(answer, Response):
        if robots := read_robots(answer):
            return robots
    elif answer.url != url or answer.cause in ("size", "redirects"):
        return Robots()
    elif answer.cause not in ("timeout", "answer"):
        raise _no_answer(answer)
    # When the whole site is down, that is the thing to say.
    await knock(fetcher, Pace(), page)
    raise Blocked(
        f"{url} cannot be read, which tells every crawler to stay out. {visit_of(url, answer).words} "
        "To let Wakeful in, make it answer 200 or 404."
    )


def _require_permission(robots: Robots, url: str) -> None:
    if not robots.allows(url):
        fault, line = f"forbids Wakeful to read {url}", "Allow: /"
    elif robots.delay > LONGEST_WAIT:
        fault, line = (
            f"asks for {robots.delay:g} seconds between pages, too long for a crawl",
            "Crawl-delay: 1",
        )
    else:
        return
    raise Blocked(
        f"The site's robots.txt {fault}. "
        f'To let Wakeful in, add the lines "User-agent: {AGENT}" and "{line}".'
    )


def _no_answer(error: FetchError) -> WakefulError:
    """A request that Wakeful itself would not send says nothing about the site."""
    return error if error.cause in ("private", "address") else Down(str(error))
