"""Rich text as plain text, for rules and the judge. Strapi, Contentful and Sanity keep it in like trees."""

from collections.abc import Sequence

from wakeful.sources.providers.payloads import Payload

_TARGETS = ("url", "href", "data.uri", "data.target.sys.id", "image.url", "_ref")


def text_of(blocks: Sequence[Payload]) -> str:
    return "\n".join(filter(None, map(_text, blocks)))


def _text(node: Payload) -> str:
    """What it links to or embeds is named, so that a change of that is a change of the text."""
    children = node.parts("children") or node.parts("content")
    is_a_line = any(child.text("text", "value") for child in children)
    inner = "".join(map(_text, children)) if is_a_line else text_of(children)
    targets = filter(None, (one.text(*_TARGETS) for one in (node, *node.parts("markDefs"))))
    return node.text("text", "value") + inner + "".join(f" ({target})" for target in targets)
