"""Daily budgets. A day runs from midnight to midnight in the project's time zone."""

from dataclasses import dataclass
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from wakeful.store.tables import projects, steps, turns
from wakeful.store.transactions import Reader


@dataclass(frozen=True)
class SpentBudget:
    owner: str
    dollars: float
    renews_at: datetime

    def __str__(self) -> str:
        return f"The {self.owner}'s daily budget of ${self.dollars:,.2f} is spent."


def spent_budget(
    db: Reader, project_id: str, routine_id: str | None = None, routine_budget: float = 0
) -> SpentBudget | None:
    """The budget that stops a model from being called now, if one does."""
    project = db.get(projects, project_id)
    zone = ZoneInfo(project.timezone)
    today = db.now.astimezone(zone).date()
    start, end = (datetime.combine(day, time(), zone) for day in (today, today + timedelta(days=1)))
    spending = (
        sa.select(sa.func.coalesce(sa.func.sum(steps.c.cost), 0))
        .join_from(steps, turns)
        .where(steps.c.ended_at >= start, turns.c.project_id == project_id)
    )
    if db.scalar(spending) >= project.daily_budget:
        return SpentBudget("project", project.daily_budget, end)
    if routine_id and db.scalar(spending.where(turns.c.thread_id == routine_id)) >= routine_budget:
        return SpentBudget("routine", routine_budget, end)
    return None
