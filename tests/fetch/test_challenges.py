import pytest
from hypothesis import given
from hypothesis import strategies as st

from wakeful.fetch.responses import Response

PROSE = "<p>We build hand tools for boat builders, and have done so for three generations.</p>"


def page(title, body):
    return f"<!doctype html><html><head><title>{title}</title></head><body>{body}</body></html>"


def is_challenge(html, status=200, kind="text/html"):
    return Response("https://shop.example/", status, {"Content-Type": kind}, html.encode(), 0).is_challenge


CHALLENGES = {
    "cloudflare": page("Just a moment...", "<noscript>Enable JavaScript and cookies to continue</noscript>"),
    "cloudflare, localised": page("Chwileczkę...", "<p>Czekaj</p><script>window._cf_chl_opt={}</script>"),
    "cloudflare, old": page("", "<h1><span>Checking your browser before accessing</span> shop.example.</h1>"),
    "cloudflare, block": page("Attention Required! | Cloudflare", "<h1>Sorry, you have been blocked</h1>"),
    "akamai": page("Access Denied", "<H1>Access Denied</H1>Reference&#32;&#35;18&#46;2d35&#46;1557&#46;a4e"),
    "akamai, test": '<div id="sec-if-cpt-container" role="main"></div>',
    "imperva": '<iframe src="/_Incapsula_Resource?x">Request unsuccessful. Incapsula incident ID: 1</iframe>',
    "imperva, script": '<html><script src="/_Incapsula_Resource?SWJIYLWA=5"></script><body></body></html>',
    "datadome": page("shop.example", '<script src="https://ct.captcha-delivery.com/c.js"></script>'),
    "human": page("Shop", '<p>Press &amp; Hold</p><div id="px-captcha"></div>'),
    "aws": page("", "<script>window.gokuProps = {}</script>"),
    "sucuri": page("You are being redirected...", "<script>var sucuri_cloudproxy_js='';</script>"),
    "anubis": page("Making sure you&#39;re not a bot!", "<p>Loading...</p>"),
    "google": page("", "<b>About this page</b><br>Our systems have detected unusual traffic from you."),
    "amazon": page("Amazon.com", '<form action="/errors/validateCaptcha">Type the characters</form>'),
    "unnamed": page("Shop", "<h1>Please verify\n you are <b>human</b></h1>"),
    "unnamed, in German": page("Shop", "<p>Bitte bestätigen Sie, dass Sie ein Mensch sind.</p>"),
    "unnamed denial": page("Shop", "<h1>Access denied</h1><p>Fill in the CAPTCHA to go on.</p>"),
    "f5": page("", "The requested URL was rejected. Please consult with your administrator.<br>ID: 12"),
    "f5, reworded": page("Request Rejected", "Ask our help desk.<br>Your support ID is: 123"),
    "only a title": page("Just a moment...", ""),
}
PAGES = {
    "an article about them": page("Bot tests", "<h1>Checking your browser: why?</h1>" + PROSE * 8),
    "a short article": page("Bot tests", "<article><h1>Verify you are human</h1><p>A poem.</p></article>"),
    "a quotation": page("Help", "<p>If you see “Checking your browser”, wait a while.</p>"),
    "markup as text": page("Notes", "<p>Look for <code>window._cf_chl_opt</code> in the source.</p>"),
    "a title": page("Just a moment...", f"<h1>Just a moment</h1>{PROSE}"),
    "a contact form": page("Contact", "<form><textarea></textarea><p>Verify you are human</p></form>"),
    "a sensor": page("Shop", f'{PROSE}<script src="/cdn-cgi/challenge-platform/scripts/jsd/a.js"></script>'),
    "a shell with a sensor": page("Shop", '<script src="/_Incapsula_Resource?SWJIYLWA=7"></script>'),
    "a closed door": page("Access denied", "<p>Only members may see this page.</p>"),
    "a refusal": page("Request rejected", "<p>The council has turned down the new pier.</p>"),
    "a ticket": page("Thank you", "<p>Your support ID is: 123</p>"),
    "an outage": page("shop.example | 522", '<div id="cf-error-details">Connection timed out</div>'),
}


@pytest.mark.parametrize("status", [200, 202, 403, 503])
@pytest.mark.parametrize("name", CHALLENGES)
def test_a_bot_test_is_known_with_any_status(name, status):
    assert is_challenge(CHALLENGES[name], status)


@pytest.mark.parametrize("name", PAGES)
def test_a_page_that_resembles_a_bot_test_is_a_page(name):
    assert not is_challenge(PAGES[name])


def test_data_that_quotes_a_bot_test_is_data():
    assert not is_challenge('{"note": "Done. Verify you are human"}', kind="application/json")


@given(st.lists(st.sampled_from(["<", ">", "<script>", "</script>", "<!--", "<title>", "<svg/>", "a ", "&"])))
def test_broken_markup_alone_is_no_bot_test(pieces):
    assert not is_challenge("".join(pieces), 503)
