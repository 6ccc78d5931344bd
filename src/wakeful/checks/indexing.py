"""Which pages of a crawl a search engine would list, and under which address."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property

from wakeful.checks.profiles import Profile
from wakeful.checks.visits import Crawl
from wakeful.fetch.urls import origin_of, path_of


class Index:
    def __init__(self, crawl: Crawl, profiles: Mapping[str, Profile], staging: bool) -> None:
        self.profiles = dict(sorted(profiles.items()))
        self._crawl = crawl
        self._staging = staging

    @cached_property
    def published_at(self) -> str | None:
        """Where most canonicals say that the site is, if this is a local build or a mirror of it."""
        prefixes: Counter[str] = Counter()
        for url, profile in self.profiles.items():
            path, canonical = _without_index(path_of(url)), _without_index(profile.canonical)
            if canonical and not self._crawl.owns(profile.canonical) and canonical.endswith(path):
                prefixes[canonical.removesuffix(path)] += 1
        declaring = sum(bool(profile.canonical) for profile in self.profiles.values())
        return next((prefix for prefix, count in prefixes.most_common(1) if count > declaring / 2), None)

    @cached_property
    def _is_a_copy(self) -> bool:
        """Of a site elsewhere, under other paths. Its pages are checked as if they were that site's."""
        elsewhere = sum(
            bool(one.canonical) and not self._crawl.owns(one.canonical) for one in self.profiles.values()
        )
        return not self.published_at and elsewhere > len(self.profiles) / 2

    def here(self, url: str) -> str:
        """An address under `published_at` as it is in this crawl. Any other stays as it is."""
        if self.published_at and url.startswith(f"{self.published_at}/"):
            return origin_of(self._crawl.home) + url.removeprefix(self.published_at)
        return url

    def is_noindex(self, url: str) -> bool:
        """On a staging site it is no fault, and says nothing of the live one."""
        return self.profiles[url].noindex and not self._staging

    def is_canonical(self, url: str) -> bool:
        """Whether the page leaves the listing to no other."""
        canonical = self.here(self.profiles[url].canonical)
        if canonical in ("", url) or (self._is_a_copy and not self._crawl.owns(canonical)):
            return True
        return canonical not in self.profiles and _without_index(canonical) == _without_index(url)

    @cached_property
    def pages(self) -> dict[str, Profile]:
        """The indexable, canonical pages, in the order of their addresses. A twin of `/` is left out."""
        return {
            url: profile
            for url, profile in self.profiles.items()
            if not (profile.forwards or self.is_noindex(url) or self.twin_of(url)) and self.is_canonical(url)
        }

    def twin_of(self, url: str) -> str | None:
        """For `/a/index.html`, the address `/a/` if that is the same page and does not name this one."""
        folder = _without_index(url)
        twin = self.profiles.get(folder) if folder != url else None
        if twin and twin.text_digest == self.profiles[url].text_digest and self.here(twin.canonical) != url:
            return folder
        return None


def _without_index(url: str) -> str:
    folder, _, name = url.rpartition("/")
    return f"{folder}/" if name in ("index.html", "index.htm", "index.php") else url
