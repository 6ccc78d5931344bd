import csv
import io
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wakeful.checks.search.exports import MOST_BYTES, read_export
from wakeful.checks.search.figures import Figures, Row
from wakeful.errors import Invalid

HEADER = "Top queries,Clicks,Impressions,CTR,Position\n"
QUERIES = HEADER + 'rye bread,1204,23411,5.14%,7.2\n"café, to go",0,90,0%,12\n'
PAGES = "Top pages,Clicks,Impressions,CTR,Position\nhttps://example.com/a,5,100,5%,3\n"
COUNTRIES = "Country,Clicks,Impressions,CTR,Position\nFrance,5,100,5%,3\n"
ROWS = [Row("rye bread", None, 1204, 23411, 7.2), Row("café, to go", None, 0, 90, 12)]
PAGE = Row(None, "https://example.com/a", 5, 100, 3)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def read(content):
    return read_export("Export.csv", content.encode() if isinstance(content, str) else content)


def compared(first, second, figures="10,40,100,400,2,4"):
    names = [
        f"{period} {name}" for name in ("Clicks", "Impressions", "Position") for period in (first, second)
    ]
    return f"Top queries,{','.join(names)},Clicks Difference\nrye,{figures},-30\n"


@pytest.mark.parametrize(
    "content",
    [
        QUERIES,
        QUERIES.encode("utf-8-sig"),
        QUERIES.encode("cp1252"),
        QUERIES.replace("\n", "\r\n").encode("utf-16"),
        QUERIES.replace(HEADER, HEADER.upper()),
        f"Clicks of example.com\n\n,,,,\n{QUERIES},,,,\n\nTotal,1204,23501,5%,7\nExported today\n",
        "sep=;\nQuery;Clicks;Impressions;CTR;Position\n"
        "rye bread;1.204;23 411;5,14 %;7,2\ncafé, to go;-;90,00;;12",
        "Position\tImpressions\tQuery\tClicks\n12\t90\tcafé, to go\t0\n7.20\t23,411\trye bread\t1'204\n",
        "Date,Query,Clicks,Impressions,Position\n1,rye bread,1204,23410,7.2\n"
        '2,rye bread,0,1,9\n2,"café, to go",0,90,12',
        zipped({"Export/Requêtes.CSV": QUERIES, "Pays.csv": COUNTRIES, "__MACOSX/._Requêtes.csv": b"\0\5"}),
        *(
            QUERIES.replace(HEADER, f"{header}\n")
            for header in (
                "Requêtes les plus fréquentes,Clics,Impressions,Taux de clics,Position",
                "Häufigste Suchanfragen,Klicks,Impressionen,Klickrate,Position",
                "Consultas principales,Clics,Impresiones,CTR,Posición",
                "Top consultas,Cliques,Impressões,CTR,Posição",
                "Query più frequenti,Clic,Impressioni,CTR,Posizione",
                "Meest uitgevoerde zoekopdrachten,Aantal klikken,Vertoningen,CTR,Positie",
                "Najczęstsze zapytania,Kliknięcia,Wyświetlenia,CTR,Pozycja",
                "上位のクエリ,クリック数,表示回数,CTR,掲載順位",
                "인기 검색어,클릭수,노출,CTR,게재 순위",
                "Популярные запросы,Клики,Показы,CTR,Позиция",
            )
        ),
    ],
)
def test_however_it_was_saved_it_gives_the_same_figures(content):
    figures = read(content)
    assert (figures.now, list(figures.before)) == (ROWS, [])


def test_a_zip_gives_queries_and_pages_and_a_table_may_have_both():
    both = read(zipped({"Queries.csv": QUERIES, "Pages.csv": PAGES, "Filters.csv": "Filter,Value\nDate,28"}))
    assert (both.by_query().now, both.by_page().now) == (ROWS, [PAGE])
    pairs = read(
        "Landing Page,Query,Url Clicks,Impressions,Average Position\n/a,total,1,10,2\n/b,total,3,30,6"
    )
    assert pairs.by_query().now == [Row("total", None, 4, 40, 5)]


@pytest.mark.parametrize(
    ("later", "earlier"),
    [
        ("Last 28 days", "Previous 28 days"),
        ("Last 28 days", "Same period last year"),
        ("28 derniers jours", "28 jours précédents"),
        ("過去 28 日間", "前の 28 日間"),
        ("1/1/25 - 1/28/25", "12/4/24 - 12/31/24"),
        ("01.03.25 - 28.03.25", "01.02.25 - 28.02.25"),
        ("2025/03/01 - 2025/03/28", "2025/02/01 - 2025/02/28"),
    ],
)
def test_a_comparison_is_read_in_either_order(later, earlier):
    expected = Figures([Row("rye", None, 10, 100, 2)], [Row("rye", None, 40, 400, 4)])
    assert read(compared(later, earlier)) == read(compared(earlier, later, "40,10,400,100,4,2")) == expected


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (COUNTRIES, "figures by 'Country'"),
        (COUNTRIES.replace("Country", "Date"), "figures by 'Date'"),
        ("# ----\n# Pages and screens\nPage path,Views,Users\n/,5,3\n", "begins 'Pages and screens'"),
        ("Query,Clicks,Impressions\nrye,1,2\n", "Turn on Average position"),
        (HEADER, "no rows"),
        ("", "no columns"),
        (HEADER + "rye,1.5,20,1%,3\n", "Line 2 has '1.5' under 'Clicks'"),
        (HEADER + "rye,1,20,1%,03. Mai\n", "'03. Mai' under 'Position'"),
        (HEADER + "rye,1,20,1,5%,3,2\n", "Line 2 has 7 cells"),
        (PAGES.replace("https://example.com/a", "About us"), "where a page's address should be"),
        (HEADER + "rye,1,20,1%,\n", "no position"),
        (compared("A", "B"), "not clear"),
        (b"\x89PNG\0", "not a CSV file"),
        (zipped({"Countries.csv": COUNTRIES}), "only Countries.csv"),
        (zipped({"a.csv": QUERIES, "b.csv": QUERIES + "more,1,2,0%,3"}), "two tables"),
        (zipped({"xl/workbook.xml": ""}), "workbook"),
        (zipped({"Queries.csv": b"0" * (MOST_BYTES + 1)}), "Unpacked, it is larger"),
        (zipped({"Queries.csv": QUERIES}, zipfile.ZIP_BZIP2), "unusual way"),
        (zipped({"Queries.csv": QUERIES})[:-30], "damaged"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_something_else_is_refused_by_name_with_what_to_export(content, why):
    with pytest.raises(Invalid, match=f"^Export.csv cannot be used.*{why}.*Download CSV"):
        read(content)


@given(st.text('ab,;"é', min_size=1), st.integers(1, 10**9), st.sampled_from(",;\t"), st.sampled_from(",. "))
def test_what_a_spreadsheet_writes_is_read_back(query, count, delimiter, separator):
    number = f"{count:,}".replace(",", separator)
    lines = [HEADER.strip().split(","), [query, number, number, "100 %", "1,5"]]
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(lines)
    assert read(text.getvalue()).now == [Row(query, None, count, count, 1.5)]


@given(st.integers(0, 250), st.binary(min_size=1, max_size=4))
def test_a_damaged_zip_is_refused_or_gives_the_right_figures(at, noise):
    whole = zipped({"Queries.csv": QUERIES})
    with suppress(Invalid):
        assert read(whole[:at] + noise + whole[at + len(noise) :]).now == ROWS
