"""What a message says, and when it is due."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from wakeful.chats.notifications.letters import Bundle, Note, fitted_letter
from wakeful.chats.notifications.plain import to_plain
from wakeful.chats.notifications.timing import due_at

APP = "https://wakeful.example"


def body_of(*texts, as_html=False, limit=30_000):
    notes = [Note(seq, "Helper", "Chore", text, "/runs/1") for seq, text in enumerate(texts)]
    bundle = Bundle("Shop", notes, {("Helper", "Chore"): len(notes)})
    return fitted_letter(bundle, APP, as_html=as_html, limit=limit)[1]


def test_plain_text_keeps_the_words_and_the_shape():
    markdown = "# Prices\n\n- **Pro\\_plan** [History](/watches/1)\\\n  9 &amp; up\n  1. `a|b`"
    markdown += "\n\n```diff\n-9\n+12\n```"
    assert to_plain(markdown, APP) == (
        f"Prices\n\n- Pro_plan History ({APP}/watches/1)\n  9 & up\n  1. a|b\n\n  -9\n  +12"
    )
    assert "ann@example.com https://example.com/@ann" in body_of("ann@example.com https://example.com/@ann")


def test_html_has_no_image_or_script_and_one_report_cannot_swallow_the_next():
    first = "![x](https://a.example/x.png) <script>x</script> [x](javascript:x)\n\n```"
    html = body_of(first, "[History](/watches/1)", as_html=True)
    assert not [sign for sign in ("<img", "<script", '"javascript') if sign in html]
    assert f'<a href="{APP}/watches/1"' in html


@pytest.mark.parametrize("as_html", [False, True])
def test_long_reports_are_shortened_so_that_each_one_shows(as_html):
    body = body_of("First " * 5000, "Short.", "A line.\n" * 3000, as_html=as_html, limit=2000)
    assert len(body) <= 2000
    assert all(words in body for words in ("First First", "Short.", "A line.", "…"))


@pytest.mark.parametrize("as_html", [False, True])
def test_endless_emphasis_does_not_hold_back_the_other_reports(as_html):
    assert "Short." in body_of("*" * 2000 + "loud" + "*" * 2000, "Short.", as_html=as_html)


@pytest.mark.parametrize("hour", [0, 2, 23])
@pytest.mark.parametrize("zone", [ZoneInfo("Europe/Berlin"), ZoneInfo("America/Santiago")])
def test_a_digest_is_due_once_on_each_day_of_a_year_with_clock_changes(zone, hour):
    sent = [due_at(datetime(2030, 1, 1, tzinfo=UTC), None, hour, zone)]
    for _ in range(365):
        sent.append(due_at(sent[-1], sent[-1], hour, zone))
    local = [instant.astimezone(zone) for instant in sent]
    assert [one.date() for one in local] == [local[0].date() + timedelta(days) for days in range(366)]
    assert sum(one.hour != hour for one in local) <= 1
