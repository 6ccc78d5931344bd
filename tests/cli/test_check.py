import json
import os
import pty
import signal
import ssl
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest
import trustme

from tests.sites import Reply, closed_url, link, page, serve

COMMAND = [sys.executable, "-m", "wakeful", "check"]
LINKS = ("--only", "broken-links")


def check(*arguments, **environment):
    return subprocess.run(
        [*COMMAND, *arguments], capture_output=True, text=True, env=os.environ | environment
    )


def test_a_sound_site_exits_0_with_one_line():
    with serve({"/": page(link("/a")), "/a": page()}) as site:
        done = check(site.url, *LINKS)
    assert (done.returncode, done.stdout, done.stderr) == (0, "Checked 2 pages: no findings.\n", "")


def test_json_lists_findings_apart_from_what_is_unverified_and_errors_exit_1():
    with serve({"/": Reply(status=403)}) as other, serve({"/": page(link("/gone"), link(other.url))}) as site:
        done = check(site.url, "--format", "json", "--only", "broken-links", WAKEFUL_ALLOW_PRIVATE=other.host)
    report = json.loads(done.stdout)
    assert (done.returncode, report["pages"]) == (1, 1)
    assert [(f["target"], f["pages"]) for f in report["findings"]] == [(site.at("/gone"), [site.url])]
    assert [f["target"] for f in report["unverified"] if "403" in f["evidence"]] == [other.url]


@pytest.mark.parametrize("format", ["html", "sarif"])
def test_every_check_runs_by_default_and_a_file_for_others_exits_1_too(format):
    with serve({"/": page(link("/gone"), title="")}) as site:
        done = check(site.url, "--format", format)
    assert (done.returncode, done.stderr) == (1, "")
    assert done.stdout.startswith("<!doctype html>" if format == "html" else "{")
    assert site.at("/") in done.stdout and "meta-tags" in done.stdout


def test_the_limits_are_obeyed_and_told():
    with serve() as other, serve({"/": page(link("/a"), link(other.url))}) as site:
        done = check(site.url, "--max-pages", "1", "--no-external", WAKEFUL_ALLOW_PRIVATE=other.host)
    assert "raise --max-pages" in done.stdout
    assert "/a" not in site.paths and other.requests == []


def test_a_sites_words_stay_text():
    with serve({"/": page(link("/gone", "[bold]Hi[/bold]\x1b]0;title\x07\u202e"))}) as site:
        done = check(site.url, *LINKS)
    assert '"[bold]Hi[/bold]\ufffd]0;title\ufffd\ufffd"' in done.stdout


def test_words_that_the_terminal_cannot_show_are_replaced():
    with serve({"/": page(link("/gone", "日本"))}) as site:
        done = check(site.url, *LINKS, PYTHONIOENCODING="latin-1")
    assert 'Linked as "??"' in done.stdout


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (lambda _: ["not a url"], "is not a web address"),
        (lambda _: [closed_url()], "refused the connection"),
        (lambda site: [site.url], "To let Wakeful in"),
        (lambda site: [site.url, "--only", "brokenlinks"], "Did you mean broken-links?"),
    ],
)
def test_what_cannot_be_checked_exits_2_with_one_message(arguments, words):
    with serve({"/": Reply(status=403)}) as site:
        done = check(*arguments(site))
    assert (done.returncode, done.stdout) == (2, "")
    [message] = done.stderr.splitlines()
    assert words in message


@pytest.mark.parametrize(("age", "warned"), [(85, True), (1, False)])
def test_a_certificate_near_the_end_of_its_life_is_a_warning(tmp_path, age, warned):
    authority, tls, now = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), datetime.now(UTC)
    life = {"not_before": now - timedelta(days=age), "not_after": now + timedelta(days=5, hours=1)}
    authority.issue_cert("127.0.0.1", **life).configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    with serve({"/": page()}, tls) as site:
        done = check(site.host, "--only", "monitoring", SSL_CERT_FILE=str(tmp_path / "ca.pem"))
    assert (done.returncode, "expires in 5 days" in done.stdout) == (0, warned)


def test_a_terminal_gets_a_progress_bar_that_stays_out_of_the_report():
    screen, terminal = pty.openpty()
    with serve({"/": page()}) as site:
        command, environment = (
            [*COMMAND, site.url, *LINKS, "--format", "json"],
            os.environ | {"TERM": "xterm"},
        )
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=terminal, env=environment)
    os.write(terminal, b"\n")
    shown = os.read(screen, 65_536)
    os.close(terminal)
    os.close(screen)
    assert b"Checking" in shown
    assert json.loads(done.stdout)["pages"] == 1


def test_a_long_report_is_whole_though_a_signal_interrupts_an_unbuffered_pipe():
    with serve({"/": page(*(link(f"/{number}{'x' * 900}") for number in range(100)))}) as site:
        command = [*COMMAND, site.url, *LINKS, "--format", "json"]
        unbuffered = os.environ | {"PYTHONUNBUFFERED": "1"}
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=unbuffered) as process:
            process.stdout.peek()
            process.send_signal(signal.SIGSTOP)
            os.waitpid(process.pid, os.WUNTRACED)
            process.send_signal(signal.SIGCONT)
            assert len(json.load(process.stdout)["findings"]) == 100
