"""What Wakeful adds before a reply's first word: python -m benchmarks.chat

The model is a server in this process that answers at once, so all of the wait is Wakeful's.
"""

import asyncio
import json
import sqlite3
import statistics
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing

import uvloop
from aiohttp import web

from benchmarks.server import Server, serving

ROUNDS = 41
SENTENCE = "The spring sale starts in March, and the prices of the adzes and mallets stay as they are. "


@asynccontextmanager
async def instant_model() -> AsyncIterator[str]:
    async def answer(request: web.Request) -> web.Response:
        head = {"id": "c", "created": 1, "model": "gpt-4o"}
        said = {"role": "assistant", "content": SENTENCE}
        if not (await request.json()).get("stream"):
            choice = {"index": 0, "finish_reason": "stop", "message": said}
            return web.json_response({**head, "object": "chat.completion", "choices": [choice]})
        choice = {"index": 0, "finish_reason": "stop", "delta": said}
        chunk = json.dumps({**head, "object": "chat.completion.chunk", "choices": [choice]})
        return web.Response(text=f"data: {chunk}\n\ndata: [DONE]\n\n", content_type="text/event-stream")

    app = web.Application()
    app.router.add_post("/v1/chat/completions", answer)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    try:
        yield f"http://127.0.0.1:{runner.addresses[0][1]}/v1"
    finally:
        await runner.cleanup()


def fill(server: Server, agent: str, count: int) -> None:
    """A past of talk and reports, copied from the chat's first message. No request can write a reply."""
    database = next(file.path for file in server.process.open_files() if file.path.endswith(".sqlite3"))
    agent_id, kinds = agent.rpartition("/")[2], ("person", "reply", "person", "reply", "report")
    with closing(sqlite3.connect(database, timeout=30)) as db, db:
        db.executemany(
            "INSERT INTO messages (id, agent_id, kind, text, run_count, created_at, updated_at) "
            "SELECT ?, agent_id, ?, ?, 0, created_at, updated_at FROM messages WHERE agent_id = ? LIMIT 1",
            [(f"{agent_id}_{n}", kinds[n % 5], SENTENCE * 3, agent_id) for n in range(count)],
        )


async def first_word(server: Server, agent: str) -> float:
    """The seconds from sending a message to hearing the reply begin."""
    async with server.http.get(f"{server.url}/api/v1{agent}/stream") as stream:
        await stream.content.readline()
        began = time.perf_counter()
        sending = asyncio.create_task(server.call("POST", f"{agent}/messages", {"text": "And in April?"}))
        while not (await stream.content.readline()).startswith(b"event: text"):
            pass
        seconds = time.perf_counter() - began
    await sending
    while (await server.call("GET", agent))["answering"]:
        await asyncio.sleep(0.02)
    # A summary may be under way, and a person takes longer than this to write.
    await asyncio.sleep(0.1)
    return seconds


async def main() -> None:
    async with instant_model() as url:
        environment = {"WAKEFUL_MODEL": "openai-chat:gpt-4o", "OPENAI_API_KEY": "-", "OPENAI_BASE_URL": url}
        async with serving(**environment) as server:
            _, agent = await server.project(siteUrl="https://shop.example", sitePoll="off")
            print(f"The first reply after the start: {await first_word(server, agent) * 1000:.0f} ms")
            for count in (0, 10_000):
                _, agent = await server.project(siteUrl="https://shop.example", sitePoll="off")
                await first_word(server, agent)
                fill(server, agent, count)
                waits = [await first_word(server, agent) * 1000 for _ in range(ROUNDS)]
                print(
                    f"After {count:,} messages: {statistics.median(waits):.0f} ms "
                    f"({min(waits):.0f} to {max(waits):.0f}), the first {waits[0]:.0f} ms"
                )


if __name__ == "__main__":
    uvloop.run(main())
