"""Which URLs are taken, how they are shown, and why sending to one failed."""

import socket

import pytest

from tests.ports import free_port
from wakeful.chats.notifications import destinations
from wakeful.chats.notifications.destinations import check_url, send
from wakeful.chats.notifications.letters import Bundle, Note
from wakeful.errors import Invalid

SECRET = "s3cretS3cret"
SLACK = f"slack://T1JJ3T3L2/A1BRTD4JD/{SECRET}"
BUNDLE = Bundle("Shop", [Note(1, "Helper", "Chore", "Done.", None)], {("Helper", "Chore"): 1})


@pytest.mark.parametrize(
    ("url", "label"),
    [
        (f"mailtos://ann:{SECRET}@example.com?smtp=mail.example.com", "E-Mail at mail.example.com"),
        (SLACK, "Slack"),
        (f"https://hooks.slack.com/services/T1JJ3T3L2/A1BRTD4JD/{SECRET}", "Slack"),
        (f"https://discord.com/api/webhooks/123456789/{SECRET}", "Discord"),
        (f"ntfy://{SECRET}", "ntfy"),
        (f"ntfys://ntfy.example.com/{SECRET}", "ntfy at ntfy.example.com"),
        (f"tgram://123456789:{SECRET}/42", "Telegram"),
    ],
)
def test_a_label_names_the_service_and_no_secret(url, label):
    assert check_url(url).label == label


@pytest.mark.parametrize(
    ("url", "words"),
    [
        (SECRET, "not an Apprise URL"),
        (f"https://example.com/{SECRET}", "not an Apprise URL"),
        (f"slack://{SECRET}", "missing or malformed"),
        ("SYSLOG://", "system log"),
        ("dbus://", "desktop"),
        (f"{SLACK}?template=message.json", "template"),
        (f"ntfy://{SECRET}?attach=notes.txt", "attachment"),
        (f"fcm://project/{SECRET}?keyfile=key.json", "key file"),
        (f"mailto://ann:{SECRET}@example.com?pgpkey=key.asc&pgppub=key.asc", "key file"),
        (f"mailto://ann:{SECRET}@example.com?to=a@example.com,b@example.com", "several"),
    ],
)
def test_a_refusal_says_why_without_quoting_the_url(url, words, caplog):
    with pytest.raises(Invalid, match=words) as refusal:
        check_url(url)
    assert SECRET not in f"{refusal.value} {caplog.text}"


def test_a_failure_names_its_cause(endpoint, mailbox, monkeypatch):
    def cause(url):
        return send(url, BUNDLE, "")

    assert "connection was refused" in cause(f"json://127.0.0.1:{free_port()}")
    assert "connection was refused" in cause(mailbox.url().replace(str(mailbox.port), str(free_port())))
    assert "lacks the encryption" in cause(f"{mailbox.url()}&mode=starttls")
    assert "encrypted connection" in cause(endpoint.url.replace("json", "jsons"))
    endpoint.status = 401
    assert "refused the login" in cause(endpoint.url)
    assert "refused the login" in cause(f"ntfy://127.0.0.1:{endpoint.server_port}/topic?mode=private")

    monkeypatch.setattr(destinations, "SOCKET_SECONDS", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        port = silent.getsockname()[1]
        assert "in time" in cause(f"json://127.0.0.1:{port}")
        assert "in time" in cause(mailbox.url().replace(str(mailbox.port), str(port)))


def test_slack_and_discord_are_sent_nothing_that_rings_or_hides_a_link(endpoint, monkeypatch):
    from apprise.plugins.discord import NotifyDiscord
    from apprise.plugins.slack import NotifySlack

    monkeypatch.setattr(NotifySlack, "webhook_url", f"http://127.0.0.1:{endpoint.server_port}")
    monkeypatch.setattr(NotifyDiscord, "notify_url", f"http://127.0.0.1:{endpoint.server_port}")
    text = r"@everyone \<!channel\> \<@1\> \[bank\](https://a.example) [bank](https://b.example) snake\_case"
    bundle = Bundle("Shop", [Note(1, "Helper", "@here", text, None)], {("Helper", "@here"): 1})

    for url in (SLACK, f"discord://123456789/{SECRET}"):
        send(url, bundle, "")

    slack, discord = endpoint.posts
    for sent in (" ".join(slack["attachments"][0][part] for part in ("title", "text")), discord["content"]):
        assert not [sign for sign in ("@everyone", "@here", "<!", "<@", "](", "\\") if sign in sent]
        assert "bank (https://b.example) snake_case" in sent
