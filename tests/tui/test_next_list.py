"""The app asks once where new steps go."""

import pytest

from tests.driving import open_app
from tests.progress.edits import section

TEXT = "# Pond\n\n## Phase 2: water\n- [ ] Add the pump\n\n## Phase 3: plants\n- [ ] Buy lilies\n"


@pytest.fixture
def pond(empty_repo):
    empty_repo.write("PROGRESS.md", TEXT)
    empty_repo.commit("Plan")
    return empty_repo


async def test_the_first_step_asks_and_the_second_does_not(pond):
    async with open_app(pond) as app:
        await app.sees("Add the pump")
        await app.press("a", *"Fish", "enter")
        await app.sees("Where do new steps go in PROGRESS.md?", "Phase 3: plants · Buy lilies")
        await app.press("end", "enter")
        await app.sees("Added to next steps: Fish")
        await app.press("a", *"Reeds", "enter")
        await app.sees("Added to next steps: Reeds")
    assert pond.read("PROGRESS.md") == TEXT + "- [ ] Fish\n- [ ] Reeds\n"


async def test_the_answer_can_be_changed(pond):
    pond.journal("sources", "next-list", "plants")
    async with open_app(pond) as app:
        await app.sees("Buy lilies")
        await app.press("m")
        await app.sees("Choose where new steps go")
        await app.press("end", "up", "enter")
        await app.sees("A section of the journal's own")
        await app.press("enter")
        await app.sees("New steps now go into the journal's section")
    pond.journal("add", "next", "Fish")
    assert pond.read("PROGRESS.md") == TEXT.replace("\n\n", f"\n\n{section('- [ ] Fish')}\n", 1)


async def test_a_clock_out_asks_before_it_shows_what_will_be_written(pond):
    pond.write(".journal/local/open/person.draft", '{"typed": {"summary": "Dug", "next": "Fish"}}')
    async with open_app(pond) as app:
        await app.sees("Add the pump")
        await app.press("o")
        await app.sees("Dug")
        await app.press("enter")
        await app.sees("Where do new steps go")
        await app.press("down", "enter")
        await app.sees("+ ☐ Fish")
        await app.press("ctrl+s")
        await app.sees("Clocked out: Dug")
    assert pond.read("PROGRESS.md") == TEXT.replace("- [ ] Add", "- [ ] Fish\n- [ ] Add")


async def test_a_guess_is_shown_with_its_rivals_and_one_key_settles_it(empty_repo):
    text = "# Pond\n\n## Remaining\n- Add the pump\n\n## Open items\n- Buy lilies\n"
    empty_repo.commit_on(0, "Plan", {"PROGRESS.md": text})
    async with open_app(empty_repo) as app:
        await app.sees("Next?  a guess", "? Add the pump", "? Buy lilies", "n this is next")
        await app.go_to("Buy lilies")
        await app.press("n")
        await app.sees("▸ ☐ Buy lilies")
        await app.sees_no("a guess")
    assert empty_repo.journal("next") == "Buy lilies\n"


async def test_the_cursor_follows_a_settled_guess_into_the_journals_section(empty_repo):
    text = "# Pond\n\n## Remaining\n- Add the pump\n- Fill it\n\n## Open items\n- Buy lilies\n"
    empty_repo.commit_on(0, "Plan", {"PROGRESS.md": text})
    async with open_app(empty_repo) as app:
        await app.go_to("? Fill it")
        await app.press("n")
        await app.sees("▸ ☐ Fill it")
    assert empty_repo.journal("next") == "Fill it\n"
