"""A revision loses no text, and is shared only where its handoff is."""

import pytest

from tests.handoffs.test_handoffs import OURS, THEIRS, handoffs, with_body

BEFORE, AFTER = "# Handoff\n\nCustomer Zebra may cancel.\n", "# Handoff\n\nZebra is leaving.\n"


def revise(repo, topic, body):
    return with_body(repo, body, "revise", topic, "--reason", "update")


def committed(repo):
    repo.journal("out", "--summary", "Worked", "--commit")
    return repo.git("log", "-p")


def ignored(repo, tmp_path):
    repo.write(".git/info/exclude", "HANDOFF.md\n")
    repo.write("HANDOFF.md", BEFORE)
    return "handoff"


def own_and_ignored(repo, tmp_path):
    repo.write(".git/info/exclude", "handoff-paging.md\n")
    with_body(repo, BEFORE, "new", "paging")
    return "paging"


def linked_to_an_ignored_file(repo, tmp_path):
    repo.write(".git/info/exclude", "mine/\n")
    repo.write("mine/notes.md", BEFORE)
    (repo.path / "HANDOFF.md").symlink_to("mine/notes.md")
    return "handoff"


def linked_out_of_the_repository(repo, tmp_path):
    (tmp_path / "mine.md").write_text(BEFORE)
    (repo.path / "HANDOFF.md").symlink_to(tmp_path / "mine.md")
    repo.journal("trust", "HANDOFF.md")
    return "handoff"


def with_changes_that_git_overlooks(repo, tmp_path):
    repo.write("HANDOFF.md", "# Handoff\n")
    repo.commit("Add an empty handoff")
    repo.git("update-index", "--skip-worktree", "HANDOFF.md")
    repo.write("HANDOFF.md", BEFORE)
    return "handoff"


def never_added(repo, tmp_path):
    repo.write("thoughts/shared/handoffs/2026-03-09_call.md", BEFORE)
    return "2026-03-09_call"


@pytest.mark.parametrize(
    "write_handoff",
    [
        ignored,
        own_and_ignored,
        linked_to_an_ignored_file,
        linked_out_of_the_repository,
        with_changes_that_git_overlooks,
        never_added,
    ],
)
def test_the_revision_of_an_unshared_handoff_stays_in_this_clone(repo, tmp_path, write_handoff):
    topic = write_handoff(repo, tmp_path)
    revise(repo, topic, AFTER)
    assert "Zebra" not in committed(repo)
    assert "-Customer Zebra may cancel." in repo.journal("show", topic)
    assert "revision" in {hit["kind"] for hit in repo.json("search", "cancel")["results"]}


def test_text_from_before_a_handoff_was_shared_is_not_shared_with_it(repo, tmp_path):
    ignored(repo, tmp_path)
    repo.journal("handoff", "revise", "handoff", "--reason", "first")
    repo.write(".git/info/exclude", "")
    revise(repo, "handoff", "# Handoff\n\nA customer may cancel.\n")
    history = committed(repo)
    assert "A customer may cancel." in history and "Zebra" not in history


def test_the_revision_of_a_shared_handoff_reaches_a_clone(repo, tmp_path):
    repo.write("HANDOFF.md", BEFORE)
    revise(repo, "handoff", AFTER)
    committed(repo)
    assert "-Customer Zebra may" in repo.clone(tmp_path / "clone").journal("show", "handoff")


def test_a_private_journal_keeps_its_revisions_with_its_handoffs(repo):
    repo.journal("init", "--private")
    with_body(repo, BEFORE, "new", "paging")
    revise(repo, "paging", AFTER)
    assert len(list(repo.path.glob(".journal/handoffs/revisions/paging-*.md"))) == 1


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("ghp_" + "a1B2" * 9, "a1B2a1B2"),
        ("DB_PASSWORD=hunter2hunter2", "hunter2"),
        ("-----BEGIN PRIVATE KEY-----\n" + "MIIEvQ\n" * 9 + "-----END PRIVATE KEY-----", "MIIEvQ"),
    ],
)
def test_a_secret_that_a_revision_removes_is_not_kept_in_it(repo, text, secret):
    about = f"Use {text.splitlines()[0]}"
    with_body(repo, f"Log in with\n{text}\n", "new", "paging", "--description", about)
    with_body(repo, "Log in.\n", "revise", "paging", "--reason", "tidy", "--description", "Paging")
    assert secret not in committed(repo)
    assert "-Log in with\n" in repo.journal("show", "paging")


def test_a_line_that_was_added_by_hand_and_then_replaced_is_kept_and_pointed_out(repo):
    with_body(repo, "Search is slow.\n", "new", "paging")
    repo.append(OURS, "The cache is innocent.\n")
    assert "lines that were edited in the file" in revise(repo, "paging", "It is the ranking.\n")
    assert (
        "@@ Edited in the file @@\n@@ -1,1 +1,2 @@\n Search is slow.\n+The cache is innocent.\n"
        "@@ Then replaced @@\n@@ -1,2 +1,1 @@\n-Search is slow.\n-The cache is innocent.\n"
        "+It is the ranking.\n"
    ) in repo.journal("show", "paging")
    assert revise(repo, "paging", "It is the index.\n") == "Revised paging: update\n"


def test_a_texts_front_matter_is_stored_or_said_not_to_be(repo):
    said = with_body(repo, "---\nowner: Dana\ndescription: Old\n---\nText\n", "new", "paging")
    assert "Not stored, of the front matter: owner." in said
    said = revise(repo, "paging", "---\ndescription: New\nlinks: [a1]\nstatus: done\n---\nMore\n")
    assert "Not stored, of the front matter: status." in said
    handoff = handoffs(repo)["paging"]
    assert (handoff["description"], handoff["links"]) == ("New", ["a1"])
    assert revise(repo, "paging", repo.read(OURS) + "Still more\n") == "Revised paging: update\n"


def test_a_resolved_handoff_is_taken_up_again(repo):
    with_body(repo, "Search is slow.\n", "new", "paging")
    repo.journal("handoff", "resolve", "paging")
    commit = handoffs(repo)["paging"]["commit"]
    assert "journal handoff start paging" in repo.run("handoff", "new", "paging").err
    assert "journal handoff start paging" in revise(repo, "paging", "Slow again.\n")
    assert repo.journal("handoff", "start", "paging").startswith("In progress: paging\n")
    handoff = handoffs(repo)["paging"]
    assert (handoff["status"], handoff["commit"]) == ("IN PROGRESS", None)
    assert handoff["revisions"][-1]["reason"] == f"taken up again; it was resolved in {commit}"
    assert "- paging" in repo.journal("brief") and "\ncommit:" not in repo.read(OURS)


def test_somebody_elses_handoff_is_taken_up_again_in_its_own_style(repo):
    repo.write("HANDOFF.md", THEIRS)
    repo.journal("handoff", "resolve", "handoff")
    repo.journal("handoff", "start", "handoff")
    at, reason = handoffs(repo)["handoff"]["revisions"][-1].values()
    expected = THEIRS.replace("blamed)\n", f"blamed)\n- Revised: {at} ({reason})\n")
    assert repo.read("HANDOFF.md") == expected


def test_taking_up_a_handoff_whose_files_are_gone_says_that_it_is_not_offered(repo):
    with_body(repo, "See `app.py`.\n", "new", "paging")
    repo.git("rm", "-q", "app.py")
    assert "No brief offers it until" in repo.journal("handoff", "start", "paging")
