"""Pages in the styles that real sites are built in."""

import json

from wakeful.fetch.responses import Response
from wakeful.watcher.reading.spec import Spec

URL = "https://rival.example/pricing"
BASE = Spec(url=URL)
PLANS = {"Lite": "$300", "Pro": "$900", "Scale": "$2,400"}
PERKS = {
    "Free": "Community forum",
    "Lite": "Five seats with email support",
    "Pro": "Unlimited projects and nightly backups",
    "Scale": "Dedicated manager, audit logs",
}
NAV = '<nav><a href="/">Home</a> <a href="/l">Lite</a> <a href="/p">Pro</a> <a href="/s">Scale</a></nav>'
FAQ = """<section class="faq"><h2>Questions</h2>
<div><h3>Lite</h3><p>It suits small crews, who pay $300 each month and may leave whenever they like.</p></div>
<div><h3>Pro</h3><p>Yards choose it for the backups, at $900 each month with no setup fee at all.</p></div>
</section>"""


def page(main, head="", title="Pricing | Rival"):
    html = (
        f"<!doctype html><html><head><title>{title}</title>{head}</head>"
        f"<body>{NAV}<main>{main}</main><footer>© 2026 Rival</footer></body></html>"
    )
    return answer(html, "text/html; charset=utf-8")


def data(value):
    return answer(json.dumps(value), "application/json")


def answer(text, content_type):
    return Response(URL, 200, {"Content-Type": content_type}, text.encode(), 0.1)


def _layout(outer, card):
    def build(plans=PLANS):
        cards = (
            card.format(
                name=name, price=price, digits=price[1:], perk=PERKS[name], hot=" hot" * (name == "Pro")
            )
            for name, price in plans.items()
        )
        return "<h1>Simple pricing</h1>" + outer.format("\n".join(cards))

    return build


LAYOUTS = {
    "semantic": _layout(
        '<div class="pricing">{}</div>',
        '<div class="plan{hot}"><h3>{name}</h3><p class="price">{price} / mo</p><p>{perk}</p></div>',
    ),
    "renamed": _layout(
        '<section id="tiers">{}</section>',
        '<article class="tier{hot}"><h2 class="tier-title">{name}</h2><b class="cost">{price} / mo</b>'
        "<ul><li>{perk}</li></ul></article>",
    ),
    "utilities": _layout(
        '<div class="mx-auto"><div class="grid md:grid-cols-3 gap-4">{}</div></div>',
        '<div class="rounded-xl p-6{hot}"><p class="text-lg font-bold">{name}</p>'
        '<p class="mt-2 text-sm">{perk}</p>'
        '<p class="mt-4 flex"><span class="text-4xl">{price}</span> <span class="text-sm">/ mo</span></p>'
        '<a class="mt-6 block" href="/buy">Buy</a></div>',
    ),
    "hashes": _layout(
        '<div class="css-1x9kq2">{}</div>',
        '<div class="css-8fj3k1{hot}"><div class="css-a81k2j"><div class="css-77hd2a">{name}</div></div>'
        '<div class="css-p0q9w8"><span>$</span><span>{digits}</span><span> / mo</span></div>'
        '<div class="css-z1x2c3">{perk}</div></div>',
    ),
    "modules": _layout(
        '<div class="Pricing_grid__x8Kq2">{}</div>',
        '<div class="Plan_card__a8Fk2{hot}"><span class="Plan_name__9dj2K">{name}</span>'
        '<span class="Plan_price__Qw3e4">{price} / mo</span><p>{perk}</p></div>',
    ),
    "wrapped": _layout(
        '<div class="container"><div class="row">{}</div></div>',
        '<div class="col-md-4"><div class="card{hot}"><div class="card-header"><h4>{name}</h4></div>'
        '<div class="card-body"><h2 class="card-title">{price} <small>/ mo</small></h2>'
        "<p>{perk}</p></div></div></div>",
    ),
    "table": _layout(
        "<table><thead><tr><th>Plan</th><th>Includes</th><th>Price</th></tr></thead><tbody>{}</tbody></table>",
        "<tr><td>{name}</td><td>{perk}</td><td>{price} / mo</td></tr>",
    ),
    "list": _layout(
        "<ul>{}</ul>", "<li><strong>{name}</strong> <span>{perk}</span> <em>{price} / mo</em></li>"
    ),
    "sale": _layout(
        '<div class="offers">{}</div>',
        '<div class="offer"><h3>{name}</h3><p class="amount"><del>$5,000</del> {price} / mo</p>'
        "<p>{perk}</p></div>",
    ),
}


def values_of(plans):
    return {f"plans[{name}].price": f"{price} / mo" for name, price in plans.items()}


def shop(price="$49.00", stock="In stock", classes=("product", "price", "stock")):
    related = "".join(
        f'<li><h3>{name}</h3><span class="{classes[1]}">{cost}</span></li>'
        for name, cost in (("Mallet", "$25.00"), ("Caulking iron", "$18.50"))
    )
    return (
        f'<div class="{classes[0]}"><h1>Shipwright adze</h1><p class="{classes[1]}">{price}</p>'
        f'<p class="{classes[2]}">{stock}</p>'
        "<p>Forged carbon steel on a steamed ash handle, ground by hand.</p></div>"
        f'<section class="related"><h2>You may also like</h2><ul>{related}</ul></section>'
    )


def linked(*blocks):
    return "".join(f'<script type="application/ld+json">{json.dumps(block)}</script>' for block in blocks)
