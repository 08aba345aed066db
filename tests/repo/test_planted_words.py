"""A whole day, with an ordinary word planted in every input that is not on the allow-list."""

import json
import sys
from uuid import uuid4

import pytest

from tests.agents.replay import PYTEST_FAILURE, Claude
from tests.mcp_client import connected
from tests.project import PYTHON, clock_out, records
from tests.stores.conversing import converse
from tests.stores.examples import WRITERS

PLANTED = {
    "an argument": "marmalade",
    "a test runner's argument": "gooseberry",
    "what looks like a subcommand": "quince",
    "a variable": "rhubarb",
    "a command's output": "damson",
    "a check's output": "medlar",
    "what looks like a place in output": "loquat",
    "a here-document": "persimmon",
    "a folder outside": "tamarind",
    "a prompt": "guava",
    "a reply": "lychee",
    "a question": "papaya",
    "an API's error": "kumquat",
    "an ignored file's name": "nectarine",
    "an ignored script's name": "mulberry",
    "an ignored test's name": "bilberry",
    "a step in an ignored plan": "cloudberry",
    "its heading": "elderberry",
    "a step that is ticked there": "lingonberry",
    "a known issue there": "huckleberry",
    "an old entry there": "boysenberry",
    "a line that is added to it": "loganberry",
    "an ignored decision log": "dewberry",
    "an ignored handoff": "barberry",
    "its revision": "serviceberry",
    "a line that comes and goes in a shared plan": "sloe",
    "uncommitted code": "greengage",
    "a prompt in a store": "jackfruit",
    "a reply in a store": "feijoa",
    "a to-do in a store": "rambutan",
    "a command in a store": "soursop",
    "its output": "cherimoya",
    "a file that only a store names": "salak",
    "a conversation's id": "c0ffee",
}
BACKUP = """\
import os, subprocess
print(os.environ["SHOP_NEWS"])
subprocess.run(["false", "--password", os.environ["SHOP_PASS"]], check=True)
"""
TESTS = """\
import os, unittest
class Shop(unittest.TestCase):
    def test_stock(self): self.assertEqual(os.environ["SHOP_STOCK"], "milk")
"""
PRIVATE_PLAN = (
    "# Progress\n\n## Done\n"
    + "".join(f"- [x] Billed boysenberry {hours} hours\n" for hours in range(14))
    + "\n## Known issues\n- The huckleberry contract\n"
    + "\n## Next steps\n- Ask about lingonberry pay\n- [ ] Hire at elderberry\n"
    + "  - [ ] Interview cloudberry\n"
)


def set_up(repo):
    repo.write(".gitignore", "/PROGRESS.md\nDECISIONS.md\nHANDOFF.md\nprivate/\n__pycache__/\n")
    repo.write("backup.py", BACKUP)
    repo.write("test_shop.py", TESTS)
    repo.write("app.py", "1\n")
    repo.write("TODO.md", "- [ ] Paint the door\n")
    repo.write("PROGRESS.md", PRIVATE_PLAN)
    repo.write("DECISIONS.md", "# Decisions\n\n## 2020-01-01: Sell to dewberry\n- Why: cash\n")
    repo.write("HANDOFF.md", "# Handoff\n\nbarberry cancels.\n\n## Next action\n- Call barberry\n")
    repo.write("private/mulberry.sh", "exit 1\n")
    repo.journal("init", "--check", f"tests={PYTHON} -m unittest")
    repo.commit("Start")


def the_person_works(repo, tmp_path):
    repo.journal("in", "Mend the backup")
    repo.append("PROGRESS.md", "- See loganberry\n")
    for _ in range(2):
        repo.spawn("run", "--", sys.executable, "backup.py", "marmalade")
    repo.spawn("run", "--", "sh", "private/mulberry.sh")
    repo.spawn("run", "--", "sh", "-c", "echo 'Error: damson at loquat.txt:12'; exit 2")
    repo.journal("check", code=1)
    repo.journal("done", "Ask about")
    repo.journal("decide", "Back up nightly", "--why", "disks die")
    repo.journal("note", "add", "The backup needs a password")
    repo.journal("handoff", "new", "backup", "--template", "minimal")
    (tmp_path / "body.md").write_text("# Handoff\n\nserviceberry stays.\n")
    repo.journal(
        "handoff", "revise", "handoff", "--reason", "news", "--body", f"{tmp_path}/body.md"
    )
    repo.journal("tidy")
    clock_out(repo, "--next", "Restore a backup", "--commit", summary="Found why it fails")
    repo.journal("in", "Interview cloudberry")
    repo.journal("work", "set", "--next", "Book a room")
    repo.journal("handoff", "new", "rooms", "--template", "minimal")


