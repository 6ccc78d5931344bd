"""A rival's pages, as the watcher's tests serve them."""

from tests.sites import Reply, page

PLANS = {
    "select": ".pricing",
    "extract": {"plans": {"each": ".plan", "fields": {"name": "h3", "price": ".price"}}},
}


def prose(*lines):
    return page(
        "<main><h1>Harbour Tools</h1>", *(f"<p>{line}</p>" for line in lines), "</main>", title="Rival"
    )


def pricing(**prices):
    cards = "".join(
        f'<div class="plan"><h3>{name}</h3><p class="price">{price}</p>'
        f"<p>All that a {name} yard needs.</p></div>"
        for name, price in prices.items()
    )
    return page(f'<main><h1>Plans</h1><div class="pricing">{cards}</div></main>', title="Rival pricing")


def redesigned(**prices):
    cards = "".join(
        f'<li class="tier"><header><h2>{name}</h2></header><div><b class="cost">{price}</b></div>'
        f"<p>All that a {name} yard needs.</p></li>"
        for name, price in prices.items()
    )
    return page(f'<main><h1>Plans</h1><ul id="tiers">{cards}</ul></main>', title="Rival pricing")


def feed(*titles):
    items = "".join(
        f"<item><title>{title}</title><link>https://rival.example/{title}</link>"
        f"<pubDate>Mon, 07 Jan 2030 09:00:00 GMT</pubDate>"
        f"<description>All about {title}.</description></item>"
        for title in titles
    )
    return Reply(
        f'<rss version="2.0"><channel><title>Blog</title>{items}</channel></rss>', type="application/rss+xml"
    )
