"""Findings as one file that needs nothing else, drawn with the app's own templates and styles."""

from collections.abc import Sequence
from datetime import datetime
from importlib.resources import files

from markupsafe import Markup

from wakeful.checks.findings import SEVERITIES
from wakeful.checks.registry import CHECKS
from wakeful.checks.snapshots import Difference
from wakeful.cli.formats.groups import by_check
from wakeful.fetch.urls import host_of
from wakeful.web.pages.jinja import environment

FINDINGS_OF_A_CHECK = 200
PAGES_OF_A_FINDING = 50


def as_html(difference: Difference, checks: Sequence[str], url: str, now: datetime) -> str:
    """In ASCII, so that it is the same file whatever encoding a shell writes it in."""
    static = files("wakeful.web.pages") / "static"
    styles = "".join((static / f"{name}.css").read_text("utf-8") for name in ("app", "findings", "report"))
    template = environment().get_template("findings/report.html")
    html = template.render(
        difference=difference,
        groups=by_check(difference.new, checks),
        url=url,
        host=host_of(url),
        now=now,
        checks=CHECKS,
        severities=SEVERITIES,
        styles=Markup(styles),
        findings_shown=FINDINGS_OF_A_CHECK,
        pages_shown=PAGES_OF_A_FINDING,
    )
    return html.strip().encode("ascii", "xmlcharrefreplace").decode()