async def an_agent_works(repo, tmp_path):
    agent = Claude(repo)
    agent.starts()
    agent.send("UserPromptSubmit", prompt="Look into guava")
    agent.edits("private/nectarine.txt")
    agent.edits("app.py", "greengage\n")
    agent.edits("TODO.md", "- [ ] Paint the door\n- [ ] Pick sloe\n")
    agent.runs("pytest -k gooseberry", 1, PYTEST_FAILURE.replace("1 == 2", "'damson' == 2"))
    agent.runs("pytest private", 1, PYTEST_FAILURE.replace("test_app", "private/test_bilberry"))
    agent.runs("docker quince && make quince", 2, "make: no rule for damson")
    agent.runs(f"cd {tmp_path}/tamarind && ./private/mulberry.sh", 1, "damson")
    agent.runs("psql <<EOF\npersimmon\nEOF", 1, "ERROR: persimmon")
    agent.send("Notification", notification_type="permission_prompt", message="Run papaya?")
    agent.says("It was lychee. All tests pass.")
    agent.send("StopFailure", error="kumquat")
    agent.ends()
    repo.git("checkout", "app.py", "TODO.md")
    async with connected(repo) as call:
        await call("resume")
        await call("run_check")
        await call("handoff", topic="stock", description="Read when the stock is off")
        await call("finalize", summary="Looked at the stock")


def agents_work_without_hooks(repo):
    for agent in WRITERS:
        converse(
            repo,
            agent,
            "Look into jackfruit",
            id=f"c0ffee{uuid4().hex[6:]}",
            ago=10,
            edits=[("salak.py", "", "1")],
            commands=[("pytest -k soursop", 1, "ValueError: cherimoya")],
            last_words="It was feijoa. All tests pass.",
            todos=[("Peel rambutan", "pending")],
        )


@pytest.fixture
async def day(empty_repo, tmp_path, monkeypatch):
    repo = empty_repo
    monkeypatch.setenv("SHOP_PASS", "rhubarb")
    monkeypatch.setenv("SHOP_STOCK", "medlar")
    monkeypatch.setenv("SHOP_NEWS", "damson at loquat.txt:12")
    set_up(repo)
    agents_work_without_hooks(repo)
    the_person_works(repo, tmp_path)
    await an_agent_works(repo, tmp_path)
    repo.standup = repo.journal("standup")
    clock_out(repo, "--done", "Interview", "--commit-all", summary="Ended the day")
    repo.commit("Take all that is left", "--allow-empty")
    return repo


def planted_in(text):
    return [source for source, word in PLANTED.items() if word in text.lower()]


async def test_no_planted_word_is_shared_and_this_clone_still_knows_them(day, tmp_path):
    history = day.git("log", "--all", "--patch", "--text", "--format=fuller")
    export = day.journal("export", "markdown")
    notion = day.journal("export", "notion", "--dry-run")
    for shared in (history, export, notion, day.standup, day.journal("standup")):
        assert planted_in(shared) == []

    inside = b"".join(path.read_bytes() for path in day.path.rglob("*") if path.is_file())
    assert [w for w in (b"jackfruit", b"feijoa", b"rambutan", b"cherimoya") if w in inside] == []

    given = ("Mend the backup", "Found why it fails", "Restore a backup", "Back up nightly")
    assert all(words in history and words in export for words in given)
    facts = ("CalledProcessError", "backup.py", "test_shop.Shop.test_stock", "needs a password")
    assert all(words in history for words in facts)
    assert "Restore a backup" in day.standup

    known = [day.journal("show", session["id"]) for session in day.json("log")["sessions"]]
    known += [day.journal("failures"), day.journal("work", "list")]
    words = "marmalade gooseberry rhubarb damson medlar nectarine cloudberry lingonberry loganberry"
    words += " jackfruit feijoa soursop cherimoya salak c0ffee"
    assert [word for word in words.split() if word not in "".join(known)] == []
    for word in ("marmalade", "nectarine", "boysenberry", "cloudberry", "rambutan"):
        assert day.json("search", word)["results"], word

    other = day.clone(tmp_path / "other")
    again = other.spawn("run", "--", sys.executable, "backup.py", "marmalade")
    assert "seen 2 times before" in again.err
    other.write("backup.py", "")
    other.spawn("run", "--", sys.executable, "backup.py", "marmalade")
    statuses = [each["status"] for each in other.json("failures")["failures"]]
    assert statuses.count("resolved") == 1


