import pytest

from tests.watcher.reading.documents.looks import change, read
from wakeful.watcher.reading.readings import Unreadable

LOCK = f"/Encrypt <</Filter /Standard /V 1 /R 2 /P -4 /O <{'ab' * 32}> /U <{'cd' * 32}>>> /ID [<01> <01>]"


def pdf(*pages, trailer=""):
    """A PDF with one line of text on each page."""
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    font = "<</Font <</F <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>>>>>>"
    objects = ["<</Type /Catalog /Pages 2 0 R>>", f"<</Type /Pages /Kids [{kids}] /Count {len(pages)}>>"]
    for text in pages:
        stream = f"BT /F 12 Tf 20 700 Td ({text}) Tj ET"
        objects += [
            f"<</Type /Page /Parent 2 0 R /Resources {font} /Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
        ]
    body = "".join(f"{n} 0 obj\n{content}\nendobj\n" for n, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R {trailer}>>\n%%EOF\n"


def test_a_pdf_is_its_text():
    reading = read(pdf("Adze: $40", "Mallet: $25"))
    assert (reading.form, reading.lines) == ("pdf", ["Adze: $40", "Mallet: $25"])


def test_only_its_words_can_change():
    assert change(pdf("Adze: $40"), pdf("Adze:  $40", trailer="/Info <</Producer (New)>>")) is None
    assert change(pdf("Adze: $40"), pdf("Adze: $45")).diff == "- Adze: $40\n+ Adze: $45"


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (pdf("a", "b")[:-150], "cut off"),
        ("%PDF-1.4\nnonsense\n%%EOF", "damaged"),
        ("<html>Sign in</html>", "not one"),
        (pdf("a", trailer=LOCK), "encrypted"),
        (pdf(""), "no text"),
        (pdf(*"a" * 1001), "at most 1,000"),
    ],
    ids=lambda value: value[:14],
)
def test_a_pdf_that_cannot_be_read_says_why(body, cause):
    with pytest.raises(Unreadable, match=cause):
        read(body, "application/pdf")
