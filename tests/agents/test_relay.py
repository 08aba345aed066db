"""Two agents work while a person watches, and a third takes over."""

from asyncio import to_thread

from tests.agents.replay import PYTEST_FAILURE, Claude, Codex, Gemini, records
from tests.driving import open_app


async def test_the_pane_shows_two_agents_and_a_third_knows_where_to_start(repo):
    first, second = Claude(repo, "one", spawned=True), Codex(repo, "two", spawned=True)
    async with open_app(repo) as app:
        await to_thread(first.starts)
        await to_thread(second.starts)
        await to_thread(first.types, "in", "Fix the empty page")
        await app.sees("Fix the empty page", "claude", "codex")

        await to_thread(first.edits, "api/paging.py")
        await app.sees("api/paging.py")
        await to_thread(second.edits, "docs/usage.md")
        await app.sees("docs/usage.md")
        await to_thread(first.runs, "pytest -x", 1, PYTEST_FAILURE)
        await app.sees("pytest -x")
        await to_thread(first.shows_context, 34)
        await app.sees("34%")
        await to_thread(first.edits, "api/paging.py", "another try\n")
        await to_thread(first.runs, "pytest -x", 1, PYTEST_FAILURE)
        await app.sees("seen before")
        await to_thread(first.types, "work", "set", "--ruled-out", "The serializer")
        await app.sees("The serializer")

        await to_thread(second.ends)
        handoff = ("--summary", "Narrowed it to the cursor", "--next", "Guard the empty cursor")
        await to_thread(first.types, "out", *handoff)
        await to_thread(first.ends)
        await app.sees("Guard the empty cursor")

    assert [(record.actor, record.files) for record in records(repo)] == [
        ("codex", ("docs/usage.md",)),
        ("claude", ("api/paging.py",)),
    ]
    brief = Gemini(repo, "three", spawned=True).starts()
    assert "Current step (just now): Fix the empty page" in brief
    assert "- Guard the empty cursor" in brief
    tried = brief.partition("Ruled out:")[2]
    assert "The serializer" in tried and "not fixed by changing api/paging.py" in tried
