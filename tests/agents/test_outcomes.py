"""No more is recorded of a command, or of a changed file, than is known."""

import sys

import pytest

from tests.agents.replay import PYTEST_FAILURE, VENDORS, Claude, Codex, Gemini, records
from tests.mcp_client import connected

PASSED = "========================= 3 passed in 0.03s =========================="


def failures(repo):
    return [(each["command"], each["status"]) for each in repo.json("failures")["failures"]]


@pytest.mark.parametrize("vendor", VENDORS)
def test_every_agents_pass_resolves_its_failure(repo, vendor):
    agent = vendor(repo)
    agent.runs("pytest", 1, PYTEST_FAILURE), agent.runs("pytest", 0, PASSED)
    assert failures(repo) == [("pytest", "resolved")]


@pytest.mark.parametrize(
    "ending",
    [
        " 2>&1 | tail -5",
        " | tee log | grep -v x",
        " || true",
        "; echo $?",
        "\necho done",
        "\n\n\necho done",
        " |& cat",
    ],
)
def test_where_the_status_is_another_programs_the_output_decides(repo, ending):
    agent = Claude(repo)
    agent.starts()
    agent.runs(f"pytest{ending}", 0, PYTEST_FAILURE)
    assert agent.seen()[-1][2:] == (None, "its output shows failures")
    agent.runs(f"pytest{ending}", 0, "nothing that tells")
    assert [status for _, status in failures(repo)] == ["open"]
    agent.runs("pytest | tail -1", 0, PASSED)
    assert [status for _, status in failures(repo)] == ["resolved"]


@pytest.mark.parametrize(
    "command",
    ["pytest -k 'a | b'", "set -o pipefail; pytest | tail", "cat a | python b.py", "make && ls"],
)
def test_a_status_that_is_the_commands_own_counts(repo, command):
    agent = Claude(repo)
    agent.runs(command)
    assert agent.seen()[-1][2] == 0


def test_a_transcript_of_another_format_leaves_the_outcome_unknown_and_doctor_says_so(repo):
    agent = Codex(repo)
    refused = "fatal: Unable to create '.git/index.lock': Read-only file system"
    agent.send(
        "PostToolUse", tool_name="Bash", tool_input={"command": "git commit"}, tool_response=refused
    )
    assert "transcript" not in repo.run("doctor").out
    agent.logs(type="item_completed", item={"id": "call_x", "result": {"code": 1}})
    call = {"tool_name": "Bash", "tool_input": {"command": "pytest"}, "tool_use_id": "call_x"}
    agent.send("PostToolUse", tool_response=PYTEST_FAILURE, **call)
    assert (agent.seen()[-1][2], failures(repo)) == (None, [])
    assert "not found in Codex's transcript" in repo.run("doctor").out


def test_a_pass_in_geminis_other_folder_resolves_nothing(repo):
    agent = Gemini(repo)
    agent.runs("pytest", 1, PYTEST_FAILURE), agent.runs("pytest", dir_path="web")
    assert agent.seen()[-1][1:3] == ("cd web && pytest", 0)
    assert failures(repo) == [("pytest", "open")]


def test_an_observed_failure_of_a_checks_command_outranks_its_older_pass(checked):
    def result():
        (check,) = checked.json("status")["checks"]
        return check["result"], check["evidence"]

    agent, command = Claude(checked), checked.json("status")["checks"][0]["command"]
    agent.runs(command)
    assert result() == ("passed", "verified")
    agent.runs(command, 1, PYTEST_FAILURE)
    assert result() == ("failed", "observed")
    agent.runs(command)
    assert result() == ("passed", "observed")


@pytest.mark.parametrize(
    ("client", "word", "evidence", "remembered"),
    [("codex-mcp-client", "seen", "observed", 0), ("claude-code", "verified", "verified", 1)],
)
async def test_a_failure_without_the_users_environment_is_not_verified(
    repo, client, word, evidence, remembered
):
    repo.journal(
        "init", "--check", f'''tests="{sys.executable}" -c "import os; os.environ['DB']"'''
    )
    async with connected(repo, name=client) as call:
        assert f"tests failed ({word})" in await call("run_check")
    assert repo.json("status")["checks"][0]["evidence"] == evidence
    assert len(failures(repo)) == remembered


def changes_from_the_shell(agent, file):
    agent.repo.write(file, "changed\n")
    agent.runs(f"sed -i s/a/b/ {file}")


def test_a_file_changed_from_the_shell_is_credited_to_the_only_one_who_could_have(repo):
    agent, looking = Claude(repo), Codex(repo, "other")
    agent.starts(), looking.starts()
    changes_from_the_shell(agent, "app.py")
    repo.write("new.py", "by hand, after the command\n")
    looking.runs("git status"), looking.ends(), agent.ends()
    (record,) = records(repo)
    assert (record.files, record.unattributed) == (("app.py",), ("new.py",))


@pytest.mark.parametrize("rival", ["agent", "person"])
def test_where_two_could_have_changed_it_neither_is_credited(repo, rival):
    agent, other = Claude(repo), Codex(repo, "other")
    agent.starts()
    other.starts() if rival == "agent" else repo.journal("in")
    changes_from_the_shell(agent, "app.py")
    if rival == "agent":
        other.runs("make")
    agent.ends()
    other.ends() if rival == "agent" else repo.journal("out", "--summary", "Mine")
    assert [(each.files, each.unattributed) for each in records(repo)] == [((), ("app.py",))] * 2


@pytest.mark.parametrize(
    "command",
    [
        "git stash; pytest; git stash pop",
        "pytest\nrm -rf tmp",
        "pytest &",
        "set -o pipefail; pytest || true",
        "set -o pipefail; pytest | tail; echo done",
    ],
)
def test_a_status_that_a_later_program_gave_is_no_pass(repo, command):
    agent = Claude(repo)
    agent.runs(command, 0, "1 failed, 2 passed in 0.1s")
    assert agent.seen()[-1][2] is None


def test_a_run_that_was_cut_short_resolves_nothing(repo):
    agent = Claude(repo)
    agent.runs("pytest", 1, "1 failed, 2 passed in 0.1s")
    agent.runs("pytest | tail -3", 0, "!!! KeyboardInterrupt !!!\n2 passed in 1s")
    assert [status for _, status in failures(repo)] == ["open"]
