"""Real git repositories, and what people do in them."""

import os
import subprocess
from pathlib import Path

ANA = "ana@example.com"
_ENVIRONMENT = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_GLOBAL": os.devnull}


class Repository:
    def __init__(self, path):
        self.path = Path(path)

    @classmethod
    def make(cls, path, files=None, *, branch="main", bare=False):
        """With a first commit, if it is given files."""
        Path(path).mkdir(parents=True)
        repository = cls(path)
        repository.git("init", "--quiet", "--template=", f"--initial-branch={branch}", *["--bare"] * bare)
        if files:
            repository.commit(files, "Start")
        return repository

    def __str__(self):
        return str(self.path)

    def git(self, *arguments, author=ANA, given=None):
        who = ["-c", f"user.name={author.partition('@')[0].title()}", "-c", f"user.email={author}"]
        command = ["git", "-C", self.path, *who, *map(str, arguments)]
        done = subprocess.run(command, env=_ENVIRONMENT, input=given, capture_output=True)
        assert done.returncode == 0, done.stderr.decode() + done.stdout.decode()
        return done.stdout.decode().strip()

    def clone(self, path, *, bare=False):
        self.git("clone", "--quiet", "--template=", *["--bare"] * bare, self.path, path)
        return Repository(path)

    def head(self, ref="HEAD"):
        return self.git("rev-parse", ref)

    def read(self, path, ref="HEAD"):
        return self.git("show", f"{ref}:{path}")

    def commit(self, files, message="Edit", *options, author=ANA):
        """`files` has text or bytes by path, or None to delete one. Gives the commit."""
        for name, content in files.items():
            path = self.path / name
            if content is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.encode() if isinstance(content, str) else content)
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", message, *options, author=author)
        return self.head()

    def branch(self, name, files, message="Edit", author=ANA):
        """A commit on a new branch. The branch that was checked out stays so."""
        self.git("switch", "--quiet", "--create", name)
        commit = self.commit(files, message, author=author)
        self.git("switch", "--quiet", "-")
        return commit

    def merge(self, branch, message=None):
        self.git("merge", "--quiet", "--no-ff", *(["--message", message] if message else []), branch)
        return self.head()

    def squash(self, branch, message):
        self.git("merge", "--quiet", "--squash", branch)
        return self.commit({}, message)
