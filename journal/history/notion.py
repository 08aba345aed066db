"""Sends a report to Notion as a new page. It is the only code that uses the network."""

import json
import logging
import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from time import sleep
from typing import Any
from urllib.parse import urlsplit

from journal.errors import JournalError, UsageError
from journal.history.export import Page, split_code
from journal.text.plain import clip, one_line

Json = dict[str, Any]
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
_TYPES = {
    "heading": "heading_2",
    "subheading": "heading_3",
    "paragraph": "paragraph",
    "bullet": "bulleted_list_item",
}
# Notion's limits. It counts text in UTF-16 units, of which an emoji takes two.
_LONGEST_TEXT = 2000
_LONGEST_ARRAY = 100
_LARGEST_BATCH = 450_000  # of the 500 KB in a request; the rest is for the title
_LARGEST_BLOCK = _LARGEST_BATCH - 1000  # of its texts


def _pieces(text: str) -> Iterator[str]:
    size = _LONGEST_TEXT // 2 if max(text) > "\uffff" else _LONGEST_TEXT
    return (text[at : at + size] for at in range(0, len(text), size))


def _rich_text(text: str) -> list[Json]:
    return [
        {"type": "text", "text": {"content": piece}}
        | ({"annotations": {"code": True}} if is_code else {})
        for part, is_code in split_code(text)
        for piece in _pieces(part[1:-1] if is_code else part)
    ]


def _arrays(parts: Iterable[Json], most_bytes: int) -> list[list[Json]]:
    """Split into lists that each keep to Notion's limit on an array, and to a size."""
    arrays: list[list[Json]] = [[]]
    room = most_bytes
    for part in parts:
        size = len(json.dumps(part)) + 2
        if size > room or len(arrays[-1]) == _LONGEST_ARRAY:
            arrays.append([])
            room = most_bytes
        arrays[-1].append(part)
        room -= size
    return arrays


def _batches(page: Page) -> list[list[Json]]:
    """Turn a page into Notion's blocks, in lists that each fit one request."""
    blocks = (
        {"type": _TYPES[kind], _TYPES[kind]: {"rich_text": texts}}
        for kind, text in page.blocks
        for texts in _arrays(_rich_text(text), _LARGEST_BLOCK)
    )
    return _arrays(blocks, _LARGEST_BATCH)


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


def _token() -> str:
    token = os.environ.get("NOTION_TOKEN", "").strip()
    if not re.fullmatch(r"[!-~]+", token):
        raise JournalError(
            "Set NOTION_TOKEN to the token of a Notion integration. Nothing was sent."
        )
    return token


def _page_id(parent: str) -> str:
    match = re.search(_PAGE_ID, parent.strip().lower())
    if not match:
        wrong = f"{parent} is not the address or id of a Notion page. " if parent else ""
        raise UsageError(f"{wrong}Name the parent page with --parent or NOTION_PARENT_PAGE.")
    return match[1]


def _patiently(request: Callable[[], Any], on_wait: Callable[[str], None]) -> Any:
    """Make a request, and try again while Notion is busy.

    The client's own retries pass over 529, and cut a wait short at a minute.
    """
    import httpx
    from notion_client.errors import HTTPResponseError, RequestTimeoutError

    attempt = 0
    while True:
        attempt += 1
        try:
            return request()
        except HTTPResponseError as error:
            answer = (
                f"Notion answered {error.status}: {clip(one_line(str(error)), 300).rstrip('.')}."
            )
            if error.status not in _BUSY:
                raise JournalError(f"{answer} {_ADVICE.get(error.status, '')}".strip()) from None
            asked = error.headers.get("retry-after", "")
            wait = int(asked) if asked.isdecimal() else 2**attempt
            if attempt == _ATTEMPTS or wait > _LONGEST_WAIT:
                raise JournalError(f"{answer} Try again in {wait} s or later.") from None
        except (RequestTimeoutError, httpx.HTTPError, ValueError) as error:
            raise JournalError(f"No usable answer came from Notion: {error}") from None
        on_wait(f"Notion is busy; trying again in {wait} s.")
        sleep(wait)


def send_to_notion(page: Page, parent: str, on_wait: Callable[[str], None]) -> str:
    """Create a page under `parent`, and give its address.

    Only the environment and the command line say where to: a cloned file cannot redirect the token.
    """
    token = _token()
    parent, base_url = _page_id(parent or os.environ.get("NOTION_PARENT_PAGE", "")), _base_url()
    try:
        from notion_client import Client
    except ImportError:
        raise JournalError(
            "Exporting to Notion needs the `notion` extra. Nothing was sent.\n"
            "In a clone of the journal, run: uv tool install --force '.[notion]'"
        ) from None
    first, *rest = _batches(page)
    with Client(auth=token, base_url=base_url, retry=False, log_level=logging.ERROR) as client:
        creating = partial(
            client.pages.create,
            parent={"page_id": parent},
            properties={"title": {"title": [{"type": "text", "text": {"content": page.title}}]}},
            children=first,
        )
        created = _patiently(creating, on_wait)
        if not isinstance(created, dict) or "id" not in created:
            raise JournalError("Notion's answer names no new page.")
        address = str(created.get("url") or created["id"])
        for batch in rest:
            try:
                _patiently(
                    partial(client.blocks.children.append, created["id"], children=batch), on_wait
                )
            except JournalError as error:
                raise JournalError(f"{error}\nThe page is incomplete: {address}") from None
    return address
