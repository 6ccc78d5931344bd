"""Markdown as plain text, and text that no chat service takes for a command."""

import re
from textwrap import indent

from markdown_it.tree import SyntaxTreeNode

from wakeful.chats.markdown import parse

_GAP = "\N{ZERO WIDTH SPACE}"
# An e-mail address or a path such as /@ann stays whole, unless a service would ring everyone for it.
_MENTION = re.compile(r"(?<![\w/])@(?=\S)|@(?=(?:everyone|here|channel|all|room)\b)", re.IGNORECASE)
# Slack's <!channel> and <url|label>, Discord's <@id>, and Markdown's [label](url) and [label]: url.
_MARKUP = re.compile(r"<(?=[^\s\d])|\](?=[(\[:])")
_UNSEEN = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def to_plain(markdown: str, app_url: str) -> str:
    """Each link shows where it leads."""
    try:
        return _text(SyntaxTreeNode(parse(markdown, app_url))).strip("\n")
    except RecursionError:
        # The parser lets emphasis nest without end, and one such report must not hold back a bundle.
        return markdown


def defused(text: str) -> str:
    return _MARKUP.sub(rf"\g<0>{_GAP}", without_mentions(_UNSEEN.sub("", text)))


def without_mentions(text: str) -> str:
    return _MENTION.sub(f"@{_GAP}", text)


def _text(node: SyntaxTreeNode) -> str:
    parts = [_text(child) for child in node.children]
    match node.type:
        case "text" | "code_inline":
            return node.content
        case "fence" | "code_block":
            return indent(node.content.rstrip("\n"), "  ")
        case "softbreak" | "hardbreak":
            return "\n"
        case "link":
            label, url = "".join(parts), str(node.attrs["href"])
            return url if label in (url, "") else f"{label} ({url})"
        case "bullet_list":
            return "\n".join(_item("- ", part) for part in parts)
        case "ordered_list":
            start = int(node.attrs.get("start", 1))
            return "\n".join(_item(f"{number}. ", part) for number, part in enumerate(parts, start))
        case "blockquote":
            return indent("\n".join(parts), "> ")
        case "tr":
            return " | ".join(parts)
        case "list_item" | "table" | "thead" | "tbody":
            return "\n".join(parts)
        case "root":
            return "\n\n".join(filter(None, parts))
        case _:
            return "".join(parts)


def _item(bullet: str, text: str) -> str:
    return bullet + indent(text, " " * len(bullet)).lstrip(" ")
