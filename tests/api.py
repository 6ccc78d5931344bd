"""The API as a test uses it."""

import time

import httpx2

TOKEN = "a-token-for-tests"
ENDED = ("completed", "failed", "cancelled", "missed")


def eventually(probe, seconds=30):
    """What `probe` returns, once that is something."""
    deadline, pause = time.monotonic() + seconds, 0.02
    while not (found := probe()):
        assert time.monotonic() < deadline, f"Nothing came within {seconds} s."
        time.sleep(pause)
        # Asking costs the server time that the awaited work needs.
        pause = min(pause * 1.3, 0.2)
    return found


def on(*kinds, where=None, runs_per_day=None):
    """A routine's `event`."""
    clauses = [{"on": kind, **({"where": where} if where else {})} for kind in kinds]
    limit = {"limit": {"runsPerDay": runs_per_day}} if runs_per_day else {}
    return {"rule": {"version": 1, "when": clauses, **limit}}


def equals(field, value):
    return {"field": field, "op": "eq", "value": value}


class Api:
    def __init__(self, url):
        self.url = url
        self.http = httpx2.Client(
            base_url=f"{url}/api/v1", headers={"Authorization": f"Bearer {TOKEN}"}, timeout=30, verify=False
        )

    def call(self, method, path, body=None, status=None):
        response = self.http.request(method, path, json=body)
        assert response.status_code == status if status else response.is_success, response.text
        return response.json() if response.content else None

    def get(self, path):
        return self.call("GET", path)

    def post(self, path, status=None, /, **body):
        return self.call("POST", path, body, status)

    def patch(self, path, status=None, /, **body):
        return self.call("PATCH", path, body, status)

    def all(self, path):
        """Every item of a list, oldest first."""
        items, cursor = [], ""
        while cursor is not None:
            page = self.get(f"{path}{'&' if '?' in path else '?'}limit=500&cursor={cursor}")
            items, cursor = items + page["items"], page["next"]
        return items[::-1]

    def project(self, **fields):
        return Project(self, self.post("/projects", 201, **{"name": "Shop", **fields})["id"])

    def wait_for(self, run, *states):
        """The run's receipt, once it is in one of the states, or else has ended."""
        path = f"/runs/{run.get('runId') or run['id']}"
        return eventually(lambda: (now := self.get(path))["state"] in (states or ENDED) and now)


class Project:
    """A project with one agent."""

    def __init__(self, api, id):
        self.api, self.id, self.path = api, id, f"/projects/{id}"
        self.agent = "/agents/" + api.post(f"{self.path}/agents", 201, name="Helper")["id"]

    def routine(self, **fields):
        return Routine(
            self.api, self.api.post(f"{self.agent}/routines", 201, **{"name": "Chore", **fields})["id"]
        )

    def watch(self, url, spec=None, **fields):
        """Paused unless said, so that only the test checks it."""
        body = {"spec": {"version": 1, "url": url, **(spec or {})}, "paused": True, **fields}
        return Watch(self.api, self.api.post(f"{self.path}/watches", 201, **body)["id"])

    def events(self, kind):
        return self.api.all(f"{self.path}/events?on={kind}")

    def emit(self, kind, **fields):
        return self.api.post(f"{self.path}/events", 202, on=kind, **fields)

    def trace(self, event):
        return {
            line["routineId"]: line
            for line in self.api.get(f"{self.path}/events/{event['id']}/trace")["items"]
        }

    def chat(self):
        return self.api.all(f"{self.agent}/messages")

    def say(self, text):
        """The messages that follow, once the agent has finished or waits for approval."""
        said = self.api.post(f"{self.agent}/messages", 201, text=text)
        eventually(lambda: not self.api.get(self.agent)["answering"])
        chat = self.chat()
        return chat[[message["id"] for message in chat].index(said["id"]) + 1 :]

    def kinds_in_chat(self):
        return [message["kind"] for message in self.chat()]

    def needs(self):
        return self.api.all(f"{self.path}/needs-you")


class Routine:
    def __init__(self, api, id):
        self.api, self.id, self.path = api, id, f"/routines/{id}"

    def get(self):
        return self.api.get(self.path)

    def change(self, **fields):
        return self.api.patch(self.path, **fields)

    def start(self):
        return self.api.post(f"{self.path}/run", 202)

    def run(self):
        return self.api.wait_for(self.start())

    def runs(self):
        return self.api.all(f"{self.path}/runs")

    def ended(self, count):
        """Its runs, once there are this many and all have ended."""
        runs = eventually(
            lambda: len(runs := self.runs()) >= count and all(run["state"] in ENDED for run in runs) and runs
        )
        assert len(runs) == count
        return runs

    def items(self, run):
        return self.api.all(f"/runs/{run['id']}/items")

    def hook(self, **fields):
        return Hook(self.api, self.api.post(f"{self.path}/hooks", 201, **fields))


class Watch:
    def __init__(self, api, id):
        self.api, self.id, self.path = api, id, f"/watches/{id}"

    def get(self):
        return self.api.get(self.path)

    def change(self, **fields):
        return self.api.patch(self.path, **fields)

    def check(self):
        return self.api.post(f"{self.path}/check", 200)

    def results(self, count):
        return [self.check()["result"] for _ in range(count)]

    def history(self):
        return self.api.all(f"{self.path}/history")


class Hook:
    def __init__(self, api, made):
        self.api, self.id, self.url, self.secret = api, made["id"], made["url"], made["secret"]

    def send(self, key=None, headers=None, **request):
        sent = {"Authorization": f"Bearer {self.secret}", **({"Idempotency-Key": key} if key else {})}
        return self.api.http.post(self.url, headers=sent | (headers or {}), **request)

    def run(self, **request):
        response = self.send(**request)
        assert response.status_code == 202, response.text
        return self.api.wait_for(response.json())
