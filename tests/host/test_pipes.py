"""Standard streams that are non-blocking, slow or full."""

import fcntl
import hashlib
import hmac
import os
import subprocess
import termios
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from hashsoc.host.client.connection import connect
from support.command import BAREMETAL, hashsoc, output_of, started, the_error, wait_until
from support.mock_board import MockBoard, plugged_in

DIGEST = hashlib.sha256(b"abcdef").hexdigest()
UNBUFFERED = pytest.mark.parametrize(
    "env", [{"PYTHONUNBUFFERED": "1"}, {"PYTHONUNBUFFERED": ""}], ids=["raw", "buffered"]
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a").write_bytes(b"abcdef")


@pytest.fixture
def pipe():
    """Neither end blocks. It is as small as a pipe can be."""
    ends = os.pipe2(os.O_NONBLOCK)
    fcntl.fcntl(ends[0], fcntl.F_SETPIPE_SZ, 4096)
    with os.fdopen(ends[0], "rb", buffering=0) as reader, os.fdopen(ends[1], "wb", buffering=0) as writer:
        yield reader, writer


def unread_bytes(end):
    return int.from_bytes(fcntl.ioctl(end, termios.FIONREAD, bytes(4)), "little")


def trickle(writer, first, second):
    """The reader finds the pipe empty in between."""
    with writer:
        writer.write(first)
        wait_until(lambda: not unread_bytes(writer))
        time.sleep(0.2)
        writer.write(second)


def output_for(pipe, first, second, *arguments):
    with started(*arguments, stdin=pipe[0]) as job:
        trickle(pipe[1], first, second)
        output, errors = job.communicate()
    assert job.returncode == 0, errors
    return output.decode()


def test_a_message_in_two_parts(pipe):
    with plugged_in(MockBoard()) as port:
        assert output_for(pipe, b"abc", b"def", "sum", "--port", port) == f"{DIGEST}  -\n"


def test_a_list_that_is_parted_inside_its_byte_order_mark(pipe):
    text = f"{DIGEST}  a\n".encode("utf-16")
    with plugged_in(MockBoard()) as port:
        assert output_for(pipe, text[:1], text[1:], "sum", "--port", port, "-c") == "a: OK\n"


def test_a_key_in_two_parts(pipe):
    tag = hmac.digest(b"key", b"abcdef", "sha256").hex()
    assert output_for(pipe, b"k", b"ey", "sum", *BAREMETAL, "--hmac-key-file", "-", "a") == f"{tag}  a\n"


def test_a_command_in_two_parts(pipe):
    assert DIGEST in output_for(pipe, b"hash text sha256 abc", b"def\n", "sim", *BAREMETAL)


def test_input_that_cannot_be_read_fails_a_simulation():
    with Path("b").open("wb") as unreadable, started("sim", *BAREMETAL, stdin=unreadable) as job:
        assert job.communicate()[1].endswith(b"error: standard input: Bad file descriptor\n") and job.returncode == 1


@pytest.mark.parametrize("buffering", [0, -1])
def test_python_waits_for_a_message(pipe, buffering):
    with plugged_in(MockBoard()) as port, connect(port) as soc, ThreadPoolExecutor() as pool:
        pool.submit(trickle, pipe[1], b"abc", b"def")
        with open(pipe[0].fileno(), "rb", buffering, closefd=False) as file:
            assert soc.hash("sha256", file).hex() == DIGEST


@UNBUFFERED
def test_output_waits_for_room(pipe, env):
    reader, writer = pipe
    with started("list", "--json", stdout=writer, stderr=subprocess.DEVNULL, env=env) as job:
        writer.close()
        wait_until(lambda: unread_bytes(reader))
        os.set_blocking(reader.fileno(), True)
        assert (output := reader.read().decode()) == output_of("list", "--json")
        assert job.wait() == 0 and len(output) > 4096


@UNBUFFERED
@pytest.mark.parametrize("arguments", [["list"], ["list", "--json"]])
def test_output_that_does_not_fit_its_file_is_an_error(arguments, env):
    done = hashsoc(*arguments, env=env, wrapper=["sh", "-c", 'ulimit -f 1; exec "$@" > cut', "sh"])
    assert the_error(done) == "error: File too large"
