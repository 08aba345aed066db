"""The hook after an edit is quick because of what it does not load. It must be right, too."""

import subprocess
import sys

import pytest

from tests.agents.replay import VENDORS, Claude
from tests.repository import COMMAND, Repository

HEAVY = {"textual", "rich", "mcp", "git", "watchdog", "widgets", "journal.tui"}
COSTLY = {"typing", "argparse", "subprocess", "datetime", "hashlib"}
RUN = """\
import re, sys  # as the installed command does
before = set(sys.modules)
from session_journal_launcher import main
code = main()
print(*set(sys.modules) - before, file=sys.stderr)
sys.exit(code)
"""


def loaded(repo, *arguments, stdin=""):
    done = subprocess.run(
        [sys.executable, "-c", RUN, *arguments],
        cwd=repo.path,
        input=stdin,
        capture_output=True,
        text=True,
        check=True,
    )
    return set(done.stderr.split())


def edit_payload(agent, file):
    return agent.payload("PostToolUse", tool_name="Edit", tool_input={"file_path": file})


@pytest.fixture
def scoped(repo):
    repo.journal("work", "start", "Paging")
    repo.journal("work", "set", "--scope", "api/**/*.py")
    return repo


def test_no_hook_brief_or_status_line_loads_the_app_mcp_or_gitpython(repo):
    agent = Claude(repo)
    failure = {"tool_name": "Bash", "tool_input": {"command": "make"}, "error": "Exit code 2\nno"}
    payloads = (
        agent.payload("SessionStart"),
        edit_payload(agent, "app.py"),
        agent.payload("PostToolUseFailure", **failure),
        agent.payload("SessionEnd"),
    )
    for payload in payloads:
        assert not loaded(repo, "hook", "claude", stdin=payload) & HEAVY
    assert not (loaded(repo, "brief") | loaded(repo, "statusline")) & HEAVY


def test_a_repeated_brief_loads_no_parser_and_an_edit_of_the_same_size_counts(scoped):
    scoped.journal("note", "add", "A fact")
    scoped.write(".journal/config.toml", '[checks]\nlint = "true"\n')
    readers = {"yaml", "frontmatter", "charset_normalizer", "tomllib", "journal.text.outline.scan"}
    assert loaded(scoped, "brief") >= readers
    assert not loaded(scoped, "brief") & readers
    scoped.write(".journal/config.toml", '[checks]\nmypy = "true"\n')
    assert "mypy" in scoped.json("brief")["text"]


@pytest.mark.parametrize("vendor", VENDORS)
def test_the_hook_after_an_edit_loads_next_to_nothing(scoped, vendor):
    agent = vendor(scoped)
    agent.starts()
    agent.edits("stray.py")
    payloads = []
    agent.send = lambda event, **fields: payloads.append(agent.payload(event, **fields)) or ""
    agent.edits('api/v1/페이지 "1".py'), agent.edits("stray.py")
    for payload in payloads:
        modules = loaded(scoped, "hook", vendor.name, stdin=payload)
        assert not modules & COSTLY and len(modules) < 30
    assert agent.seen()[1:] == [
        ("edit", 'api/v1/페이지 "1".py', None, ""),
        ("edit", "stray.py", None, "outside the scope"),
    ]


def test_a_hand_edit_of_the_scope_counts_at_once(scoped):
    agent = Claude(scoped)
    agent.starts()
    assert agent.edits("api/a.py") == ""
    (file,) = (scoped.path / ".journal/work").iterdir()
    file.write_text(file.read_text().replace("api/", "web/"))
    assert "outside" in agent.edits("api/a.py")
    file.unlink()
    assert agent.edits("other.py") == ""


def test_a_branch_switch_counts_at_once(repo):
    repo.git("switch", "-qc", "paging")
    repo.journal("work", "start", "Paging")
    repo.journal("work", "set", "--scope", "api")
    repo.git("switch", "-q", "main")
    agent = Claude(repo)
    agent.starts()
    assert agent.edits("a.py") == ""
    repo.git("switch", "-q", "paging")
    assert "outside" in agent.edits("a.py")


def test_a_worktree_has_its_own_session_on_the_quick_path(repo, tmp_path):
    repo.git("worktree", "add", "-q", str(tmp_path / "second"))
    second = Repository(tmp_path / "second")
    agent = Claude(second)
    agent.starts()
    assert not loaded(second, "hook", "claude", stdin=edit_payload(agent, "app.py")) & COSTLY
    assert len(agent.seen()) == 1 and not (repo.path / ".journal").exists()


def test_edits_outside_the_repository_are_not_recorded(repo, tmp_path):
    (repo.path / "link").symlink_to(tmp_path)
    agent = Claude(repo)
    agent.starts()
    for path in (str(tmp_path / "plan.md"), "../plan.md", "link/plan.md", ".git/config"):
        agent.reports_edit(path)
    assert agent.seen() == []


@pytest.mark.parametrize("linked", [".journal/local/open/agent-c-1.events", ".journal/local"])
def test_no_event_is_written_through_a_link_that_leads_out(repo, tmp_path, linked):
    agent = Claude(repo)
    agent.starts(), agent.edits("a.py")
    (repo.path / linked).rename(tmp_path / "outside")
    (repo.path / linked).symlink_to(tmp_path / "outside")
    agent.edits("b.py")
    outside = [tmp_path / "outside", *(tmp_path / "outside").rglob("*")]
    assert not [path for path in outside if path.is_file() and b"b.py" in path.read_bytes()]


def test_hooks_that_arrive_together_open_one_session_and_lose_nothing(repo):
    agent = Claude(repo)
    hooks = [
        subprocess.Popen([COMMAND, "hook", "claude"], cwd=repo.path, stdin=subprocess.PIPE)
        for _ in range(6)
    ]
    for number, hook in enumerate(hooks):
        hook.stdin.write(edit_payload(agent, f"{number}.py").encode())
        hook.stdin.close()
    assert [hook.wait() for hook in hooks] == [0] * 6
    assert sorted(event[1] for event in agent.seen()) == [f"{number}.py" for number in range(6)]


@pytest.mark.parametrize("vendor", VENDORS)
def test_the_hook_after_a_command_that_passed_loads_little_and_still_redacts(repo, vendor):
    agent = vendor(repo)
    agent.starts()
    payloads = []
    agent.send = lambda event, **fields: payloads.append(agent.payload(event, **fields)) or ""
    agent.runs(f"ls {repo.path}/api"), agent.runs("API_TOKEN=PRIVATE1234567890 ./deploy")
    for payload in payloads:
        assert "journal.repo" not in loaded(repo, "hook", vendor.name, stdin=payload)
    listing, deploy = agent.seen()
    assert listing == ("command", "ls api", 0, "") and "PRIVATE" not in deploy[1]
