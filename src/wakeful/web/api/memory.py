"""What agents remember."""

from wakeful.chats import memory
from wakeful.chats.memory import Memory, NewMemory
from wakeful.store.paging import Page
from wakeful.web.api.routing import Paged, Patch, api_router
from wakeful.web.services import Db

router = api_router("Memory")


@router.get("/agents/{agent_id}/memory")
async def list_memory(db: Db, agent_id: str, paging: Paged) -> Page[Memory]:
    """The agent's own entries, and its project's."""
    return await db.read(memory.list_memory, agent_id, paging)


@router.post("/agents/{agent_id}/memory", status_code=201)
async def add_memory(db: Db, agent_id: str, new: NewMemory) -> Memory:
    """A text that is there already gives the entry that holds it."""
    return await db.write(memory.add_memory, agent_id, new)


@router.patch("/memory/{memory_id}")
async def change_memory(db: Db, memory_id: str, patch: Patch) -> Memory:
    """Its `text` or its `kind`."""
    return await db.write(memory.change_memory, memory_id, patch)


@router.delete("/memory/{memory_id}", status_code=204)
async def delete_memory(db: Db, memory_id: str) -> None:
    await db.write(memory.delete_memory, memory_id)
