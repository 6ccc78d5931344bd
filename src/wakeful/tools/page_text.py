"""A fetched page as text, as it runs in a worker process."""

from wakeful.fetch.responses import Response, is_html
from wakeful.fetch.text import page_text
from wakeful.watcher.reading.readings import Unreadable


def text_of(response: Response) -> str:
    """JSON, feeds and other text stay as they were written."""
    if response.body.startswith(b"%PDF-"):
        from wakeful.watcher.reading.documents.pdf import pdf_lines

        return "\n".join(pdf_lines(response.body))
    if "\0" in response.text[:1000]:
        raise Unreadable("This is neither a page, a PDF nor text, so it cannot be read.")
    return page_text(response.text) if is_html(response.headers) else response.text
