"""Other writers, undo, links, and what a clone may bring along."""

import os
import shutil
import subprocess
import sys

import pytest

from journal.clock.clock_out import ClockOut, plan_clock_out
from journal.decisions.model import Decision
from journal.errors import JournalError
from journal.progress.actions import plan_add, plan_done
from journal.repo.edits import splicing
from journal.repo.transaction import apply
from journal.repo.writing import write
from journal.sessions.caller import THE_PERSON
from journal.sessions.model import Caller
from journal.text.lines import Splice
from tests.project import clock_out, replace, snapshot, texts
from tests.repository import COMMAND


def test_twenty_processes_adding_at_once_lose_nothing(empty_repo):
    steps = [f"Step {number}" for number in range(20)]
    adding = [
        subprocess.Popen([COMMAND, "add", "next", step], cwd=empty_repo.path) for step in steps
    ]
    assert [process.wait() for process in adding] == [0] * 20
    assert sorted(texts(empty_repo, "next")) == sorted(steps)


def test_a_dead_process_holds_no_lock(repo):
    script = (
        "from journal.repo.lock import locked; from journal.repo.workspace import Workspace\n"
        "with locked(Workspace.find()): print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], cwd=repo.path, **pipes) as holder:
        assert holder.stdout.readline()
        assert repo.run("next").code == 0
        holder.kill()
    repo.journal("add", "next", "More")


def test_an_editor_s_save_between_preview_and_write_survives(repo):
    plan = plan_add(repo.workspace, Caller(), "next", "Ours")
    repo.append("PROGRESS.md", "4. Theirs\n")
    apply(repo.workspace, plan)
    assert repo.read("PROGRESS.md").endswith("4. Theirs\n5. Ours\n")
    repo.journal("undo")
    assert repo.read("PROGRESS.md").endswith("4. Theirs\n")


def test_an_editor_s_save_in_the_middle_of_a_write_survives(repo, monkeypatch):
    saves = ["4. Theirs\n"]
    monkeypatch.setattr(os, "fsync", lambda _: saves and repo.append("PROGRESS.md", saves.pop()))
    repo.journal("add", "next", "Ours")
    assert repo.read("PROGRESS.md").endswith("4. Theirs\n5. Ours\n")


def test_a_true_conflict_is_refused(repo):
    plan = plan_done(repo.workspace, Caller(), "document")
    replace(repo, "PROGRESS.md", "Document the", "Drop the")
    before = repo.read("PROGRESS.md")
    with pytest.raises(JournalError, match="Document the export endpoint"):
        apply(repo.workspace, plan)
    assert repo.read("PROGRESS.md") == before


def test_one_file_can_hold_both_progress_and_decisions(empty_repo):
    empty_repo.write("NOTES.md", "## Next\n- One\n\n## Decisions\n- 2026-01-02: Use cents\n")
    config = '[files]\nprogress = "NOTES.md"\ndecisions = "NOTES.md"\n'
    empty_repo.write(".journal/config.toml", config)
    request = ClockOut("Worked", next=("Two",), decisions=(Decision("Use cursors"),))
    apply(empty_repo.workspace, plan_clock_out(empty_repo.workspace, Caller(), request).plan)
    assert "- Two" in empty_repo.read("NOTES.md") and "Use cursors" in empty_repo.read("NOTES.md")


def test_modes_and_links_within_the_repository_are_kept(repo):
    repo.write("notes/plan.md", repo.read("PROGRESS.md"))
    target, link = repo.path / "notes/plan.md", repo.path / "PROGRESS.md"
    target.chmod(0o640)
    link.unlink()
    link.symlink_to("notes/plan.md")
    repo.commit("Link")
    clock_out(repo, "--next", "More", "--commit")
    assert link.is_symlink() and "More" in target.read_text()
    assert target.stat().st_mode & 0o777 == 0o640
    assert repo.git("status", "--porcelain") == ""


def test_a_read_only_file_is_not_replaced(repo):
    (repo.path / "PROGRESS.md").chmod(0o444)
    outcome = repo.run("out", "--summary", "Worked", "--next", "More")
    assert "PROGRESS.md cannot be written: the file is read-only" in outcome.err
    assert repo.git("status", "--porcelain") == ""


def test_undo_restores_the_bytes_several_steps_back(empty_repo):
    empty_repo.write("PROGRESS.md", "## Next\r\n* 하나\r\n* Two".encode("utf-16"))
    states = []
    for command in ("in Task", "done two", "decide Cents", "out --summary Worked --next More"):
        states.append(snapshot(empty_repo.path, local=False))
        empty_repo.journal(*command.split())
    for state in reversed(states):
        empty_repo.journal("undo")
        assert snapshot(empty_repo.path, local=False) == state
    empty_repo.journal("undo", code=1)


def test_undo_refuses_to_overwrite_a_later_edit(repo):
    clock_out(repo, "--next", "Ours")
    repo.append("PROGRESS.md", "5. Theirs\n")
    before = snapshot(repo.path, local=False)
    assert "PROGRESS.md was edited after" in repo.run("undo").err
    assert snapshot(repo.path, local=False) == before


def test_undo_still_works_after_the_project_is_moved(repo, tmp_path):
    repo.journal("add", "next", "More")
    moved = type(repo)(repo.path.rename(tmp_path / "moved"))
    moved.journal("undo")
    assert moved.git("status", "--porcelain") == ""


@pytest.mark.parametrize("by", ["link", "config"])
def test_a_way_out_of_the_repository_needs_approval(empty_repo, tmp_path, by):
    outside = tmp_path / "outside.md"
    outside.write_text("## Next\n- Private\n")
    if by == "link":
        (empty_repo.path / "PROGRESS.md").symlink_to(outside)
    else:
        empty_repo.write(".journal/config.toml", '[files]\nprogress = "../outside.md"\n')
    for command in ("status", "brief", "add next More", "out --summary Worked", "next"):
        outcome = empty_repo.run(*command.split())
        assert "Private" not in outcome.out and "leads out" in outcome.out + outcome.err
    assert outside.read_text() == "## Next\n- Private\n"
    empty_repo.journal(*outcome.err.rpartition("run: journal ")[2].split())
    clock_out(empty_repo, "--next", "More", "--commit")
    assert outside.read_text() == "## Next\n- More\n- Private\n"


def test_one_approval_covers_a_journal_folder_kept_elsewhere(repo, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (repo.path / ".journal").symlink_to(tmp_path / "elsewhere")
    assert repo.run("in", "Task").err.endswith("journal trust .journal\n")
    assert os.listdir(tmp_path / "elsewhere") == []
    repo.journal("trust", ".journal")
    repo.journal("in", "Task")
    assert clock_out(repo)["session"]["task"] == "Task"


def test_git_s_own_folder_counts_as_outside(repo):
    repo.write(".journal/config.toml", '[files]\nprogress = ".git/hooks/pre-commit"\n')
    repo.journal("add", "next", "More", code=1)
    assert not (repo.path / ".git/hooks/pre-commit").exists()


@pytest.mark.parametrize(
    ("link", "target"),
    [
        ("local", "src"),
        ("local/staged", "src"),
        ("local/cache", "src"),
        ("local/cache/progress.json", "src/main.py"),
        ("local/open/person.events", "src/main.py"),
        ("local/last-clock-out.json", "src/main.py"),
    ],
)
def test_a_link_among_the_local_files_cannot_reach_the_work(repo, link, target):
    repo.write("src/main.py", "precious\n")
    path = repo.path / ".journal" / link
    path.parent.mkdir(parents=True)
    path.symlink_to(repo.path / target)
    for command in ("status", "in", "run -- true", "out --summary Worked"):
        repo.run(*command.split())
    assert snapshot(repo.path / "src") == {"main.py": b"precious\n"}


def test_plans_and_caches_that_came_with_a_clone_are_not_used(repo, tmp_path):
    repo.journal("add", "next", "Planted")
    repo.journal("status")
    repo.git("checkout", "PROGRESS.md")
    repo.write(".journal/local/pending", (repo.path / ".journal/local/undo/1").read_bytes())
    shutil.copytree(repo.path / ".git/journal-cache", repo.path / ".journal/local/cache")
    repo.git("add", "-f", ".journal/local")
    repo.commit("Everything")
    clone = repo.clone(tmp_path / "clone")
    assert "Planted" not in texts(clone, "next")
    clone.git("rm", "-rqf", "--cached", ".journal/local")
    assert "Planted" not in texts(clone, "next")
    clone.journal("undo", code=1)
    clone.append("PROGRESS.md", "4. Planted\n")
    assert texts(clone, "next")[-1] == "Planted"


def test_a_repository_that_was_renamed_is_not_recreated(repo):
    workspace = repo.workspace
    repo.path.rename(repo.path.with_name("renamed"))
    with pytest.raises(JournalError, match="moved or deleted"):
        write(workspace, lambda now: plan_add(now, THE_PERSON, "next", "Ship it"))
    assert not repo.path.exists()


def test_nor_is_the_folder_that_held_the_progress_file(repo):
    repo.write(".journal/config.toml", '[files]\nprogress = "notes/plan.md"\n')
    repo.journal("add", "next", "Ship it")
    repo.commit("Plan")
    repo.git("mv", "notes", "plans")
    assert "notes/ was moved or deleted" in repo.run("add", "next", "More").err
    assert not (repo.path / "notes").exists()


def test_undo_copies_have_a_bound(repo):
    repo.append("PROGRESS.md", f"\n## Notes\n```\n{'x' * 1_000_000}\n```\n")
    for number in range(10):
        repo.journal("add", "next", f"Step {number}")
    copies = list((repo.path / ".journal/local/undo").iterdir())
    assert 1 < len(copies) < 10
    assert sum(copy.stat().st_size for copy in copies) <= 16 * 1024 * 1024
    assert "Step 9" in repo.journal("undo")


def test_tidy_shrinks_a_file_that_is_past_the_limit(empty_repo):
    output = f"```\n{('x' * 999 + chr(10)) * 500}```\n"
    days = [f"## 2026-03-{day:02}\n- Worked on day{day}\n{output}" for day in range(1, 19)]
    empty_repo.write("PROGRESS.md", "\n".join([*days, "Next: ship it\n"]))
    assert "journal tidy" in empty_repo.run("next").err
    empty_repo.journal("tidy")
    assert empty_repo.journal("next") == "ship it\n"
    assert empty_repo.json("search", "day2")["results"]


def test_an_edit_that_would_change_a_byte_outside_its_splices_is_refused(repo):
    """This encoding writes a letter and the accent after it as one other letter."""
    repo.write(".journal/config.toml", '[files]\nencoding = "shift_jisx0213"\n')
    repo.write("notes.md", "か\n".encode("shift_jisx0213"))
    with pytest.raises(JournalError, match="without changing other bytes"):
        splicing(repo.workspace, "notes.md", lambda text: [Splice(1, 1, "\u309a")])
