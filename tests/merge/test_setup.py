import pytest


def config(repo):
    return repo.read(".git/config")


@pytest.mark.parametrize(
    "before", [None, b"*.png binary\n", b"* text\r\n# caf\xc3\xa9\r\n*.a -diff"]
)
def test_setting_up_twice_changes_nothing_and_removing_restores_every_byte(repo, before):
    attributes, git_config = repo.path / ".gitattributes", config(repo)
    if before:
        attributes.write_bytes(before)
    repo.journal("setup", "git")
    once = attributes.read_bytes(), config(repo)
    assert repo.git("check-attr", "merge", "PROGRESS.md").endswith("journal")

    assert "already" in repo.journal("setup", "git")
    assert (attributes.read_bytes(), config(repo)) == once

    repo.journal("setup", "git", "--remove")
    assert (attributes.read_bytes() if attributes.exists() else None) == before
    assert config(repo) == git_config


def test_a_dry_run_shows_the_block_and_writes_nothing(repo):
    before = config(repo)
    assert "+/PROGRESS.md merge=journal" in repo.journal("setup", "git", "--dry-run")
    assert (config(repo), repo.git("status", "--porcelain")) == (before, "")


def test_the_block_names_the_files_where_they_are(repo):
    repo.write(".journal/config.toml", '[files]\nprogress = "my notes/[now] état.md"\n')
    repo.journal("setup", "git")
    assert repo.git("check-attr", "merge", "my notes/[now] état.md").endswith("journal")
    assert repo.git("check-attr", "merge", "vendor/DECISIONS.md").endswith("unspecified")


def test_the_block_names_the_owners_other_progress_files_but_none_that_git_ignores(repo):
    repo.write(".gitignore", "HANDOFF.md\n")
    for file in ("TODO.md", "HANDOFF.md"):
        repo.write(file, "# Notes\n\n- [ ] Parse\n- [ ] Print\n")
    repo.commit("Keep notes")
    repo.journal("setup", "git")
    named = [line.split()[0] for line in repo.read(".gitattributes").splitlines()[1:4]]
    assert named == ["/PROGRESS.md", "/TODO.md", "/DECISIONS.md"]


def test_doctor_tells_a_new_clone_to_set_the_driver_up(repo, tmp_path):
    repo.journal("setup", "git")
    repo.commit("Merge by item")
    clone = repo.clone(tmp_path / "clone")
    assert "journal setup git" in clone.journal("doctor")
    clone.journal("setup", "git")
    assert "journal setup git" not in clone.journal("doctor")
    assert clone.git("status", "--porcelain") == ""
