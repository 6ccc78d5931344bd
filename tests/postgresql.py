"""A throwaway PostgreSQL server on loopback."""

import os
import shutil
import subprocess
import tempfile
import uuid
from contextlib import contextmanager
from pathlib import Path

import psycopg

from tests.ports import free_port

# PostgreSQL refuses to run as root.
USER = "nobody" if os.geteuid() == 0 else None


def programs():
    on_path = [Path(found).resolve()] if (found := shutil.which("initdb")) else []
    installed = on_path + sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)
    assert installed, "PostgreSQL is not installed. Run scripts/test, which gets it."
    return installed[0].parent


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        self.port = free_port()

    def run(self, program, *arguments):
        command = [programs() / program, "-D", self.folder / "data", *arguments]
        done = subprocess.run(command, user=USER, cwd=self.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder} -c fsync=off"
        self.run("pg_ctl", "start", "--wait", "-l", self.folder / "log", "-o", options)

    def stop(self):
        self.run("pg_ctl", "stop", "--wait", "-m", "immediate")

    def url(self, database):
        return f"postgresql://wakeful@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        name = f"test_{uuid.uuid4().hex}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)


@contextmanager
def throwaway_cluster():
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        if USER:
            shutil.chown(folder, USER)
        cluster = Cluster(Path(folder))
        cluster.run("initdb", "-U", "wakeful", "--auth=trust", "--no-sync", "-E", "UTF8", "--locale=C")
        cluster.start()
        try:
            yield cluster
        finally:
            cluster.stop()
