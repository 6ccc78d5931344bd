"""What ordinary words are, so that they are not taken for a name, a value or a slip of the finger."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


FUNCTION_WORDS = _words("""
    a an the any each every all some no not non none nor neither never only just also both either and or but
    if when whenever unless except until while before after since because than then that this these those
    which who whose what where how why is are was were be been being am has have had do does did get gets got
    will would can could should may might must to of in on at by for from with without into onto over under
    above below between about through via as so it its i we you they he she me my our your their his her them
    there here other another same more less most least few many much several lot lots first second third last
    next again twice once still yet already ever always someone somebody anyone anybody nobody noone everyone
    something anything nothing everything one two three four five six seven eight nine ten new
""")

DESCRIPTIONS = _words("""
    empty blank missing null set unset present absent given provided filled wrong right correct incorrect
    invalid valid bad good big small large long short huge tiny old older newer different similar unusual
    strange weird odd suspicious spam spammy fake real important relevant interesting serious major minor
    certain specific particular unknown unclear outdated stale broken cleared reset added removed deleted
    changed updated edited modified created today tomorrow yesterday now soon late early higher lower cheaper
    expensive cheap duplicate duplicated offensive rude angry negative positive popular previous current
    foreign abroad overseas nearby local mentioned whole entire single latest newest oldest longest shortest
    biggest smallest best worst monday tuesday wednesday thursday friday saturday sunday
    unchanged untouched switched renamed misspelled mistyped swapped overwritten stuck vacant
""")
"""After "is", each says something about a value and is not the value."""

MEASURES = _words("traffic ranking rank visit visitor view pageview click conversion sale weather time day")
"""What is measured elsewhere, and so becomes no field unless the project has one of that name."""

NOT_CONTENT = MEASURES | _words("""
    competitor rival week month year hour minute thing stuff user customer client admin editor price title
    name description status field value tag link error problem issue bug mistake typo payment order password
    setting backlink tweet result idea certificate server database backup draft translation version lead
    subscriber signup email message plugin dependency package secret key token account plan stock body slug
    number alert rate algorithm logo favicon template component layout theme script spreadsheet webhook
    redirect dns analytics
""")
"""Nouns that do not become a content type unless the project has one of that name."""

USUAL_TYPES = _words("""
    post page article review report job blogpost blogarticle casestudy landingpage pressrelease teammember
    jobposting joblisting jobpost jobopening newsarticle newsitem newspost helparticle menuitem productpage
    productreview podcastepisode
""")
"""Taken as types although the grammar uses the word, or they are two. Other pairs may hide a condition."""

LABEL_FIELDS = _words("""
    status state stage category type kind plan tier topic department team role country region city cuisine
    level difficulty priority severity colour color size brand format visibility currency course section genre
    availability source service interest tag label code outcome slug sku id reason industry diet
""")
"""Fields that hold one of a few labels, so that a bare word after them is the label itself."""

STATE_FIELDS = _words("status state stage outcome visibility availability reason tag tags label labels")
"""Fields whose labels may look like verbs: "archived", "approved"."""

PROSE_FIELDS = _words("message body description comment comments text summary bio excerpt")
"""Fields that hold running text."""

PAGES = _words("""
    pricing prices plans blog changelog feed news home homepage docs documentation jobs careers terms status
    shop store help support sitemap
""")
"""What many sites have, so that the word alone names no watch."""

USUAL_FOLDERS = _words("src lib docs tests app public content assets pages static site")

LIBRARIES = _words("node.js next.js nuxt.js vue.js react.js three.js d3.js chart.js alpine.js express.js")
"""They look like files."""

USUAL_BRANCHES = _words(
    "main master staging stage develop dev development preview release hotfix feature beta qa"
)

NEVER_SLIPS = _words("""
    filed exited contact contract trial trail diary dairy charge charges charged chance chances chained crated
    cheated treated merge marge emerged delayed depleted diluted remote moved resolved fills falls files
    fields store stores sorry storm prize pride prince produce produced host hosts lost cost pots spot stop
    stack stick sock receipt broke brunch breach ranch combat comment comments commute sight cite side suite
    cold cord coed rating dated posed pushy pulled polished punished publisher publishers rebuilt expert
    export exports expect excerpt unloaded reloaded complete compete competes competed finnish quite casual
    angle stated salve stale manger three there ever even event events lane pane plane pace paces sever filer
    fired tile tiles bran crushed cashed falling filing finding liked lined noting quit shopped sipped stepped
    tuned restore though crate crates competing replaying unloading fond fund mergers require curse curses
    coarse reviewer reporter creator scheme schemes demain routing
""")
"""Real words that are one letter away from words of the grammar or from common names."""

MISSPELLINGS = {
    "teh": "the", "hte": "the", "wen": "when", "whn": "when", "whe": "when", "wheneva": "whenever",
    "failes": "fails", "gos": "goes", "nwe": "new", "aded": "added", "artical": "article", "dwn": "down",
    "some1": "someone", "sumone": "someone", "cange": "change", "pls": "please", "plz": "please",
}  # fmt: skip
"""Too short, or too far from the word, to be mended by rule."""

NUMBERS = {
    "zero": 0, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8,
    "nine": 9, "ten": 10, "eleven": 11, "twelve": 12, "fifteen": 15, "twenty": 20, "thirty": 30, "forty": 40,
    "fifty": 50, "hundred": 100, "thousand": 1000,
}  # fmt: skip

CODE_ENDINGS = _words("""
    js jsx mjs cjs ts tsx css scss sass less html htm astro vue svelte py rb php go rs java json yaml yml toml
    md mdx txt xml lock sh sql env ini cfg conf liquid njk hbs twig erb graphql prisma tf
""")
MEDIA_ENDINGS = _words("""
    png jpg jpeg gif webp avif svg ico pdf mp4 mov webm mp3 wav zip csv doc docx xls xlsx ppt pptx psd heic
""")