def test_a_tracked_plan_whose_edits_git_overlooks_is_not_shared_either(repo):
    repo.git("update-index", "--skip-worktree", "PROGRESS.md")
    repo.append("PROGRESS.md", "4. Interview cloudberry\n")
    clock_out(repo, "--done", "Interview", "--commit")
    assert planted_in(repo.git("log", "--patch") + repo.journal("export", "markdown")) == []
    assert repo.json("log")["sessions"][0]["done"] == ["Interview cloudberry"]


def test_the_details_outlive_a_clean_and_an_edit_of_the_record_stands(repo):
    repo.journal("in")
    repo.spawn("run", "--", "true", "marmalade")
    session = clock_out(repo, "--commit")["session"]["id"]
    repo.git("clean", "-fdxq")
    assert "true marmalade" in repo.journal("show", session)
    file = f".journal/sessions/{session}.md"
    repo.write(file, repo.read(file).replace("true …", "something"))
    assert "marmalade" not in repo.journal("show", session)


@pytest.mark.parametrize("is_ignored", [True, False])
def test_a_step_of_a_json_plan_is_shared_only_where_the_plan_is(repo, is_ignored):
    stories = [{"id": f"US-{n}", "title": f"Pick quince {n}", "passes": False} for n in (1, 2)]
    repo.write(".gitignore", "TODO.md\nprd.json\n" if is_ignored else "TODO.md\n")
    repo.write("TODO.md", "- [ ] Call the bank\n")
    repo.write("prd.json", json.dumps({"userStories": stories}, indent=1))
    repo.journal("in", "US-1")
    clock_out(repo, "--done", "US-2")
    shared = [repo.read(file) for file in (*records(repo, "sessions"), *records(repo, "work"))]
    assert ["Pick quince" in text for text in shared] == ([False] if is_ignored else [True, True])


def test_a_file_that_is_ignored_only_after_an_attempt_is_not_named(repo):
    for file in ("app.py", "nectarine.txt"):
        repo.write(file, "changed\n")
        repo.spawn("run", "--", "false")
    repo.write(".gitignore", "nectarine.txt\n")
    clock_out(repo)
    assert repo.read(*records(repo, "failures")).endswith("## Tried\n- changing …\n")
    assert "changing nectarine.txt" in repo.journal("failures")


def test_a_step_of_an_ignored_plan_stays_local_once_the_plan_is_gone(empty_repo):
    empty_repo.write(".gitignore", "TODO.md\n")
    empty_repo.write("PROGRESS.md", "# Progress\n\n## Next steps\n- Tune the pump\n")
    empty_repo.commit("Start")
    empty_repo.write("TODO.md", "- [ ] Ring the walrus\n")
    empty_repo.journal("in")
    empty_repo.journal("done", "Ring the walrus")
    (empty_repo.path / "TODO.md").unlink()
    empty_repo.journal("out", "--no-check", "--summary", "Made calls")
    empty_repo.commit("Record")
    assert "Made calls" in empty_repo.git("log", "-p")
    assert "walrus" not in empty_repo.git("log", "-p") + empty_repo.journal("export", "markdown")
    assert empty_repo.json("log")["sessions"][0]["done"] == ["Ring the walrus"]
