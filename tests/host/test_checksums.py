"""`hashsoc sum` against GNU sha256sum. A mock board does the hashing; test_sum.py uses the real firmware."""

import base64
import hashlib
import io
import os
import re
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hashsoc.gateware.names import find_algorithm
from hashsoc.host.checksums.lines import Entry, format_entry
from hashsoc.host.checksums.reader import Check, ListReader
from hashsoc.host.client.choice import Construction
from support.command import hashsoc, the_error
from support.mock_board import MockBoard, plugged_in

NAMES = ["a", "two words", " lead", "*star", "back\\slash", "new\nline", "c\rr", "p) = q", "é", "\udcff", "-x", "d/e"]
GOOD, BAD = hashlib.sha256(b"abc").hexdigest(), "0" * 64
BOM = "\ufeff"
SHA256, SHAKE = find_algorithm("sha256"), find_algorithm("shake128")
SHA3, BLAKE2B = hashlib.sha3_256(b"abc").hexdigest(), hashlib.blake2b(b"abc").hexdigest()
SHORT_BLAKE2B, SHAKE128 = hashlib.blake2b(b"abc", digest_size=1).hexdigest(), hashlib.shake_128(b"abc").hexdigest(16)
BASE64 = base64.b64encode(bytes.fromhex(GOOD)).decode()


