"""What stands around every screen: the sidebar, and the viewer's clock."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from wakeful.chats.agents import NEW_CHAT, Agent, first_agent_id, list_agents
from wakeful.chats.needs import Need, list_needs
from wakeful.errors import Invalid
from wakeful.projects.projects import Project, get_project, list_projects
from wakeful.routines.runs import Run, next_runs
from wakeful.store.paging import Paging
from wakeful.store.transactions import Reader
from wakeful.zones import zone_name

ALL = Paging(limit=500)


@dataclass(frozen=True)
class Frame:
    project: Project
    projects: list[Project]
    agents: list[Agent]
    first_agent_id: str | None
    needs: list[Need]
    """Approvals first, since work waits for them."""
    next_runs: dict[str, Run]
    """By routine."""
    zone: str
    now: datetime

    @cached_property
    def agent_names(self) -> dict[str, str]:
        return {agent.id: agent.name for agent in self.agents}

    @cached_property
    def unused_chat(self) -> Agent | None:
        """New chat leads back to it, so that empty chats do not pile up."""
        return next((one for one in self.agents if one.name == NEW_CHAT and not one.kept), None)

    def needs_of(self, agent: Agent) -> list[Need]:
        """A connection is asked for once, though every agent may lack it."""
        return [need for need in self.needs if need.agent_id == agent.id or need.kind == "connection"]

    @property
    def needs_by_agent(self) -> Counter[str]:
        return Counter(need.agent_id for need in self.needs)

    @property
    def busy_agents(self) -> set[str]:
        return {run.agent_id for run in self.next_runs.values() if run.state == "active"}


def load_frame(db: Reader, project_id: str, viewer_zone: str) -> Frame:
    """Until the browser has said which zone it is in, the project's stands in."""
    project = get_project(db, project_id)
    zone = project.timezone
    with suppress(Invalid):
        zone = zone_name(viewer_zone) if viewer_zone else zone
    return Frame(
        project=project,
        projects=list_projects(db, ALL).items[::-1],
        agents=list_agents(db, project_id, ALL).items[::-1],
        first_agent_id=first_agent_id(db, project_id),
        needs=sorted(list_needs(db, project_id, ALL).items, key=lambda need: need.kind != "approval"),
        next_runs=next_runs(db, project_id),
        zone=zone,
        now=db.now,
    )
