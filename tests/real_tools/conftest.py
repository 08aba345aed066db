"""These run only through `make test-tools`, which gives them a network of loopback alone."""

import os
import random
import socket
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session", autouse=True)
def loopback_alone():
    if [name for _, name in socket.if_nameindex()] != ["lo"] or "PLAN_TOOLS" not in os.environ:
        pytest.exit("Real tools run only where there is no network: make test-tools", 2)


@pytest.fixture(params=range(int(os.environ.get("SEEDS", "8"))))
def chance(request):
    return random.Random(request.param)


@pytest.fixture
def tools():
    return Path(os.environ["PLAN_TOOLS"])


@pytest.fixture
def run(empty_repo, tools, tmp_path):
    """Run a tool in the repository, with a home of its own, and give what it printed."""
    folders = ("conda/bin", "node_modules/.bin", "python/bin", "adr/usr/bin")
    (tmp_path / "tools-home").mkdir()
    environment = {
        "PATH": os.pathsep.join([*(str(tools / each) for each in folders), os.defpath]),
        "HOME": str(tmp_path / "tools-home"),
        "PYTHONPATH": str(tools / "python"),
        "LANG": "C.UTF-8",
        **dict.fromkeys(("CI", "DO_NOT_TRACK", "TASKMASTER_SKIP_AUTO_UPDATE"), "1"),
    }

    def run(*command):
        done = subprocess.run(
            list(map(str, command)),
            cwd=empty_repo.path,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run