@pytest.fixture
def ours(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("d").mkdir()
    for name in NAMES:
        Path(name).write_bytes(b"abc")
    with plugged_in(MockBoard()) as port:
        yield lambda *arguments, input=b"": hashsoc("sum", "--port", port, *arguments, input=input)


def gnu(*arguments, input=b""):
    return subprocess.run(["sha256sum", *arguments], input=input, capture_output=True, env=os.environ | {"LC_ALL": "C"})


def assert_same(ours, *arguments, input=b""):
    def seen(done):
        return done.stdout, done.returncode, re.findall(rb"WARNING: .*|\d+: improperly.*|no file was", done.stderr)

    assert seen(ours(*arguments, input=input)) == seen(gnu(*arguments, input=input))


@pytest.mark.parametrize("options", ["", "-b", "-b -t", "--tag", "-t --tag", "-z", "--tag -z"])
def test_output_is_gnus(ours, options):
    assert_same(ours, *options.split(), "--", *NAMES, "-", "absent", "d", "", "-", "/proc/version", input=b"piped")


def test_no_file_means_standard_input(ours):
    assert_same(ours, input=b"piped")


@pytest.mark.parametrize("options", ["-t", "-b", "--tag"])
def test_gnus_lists_pass(ours, options):
    names = [name for name in NAMES if "\r" not in name]  # versions of GNU differ in how a verdict shows that one
    Path("list").write_bytes(gnu(options, "--", *names).stdout)
    done = ours("-c", "--strict", "list")
    assert (done.returncode, done.stdout.count(b": OK\n")) == (0, len(names))


LISTS = {
    "untidy": f"# note\n\n{GOOD.upper()} *a\r\n \t{GOOD}\t a\nSHA256(a)= {GOOD}\r\n\\{GOOD}  new\\nline\n{GOOD}  a",
    "mixed": f"{GOOD}  a\n{BAD}  a\n{GOOD}  absent\n{GOOD}  d\nrubbish\n{BAD}  a\n{GOOD} a\n",
    "malformed": f"{GOOD}  a\n{GOOD}0  a\n{GOOD[2:]}  a\nMD5 (a) = {GOOD}\n",
    "signed": f"-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\n{GOOD}  a\n{'iQIz+B/w' * 8}\n{BASE64}\n=njUN\n",
    "reversed": f"{GOOD} a\n{GOOD}  lead\n{GOOD} *star\n",
    "absent": f"{GOOD}  absent\n",
    "partly absent": f"{GOOD}  absent\n{GOOD}  a\n",
    "empty": "",
}


@pytest.mark.parametrize(
    ("name", "options"),
    [
        *((name, "-w") for name in LISTS),
        *(("mixed", options) for options in ("--quiet", "--status", "--status --quiet", "--ignore-missing")),
        ("malformed", "--strict"),
        ("untidy", "--strict --status"),
        ("absent", "--ignore-missing"),
        ("partly absent", "--ignore-missing"),
    ],
)
def test_checking_is_gnus(ours, name, options):
    Path("list").write_bytes(LISTS[name].encode())
    assert_same(ours, "-c", *options.split(), "list")


def test_lists_and_files_on_standard_input(ours):
    Path("list").write_text(f"{GOOD}  -\n")
    assert_same(ours, "-c", "absent", "list", input=b"abc")
    assert_same(ours, "-c", input=f"{GOOD}  -\n{GOOD}  a\n".encode())


def test_status_prints_nothing(ours):
    done = ours("-c", "--status", input=f"{BAD}  a\nrubbish\n".encode())
    assert (done.returncode, done.stdout, done.stderr) == (1, b"", b"")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_lists_saved_on_windows(ours, encoding):
    done = ours("-c", "--strict", input=f"{BOM}{GOOD.upper()} *é\r\n{GOOD}  .\\d\\e\r\n{GOOD}  a \r\n".encode(encoding))
    assert (done.returncode, done.stdout.decode()) == (0, "é: OK\n.\\d\\e: OK\na : OK\n")


def test_a_list_with_cr_alone(ours):
    assert ours("-c", input=f"{GOOD}  a\r{GOOD}  d/e\r".encode()).stdout == b"a: OK\nd/e: OK\n"


def entries(text, name=b"list", **options):
    stream = io.BufferedReader(io.BytesIO(text.encode()))
    return [entry for _, entry in ListReader(**{"algorithm": SHA256} | options).entries(stream, name, "list")]


def test_blank_lines_and_indented_comments_are_skipped():
    assert entries(f" \t\n  # note\n{GOOD}  a\n \r\n") == [Check(b"a", SHA256, bytes.fromhex(GOOD))]


def test_a_long_list_with_cr_alone():
    lines = [f"{GOOD}  {number}" for number in range(100_000)]
    found = entries("\r".join(lines) + "\n")
    assert [entry.name.decode() for entry in found] == [line[66:] for line in lines]


@pytest.mark.parametrize(
    ("line", "options"),
    [
        (f"BLAKE2b (a) = {SHORT_BLAKE2B}", {}),
        (f"SHAKE128 (a) = {SHAKE128[:30]}", {}),
        (f"{SHAKE128[:2]}  a", {"algorithm": SHAKE}),
        (f"{BLAKE2B[:64]}  a", {"algorithm": find_algorithm("blake2b")}),
        (f"BLAKE2b-16 (a) = {SHORT_BLAKE2B}", {}),
        (f"SHA256-8 (a) = {GOOD[:2]}", {}),
        (f"SHA3-256 (a) = {SHA3}", {"is_stated": True}),
        (f"SHA256 (a) = {GOOD}", {"construction": Construction.HMAC}),
        (f"HMAC-SHA256 (a) = {GOOD}", {}),
        (f"HMAC-BLAKE2b-8 (a) = {SHORT_BLAKE2B}", {"construction": Construction.HMAC}),
        (GOOD, {}),
    ],
)
def test_a_line_that_would_prove_too_little_is_improperly_formatted(line, options):
    [entry] = entries(line, **options)
    assert not isinstance(entry, Check)


def test_each_line_is_checked_by_its_own_algorithm(ours):
    lines = [
        *(f"{tag}(a)= {GOOD}" for tag in ("SHA2-256", "sha_256 ", "SHA-256 ")),
        *(f"SHA3-256 (a) = {SHA3}", f"BLAKE2B-512(a)= {BLAKE2B}", f"BLAKE2b-8 (a) = {SHORT_BLAKE2B}"),
        *(f"SHAKE-128(a)= {SHAKE128}", f"SHA256 (a) = {BASE64}", f"{BASE64}  a", f"{GOOD}  a"),
    ]
    done = ours("-c", "--strict", input="\n".join([*lines, f"SHA3-256 (a) = {GOOD}"]).encode())
    assert (done.returncode, done.stdout) == (1, b"a: OK\n" * len(lines) + b"a: FAILED\n")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"MD5 (NAME) = {GOOD[:32]}", "its algorithm is none that"),
        (f"SHA512 (NAME) = {BLAKE2B}", "this SoC has neither"),
        (f"{BLAKE2B}  NAME", "its digest is not one of sha256"),
        (f"BLAKE2b (NAME) = {SHORT_BLAKE2B}", "its digest is short; if that is meant, give -a blake2b --length 1"),
    ],
)
def test_a_file_needs_one_line_that_can_be_checked(ours, line, cause):
    assert ours("-c", input=f"{line.replace('NAME', 'a')}\n{GOOD}  a".encode()).returncode == 0
    done = ours("-c", input=f"{line.replace('NAME', 'd/e')}\n{GOOD}  a".encode())
    assert (done.returncode, done.stdout) == (1, b"a: OK\n")
    assert f"error: d/e was not checked: {cause}" in done.stderr.decode()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
