"""Reads the built-in agents from their folders under `agents/`."""

import json
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from wakeful.chats.agents import AgentFields
from wakeful.chats.skill_folders import SkillFolder, read_folder
from wakeful.projects.secrets import digest
from wakeful.routines.routines import RoutineFields


@dataclass(frozen=True)
class BuiltInAgent:
    key: str
    position: int
    summary: str
    fields: AgentFields
    skills: list[SkillFolder]
    described_routines: Mapping[str, Mapping[str, Any]]

    def routines(self, timezone: str) -> dict[str, RoutineFields]:
        """By check."""
        return {check: _routine(described, timezone) for check, described in self.described_routines.items()}


@dataclass(frozen=True)
class Library:
    """Its files are parsed only if a project needs them."""

    files: Mapping[str, str]

    @cached_property
    def edition(self) -> str:
        return digest(json.dumps(self.files, sort_keys=True))

    @cached_property
    def agents(self) -> list[BuiltInAgent]:
        wakes = tomllib.loads(self.files["wakes.toml"])
        found = (_agent(key, files, wakes) for key, files in _folders(self.files).items())
        return sorted(found, key=lambda agent: agent.position)


@cache
def installed_library() -> Library:
    top = Path(__file__).with_name("agents")
    paths = (path for path in top.rglob("*") if path.suffix in (".md", ".toml"))
    return Library({path.relative_to(top).as_posix(): path.read_text(encoding="utf-8") for path in paths})


def _agent(key: str, files: Mapping[str, str], wakes: Mapping[str, Any]) -> BuiltInAgent:
    described = tomllib.loads(files["agent.toml"])
    routines = described.pop("routines")
    for check, routine in routines.items():
        routine.update(checks=[check], instructions=files.get(f"instructions/{check}.md", "").strip())
        for wake in routine.pop("wakes"):
            routine.update(wakes[wake])
    skills = _folders(_folders(files).get("skills", {}))
    return BuiltInAgent(
        key,
        position=described.pop("position"),
        summary=described.pop("summary"),
        fields=AgentFields.parse({**described, "prompt": files["prompt.md"].strip()}),
        skills=[read_folder(skills[name]) for name in sorted(skills)],
        described_routines=routines,
    )


def _routine(described: Mapping[str, Any], timezone: str) -> RoutineFields:
    schedule = described.get("schedule")
    zoned = schedule and {**schedule, "timezone": timezone}
    return RoutineFields.parse({**described, "schedule": zoned, "paused": True})


def _folders(files: Mapping[str, str]) -> dict[str, dict[str, str]]:
    folders: dict[str, dict[str, str]] = {}
    for path, text in files.items():
        folder, _, rest = path.partition("/")
        if rest:
            folders.setdefault(folder, {})[rest] = text
    return folders
