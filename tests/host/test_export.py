"""`hashsoc export`, with its files used as an FPGA engineer would."""

import hashlib
import re
import subprocess
from pathlib import Path

import click
import pytest

from hashsoc.gateware.names import SelectionError, find_algorithm
from hashsoc.gateware.plugins import all_cores
from hashsoc.host.cli import hashsoc
from hashsoc.host.export import files
from hashsoc.host.export.design import Block
from hashsoc.soc.tools.verilator import verilate
from support.answers import pattern
from support.command import output_of

HERE = Path(__file__).parent


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def export(arguments):
    hashsoc.main(["export", *arguments.split()], standalone_mode=False)


def simulate(*sources, standard="2012"):
    subprocess.run(["iverilog", f"-g{standard}", *sources], check=True)
    return subprocess.run(["vvp", "a.out"], capture_output=True, text=True)


def lint(*sources):
    done = subprocess.run(["verilator", "--lint-only", *sources], capture_output=True, text=True)
    return done.returncode, done.stderr


def test_two_blocks_in_one_design_with_no_other_input():
    export("sha256")
    export("SHA3-256")
    blocks = ["hashsoc_sha256.v", "hashsoc_sha3_256.v"]
    assert [lint(block) for block in blocks] == [(0, "")] * 2
    for standard in ("2001", "2012"):
        shown = simulate(*blocks, HERE / "two_blocks.v", standard=standard).stdout.split()
        assert shown == [hashlib.sha3_256(hashlib.sha256(b"abc").digest()).hexdigest()]


def test_the_waivers_end_with_the_file():
    export("sha256 -o block.v")
    mine = "module mine (input [7:0] wide, output [3:0] narrow);\nassign narrow = wide;\nendmodule\n"
    Path("both.v").write_text(Path("block.v").read_text() + mine)
    assert "WIDTH" in lint("both.v", "--top-module", "mine")[1]


def test_the_file_starts_with_what_a_reader_needs():
    head, module = output_of("export", "sha256", "-o", "-").split("\nmodule hashsoc_sha256 (")
    assert all(fact in head for fact in ("SHA256", "Byte order", "65 for each block", "BSD-2-Clause", "hashsoc 0."))
    declared = re.findall(r"(in|out)put +wire +(?:\[(\d+):0\] )?(\w+)", module)
    table = re.findall(r"^//   (\w+) +(in|out) +(\d+)", head, re.MULTILINE)
    assert sorted(table) == sorted((name, way, str(int(top or 0) + 1)) for way, top, name in declared)
    streams = [f"{side}_axis_t{name}" for side in "sm" for name in ("data", "keep", "valid", "ready", "last")]
    assert {name for name, *_ in table} == {"clk", "rst", *streams}
    assert "'h428a2f98" in module and "'d" not in module.replace("1'd0", "")


@pytest.mark.parametrize(
    "arguments",
    [
        "sha224 --core sha256-unrolled --interface axi-lite",
        "shake256 --length 301",
        "blake2s --length 17 --interface wishbone",
        "hamsi-256",
        "sha512 --packed",
        "ascon-xof128 --length 20",
    ],
)
def test_the_testbench_passes(arguments):
    export(f"{arguments} --name mine --testbench")
    assert lint("mine.v") == (0, "")
    assert simulate("mine.v", "mine_tb.v").stdout.endswith("PASS\n")


@pytest.mark.exhaustive
@pytest.mark.parametrize("core", all_cores(), ids=lambda core: core.name)
def test_every_form_is_clean_and_right(core):
    export(f"{core.algorithms[-1].name} --core {core.name} --name mine --testbench")
    assert lint("mine.v") == (0, "")
    assert simulate("mine.v", "mine_tb.v").stdout.endswith("PASS\n")


def test_the_testbench_fails_a_wrong_block():
    export("sha256 --name mine --testbench")
    Path("mine.v").write_text(Path("mine.v").read_text().replace("'h428a2f98", "'h428a2f99"))
    done = simulate("mine.v", "mine_tb.v")
    assert done.returncode and "FAIL: the message of 0 bytes" in done.stdout and "PASS" not in done.stdout


def test_the_testbench_fails_a_block_that_shows_its_state():
    export("sha256 --name mine --testbench")
    leaky, count = re.subn(r"(assign m_axis_tdata = \w+)", r"\1 | !m_axis_tvalid", Path("mine.v").read_text())
    Path("mine.v").write_text(leaky)
    assert count == 1 and "between digests" in simulate("mine.v", "mine_tb.v").stdout