def test_joined_lists_each_have_a_byte_order_mark(ours, encoding):
    done = ours("-c", input=f"{BOM}{GOOD}  a\r\n{BOM}{BAD}  d/e\r\n".encode(encoding))
    assert (done.returncode, done.stdout) == (1, b"a: OK\nd/e: FAILED\n")


@pytest.mark.parametrize("second", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("first", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_line_in_a_second_encoding_fails_the_check(ours, first, second):
    done = ours("-c", input=f"{BOM}{GOOD}  a\r\n".encode(first) + f"{BAD}  d/e\n".encode(second))
    assert done.returncode == 1 and done.stdout.startswith(b"a: OK\n")
    assert first == second or b"line 2 was not checked" in done.stderr


@pytest.mark.parametrize("line", [f"{BAD}\xa0 d/e", f"\\{GOOD}  a\\", f"\\{GOOD}  \\a", f"{BAD}\n  d/e"])
def test_a_spoilt_line_fails_the_check(ours, line):
    done = ours("-c", "--ignore-missing", input=f"{GOOD}  a\n{line}\n".encode())
    assert (done.returncode, done.stdout) == (1, b"a: OK\n") and b"line 2 was not checked" in done.stderr


@pytest.mark.parametrize(
    "line", [f"{GOOD}  name", f"SHA256 (name) = {GOOD}", f"SHA256 (name) = {BASE64}", f"{BASE64}  name"]
)
def test_no_stray_character_makes_a_line_mean_nothing(line):
    for stray in "\xa0\u200b\ufeff\0\x1b\x85\u2028" + " \t\r\"'>,:=(\\x" * (GOOD in line):
        for place in range(len(line) + 1):
            assert any(entries(line[:place] + stray + line[place:] + "\n")), (stray, place)


def test_a_digest_alone_is_of_the_file_beside_it(ours):
    Path("d/e.sha256").write_text(f"{GOOD} \r\n")
    Path("a.sha3-256sum").write_text(SHA3)
    assert ours("-c", "d/e.sha256", "a.sha3-256sum").stdout == b"d/e: OK\na: OK\n"


def test_text_after_tag_is_refused_as_in_gnu(ours):
    assert gnu("--tag", "-t", "a").returncode and "--text" in the_error(ours("--tag", "-t", "a"), 2)


@pytest.mark.parametrize("names", ["/dev/stdin -", "- /dev/fd/0", "/dev/stdin", "/dev/stdin -c"])
def test_the_key_and_a_message_cannot_share_standard_input(ours, names):
    assert "standard input" in the_error(ours("--hmac-key-file", *names.split(), input=b"abc"), 2)


def test_a_listed_file_cannot_be_the_keys_standard_input(ours):
    Path("list").write_text(f"{GOOD}  -\n{GOOD}  /dev/stdin\n")
    assert "no properly formatted" in the_error(ours("--hmac-key-file", "-", "-c", "list", input=b"key"))


def test_closed_standard_streams(ours):
    def closing(stream, *names):
        with plugged_in(MockBoard()) as port:
            return hashsoc("sum", "--port", port, *names, wrapper=["sh", "-c", f'exec "$@" {stream}>&-', "sh"])

    assert the_error(closing(1, "a")) == "error: standard output is closed"
    assert closing(2, "a").stdout == f"{GOOD}  a\n".encode()
    assert b"error: -: Bad file descriptor" in closing(0, "a", "-").stderr


def test_an_endless_list_is_refused(ours):
    assert "no checksum list" in the_error(ours("-c", "/dev/zero"))


def test_a_name_cannot_command_the_terminal(ours):
    assert the_error(ours("\x1b[2J\n")) == r"error: '\x1b[2J\n': No such file or directory"


@given(st.binary(min_size=1).filter(lambda name: b"\0" not in name), st.sampled_from([None, "SHAKE128"]), st.booleans())
def test_any_name_is_read_back(name, tag, binary):
    entry = Entry(name, b"\xab\xcd")
    stream = io.BufferedReader(io.BytesIO(format_entry(entry, tag, binary, zero=False)))
    assert list(ListReader(SHAKE, length=2).entries(stream, b"list", "list")) == [(1, Check(name, SHAKE, entry.digest))]
