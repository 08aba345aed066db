"""Each tool is asked what is ready in a random plan, and the journal must say the same.

Where the journal differs on purpose, the test says "Exception", and shows what each one answers.
"""

import json
import re
from pathlib import Path

import pytest

from tests.project import replace, texts


@pytest.fixture
def repo(empty_repo):
    return empty_repo


def next_words(repo):
    """Give the next step, or nothing. A random plan may make it a guess, but only in these ways."""
    step, doubt = repo.json("next"), repo.run("next").err
    if not step["text"] or "does not count it" in doubt:
        return None
    assert step["next_is_clear"] or re.search("as high|under way|gone past it", doubt), doubt
    return step["text"]


def next_key(repo):
    return (next_words(repo) or "").partition(" ")[0] or None


def is_finished(repo):
    return repo.json("next").get("reason") == "finished"


def some_of(chance, choices, most=2):
    return chance.sample(choices, chance.randint(0, min(most, len(choices))))


def test_openspec(repo, run, chance):
    run("openspec", "init", "--tools", "none")
    run("openspec", "new", "change", "add-map")
    lines = ["## 1. Map"]
    for number in range(1, 9):
        marker = chance.choice(["- ", "* ", "+ ", "1. ", "12) ", "  - ", "-"])
        box = chance.choice(["[x]", "[X]", "[ x]", "[ ]", "[~]", "[-]", "[]", "[?]", "[1]"])
        task = f"{marker}{box} 1.{number} Draw part {number}"
        lines.append(chance.choice([task, task, task, f"```\n{task}\n```", f"- [a](b)\n{task}"]))
    repo.write("openspec/changes/add-map/tasks.md", "\n".join(lines) + "\n")

    def open_tasks():
        told = json.loads(run("openspec", "instructions", "apply", "--change", "add-map", "--json"))
        return [task["description"] for task in told["tasks"] if not task["done"]]

    ready = open_tasks()
    assert texts(repo, "next") == ready
    for task in ready:
        assert repo.json("next")["text"] == task
        repo.journal("done", task)
    assert open_tasks() == []
    assert is_finished(repo)


def backlog_board(repo, run, columns, priorities=("High", "Medium", "Low"), is_at_root=False):
    run("backlog", "init", "tides", "--defaults", "--integration-mode", "none")
    settings = {"statuses": columns, "priorities": priorities}
    config = re.sub(r"(?m)^statuses:.*\n", "", repo.read("backlog/config.yml"))
    for name, values in settings.items():
        block = "".join(f"\n  - {value}" for value in values)
        config += f"{name}:{block}\n" if is_at_root else f"{name}: {json.dumps(values)}\n"
    repo.write("backlog.config.yml" if is_at_root else "backlog/config.yml", config)


def backlog_ready(run):
    return json.loads(run("backlog", "task", "list", "--ready", "--json"))["tasks"]


def test_backlog(repo, run, chance):
    columns = ["To Do", "In Progress", "QA", chance.choice(["Done", "Live", "Shipped"])]
    priorities = chance.choice([["High", "Medium", "Low"], ["Urgent", "Low", "High"]])
    backlog_board(repo, run, columns, priorities, is_at_root=chance.random() < 0.5)
    for number in range(1, 7):
        options = ["--status", chance.choices(columns, [6, 1, 1, 3])[0]]
        for priority in some_of(chance, priorities, 1):
            options += ["--priority", priority]
        for needed in some_of(chance, range(1, number)):
            options += ["--depends-on", f"TASK-{needed}"]
        run("backlog", "task", "create", f"Part {number}", *options)
    ready = backlog_ready(run)
    waiting = [task["id"] for task in ready if task["status"] != "In Progress"]
    assert [text.split()[0] for text in texts(repo, "next")][: len(waiting)] == waiting
    # What is in progress is resumed first.
    started = [text.split()[0] for text in texts(repo, "doing")]
    assert {task["id"] for task in ready} - set(waiting) <= set(started)
    assert next_key(repo) == next(iter(started + waiting), None)


