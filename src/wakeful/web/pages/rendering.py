"""Jinja, with what the templates may call."""

from datetime import datetime
from typing import Any

import jinja2
from lucide.jinja import lucide
from markupsafe import Markup
from starlette.responses import HTMLResponse

from wakeful.changes.diffs import hunks_by_file
from wakeful.chats.markdown import diff_html, to_html
from wakeful.checks.registry import CHECKS
from wakeful.routines.reports import payload_text, tally
from wakeful.triggers.events import Event, describe_event
from wakeful.triggers.naming import value_name
from wakeful.triggers.wording import capitalised, spoken
from wakeful.web.pages import watch_words, words
from wakeful.web.pages.charts import chart_of
from wakeful.web.pages.jinja import environment
from wakeful.web.problems import Problem


def _icon(name: str) -> str:
    return lucide(name, size=16, **{"aria-hidden": "true", "class": "icon"})


@jinja2.pass_context
def _moment(context: jinja2.runtime.Context, instant: datetime, seconds: bool = False) -> str:
    frame = context["frame"]
    return words.moment(instant, frame.zone, frame.now, seconds=seconds)


@jinja2.pass_context
def _time(context: jinja2.runtime.Context, instant: datetime, seconds: bool = False) -> Markup:
    text = _moment(context, instant, seconds)
    return Markup('<time datetime="{}">{}</time>').format(instant.isoformat(timespec="seconds"), text)


_TEMPLATES = environment()
_TEMPLATES.globals.update(icon=_icon, duration=words.duration, all_checks=CHECKS, results=watch_words.RESULTS)
_TEMPLATES.filters.update(
    bare_address=watch_words.bare_address,
    chart=chart_of,
    described=lambda event, names: describe_event(Event.from_json(event), names),
    diff=diff_html,
    dollars=words.dollars,
    heading=lambda name: capitalised(spoken(name)),
    hunks_by_file=hunks_by_file,
    interval=watch_words.interval,
    markdown=to_html,
    moment=_moment,
    percent="{:.0%}".format,
    pretty=lambda value, length=1_000_000: payload_text(value, length),
    tables=watch_words.tables_of,
    tally=tally,
    time=_time,
    value_name=lambda key: capitalised(value_name(key)),
    wall_clock=words.wall_clock,
    weekly=words.weekly,
    woken_by=words.woken_by,
)


def render(template: str, status: int = 200, /, **context: Any) -> HTMLResponse:
    return HTMLResponse(_TEMPLATES.get_template(f"{template}.html").render(context), status)


def error_page(problem: Problem) -> HTMLResponse:
    return render("error", problem.status, problem=problem)
