"""Creates a page in Notion. It is the only code that uses the network."""

import logging
import os
import re
from collections.abc import Callable
from functools import partial
from time import sleep
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from journal.errors import JournalError, UsageError
from journal.history.export.formats import notion_batches
from journal.history.export.page import Page
from journal.text.plain import clip, one_line

_API = "https://api.notion.com"
_LOOPBACK = ("127.0.0.1", "::1", "localhost")
# Notion has done nothing when it answers so. After any other failure, a retry could write twice.
_BUSY = (429, 529)
_ATTEMPTS = 5
_LONGEST_WAIT = 300
_PAGE_ID = r"([0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12})/?(?:[?#].*)?$"
_ADVICE = {
    401: "Check NOTION_TOKEN.",
    403: "Let the integration insert content.",
    404: "Check the parent page, and share it with the integration.",
}


class Destination(NamedTuple):
    token: str
    parent: str
    base_url: str


def _base_url() -> str:
    url = os.environ.get("NOTION_BASE_URL", "").rstrip("/") or _API
    try:
        parts = urlsplit(url)
        is_safe = parts.scheme == "https" or (
            parts.scheme == "http" and parts.hostname in _LOOPBACK
        )
    except ValueError:
        is_safe = False
    if not is_safe:
        raise UsageError("NOTION_BASE_URL must be an https address, or an http one on loopback.")
    return url


def find_destination(parent: str) -> Destination:
    """Only the environment and the command line count: a cloned file cannot redirect the token."""
    token = os.environ.get("NOTION_TOKEN", "").strip()
    if not re.fullmatch(r"[!-~]+", token):
        raise JournalError(
            "Set NOTION_TOKEN to the token of a Notion integration. Nothing was sent."
        )
    parent = parent or os.environ.get("NOTION_PARENT_PAGE", "")
    found = re.search(_PAGE_ID, parent.strip().lower())
    if not found:
        wrong = f"{parent} is not the address or id of a Notion page. " if parent else ""
        raise UsageError(f"{wrong}Name the parent page with --parent or NOTION_PARENT_PAGE.")
    return Destination(token, found[1], _base_url())


def _patiently(request: Callable[[], Any], tell: Callable[[str], None]) -> Any:
    """The client's own retries pass over 529, and cut a wait short at a minute."""
    import httpx
    from notion_client.errors import HTTPResponseError, RequestTimeoutError

    attempt = 0
    while True:
        attempt += 1
        try:
            return request()
        except HTTPResponseError as error:
            said = f"Notion answered {error.status}: {clip(one_line(str(error)), 300).rstrip('.')}."
            if error.status not in _BUSY:
                raise JournalError(f"{said} {_ADVICE.get(error.status, '')}".strip()) from None
            asked = error.headers.get("retry-after", "")
            wait = int(asked) if asked.isdecimal() else 2**attempt
            if attempt == _ATTEMPTS or wait > _LONGEST_WAIT:
                raise JournalError(f"{said} Try again in {wait} s or later.") from None
        except (RequestTimeoutError, httpx.HTTPError, ValueError) as error:
            raise JournalError(f"No usable answer came from Notion: {error}") from None
        tell(f"Notion is busy; trying again in {wait} s.")
        sleep(wait)


def create_page(page: Page, destination: Destination, tell: Callable[[str], None]) -> str:
    """Returns the new page's address."""
    try:
        from notion_client import Client
    except ImportError:
        raise JournalError(
            "Exporting to Notion needs the `notion` extra. Nothing was sent.\n"
            "In a clone of the journal, run: uv tool install --force '.[notion]'"
        ) from None
    first, *rest = notion_batches(page)
    with Client(
        auth=destination.token, base_url=destination.base_url, retry=False, log_level=logging.ERROR
    ) as client:
        creating = partial(
            client.pages.create,
            parent={"page_id": destination.parent},
            properties={"title": {"title": [{"type": "text", "text": {"content": page.title}}]}},
            children=first,
        )
        created = _patiently(creating, tell)
        if not isinstance(created, dict) or "id" not in created:
            raise JournalError("Notion's answer names no new page.")
        address = str(created.get("url") or created["id"])
        for batch in rest:
            try:
                _patiently(
                    partial(client.blocks.children.append, created["id"], children=batch), tell
                )
            except JournalError as error:
                raise JournalError(f"{error}\nThe page is incomplete: {address}") from None
    return address
