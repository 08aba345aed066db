"""The agents whose stores are read."""

from journal.stores.claude import ClaudeStore
from journal.stores.codex import CodexStore
from journal.stores.gemini import GeminiStore
from journal.stores.opencode import OpenCodeStore
from journal.stores.store import Store

STORES: dict[str, type[Store]] = {
    store.agent: store for store in (ClaudeStore, CodexStore, GeminiStore, OpenCodeStore)
}
