import pytest

from tests.watcher.reading.pages import reading
from wakeful.watcher.reading.stand_ins import stand_in

SHOP = "<title>Harbour Tools</title><h1>Adze</h1><p>A hand tool for boat builders.<p>Made to last."
STAND_INS = [
    ("gone", "<title>404 Not Found</title><h1>Page not found</h1>"),
    ("gone", "<h1>Oops!</h1><p>The page you're looking for doesn't exist.<p><a>Back to Harbour Tools</a>"),
    ("gone", "<title>Page not found | Harbour</title><h1>404</h1><p>Lost at sea?"),
    ("gone", "<h1>Not Found</h1><p>The requested URL was not found on this server.<p>Apache/2.4"),
    ("gone", "<h1>Seite nicht gefunden</h1><a>Zur Startseite</a>"),
    ("gone", "<h1>お探しのページは見つかりませんでした。</h1>"),
    ("error", "<title>Maintenance</title><h1>We are down for maintenance</h1><p>Back soon."),
    ("error", "<p>Harbour Tools<p>Briefly unavailable for scheduled maintenance. Check back in a minute."),
    ("error", "<h1>Error establishing a database connection</h1>"),
    ("error", "<h1>502 Bad Gateway</h1><hr>nginx"),
    ("error", "<h1>Site en maintenance</h1><p>Nous revenons bientôt."),
    ("error", "<p>Loading…"),
    ("moved", "<h1>Sign in</h1><p>Email<p>Password<p><a>Forgot your password?</a>"),
    ("moved", "<h1>Iniciar sesión</h1><p>Usuario<p>Contraseña"),
]
CHANGES = [
    ("<p>All systems operational", "<p>Down for maintenance"),
    ("<h1>All systems operational</h1><p>API<p>Web", "<title>Server error</title><p>Down for maintenance"),
    ("<p>Open for bookings", "<p>Under maintenance"),
    (SHOP, "<title>Harbour Tools</title><h1>Adze</h1><p>Product not found in stock"),
    (SHOP, "<p>Product not found in stock"),
    (SHOP, "<h1>We have closed</h1><p>Thank you for thirty years."),
    (SHOP, "<h1>The pool is down for maintenance</h1>"),
    (SHOP, "<h1>Under maintenance</h1><p>The workshop reopens in March with new owners."),
    (SHOP, "<h1>Sign in</h1><p>Tickets are now on sale."),
    (SHOP, "<h1>Sign in</h1><p>An account is now $5."),
    (SHOP, "<h1>Page not found</h1>" + "<p>This is an essay on the page that nobody wants." * 20),
    ("<h1>Page not found</h1><p>Sorry.", "<h1>Internal Server Error</h1>"),
]


@pytest.mark.parametrize(("result", "body"), STAND_INS)
def test_a_page_that_is_only_an_error_or_a_form_stands_in(result, body):
    assert stand_in(reading(SHOP), reading(body)).result == result
    assert stand_in(reading(body), reading(SHOP)) is None


@pytest.mark.parametrize(("before", "after"), CHANGES)
def test_anything_else_is_a_change(before, after):
    assert stand_in(reading(before), reading(after)) is None


def test_the_reason_quotes_the_page():
    found = stand_in(reading(SHOP), reading("<h1>Sorry, page not found.</h1>"))
    assert found.reason == "The site sent a not-found page in place of the page: “page not found”."
