import os
import subprocess
import sys
from pathlib import Path

import pytest

from journal.machine.liveness import has_ended, process_space, start_time

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="compares with /proc")


def test_a_process_has_ended_once_it_is_a_zombie_and_only_in_its_own_space():
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as child:
        assert not has_ended(child.pid, process_space())
        child.stdin.close()
        os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT)
        assert has_ended(child.pid, process_space())
    assert has_ended(child.pid, process_space()) and not has_ended(child.pid, "a container")
    assert start_time(child.pid) == ""


def test_the_start_time_is_the_one_that_claude_code_notes():
    stat = Path("/proc/self/stat").read_text()
    assert start_time(os.getpid()) == stat.rpartition(") ")[2].split()[19]


@pytest.mark.parametrize("pid", [0, -1, 10**30])
def test_an_impossible_id_raises_nothing(pid):
    assert start_time(pid) == "" and has_ended(pid, process_space()) in (pid > 0, False)
