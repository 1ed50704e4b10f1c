"""Zephyr's usual options and its own samples work on the board as its manual says."""

import hashlib
import re

import pytest
import serial

from hashsoc import connect as open_soc
from hashsoc.soc.zephyr import PORT, find_workspace
from support.command import hashsoc, started, wait_until
from support.shell import connect, simulator
from support.zephyr import image_of, needs_workspace, output_of, read_until, type_until, with_options

pytestmark = needs_workspace
OPTIONS = PORT / "tests" / "options"


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


def said(shell, command):
    """What follows the echo. The last line is the start of the prompt."""
    return shell.run(command)[:-1]


@pytest.fixture(name="shell")
def shell_fixture():
    with connect("zephyr", image=image_of(OPTIONS)) as terminal:
        yield terminal


def test_the_prompt_and_the_longest_line_are_the_applications(shell):
    text = "x" * (2047 - len("hash text sha256 "))
    assert shell.run("hash text sha256 " + text) == [sha256(text), "my-"]
    assert shell.type(f"hash text sha256 {text}x")[-2] == "error: the line is longer than 2047 bytes"
    assert shell.type("\x1b[A")[-2] == sha256(text)


def test_the_shell_goes_on_after_a_bypass(shell):
    shell.write("devmem load -e 0x10000000\r61 62 63 64\x18\x11hash mem sha256 0x10000000 4\r")
    assert "Number of bytes read: 4" in shell.lines()
    assert shell.lines()[-2] == sha256("abcd")


def test_a_command_that_reads_gets_the_bytes_as_they_come(shell):
    shell.write("resize\r")
    shell.until(b"\x1b[6n")
    shell.write("\x1b[50;200R")
    shell.lines()
    assert said(shell, "retval") == ["0"]


def test_a_log_line_comes_once(shell):
    shell.write("log_a_line\r")
    before = shell.until(b"submitting nothing gives -22")
    shell.write("hash text sha256 abc\r")
    assert b"submitting" not in before + shell.until(sha256("abc").encode())
    shell.lines()


def test_a_program_runs_a_command_by_the_shells_handle(shell):
    shell.write("from_main\r")
    shell.until(sha256("a*").encode())
    shell.type("")


def test_the_commands_work_on_another_backend(shell):
    def on_dummy(command):
        return "".join(said(shell, f"dummy {command}")).strip()

    assert on_dummy("hash text sha256 -- -h") == sha256("-h")
    assert on_dummy('hash text -e sw SHA256 "a*  b?"') == sha256("a*  b?")
    assert on_dummy("hash recv sha256") == "error: files can be sent only to the shell on the UART"


def test_an_option_that_did_not_take_is_reported_each_time(caplog):
    for _ in range(2):
        caplog.clear()
        image_of(OPTIONS)
        [warning] = [record.getMessage() for record in caplog.records if record.levelname == "WARNING"]
        assert "NEWLIB_LIBC" in warning and "\n" not in warning


def test_a_panic_ends_the_simulation():
    done = hashsoc("sim", "--firmware", image_of(OPTIONS), input=b"panic\n")
    assert done.returncode == 1
    assert re.search(r"error: a kernel panic at .*panic.*main\.cpp:\d+", done.stderr.decode())


@pytest.mark.exhaustive
def test_the_host_is_served_while_a_timer_prints(tmp_path, monkeypatch):
    file, link = tmp_path / "file", tmp_path / "port"
    file.write_text(text := "chatter " * 500)
    with started("sim", "--firmware", image_of(OPTIONS), "--pty", link, "--real-baud") as job:
        wait_until(link.exists, job)
        with serial.Serial(str(link), 115200) as port:
            port.write(b"chatter\r")
            port.read_until(b"tick")
        monkeypatch.setenv("HASHSOC_TIMEOUT", "30")
        done = hashsoc("sum", "--port", link, file)
        assert done.stdout.decode() == f"{sha256(text)}  {file}\n", done.stderr.decode()
        with open_soc(link) as soc:
            assert soc.platform.os == "zephyr" and all(each.verified for each in soc.bench("sha256", range(12)))
            assert [each.hex() for each in soc.hash_many("sha256", [b"abc"] * 50)] == [sha256("abc")] * 50


def test_a_hash_with_no_threads():
    assert f"result 0: {sha256(chr(0) * 8192)}" in output_of(PORT / "tests" / "single_thread", "result")


@pytest.mark.exhaustive
def test_the_commands_work_on_the_stock_backend(tmp_path):
    stock = with_options(OPTIONS, tmp_path, "CONFIG_HASHSOC_SHELL_TRANSPORT=n", "CONFIG_SHELL_CMD_BUFF_SIZE=50")
    with connect("zephyr", image=image_of(stock)) as shell:
        type_until(shell.process, "\r", "uart:~$ ")
        shell.write("hash text sha256 abc\r")
        shell.until(sha256("abc").encode())
        shell.lines()
        assert said(shell, "hash text sha256 a*") == [sha256("a*")]
        assert said(shell, "hash text shake128 abc -l 1000") == [hashlib.shake_128(b"abc").hexdigest(1000)]
        assert said(shell, "hash recv sha256") == ["error: files can be sent only to the shell on the UART"]
        assert shell.type("hash text sha256 " + "x" * 40)[-2] == "error: the line is longer than 48 bytes"
        said(shell, "hash hmac sha256 5ec2e7 abc")
        assert not any("5ec2e7" in line for line in said(shell, "history"))


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("sample", "ready", "typed", "answer"),
    [
        ("console/echo", "to see them echoed", "twenty-one bytes long\r", "twenty-one bytes long"),
        ("console/getline", "Enter a line", "abc\r", "last char was: 0x63"),
        ("shell/shell_module", "^", "demo ping\r", "pong"),
        ("logging/logger", "Module logging showcase", "", "<inf> sample_instance.inst1"),
    ],
)
def test_zephyrs_own_samples(sample, ready, typed, answer):
    with simulator().run(image_of(find_workspace() / "samples" / "subsys" / sample)) as process:
        read_until(process, ready)
        type_until(process, typed, answer)
