"""Daily budgets. A day runs from midnight to midnight in the project's time zone."""

from dataclasses import dataclass
from datetime import datetime, time, timedelta
from typing import Literal, get_args
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from wakeful.shapes import Instant, Shape
from wakeful.store.tables import charges, projects, routines
from wakeful.store.transactions import Reader, Transaction

Purpose = Literal["turn", "judge", "compile", "watch", "fetch"]


class Spending(Shape):
    """In dollars."""

    total: float
    budget: float
    by_purpose: dict[Purpose, float]
    renews_at: Instant


@dataclass(frozen=True)
class SpentBudget:
    owner: str
    dollars: float
    renews_at: datetime

    def __str__(self) -> str:
        return f"The {self.owner}'s daily budget of ${self.dollars:,.2f} is spent."


def charge(
    tx: Transaction,
    project_id: str,
    routine_id: str | None,
    purpose: Purpose,
    cost: float,
) -> None:
    """Count a paid call. Its routine may have been deleted meanwhile."""
    tx.lock_project(project_id)
    routine_id = tx.scalar(sa.select(routines.c.id).where(routines.c.id == routine_id))
    tx.insert(
        charges, project_id=project_id, routine_id=routine_id, purpose=purpose, cost=cost, charged_at=tx.now
    )


def spent_budget(
    db: Reader, project_id: str, routine_id: str | None = None, routine_budget: float = 0, promised: float = 0
) -> SpentBudget | None:
    """The budget that stops a model from being called now, if one does. `promised` is not charged yet."""
    project = db.get(projects, project_id)
    start, end = _day_of(db.now, project.timezone)
    spent = sa.select(sa.func.coalesce(sa.func.sum(charges.c.cost), 0)).where(
        charges.c.project_id == project_id, charges.c.charged_at >= start
    )
    if db.scalar(spent) + promised >= project.daily_budget:
        return SpentBudget("project", project.daily_budget, end)
    if routine_id and db.scalar(spent.where(charges.c.routine_id == routine_id)) >= routine_budget:
        return SpentBudget("routine", routine_budget, end)
    return None


def spending(db: Reader, project_id: str) -> Spending:
    project = db.get(projects, project_id)
    start, end = _day_of(db.now, project.timezone)
    rows = db.all(
        sa.select(charges.c.purpose, sa.func.sum(charges.c.cost).label("cost"))
        .where(charges.c.project_id == project_id, charges.c.charged_at >= start)
        .group_by(charges.c.purpose)
    )
    by_purpose = dict.fromkeys(get_args(Purpose), 0.0) | {row.purpose: round(row.cost, 8) for row in rows}
    total = round(sum(by_purpose.values()), 8)
    return Spending(total=total, budget=project.daily_budget, by_purpose=by_purpose, renews_at=end)


def _day_of(now: datetime, timezone: str) -> tuple[datetime, datetime]:
    zone = ZoneInfo(timezone)
    today = now.astimezone(zone).date()
    return datetime.combine(today, time(), zone), datetime.combine(today + timedelta(days=1), time(), zone)
