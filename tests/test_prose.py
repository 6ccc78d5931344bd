from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from wakeful.chats.markdown import to_html
from wakeful.prose import code_block, escaped, escaped_with_code, linked

MARKUP = st.lists(st.sampled_from([*"\\`*_[]()<>~|&#+=-!.:1a \n", "amp;", "http://a.example", "```"])).map(
    "".join
)


def shown(markdown):
    body = LexborHTMLParser(str(to_html(markdown))).body
    return [node.tag for node in body.traverse()][1:], body.text()


@given(MARKUP.filter(str.strip))
def test_escaped_text_shows_as_those_words_and_nothing_else(text):
    assert shown(escaped(text)) == (["p"], " ".join(text.split()) + "\n")


@given(MARKUP, MARKUP)
def test_text_with_quoted_code_has_no_other_markup(words, code):
    assert set(shown(escaped_with_code(f"It {words} `{code}` {words}"))[0]) <= {"p", "code"}


@given(MARKUP)
def test_nothing_closes_a_code_block(text):
    assert shown(code_block(text)) == (["pre", "code"], text + "\n\n")


def test_only_a_web_address_becomes_a_link():
    assert shown(linked("https://a.example/x_(y)"))[0] == ["p", "a"]
    assert shown(linked("javascript:alert(1)"))[0] == ["p"]


def test_a_models_markdown_cannot_run_a_script_or_load_an_image():
    tags, _ = shown(
        "<script>x</script> ![a](https://a.example/i.png) <img src=x>\n\n[b](javascript:alert(1))"
    )
    assert set(tags) == {"p", "a"}
    assert 'href="javascript' not in to_html("[b](javascript:alert(1))")
