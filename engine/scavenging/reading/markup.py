"""A page as a browser saves it: as source, as “view source”, or as one MHTML file."""

import email
import html
import re

from engine.common import files
from engine.scavenging.reading.languages import code_pages

_TAG = re.compile(r"<[^<>]{0,2000}>")
_IS_HTML = re.compile(r"<(?:!doctype html|html|body|table|div)\b", re.IGNORECASE)
_IS_MHTML = re.compile(rb"^Content-Type: multipart/related", re.IGNORECASE | re.MULTILINE)
_SHOWN_AS_SOURCE = re.compile(
    r"&(?:quot|#34);(?:duration_|unit_counts_home)|&lt;(?:<[^<>]{0,99}>){0,2}(?:speed|table)\b"
)
_HEADERS_WITHIN = 2000  # bytes


def page_source(data: bytes | str, language: str | None = None) -> str:
    """The text that the game sent."""
    if isinstance(data, bytes) and _IS_MHTML.search(data, 0, _HEADERS_WITHIN):
        pages = (
            p for p in email.message_from_bytes(data).walk() if p.get_content_maintype() == "text"
        )
        payload = next((page.get_payload(decode=True) for page in pages), None)
        data = payload if isinstance(payload, bytes) else data
    text = data if isinstance(data, str) else files.decode(data, code_pages(language))
    return html.unescape(_TAG.sub("", text)) if _SHOWN_AS_SOURCE.search(text) else text


def is_html(text: str) -> bool:
    return bool(_IS_HTML.search(text))


def shown_text(markup: str) -> str:
    """What a browser would show of a piece of HTML, on one line."""
    return " ".join(html.unescape(_TAG.sub("", markup)).split())