def test_a_long_message_goes_at_the_cores_rate():
    algorithm, size = find_algorithm("shake128"), 32768  # its blocks leave the input the least time
    block = Block("mine", algorithm, next(core for core in all_cores() if algorithm in core.algorithms), "axis", 32)
    Path("mine.v").write_text(files.block_verilog(block) + files.testbench(block, [size]))
    cycles = int(re.search(r"(\d+) cycles", simulate("-Pmine_tb.WITH_STALLS=0", "mine.v").stdout)[1])
    assert 1 <= cycles / (size / 168 * 24) < 1.02


def test_the_c_header_drives_the_wishbone_block():
    export("blake2s --interface wishbone --name block")
    export("shake128 --interface axi-lite --name other")
    subprocess.run(
        ["gcc", "-std=c99", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", "block.h", "other.h"], check=True
    )
    main = (HERE / "block_main.cpp").read_text().replace('#include "block.h"', Path("block.h").read_text())
    Path("main.cpp").write_text(main)
    message = pattern(200)
    shown = subprocess.check_output([verilate([Path("block.v")], "block", Path("main.cpp").absolute())], input=message)
    assert shown.decode().split() == [hashlib.blake2s(message[:size]).hexdigest() for size in range(201) for _ in "12"]


def test_the_fusesoc_file_names_the_others():
    export("sha256 --interface wishbone --testbench --fusesoc -o mine.v")
    text = Path("mine.core").read_text()
    assert text.startswith("CAPI=2:\n") and 'toplevel: "hashsoc_sha256_tb"' in text
    assert sorted(re.findall(r'- "(.*)":', text)) == sorted(file.name for file in Path().glob("*.[vh]"))


def test_a_bare_core():
    export("SHA-256 --raw --state-port")
    export("sha256-unrolled --raw --name other")
    assert re.search(r"//  +1  sha256 .*module hash_core\b.*sink_save", Path("hash_core.v").read_text(), re.DOTALL)
    assert [lint(name) for name in ("hash_core.v", "other.v")] == [(0, "")] * 2


def test_xilinx_luts_are_named_in_the_head_or_their_lack_is_reported(caplog):
    head, module = output_of("export", "jh", "--raw", "--xilinx-luts", "-o", "-").split("\nmodule hash_core (")
    assert re.search("needs these primitives .*LUT6_2", head) and "\nLUT6_2 #(" in module
    export("ascon --raw -o portable.v")
    assert "maps nothing" not in caplog.text
    export("ascon --raw --xilinx-luts -o mapped.v")
    assert "ascon maps nothing" in caplog.text
    assert Path("mapped.v").read_text() == Path("portable.v").read_text()


def test_only_a_named_file_or_an_export_is_replaced():
    for name in ("mine.v", "mine.h", "hashsoc_sha256.v"):
        Path(name).write_text("my own")
    for arguments, name in (("sha256", "hashsoc_sha256.v"), ("sha256 --interface wishbone -o mine.v", "mine.h")):
        with pytest.raises(click.ClickException, match=f"{name} exists"):
            export(arguments)
    assert {file.read_text() for file in Path().iterdir()} == {"my own"}
    Path("mine.h").unlink()
    for name in ("first", "second"):
        export(f"sha256 --interface wishbone -o mine.v --name {name}")
        assert all(name in Path(file).read_text() for file in ("mine.v", "mine.h"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("sha265", "did you mean sha256"),
        ("keccak", "keccak is a core; name an algorithm .*sha3-256.* --raw"),
        ("sha256 --core keccak-folded", "lacks sha256; these have it: sha256, sha256-unrolled"),
        ("sha256 --core sha256x2", "lanes"),
        ("sha256 --length 20", "always 32"),
        ("blake2s --length 33", "1 to 32"),
        ("shake128 --length 0", "1 to"),
        ("sha256 --name a-b", "no name for a module"),
        ("sha256 --name module", "no name for a module"),
        ("sha256 --packed --interface wishbone", "--packed needs --interface axis"),
        ("sha256 --state-port", "needs --raw"),
        ("jh-256 --xilinx-luts", "--xilinx-luts needs --raw"),
        ("sha256 --raw --testbench", "cannot be used with --raw"),
        ("sha256 --testbench -o -", "must name a file"),
        ("sha256 --interface wishbone -o a.h", "cannot end in"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(arguments, cause):
    with pytest.raises((click.UsageError, SelectionError), match=cause):
        export(arguments)
    assert not list(Path().iterdir())
