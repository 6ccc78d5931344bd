"""Runs a check once. No routine's snapshot moves, so what it finds is still new to each of them."""

from typing import Annotated

from pydantic import Field

from wakeful.chats.tools import Done, Shown
from wakeful.checks.findings import ranked
from wakeful.checks.registry import CHECKS, known_checks, on_the_site
from wakeful.errors import Invalid
from wakeful.routines.briefing import FINDINGS_TOLD, finding_text
from wakeful.routines.reports import tally
from wakeful.store.tables import projects
from wakeful.tools.tool import Use, tool

CheckName = Annotated[str, Field(json_schema_extra={"enum": on_the_site(CHECKS)})]


@tool(
    in_chat="allow",
    in_run="allow",
    acts=False,
    is_useful=lambda db, now: db.get(projects, now.agent.project_id).site_url is not None,
)
async def run_check(use: Use, check: CheckName) -> Done:
    """Check the owner's site once, now."""
    if not on_the_site(known_checks([check])):
        raise Invalid(f"{check} runs only in a routine. Use run_routine.")
    found = await use.kit.checking.once(use.turn.project_id, [check])
    summary = " ".join(filter(None, [tally(found), found.blocked]))
    answer = "\n".join([summary, *map(finding_text, ranked(found.new)[:FINDINGS_TOLD])])
    return Done(answer, Shown(title=f"Ran the check {check}", details={"Result": summary}))
