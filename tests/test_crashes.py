"""`kill -9` and outages under load, on a real server process."""

import itertools
import re
import threading
from collections import Counter
from contextlib import contextmanager, suppress

import httpx2
import psutil
import psycopg

from tests.api import ENDED, eventually, on
from tests.model import Held, calls, reports
from tests.postgresql import throwaway_cluster
from tests.servers import Process


class Load:
    """Sends events and deliveries without pause, and sends each again until it is acknowledged."""

    def __init__(self, project, hook):
        self.project, self.hook = project, hook
        self.numbers = itertools.count()
        self.events, self.deliveries = [], {}
        self.done = threading.Event()

    def send_event(self, key):
        answer = self.project.api.http.post(
            f"{self.project.path}/events", json={"on": "site.down", "id": key}
        )
        if answer.status_code == 202:
            self.events.append(key)
        return answer.status_code == 202

    def deliver(self, key):
        answer = self.hook.send(key, json={"key": key})
        if answer.status_code == 202:
            self.deliveries[key] = answer.json()["runId"]
        return answer.status_code == 202

    def keep_sending(self, send, pause):
        while not self.done.wait(pause):
            key, acknowledged = f"key-{next(self.numbers)}", False
            while not acknowledged and not self.done.wait(0.005):
                with suppress(httpx2.TransportError):
                    acknowledged = send(key)

    def wait_for_more(self):
        events, deliveries = len(self.events), len(self.deliveries)
        eventually(lambda: len(self.events) > events + 50 and len(self.deliveries) > deliveries + 5, 60)

    @contextmanager
    def running(self):
        jobs = [(self.send_event, 0.01)] * 3 + [(self.deliver, 0.15)] * 2
        threads = [threading.Thread(target=self.keep_sending, args=job) for job in jobs]
        for thread in threads:
            thread.start()
        try:
            yield self
        finally:
            self.done.set()
            for thread in threads:
                thread.join()


def all_ended(routine):
    return eventually(lambda: all(run["state"] in ENDED for run in routine.runs()) and routine.runs(), 90)


def assert_each_event_is_in_one_run(project, routine, acknowledged):
    stored = [event["id"] for event in project.api.all(f"{project.path}/events?on=site.down")]
    assert set(acknowledged) <= set(stored)
    eventually(lambda: sum(run["itemCount"] for run in routine.runs()) >= len(stored), 60)
    runs = all_ended(routine)
    assert {run["state"] for run in runs} == {"completed"}
    in_runs = [id for run in runs for item in routine.items(run) for id in item["eventIds"]]
    assert Counter(in_runs) == Counter(stored)


def two_calls_a_run(request):
    return reports("Done.") if request.tool_answers else calls("save_state", note="Halfway.")


def wait_for_a_second_call(model):
    """That proves that the run's first call has finished."""
    count = len(model.requests)
    eventually(lambda: any(request.tool_answers for request in model.requests[count:]))


def test_after_kill_9_every_acknowledged_event_is_in_one_run_and_no_finished_call_is_repeated(
    tmp_path, database_url, model
):
    model.will(two_calls_a_run)
    with Process(tmp_path, WAKEFUL_DATABASE_URL=database_url or "") as server:
        project = server.project(dailyBudget=1000)
        thinking = {"instructions": "Look.", "dailyBudget": 1000}
        listeners = [
            project.routine(event=on("site.down"), batchSeconds=2, **more) for more in ({}, thinking)
        ]
        hooked = project.routine(**thinking)
        with Load(project, hooked.hook(perMinute=10_000)).running() as load:
            for _ in range(3):
                load.wait_for_more()
                wait_for_a_second_call(model)
                server.kill()
                server.start()
            load.wait_for_more()

        for routine in listeners:
            assert_each_event_is_in_one_run(project, routine, load.events)
        runs = all_ended(hooked)
        keys = {run["id"]: server.get(f"/runs/{run['id']}")["payload"]["key"] for run in runs}
        assert len(set(keys.values())) == len(runs)
        assert all(keys[run_id] == key for key, run_id in load.deliveries.items())
        assert {(run["state"], run["modelCalls"]) for run in runs + listeners[1].runs()} == {("completed", 2)}
        told = Counter(message["runId"] for message in project.chat() if message["kind"] == "report")
        assert told == Counter(run["id"] for run in server.all(f"{project.path}/runs"))

    # Each run has a fence of its own, which tells its requests from the others'.
    halfway = set()
    for request in model.requests:
        fence = re.search(r"<data-(\w+)>", request.text)[1]
        assert request.tool_answers or fence not in halfway
        if request.tool_answers:
            halfway.add(fence)


def test_a_run_that_is_killed_in_a_model_call_repeats_only_that_call(tmp_path, database_url, model, site):
    model.will(calls("fetch_page", url="/about"), cut := Held(reports("Lost.")), reports("Resumed."))
    with Process(
        tmp_path, WAKEFUL_DATABASE_URL=database_url or "", WAKEFUL_ALLOW_PRIVATE=site.host
    ) as server:
        run = server.project(siteUrl=site.url).routine(instructions="Look.").start()
        eventually(lambda: len(model.requests) == 2)
        server.kill()
        server.start()
        run = server.wait_for(run)
    assert (run["report"], run["modelCalls"], len(model.requests)) == ("Resumed.", 2, 3)
    assert site.paths == ["/about"]
    cut.release.set()


def test_a_crawl_ends_with_a_killed_server_and_is_made_again_by_the_next(tmp_path, site):
    del site.pages["/about"]
    site.pages["/prices"] = slow = Held("Cheap")
    with Process(tmp_path, WAKEFUL_ALLOW_PRIVATE=site.host) as server:
        run = server.project(siteUrl=site.url).routine(checks=["broken-links"]).start()
        eventually(lambda: "/prices" in site.paths)
        [crawler] = psutil.Process(server.process.pid).children()
        server.kill()
        eventually(lambda: not crawler.is_running() or crawler.status() == psutil.STATUS_ZOMBIE, 10)
        slow.release.set()
        server.start()
        assert "/about" in server.wait_for(run)["report"]


def holds_a_claim(url):
    with psycopg.connect(url) as connection:
        return connection.execute("SELECT 1 FROM pg_locks WHERE locktype = 'advisory'").fetchone()


def test_while_postgresql_is_down_requests_are_told_so_and_nothing_is_lost(tmp_path, model):
    model.will(in_flight := Held(reports("Kept.")))
    with (
        throwaway_cluster() as cluster,
        Process(tmp_path, WAKEFUL_DATABASE_URL=(url := cluster.new_database())) as server,
    ):
        project = server.project()
        run = project.routine(instructions="Look.").start()
        eventually(lambda: model.requests)
        cluster.stop()
        in_flight.release.set()
        assert "cannot be used" in server.post(f"{project.path}/events", 503, on="site.down")["detail"]
        assert server.http.get("/health").status_code == 503
        cluster.start()
        eventually(lambda: server.http.get("/health").is_success)
        assert server.wait_for(run)["report"] == "Kept."
        assert len(model.requests) == 1
        eventually(lambda: holds_a_claim(url))
        assert "Traceback" not in server.log.read_text()
