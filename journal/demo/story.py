"""Two weeks in the life of the example. It ends with a bug, a false claim and a question."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from journal.checks.actions import plan_checks
from journal.checks.store import approve_checks
from journal.demo import project
from journal.demo.stage import Stage
from journal.handoffs.actions import plan_new_handoff, plan_resolution, plan_revision
from journal.machine import user_state
from journal.notes.actions import plan_note
from journal.progress.actions import plan_add
from journal.repo.model import Check
from journal.repo.workspace import Workspace
from journal.text.moments import pretended_time
from journal.work.actions import WorkUpdate, plan_update


def _before_the_journal(stage: Stage, checks: Sequence[Check]) -> None:
    stage.go_back(13, 10)
    stage.save({"README.md": project.README, ".gitignore": "__pycache__/\n", "api/__init__.py": ""})
    stage.commit("Start the shop's API")
    stage.save({"api/catalogue.py": project.CATALOGUE, "api/settings.py": project.SETTINGS})
    stage.commit("Add the product catalogue", after=50)
    stage.go_back(11, 15)
    stage.save({"tests/__init__.py": "", "tests/test_catalogue.py": project.CATALOGUE_TESTS})
    stage.save({"docs/api.md": "# API\n\n`GET /products` lists the catalogue.\n"})
    stage.save({"PROGRESS.md": project.PROGRESS})
    stage.do(plan_checks, checks)
    approve_checks(stage.workspace, checks)
    stage.commit("Test and describe the catalogue", after=35)


def _soft_deletes(stage: Stage) -> None:
    stage.go_back(8, 9)
    stage.clock_in("Soft deletes for products")
    stage.save({"api/catalogue.py": project.SOFT_DELETES}, after=6)
    stage.decide(
        "Soft deletes",
        "old orders must still show their products",
        "deleting rows (it breaks order history)",
        "every query leaves deleted products out",
    )
    stage.commit("Hide deleted products", after=64)
    stage.check()
    stage.clock_out("Deleted products stay in old orders", done="Soft deletes")


def _search(stage: Stage) -> None:
    stage.go_back(6, 14)
    stage.clock_in("Search by name", agent="claude")
    stage.save(
        {"api/search.py": project.SEARCH, "tests/test_search.py": project.SEARCH_TESTS}, after=2
    )
    stage.decide("Cache search results", "search is slow on a large catalogue", "a search index")
    stage.commit("Search products by name", after=38)
    stage.do(
        plan_new_handoff,
        "slow-search",
        description="Search takes seconds on a large catalogue",
        body=project.SLOW_SEARCH_CAPTURED,
    )
    stage.clock_out("Search works, but slowly", done="Search by name", next="Make search fast")

    stage.go_back(5, 11)
    stage.clock_in("Make search fast", agent="codex")
    stage.save({"api/search.py": project.QUICK_SEARCH}, after=1)
    reason = "a profile showed that the wrong function was blamed"
    stage.do(plan_revision, "slow-search", reason, body=project.SLOW_SEARCH_REVISED)
    stage.decide(
        "Search without a cache",
        "queries rarely repeat",
        "a result cache (3% of lookups hit it)",
        supersedes="Cache search results",
    )
    stage.commit("Split the query once", after=27)
    stage.do(plan_resolution, "slow-search")
    stage.check()
    stage.clock_out("Search no longer splits the query for each product", done="Make search fast")


def _paging(stage: Stage) -> None:
    stage.go_back(2, 9)
    stage.clock_in("Paginate the product list")
    stage.save(
        {"api/paging.py": project.PAGING, "tests/test_paging.py": project.PAGING_TESTS}, after=2
    )
    stage.decide(
        "Cursor pagination",
        "offsets skip rows while products are added",
        "OFFSET and LIMIT",
        "cursors stay opaque to clients",
    )
    stage.do(plan_note, "The mobile app assumes three products a page", ["api/settings.py"])
    stage.do(plan_note, "A cursor is the last row's id, in base64", ["api/paging.py"])
    stage.do(plan_add, stage.caller, "doing", "Paging on the search results (80%)")
    stage.save({"feature_list.json": project.FEATURES})
    stage.commit("Paginate with cursors", after=110)
    stage.check()
    stage.clock_out("The product list is paginated", done="Paginate the", next="Fix the empty page")


def _the_bug(stage: Stage) -> None:
    stage.go_back(1, 16)
    stage.clock_in("Fix the empty page", agent="claude")
    stage.save({"tests/test_paging.py": project.EMPTY_PAGE_TESTS}, after=1)
    stage.check()
    stage.save({"api/serializer.py": project.SERIALIZER}, after=12)
    stage.check()
    texts = {
        "next": "guard `rows[-1]` in api/paging.py:13",
        "hypothesis": "an empty page has no last row",
        "prove_with": "tests",
    }
    lists = {
        "files": ["api/paging.py"],
        "confirmed": ["full pages are right"],
        "assumed": ["clients accept a null cursor"],
        "ruled_out": ["the serializer: it is never reached"],
        "scope": ["api/**", "tests/**"],
    }
    stage.do(plan_update, WorkUpdate(texts, lists))
    stage.commit("Reproduce the empty page", after=19)
    description = "A search with no result answers 500"
    stage.do(plan_new_handoff, "empty-page", description=description, body=project.EMPTY_PAGE)
    stage.clock_out("Reproduced the empty page; the serializer is not the cause")


def _meanwhile(stage: Stage) -> None:
    stage.wait(70)
    workspace = stage.workspace
    os.rename(*(workspace.path(f"docs/{name}.md") for name in ("api", "reference")))
    progress = (workspace.read_text("PROGRESS.md") or "").splitlines(keepends=True)
    hopeful = (
        "- Test status: 10/10 passing\n" if "Test status" in line else line for line in progress
    )
    stage.save({"PROGRESS.md": "".join(hopeful)})
    stage.save({"api/settings.py": project.SETTINGS + 'LOCALE = "en"\n'})
    stage.commit("F2: a locale setting", author="Demo Teammate <teammate@example.com>")


def _this_morning(stage: Stage) -> None:
    stage.go_to_just_now()
    stage.clock_in("", agent="codex", hooked=True)
    stage.save({"api/serializer.py": project.SORTED_SERIALIZER}, after=2)
    stage.check()
    stage.check("build")
    stage.ask("Should an empty page answer 200 with no rows, or 404?")


@contextmanager
def demo_repository() -> Iterator[Workspace]:
    """Play the story in a new repository, and take that and its approvals away afterwards."""
    python = "python3" if shutil.which("python3") and os.name != "nt" else f'"{sys.executable}"'
    checks = [
        Check("tests", f"{python} -B -m unittest"),
        Check("build", f"{python} -m compileall -q -f api"),
    ]
    with tempfile.TemporaryDirectory(prefix="journal-demo-", ignore_cleanup_errors=True) as folder:
        stage = Stage(os.path.join(os.path.realpath(folder), "shop-api"))
        try:
            _before_the_journal(stage, checks)
            for chapter in (_soft_deletes, _search, _paging, _the_bug, _meanwhile, _this_morning):
                chapter(stage)
            pretended_time.set(None)
            yield stage.workspace
        finally:
            pretended_time.set(None)
            for check in checks:
                user_state.revoke(stage.workspace.clone, "command", check.command)
