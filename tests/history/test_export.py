import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from journal.evidence import CheckState
from journal.history.export import Page, PageBlock, markdown
from journal.sessions.finished import write_session
from journal.sessions.model import Session


def record(repo, day, summary, **fields):
    at = f"2026-02-{day:02}T12:00:00"
    session = Session(f"202602{day:02}T120000.000Z-test", summary, started=at, ended=at, **fields)
    repo.write(f".journal/sessions/{session.id}.md", write_session(session))


@pytest.fixture
def repo(repo):
    record(repo, 2, "Sketched the export", actor="claude", branch="main", seconds=600)
    record(
        repo,
        3,
        "Moved rendering to a worker",
        actor="Demo User",
        branch="worker",
        seconds=5400,
        commits=("4f2a91c",),
        files=("worker.py",),
        checks=(CheckState("tests", result="failed", passed=57, total=58),),
        done=("PDF rendering",),
    )
    record(repo, 9, "Tuned the queue", actor="claude", branch="main")
    return repo


def test_a_past_range_holds_its_own_sessions_and_decisions_and_marks_claims(repo):
    text = repo.journal("export", "markdown", "--since", "2026-02-03", "--until", "2026-02-08")
    assert text.partition("\nCommits and files are as git saw them")[0] == (
        "# Journal of project, 2026-02-03 to 2026-02-08\n\n"
        "1 session by Demo User, 1:30 on the clock.\n\n"
        "## Done\n\n- PDF rendering\n\n"
        "## Decisions\n\n"
        "- Render PDFs in a worker; why: a render takes up to 4 s; "
        "rejected: render in the request\n\n"
        "## Sessions\n\n### 2026-02-03 12:00 · Demo User · worker\n\n"
        "Moved rendering to a worker\n\n"
        "- Commits: `4f2a91c`\n- Files: `worker.py`\n"
        "- Checks at the time: tests failed 57/58\n"
    )


def test_a_stand_up_ends_with_what_is_open_now(repo):
    repo.journal("out", "--summary", "Fixed the empty month", "--done", "empty file")
    text = repo.journal("export", "markdown", "--since", "yesterday")
    assert "## Done\n\n- Return an empty file for an empty month\n" in text
    assert "## Next steps now\n\n- Add an `include_drafts` parameter\n" in text
    assert "Tuned the queue" not in text


def test_a_pull_request_takes_one_branch(repo):
    report = repo.json("export", "markdown", "--branch", "worker")
    assert report["sessions"] == 1
    assert "Store money" not in report["text"]


def test_a_branch_is_matched_by_its_whole_name_and_through_a_rename(repo):
    for day, branch in enumerate(("fix-1", "fix-12", "hotfix-1", "FIX-1", "draft"), 10):
        record(repo, day, f"Work on {branch}", branch=branch)
    repo.git("branch", "draft")
    repo.git("branch", "-m", "draft", "fix-1")
    lines = repo.journal("export", "markdown", "--branch", "fix-1").splitlines()
    assert [line for line in lines if line.startswith("Work on")] == [
        "Work on fix-1",
        "Work on draft",
    ]


def test_nothing_of_an_ignored_plan_or_log_is_exported(repo):
    repo.git("rm", "-q", "--cached", "PROGRESS.md", "DECISIONS.md")
    repo.write(".gitignore", "PROGRESS.md\nDECISIONS.md\n")
    record(repo, 10, "Chose", decisions=("Render PDFs in a worker",))
    text = repo.journal("export", "markdown")
    assert "## Decisions\n\n- Render PDFs in a worker\n\n## Sessions" in text
    assert "empty file" not in text


def test_only_what_markdown_would_misread_is_escaped(repo):
    record(repo, 10, "Moved __init__.py and *args to snake_case.py: 2 * 3 < 7 [sic] & C:\\dir, $5")
    assert (
        r"Moved \_\_init\_\_.py and \*args to snake_case.py: 2 * 3 < 7 [sic] & C:\dir, $5"
        in repo.journal("export", "markdown")
    )


PIECES = [*"_*~`\\<>&;#![]()-+=|:.$@1aé ", " ", "a", "__", "**", "amp", "`a`", "http://a.b"]


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=9)
    .map(lambda p: " ".join("".join(p).split()))
    .filter(bool),
    st.sampled_from(["paragraph", "bullet", "subheading"]),
)
@example("__init__.py", "bullet")
@example("[a](b) ~~c~~ &amp; <a@b.c>", "paragraph")
@example("- -", "bullet")
@example("C #", "subheading")
def test_a_markdown_reader_shows_any_text_as_it_was_typed(text, kind):
    source = markdown(Page("Title", (PageBlock(kind, text),), 0))
    tokens = MarkdownIt().enable(["strikethrough", "table"]).parse(source)[3:]
    assert len(tokens) == (7 if kind == "bullet" else 3)
    (inline,) = (token.children for token in tokens if token.type == "inline")
    assert {each.type for each in inline} <= {"text", "code_inline"}
    shown = "".join(
        each.markup + each.content + each.markup if each.type == "code_inline" else each.content
        for each in inline
    )
    assert shown.replace(" ", "") == text.replace(" ", "")


def test_the_output_file_gets_the_report_and_is_never_a_journal_file(repo):
    report = repo.journal("export", "markdown", "--output", "week.md", "--dry-run")
    assert not (repo.path / "week.md").exists()
    assert "3 sessions to week.md" in repo.journal("export", "markdown", "--output", "week.md")
    assert repo.read("week.md") == report

    before = repo.read("PROGRESS.md")
    assert "own files" in repo.run("export", "markdown", "--output", "PROGRESS.md").err
    assert repo.read("PROGRESS.md") == before


def test_users_text_stays_text_and_loses_its_secrets(repo):
    done = ("1. `<b>` <img src=x> ![a](b)", "Set API_TOKEN=s3cr3tValue123 \x1b[31m")
    record(repo, 10, "# Not a heading", done=done)
    repo.journal("export", "markdown", "--output", "out.md")
    text = repo.read("out.md")
    assert "\n\\# Not a heading" in text
    assert "- 1\\. `<b>` \\<img src=x> !\\[a]\\(b)\n" in text
    assert "s3cr3t" not in text
    assert "\x1b" not in text


def test_a_damaged_session_is_named_and_hides_no_other(repo):
    repo.write(".journal/sessions/20260204T120000.000Z-bad.md", "no front matter")
    outcome = repo.run("export", "markdown")
    assert "Z-bad.md" in outcome.err
    assert "3 sessions" in outcome.out


@pytest.mark.parametrize(
    "flags", [("--since", "soon"), ("--since", "today", "--until", "yesterday"), ("--parent", "x")]
)
def test_a_wrong_request_is_wrong_usage(repo, flags):
    assert repo.run("export", "markdown", *flags).code == 2