def test_backlog_exceptions(repo, run):
    """Exception: a finished column that is not the last, and a parent with an open subtask."""
    backlog_board(repo, run, ["To Do", "Done", "Cancelled"])
    run("backlog", "task", "create", "Old", "--status", "Done")
    run("backlog", "task", "create", "Whole")
    run("backlog", "task", "create", "Part", "--parent", "TASK-2")
    assert [task["id"] for task in backlog_ready(run)] == ["TASK-1", "TASK-2", "TASK-2.1"]
    assert texts(repo, "next") == ["TASK-2.1 Part", "TASK-2 Whole"]


def task_master_next(repo, run, tasks, *changes):
    """Tasks come from a model, so they are written here. The tool then sets their statuses."""
    tasks = [{"description": "Words", "priority": "low", **task} for task in tasks]
    repo.write(".taskmaster/state.json", '{"currentTag": "map", "migrationNoticeShown": true}')
    tags = {"master": {"tasks": [{"id": 1, "title": "Of another tag"}]}, "map": {"tasks": tasks}}
    repo.write(".taskmaster/tasks/tasks.json", json.dumps(tags))
    for ids, status in changes:
        run("task-master", "set-status", f"--id={ids}", f"--status={status}")
    told = run("task-master", "next", "--format", "json")
    task = json.JSONDecoder().raw_decode(told, told.index("{\n"))[0]["task"]
    return str(task["id"]) if task else None


def test_task_master(repo, run, chance):
    def task(number, statuses, **fields):
        needs = some_of(chance, range(1, number))
        status = chance.choice(statuses)
        return {"id": number, "title": "X", "status": status, "dependencies": needs, **fields}

    tasks = []
    for number in range(1, 8):
        parts = [task(at, ["pending"] * 3 + ["deferred"]) for at in range(1, 4)]
        statuses = ["pending"] * 4 + ["done"] * 3 + ["in-progress", "deferred", "blocked"]
        priority = chance.choice(["critical", "high", "medium", "low"])
        tasks.append(task(number, statuses, priority=priority, subtasks=parts))
    chance.shuffle(tasks)
    finished = f"{chance.randint(1, 7)}{chance.choice(['', '.1'])}"
    assert task_master_next(repo, run, tasks, (finished, "done")) == next_key(repo)


def test_task_master_exceptions(repo, run):
    """Exception: in the tool, a cancelled task blocks for ever."""
    tasks = [
        {"id": 1, "title": "Buy a server", "status": "pending", "dependencies": []},
        {"id": 2, "title": "Ship", "status": "pending", "dependencies": [1]},
    ]
    assert task_master_next(repo, run, tasks, (1, "cancelled")) is None
    assert next_key(repo) == "2"


def gsd(run, *arguments):
    return json.loads(run("gsd-tools", *arguments))


def gsd_phase(repo, run, name):
    if not (repo.path / ".planning").exists():
        repo.write(".planning/ROADMAP.md", "# Roadmap\n\n## Phases\n\n")
    return gsd(run, "phase", "add", name)


def test_gsd(repo, run, chance):
    for phase in (1, 2):
        folder = gsd_phase(repo, run, f"Part {phase}")["directory"]
        keys = [f"0{phase}-0{number}" for number in chance.sample(range(1, 5), 4)]
        for at, key in enumerate(keys):
            file = gsd(run, "template", "fill", "plan", "--phase", phase, "--plan", key[3:])["path"]
            header = f"depends_on: {json.dumps(some_of(chance, keys[:at]))}"
            fate = chance.choice(["complete"] * 4 + ["open", "blocked", "halted", "superseded"])
            if fate == "superseded":
                header += "\nstatus: superseded"
            elif fate != "open":
                repo.write(f"{folder}/{key}-SUMMARY.md", f"---\nstatus: {fate}\n---\n")
            replace(repo, file, "depends_on: []", header)
    ours = [text.split()[0] for text in texts(repo, "next")]
    for phase in (1, 2):
        index = gsd(run, "phase-plan-index", phase)
        waves = {plan["id"]: plan["wave"] for plan in index["plans"]}
        ready = sorted(index["runnable"], key=lambda key: (waves[key], key))
        halted = [plan["id"] for plan in index["plans"] if plan["halted"]]
        listed = [key for key in ours if key.startswith(f"0{phase}-")]
        assert listed[: len(ready)] == ready
        # A halted plan finished nothing, so it follows those that can be run.
        assert set(listed) == {*index["incomplete"], *halted}
    plans = [key for key in ours if key[0] == "0"]
    assert ours[: len(plans)] == sorted(plans, key=lambda key: key[:2])
    assert ours and not is_finished(repo)


