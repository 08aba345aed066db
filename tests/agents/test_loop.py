"""Runs the recipe for unattended loops, as the manual prints it."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.repository import COMMAND

MANUAL = Path(__file__).parents[2] / "docs" / "agents.md"
(RECIPE,) = re.findall(r"```sh\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
READS_PROMPT = """
tee -a ../prompts > ../prompt
step=$(sed -n 's/^Do only this step: //p' ../prompt)
"""


@pytest.fixture
def loop(empty_repo):
    empty_repo.write("PROGRESS.md", "# Progress\n\n## Next steps\n1. Parse\n2. Print\n")
    empty_repo.commit("Plan")

    def run(agent, **env):
        path = f"{Path(COMMAND).parent}{os.pathsep}{os.environ['PATH']}"
        done = subprocess.run(
            ["sh", "-c", RECIPE, "loop.sh", "sh", "-c", READS_PROMPT + agent],
            cwd=empty_repo.path,
            env={**os.environ, "PATH": path, **env},
            capture_output=True,
            text=True,
        )
        prompts = empty_repo.read("../prompts").split("Journal of ")[1:]
        return done.returncode, done.stdout.splitlines()[-1], prompts

    return run


def test_each_round_starts_from_the_last_until_nothing_is_left(loop, empty_repo):
    agent = 'touch "$step.py"; journal out --summary "Wrote $step" --done "$step" --commit-all'
    code, last_line, prompts = loop(agent)
    assert (code, last_line, len(prompts)) == (0, "Nothing is left.", 2)
    assert "Wrote Parse" in prompts[1] and "Do only this step: Print" in prompts[1]
    assert empty_repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("file", "plan"),
    [
        ("specs/001-print/tasks.md", "- [ ] T001 Parse\n- [ ] T002 Print\n"),
        ("PROGRESS.md", "# Notes\n\nIt reads. Next: Parse.\n\n## Ideas\nNone so far.\n"),
    ],
)
def test_any_plan_is_run_to_its_end_with_the_steps_given_on_the_way(loop, empty_repo, file, plan):
    empty_repo.git("rm", "-q", "PROGRESS.md")
    empty_repo.commit_on(0, "Plan anew", {file: plan})
    agent = """case $step in *Parse) set -- --next Polish;; *) set --;; esac
    journal out --summary Ok --done "$step" "$@" --commit-all"""
    code, last_line, prompts = loop(agent)
    steps = [prompt.partition("this step: ")[2].split("\n")[0][-6:].strip() for prompt in prompts]
    assert (code, last_line) == (0, "Nothing is left.")
    assert steps == ["Parse", "Polish", "Print"][: 3 if "T002" in plan else 2]


@pytest.mark.parametrize(
    ("agent", "ending", "rounds"),
    [
        ('journal out --summary "Stuck" --commit-all', "Nothing moved.", 1),
        ("exit 3", "The agent failed.", 1),
        ('journal out --summary "More" --next "Before $step"', "Out of rounds.", 2),
    ],
)
def test_the_loop_stops_by_itself(loop, agent, ending, rounds):
    code, last_line, prompts = loop(agent, ROUNDS="2")
    assert (code, last_line, len(prompts)) == (1, ending, rounds)


def test_the_loop_fails_on_a_plan_that_cannot_be_read(loop):
    assert loop("printf '\\351' >> PROGRESS.md")[:2] == (1, "No plan can be read.")
