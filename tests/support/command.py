"""Runs the `hashsoc` command as a user does."""

import os
import select
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

COMMAND = [sys.executable, "-c", "from hashsoc.host.cli import main; main()"]
BAREMETAL = ("--os", "baremetal")
PATIENCE_SECONDS = 900  # it may have to build the simulation
SLOW_BOARD = {"HASHSOC_TIMEOUT": "120"}  # for a simulated one, on a busy machine


def hashsoc(*arguments, input=b"", env=None, wrapper=()):
    return subprocess.run(
        [*wrapper, *COMMAND, *arguments],
        input=input,
        capture_output=True,
        env=os.environ | (env or {}),
        timeout=PATIENCE_SECONDS,
    )


def output_of(*arguments, **options):
    done = hashsoc(*arguments, **options)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


def the_error(done, status=1):
    """The one line that a failed command prints."""
    lines = done.stderr.decode().splitlines()
    assert (done.returncode, done.stdout, len(lines)) == (status, b"", 1), done
    assert lines[0].startswith("error: ")
    return lines[0]


@contextmanager
def started(*arguments, env=None, **streams):
    """In a process group of its own, as a job is under a shell."""
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    environment = os.environ | (env or {})
    command = ["env", "--default-signal=INT", *COMMAND, *arguments]  # tests in the background inherit it as ignored
    with subprocess.Popen(command, env=environment, process_group=0, bufsize=0, **streams) as job:
        try:
            yield job
        finally:
            if job.poll() is None:
                os.killpg(job.pid, signal.SIGTERM)


def living_members(job):
    """The names of the processes in a job's group."""
    names = []
    for status in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            start, _, rest = status.read_text().rpartition(")")
            state, _, group, *_ = rest.split()
            if int(group) == job.pid and state != "Z":
                names.append(start.partition("(")[2])
    return names


def wait_until(condition, job=None, seconds=PATIENCE_SECONDS):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        assert not job or job.poll() is None, job.stderr.read().decode()
        time.sleep(0.05)


def press_ctrl_c(job):
    """The job must die of it, with no traceback, and leave no process behind."""
    os.killpg(job.pid, signal.SIGINT)
    assert job.wait(60) == -signal.SIGINT
    wait_until(lambda: not living_members(job), seconds=10)
    assert b"Traceback" not in job.stderr.read()


def read_until(descriptor, wanted):
    data = b""
    while wanted not in data:
        assert select.select([descriptor], [], [], PATIENCE_SECONDS)[0], f"no {wanted} in {data}"
        data += (more := os.read(descriptor, 4096))
        assert more, f"no {wanted} in {data}"
    return data


@contextmanager
def simulated_board(link, *options):
    with started("sim", "--pty", link, *BAREMETAL, *options) as job:
        wait_until(lambda: "simulator" in living_members(job) and link.exists(), job)
        yield job
