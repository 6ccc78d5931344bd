import pytest

from tests.watcher.proposing.pages import BASE, LAYOUTS, PLANS, URL, answer, data, page
from wakeful.watcher.proposing.noise import learn_noise
from wakeful.watcher.reading.comparison import compare
from wakeful.watcher.reading.reader import read
from wakeful.watcher.reading.spec import Spec

PRICING = LAYOUTS["semantic"]()


def is_quiet(first, second, spec):
    return compare(read(first, spec), read(second, spec), spec) is None


@pytest.mark.parametrize(
    ("template", "fillings", "ignore"),
    [
        ("<p>{} people are looking</p>", (12, 47, 3), r"re:/\d+ people are looking/"),
        ("<p>Only $5 today. Views: {}</p>", ("999", "1,002", "2,500"), r"re:/Views: \d[\d.,]*/"),
        (
            "<p>Built {}</p>",
            ("2027-01-04 13:51:02", "2027-01-04 13:51:04", "2027-01-05 09:00:00"),
            r"re:/Built \d+-\d+-\d+ \d+:\d+:\d+/",
        ),
        ("<p>Request {}</p>", ("8f3a91c2", "77be01aa", "c0ffee12"), r"re:/Request [\w.:-]*\d[\w.:-]*/"),
        ('<p class="count">{}</p>', (7101, 7102, 8000), ".count"),
        ('<p>Tip of the day: <em class="tip">{}</em></p>', ("oil it", "hone it", "dry it"), ".tip"),
        (
            '<figure class="quote"><p>{}</p><figcaption>A customer</figcaption></figure>',
            ("The best adze I have owned.", "It came fast and sharp.", "Lovely."),
            ".quote",
        ),
    ],
)
def test_what_differs_is_ignored_and_nothing_else(template, fillings, ignore):
    first, second, later = (page(PRICING + template.format(one)) for one in fillings)
    learned = learn_noise(first, second, BASE)
    assert learned.ignore == [ignore]
    assert is_quiet(first, later, learned)
    assert not is_quiet(first, page(PRICING.replace("Five", "Four") + template.format(fillings[0])), learned)


def test_a_steady_page_keeps_its_spec():
    assert learn_noise(page(PRICING), page(PRICING), BASE) is BASE


def test_a_price_is_never_noise():
    first = page(PRICING + "<p>3 people are looking</p>")
    second = page(LAYOUTS["semantic"](PLANS | {"Pro": "$950"}) + "<p>4 people are looking</p>")
    assert learn_noise(first, second, BASE).ignore == [r"re:/\d+ people are looking/"]


@pytest.mark.parametrize(
    "template",
    [
        "<p>Seats are $5, and storage is ${} for now</p>",
        "<p><span>$</span><span>{}</span></p>",
        "<div><div>$</div><div>{}</div></div>",
        "<p>Only {} € for members</p>",
    ],
)
def test_nor_is_a_piece_of_a_price(template):
    assert learn_noise(*(page(PRICING + template.format(n)) for n in (7, 8)), BASE) is BASE


def test_an_extracted_value_is_never_noise():
    spec = Spec(url=URL, extract={"left": ".left"})
    first, second = (
        page(f'{PRICING}<p class="left">{n} seats remaining</p><p>{n}1 views today</p>') for n in (3, 4)
    )
    assert learn_noise(first, second, spec).ignore == [r"re:/\d+ views today/"]


def test_most_of_the_part_is_never_noise():
    first, second = (
        page(f"<h1>News</h1><p>{text * 9}</p>") for text in ("Rain is due. ", "The tide is out. ")
    )
    assert learn_noise(first, second, BASE) is BASE


def test_a_pattern_spares_steady_lines_like_it():
    first, second = (
        page(f"{PRICING}<p>Includes 5 active users</p><p>Now {n} active users</p>") for n in (31, 32)
    )
    assert learn_noise(first, second, BASE).ignore == [r"re:/Now \d+ active users/"]


def test_json_gets_paths():
    first, second = (data({"at": n, "plans": [{"name": "Lite", "seats": 5, "price": n}]}) for n in (1, 2))
    assert learn_noise(first, second, BASE).ignore == ["$.at"]


def test_plain_text_gets_patterns():
    first, second = (
        answer(f"Every one of our systems is working.\nUp {n} seconds", "text/plain") for n in (5, 7)
    )
    assert is_quiet(first, second, learn_noise(first, second, BASE))