def test_gsd_exceptions(repo, run):
    """Exception: the tool would run a plan without a summary in a phase that is ticked."""
    gsd_phase(repo, run, "Import")
    gsd(run, "template", "fill", "plan", "--phase", 1, "--plan", "01")
    replace(repo, ".planning/ROADMAP.md", "## Phases\n", "## Phases\n- [x] **Phase 1: Import**\n")
    assert gsd(run, "phase-plan-index", 1)["runnable"] == ["01-01"]
    assert is_finished(repo)


def test_planning_with_files(repo, run, tools, chance):
    scripts = tools / "node_modules/planning-with-files/scripts"
    run("bash", scripts / "init-session.sh", "Draw the map")
    statuses = [chance.choice(["complete", "complete", "pending"]) for _ in range(5)]
    for at in some_of(chance, range(5), 1):
        statuses[at] = "in_progress"
    for number, status in enumerate(statuses, 1):
        run("sh", scripts / "phase-status.sh", number, status)
    file = Path(run("sh", scripts / "resolve-plan-dir.sh").strip(), "task_plan.md")
    phases = dict(re.findall(r"(?m)^(### Phase .*)\n- \[ \] (.*)", file.read_text()))
    started = re.search(r"in_progress: (.*)", run("sh", scripts / "ledger-summary.sh"))[1]
    pending = (
        box for box, status in zip(phases.values(), statuses, strict=True) if status != "complete"
    )
    assert next_words(repo) == (phases.get(started) or next(pending, None))
    while words := next_words(repo):
        assert "ALL PHASES COMPLETE" not in run("sh", scripts / "check-complete.sh")
        repo.journal("done", words)
    assert "ALL PHASES COMPLETE" in run("sh", scripts / "check-complete.sh")


def test_spec_kit(repo, run, chance):
    """The tool names the active feature. Its agent then goes through the tasks in file order."""
    run("specify", "init", "--here", "--force", "--integration", "claude", "--ignore-agent-tools")
    scripts, first_open = ".specify/scripts/bash", {}
    for name in ("draw map", "mail template", "export tides"):
        made = run("bash", f"{scripts}/create-new-feature.sh", "--json", name)
        boxes = [*(chance.choice("xX ") for _ in range(4)), " "]
        tasks = Path(json.loads(made)["SPEC_FILE"]).with_name("tasks.md")
        tasks.write_text("".join(f"- [{b}] T00{at} {name}\n" for at, b in enumerate(boxes)))
        first_open[tasks] = f"T00{boxes.index(' ')} {name}"
    for day, tasks in zip((3, 2, 1), chance.sample(list(first_open), 3), strict=True):
        repo.commit_on(day, "Plan", {tasks: tasks.read_text() + "\n"})
    told = json.loads(run("bash", f"{scripts}/check-prerequisites.sh", "--json", "--paths-only"))
    assert repo.json("next")["text"] == first_open[Path(told["TASKS"])]


def test_adr_tools(repo, run, chance):
    run("adr", "init", *chance.choice([[], ["docs/adr"], ["design/records"]]))
    titles = ["Add an index", "Use a mail template", "Generate the README", "Keep one file"]
    for count, title in enumerate(chance.sample(titles, 4), 1):
        other = chance.randint(1, count)
        link = chance.choice([[], ["-s", other], ["-l", f"{other}:Amends:Amended by"]])
        run("adr", "new", *link, title)
    listed = {file: "\nAccepted\n" in repo.read(file) for file in run("adr", "list").split()}
    read = repo.json("status")["decisions"]
    assert {each["file"]: each["status"] == "accepted" for each in read} == listed
