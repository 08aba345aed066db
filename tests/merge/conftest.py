import pytest

from journal.merge.documents import merge_journal
from tests.repository import Repository


@pytest.fixture(scope="session")
def merge(tmp_path_factory):
    """Merges a base, an older side and a newer one."""
    git = Repository.create(tmp_path_factory.mktemp("merge") / "project").workspace.git
    return lambda base, older, newer, kind="progress": merge_journal(
        git, (base, older, newer), kind
    )
