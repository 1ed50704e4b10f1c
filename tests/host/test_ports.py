"""`--port`, with boards that are absent or misbehave."""

import hashlib
import json
import os
import random
import re
from pathlib import Path
from types import SimpleNamespace

import pytest
import serial

from hashsoc.host.client import frames
from hashsoc.host.client.connection import connect
from hashsoc.host.client.link import TargetError
from support.command import hashsoc, output_of, the_error
from support.mock_board import MockBoard, Unplugged, plugged_in

CONTENT = random.Random(3).randbytes(3000)
RIGHT = f"{hashlib.sha256(CONTENT).hexdigest()}  a\n"
IMPATIENT = {"HASHSOC_TIMEOUT": "1"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a").write_bytes(CONTENT)


def sum_on(board, **options):
    with plugged_in(board) as port:
        return hashsoc("sum", "--port", port, "a", **options)


def test_a_missing_port():
    assert "does not exist; plug the board in" in the_error(hashsoc("sum", "--port", "absent", "a"))


def test_a_file_is_no_port():
    assert "is not a serial port" in the_error(hashsoc("bench", "--port", "a"))
    assert Path("a").read_bytes() == CONTENT


def test_a_busy_port():
    with plugged_in(MockBoard()) as port, serial.Serial(port, exclusive=True):
        assert "is busy; close" in the_error(hashsoc("sum", "--port", port, "a"))


def test_a_port_that_is_not_permitted():
    as_a_plain_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    with plugged_in(MockBoard()) as port:
        Path(port).chmod(0)
        assert "join the group" in the_error(hashsoc("sum", "--port", port, "a", wrapper=as_a_plain_user))


@pytest.mark.parametrize(
    ("reply", "cause"),
    [(b"", "is silent; "), (b"\xf8\x00\x80x", "give --baud"), (b"login: ", "shows no prompt")],
    ids=["silent", "another baud rate", "another device"],
)
def test_a_port_with_no_shell(reply, cause):
    class Stranger(MockBoard):
        def serve(self):
            while True:
                self.write(reply * (self.read() == b"\r"))

    assert cause in the_error(sum_on(Stranger(), env=IMPATIENT))


def test_colours_and_wrapped_echoes_are_ignored():
    class Colourful(MockBoard):
        prompt = "\x1b[1;32muart:~$ \x1b[m"

        def echo(self, command):
            self.say(*re.findall(".{1,16}", command), "\x1b[m")

    assert sum_on(Colourful()).stdout.decode() == RIGHT


def test_an_application_may_print_anywhere_but_inside_a_frame():
    class Chatty(MockBoard):
        def write(self, data):
            pieces = [data] if data.startswith(b"~") else re.findall(rb"(?s).{1,3}", data)
            super().write(b"".join(piece + b"tick\r\n" for piece in pieces))

    assert sum_on(Chatty()).stdout.decode() == RIGHT
    with plugged_in(Chatty()) as port, connect(port) as soc:
        assert str(soc.platform) == "mock, baremetal, 48 MHz"
        assert [result.hw_cycles for result in soc.bench("sha256", [8, 64])] == [208, 264]


def test_a_damaged_figure_is_measured_again():
    class Noisy(MockBoard):
        faults = 2

        def write(self, data):
            figure, other = (text.translate(frames.TOP_BIT_FLIPPED) for text in (b"208 ", b"209 "))
            self.faults -= figure in data
            super().write(data.replace(figure, other) if self.faults >= 0 else data)

    with plugged_in(board := Noisy()) as port, connect(port) as soc:
        assert (soc.bench("sha256", [8])[0].hw_cycles, board.faults) == (208, -1)


def test_request_numbers_wrap_and_the_report_gives_the_rate():
    Path("a").write_bytes(content := random.Random(4).randbytes(300_000))
    done = sum_on(MockBoard())
    assert done.stdout.decode() == f"{hashlib.sha256(content).hexdigest()}  a\n"
    assert re.search(r"300,000 bytes .* to transfer at 3,000,000 baud \([\d.]+ kB/s\)$", done.stderr.decode())


class Pulled(MockBoard):
    def reply(self, content):
        raise Unplugged


class Reset(MockBoard):
    def requests(self):
        next(super().requests())
        return iter(())

    def reply(self, content):
        self.say("", "hashsoc on mock: baremetal")


class Failing(MockBoard):
    def reply(self, content):
        super().reply(content if content == b"g" else b"f" + content[1:])


class Refusing(MockBoard):
    def stream(self, _):
        self.say("error: files can be sent only to the shell on the UART")


class Mishearing(MockBoard):
    def framed(self, word, *command):
        super().framed(word, *["list" for _ in command])


class Mumbling(MockBoard):
    """One bit of each digest changes on the way."""

    def reply(self, content):
        data = frames.encode(content)
        self.write(data[:20] + bytes([data[20] ^ 1]) + data[21:] if len(data) > 40 else data)


class Released(MockBoard):
    def framed(self, *_):
        self.say("error: unknown command 'hash framed'; see 'help'")


@pytest.mark.parametrize(
    ("board", "cause"),
    [
        (Pulled, "has gone"),
        (Reset, "keeps failing"),
        (Failing, "sha256 has failed in hardware"),
        (Refusing, "error: files can be sent only"),
        (Mishearing, "no sound answer to `hash info`"),
        (Mumbling, "keeps failing"),
        (Released, "has firmware of an older release; run `hashsoc build` again"),
    ],
)
def test_a_failed_transfer_gives_no_digest(board, cause):
    assert cause in the_error(sum_on(board(), env=IMPATIENT))


@pytest.mark.parametrize("size", [100, 2**21])
@pytest.mark.parametrize(("change", "cause"), [(1, "grew"), (-1, "shrank"), (0, "changed")])
def test_a_file_that_changes_gets_no_verdict(size, change, cause):
    class Meddling(MockBoard):
        def reply(self, content):
            if content[1:2] == b"\1":
                os.truncate("a", size + change)
                os.utime("a", (0, 0))
            super().reply(content)

    Path("a").write_bytes(bytes(size))
    with plugged_in(Meddling()) as port:
        done = hashsoc("sum", "--port", port, "-c", input=f"{hashlib.sha256(bytes(size)).hexdigest()}  a".encode())
    assert (done.returncode, done.stdout) == (1, b"a: FAILED open or read\n")
    assert f"a: File {cause} while it was read" in done.stderr.decode()


def test_a_board_that_falls_silent():
    class Hung(MockBoard):
        def bench(self, *_):
            self.write = len

    with plugged_in(Hung()) as port:
        done = hashsoc("bench", "--port", port, env={"HASHSOC_TIMEOUT": "0.2"})
    assert done.returncode == 1 and b"is silent" in done.stderr


def test_hashsoc_port_is_the_default_but_yields_to_a_simulations_options():
    with plugged_in(MockBoard()) as port:
        assert output_of("sum", "a", env={"HASHSOC_PORT": port}) == RIGHT
        assert '"mock"' in output_of("bench", "--sizes", "8", "-a", "sha256", "--json", env={"HASHSOC_PORT": port})
        assert output_of("sum", "--port", port, "a", env={"HASHSOC_PORT": "absent"}) == RIGHT
    assert "lacks sha256" in the_error(hashsoc("sum", "--cores", "keccak", "a", env={"HASHSOC_PORT": "absent"}), 2)


def test_auto_opens_only_the_one_known_board(monkeypatch):
    def attach(device, location, vid, pid):
        ports.append(SimpleNamespace(device=device, location=location, vid=vid, pid=pid))

    ports = []
    monkeypatch.setattr("hashsoc.host.client.ports.comports", lambda: ports)
    attach("a modem", "1-1:1.0", 0x0403, 0x6001)
    with pytest.raises(TargetError, match="no port has the USB ids of a known board"):
        connect("auto")
    with plugged_in(MockBoard()) as port:
        attach(port, "1-2:1.1", 0x0D28, 0x0204)
        with connect("auto") as soc:
            assert soc.hash("sha256", CONTENT) == hashlib.sha256(CONTENT).digest()
            assert soc.shell().stream_baud == 2_000_000, "that bridge cannot do more"
        attach("another", "1-3:1.0", 0x0403, 0x6015)
        with pytest.raises(TargetError, match=rf"one of another \(FT231X\), {port} \(DAPLink\)"):
            connect("auto")


def test_bench_takes_all_from_the_board_and_shows_absent_hardware():
    with plugged_in(MockBoard()) as port:
        document = json.loads(output_of("bench", "--port", port, "-a", "all", "--sizes", "4096,16384", "--json"))
    assert document["platform"] == {"target": "mock", "os": "baremetal", "clock_hz": 48_000_000, "cores": "sha256"}
    assert document["results"][2].items() >= {"algorithm": "jh-256", "hw_cycles": None, "verified": None}.items()
    assert document["long_messages"] == [
        {"algorithm": "sha256", "hw_cycles_per_byte": 1, "sw_cycles_per_byte": 60},
        {"algorithm": "jh-256", "hw_cycles_per_byte": None, "sw_cycles_per_byte": 60},
    ]


def test_bench_draws_a_line_for_each_algorithm_that_has_both_engines():
    with plugged_in(MockBoard()) as port:
        output_of("bench", "--port", port, "-a", "all", "--sizes", "0,64,4096", "--plot", "plot.SVG")
    assert ">sha256<" in Path("plot.SVG").read_text() and "jh-256" not in Path("plot.SVG").read_text()
    assert hashsoc("bench", "--plot", "plot.txt").returncode == 2


def test_a_mismatch_fails_the_benchmark():
    class Wrong(MockBoard):
        def bench(self, *_):
            self.say("200 4000 0 MISMATCH", "error: the engines disagree")

    with plugged_in(Wrong()) as port:
        done = hashsoc("bench", "--port", port, "-a", "sha256", "--sizes", "8")
    assert done.returncode == 1 and b"MISMATCH" in done.stdout and b"disagree on sha256 of 8 bytes" in done.stderr


def test_a_benchmark_that_fails_keeps_what_it_measured():
    class Partial(MockBoard):
        def bench(self, algorithm, size, *_):
            return super().bench(algorithm, size) if algorithm == "sha256" else self.say("error: unknown algorithm")

    with plugged_in(Partial()) as port:
        done = hashsoc("bench", "--port", port, "-a", "sha256,sha512", "--sizes", "8", "--json")
    assert done.returncode == 1 and json.loads(done.stdout)["results"][0]["hw_cycles"] == 208
