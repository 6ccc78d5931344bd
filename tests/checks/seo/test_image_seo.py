import pytest

from tests.sites import link, page

pytestmark = pytest.mark.anyio


def img(attributes="", src="/rye-loaf-2.jpg", size="width=40 height=30"):
    return f'<IMG src="{src}" {size} {attributes}>'


@pytest.mark.parametrize(
    ("rule", "fault", "near_misses"),
    [
        (
            "alt-missing",
            img(),
            [
                *map(img, ['alt=""', "alt", "role=presentation", "aria-hidden=true", "aria-label=Rye"]),
                img(size="width=1 height=1"),
                img('style="display: none"', size=""),
                f"<noscript>{img()}</noscript>",
            ],
        ),
        (
            "link-unnamed",
            link("/", img('alt=""')),
            [
                link("/", img("alt") + "Home"),
                link("/", img("alt=Home")),
                f"<a href=/ title=Home>{img('alt')}</a>",
            ],
        ),
        ("link-unnamed", link("/", img()), [link("/", img("alt") + img("alt=Home"))]),
        ("alt-file-name", img("alt=IMG_2041.JPG"), [img("alt=Node.js"), img(f"alt={'長' * 50_000}")]),
        ("alt-file-name", img("alt=rye-loaf-2"), [img("alt=Coca-Cola", src="/coca-cola.png")]),
        ("alt-filler", img("alt=Image"), [img('alt="Image of a loaf"')]),
        ("alt-in-title", img("title=Rye"), [img("title=Rye alt=Rye")]),
        (
            "dimensions-missing",
            img("alt=Rye", size='style="max-width: 9em; line-height: 1; width: 100%; height: auto"'),
            [img("alt", size='style="width:4em; HEIGHT:3em"'), img("alt", size='style="aspect-ratio: 4/3"')],
        ),
    ],
)
async def test_a_fault_is_found_and_its_near_misses_are_not(site, run, rule, fault, near_misses):
    site.pages.update({"/": page(link("/bad"), *near_misses), "/bad": page(fault)})
    [finding] = (await run("image-seo")).new
    assert (finding.rule, finding.pages) == (rule, [site.at("/bad")])
    assert finding.target == site.at("/rye-loaf-2.jpg")


async def test_a_logo_is_one_finding_and_many_photos_are_another(site, run):
    logo = img(src="/logo.png")
    site.pages.update({f"/{n}": page(logo, img(src=f"/{n}.jpg")) for n in range(1, 10)})
    site.pages["/"] = page(logo, *map(link, site.pages))
    found = (await run("image-seo")).new
    assert (len(found), found[0].target, len(found[0].pages)) == (2, site.at("/logo.png"), 10)
    site.pages["/9"] = page(logo, img(src="/0.jpg"))
    assert not (await run("image-seo")).fixed
    site.pages.update({f"/{n}": page(logo) for n in range(3, 10)})
    assert not (await run("image-seo")).changed


async def test_a_model_gets_the_image_with_the_text_around_it_once(site, run):
    body = f"<p>Far away.<p>Our bread.</p><figure>{img(src='a.jpg')}<figcaption>Fresh rye</figure>"
    site.pages["/"] = page(body, head='<base href="/pictures/">')
    [excerpt] = (await run("image-seo")).excerpts
    assert excerpt.text.startswith(f"Image: {site.at('/pictures/a.jpg')}\n")
    assert excerpt.text.endswith("Text around it: Our bread. Fresh rye")
    assert not (await run("image-seo")).excerpts
