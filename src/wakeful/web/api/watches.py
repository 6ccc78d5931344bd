"""Watches, their history, and finding a spec for a page."""

from pydantic import Field

from wakeful.shapes import Instant, Shape
from wakeful.store.paging import Page
from wakeful.watcher import history, posts, showing, watches
from wakeful.watcher.history import Series, Sighting
from wakeful.watcher.posts import Post
from wakeful.watcher.samples import Proposal, Wish
from wakeful.watcher.showing import Current, SightingWithDiff
from wakeful.watcher.watcher import Checked
from wakeful.watcher.watches import NewWatch, Watch
from wakeful.web.api.routing import Paged, Patch, api_router
from wakeful.web.services import Db, Parts

router = api_router("Watches")


class Pick(Shape):
    selector: str = Field(max_length=2000, description="Of an element of the sampled page.")


@router.post("/projects/{project_id}/watches", status_code=201)
async def create_watch(parts: Parts, project_id: str, new: NewWatch) -> Watch:
    """If robots.txt forbids the page, `result` is `disallowed`. A paused watch fetches nothing."""
    return await parts.watcher.add(project_id, new)


@router.get("/projects/{project_id}/watches")
async def list_watches(db: Db, project_id: str, paging: Paged) -> Page[Watch]:
    return await db.read(watches.list_watches, project_id, paging)


@router.post("/projects/{project_id}/watches/propose")
async def propose_watch(parts: Parts, project_id: str, wish: Wish) -> Proposal:
    """Turn words and an address into specs with their values, or try a spec. It saves nothing."""
    return await parts.sampler.propose(project_id, wish)


@router.post("/samples/{sample_id}/pick")
async def pick_part(parts: Parts, sample_id: str, pick: Pick) -> Proposal:
    """The specs that watch one element of a page that was just proposed for."""
    return await parts.sampler.pick(sample_id, pick.selector)


@router.get("/watches/{watch_id}")
async def get_watch(db: Db, watch_id: str) -> Watch:
    return await db.read(watches.get_watch, watch_id)


@router.patch("/watches/{watch_id}")
async def change_watch(parts: Parts, watch_id: str, patch: Patch) -> Watch:
    """A `spec` replaces the old one whole, and takes a new baseline."""
    return await parts.db.write(watches.change_watch, parts.watcher.keeping, watch_id, patch)


@router.delete("/watches/{watch_id}", status_code=204)
async def delete_watch(db: Db, watch_id: str) -> None:
    await db.write(watches.delete_watch, watch_id)


@router.post("/watches/{watch_id}/check")
async def check_watch(parts: Parts, watch_id: str) -> Checked:
    """Check now, paused or not, and whatever the back-off."""
    return await parts.watcher.check_now(watch_id)


@router.get("/watches/{watch_id}/current")
async def get_current(parts: Parts, watch_id: str) -> Current:
    """The values and the text of its baseline."""
    return await showing.current(parts.db, parts.watcher.apart, watch_id)


@router.get("/watches/{watch_id}/history")
async def list_history(db: Db, watch_id: str, paging: Paged) -> Page[Sighting]:
    return await db.read(history.list_sightings, watch_id, paging)


@router.get("/sightings/{sighting_id}")
async def get_sighting(parts: Parts, sighting_id: str) -> SightingWithDiff:
    """One line of a watch's history, with its word-level diff."""
    return await showing.sighting_with_diff(parts.db, parts.watcher.apart, sighting_id)


@router.get("/watches/{watch_id}/series")
async def list_series(parts: Parts, watch_id: str) -> Page[Series]:
    """The course of each value that is a number."""
    return Page(items=await showing.series(parts.db, parts.watcher.apart, watch_id), next=None)


@router.get("/watches/{watch_id}/entries")
async def list_entries(db: Db, watch_id: str, paging: Paged, since: Instant | None = None) -> Page[Post]:
    """The new entries of a feed or sitemap."""
    return await db.read(posts.list_posts, watch_id, paging, since)
