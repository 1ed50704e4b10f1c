#!/usr/bin/env python3
"""Set hashsoc up in this checkout. Each action first installs what it lacks, so each can be run twice."""

import argparse
import hashlib
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / "bin"
WORKSPACE = ROOT / ".zephyr"
OLDEST_PYTHON = (3, 11)

# Each program, and the Debian package that has it.
TO_RUN = {"verilator": "verilator", "g++": "g++", "riscv64-unknown-elf-gcc": "gcc-riscv64-unknown-elf"}
TO_TEST = {
    "sb": "lrzsz",
    "iverilog": "iverilog",
    "make": "make",
    "git": "git",
    "berkeley-abc": "berkeley-abc",
    "z3": "z3",
    "gdb-multiarch": "gdb-multiarch",
}
FOR_ZEPHYR = {"cmake": "cmake", "ninja": "ninja-build", "git": "git"}
# What only `--app` and `--trace` need, by its place on Debian. Elsewhere the command names it when it is needed.
LIBRARIES = {
    "picolibc": ("/usr/lib/picolibc/riscv64-unknown-elf", "picolibc-riscv64-unknown-elf"),
    "zlib": ("/usr/include/zlib.h", "zlib1g-dev"),
}


class SetupError(Exception):
    """The message is one line for the user."""


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def run_quietly(doing: str, *command: "str | Path", cwd: Path = ROOT) -> None:
    environment = os.environ | {"GIT_TERMINAL_PROMPT": "0"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, errors="replace")
    if done.returncode:
        lines = (done.stdout + done.stderr).strip().splitlines() or [f"exit status {done.returncode}"]
        causes = [line for line in lines if line.startswith(("E: ", "ERROR: ", "fatal: "))]
        raise SetupError(f"could not {doing}: {causes[0] if causes else lines[-1]}")


def is_installed(program: str) -> bool:
    """Any of the usual prefixes will do for the RISC-V compiler."""
    pattern = "riscv*-elf-gcc" if program.startswith("riscv") else program
    return any(shutil.which(file) for folder in os.get_exec_path() for file in Path(folder).glob(pattern))


def install_programs(programs: dict[str, str]) -> None:
    missing = {program: package for program, package in programs.items() if not is_installed(program)}
    if shutil.which("apt-get") and (os.geteuid() == 0 or shutil.which("sudo")):
        missing |= {name: package for name, (place, package) in LIBRARIES.items() if not Path(place).exists()}
    if not find_spec("ensurepip"):
        missing["Python's venv module"] = "python3-venv"
    if not missing:
        return
    names, packages = ", ".join(missing), " ".join(missing.values())
    if not shutil.which("apt-get"):
        raise SetupError(f"install {names} with your package manager, and run this again (Debian's names: {packages})")
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    if sudo and not shutil.which("sudo"):
        raise SetupError(f"{names} must be installed by root: apt-get install {packages}")
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get"]
    say(f"Installing {names}: {shlex.join([*sudo, 'apt-get', 'install', *missing.values()])}")
    run_quietly("update the package lists", *apt, "update")
    run_quietly(f"install {packages}", *apt, "install", "--yes", "--no-install-recommends", *missing.values())


def install_package(extra: str) -> None:
    """A stamp for each extra records what it was installed from, and where: an environment cannot be moved."""
    inputs = [bytes(ROOT), *((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))]
    stamp, wanted = VENV / f"hashsoc-{extra or 'base'}.stamp", hashlib.sha256(b"\0".join(inputs)).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    say(f"Installing hashsoc and its Python libraries in {VENV}")
    if not (BIN / "pip").exists():
        run_quietly("make the environment", sys.executable, "-m", "venv", VENV)
    pip = (BIN / "python", "-m", "pip", "install", "--constraint", "constraints.txt")
    run_quietly("install the Python libraries", *pip, "--editable", f".[{extra}]" if extra else ".")
    stamp.write_text(wanted)


def install() -> int:
    """install only; the command is then .venv/bin/hashsoc"""
    install_programs(TO_RUN | (FOR_ZEPHYR if os.environ.get("ZEPHYR_BASE") else {}))
    install_package("")
    return 0


def demo() -> int:
    """install, then boot the simulated SoC and compare hardware with software"""
    return install() or subprocess.call([BIN / "hashsoc", "demo"])


def test() -> int:
    """install, then run the linter, the type checker and the tests"""
    install_programs(TO_RUN | TO_TEST)
    install_package("test")
    with TemporaryDirectory() as folder:
        # The package's parts are top-level folders here, and mypy does not follow an editable install's map of them.
        Path(folder, "hashsoc").symlink_to(ROOT)
        parts = [
            f"--package=hashsoc.{part}"
            for part in ("gateware", "soc", "boards", "evaluation", "host", "package", "results", "litex_setup")
        ]
        steps: list[tuple[list[str | Path], str | Path]] = [
            ([BIN / "ruff", "check"], ROOT),
            ([BIN / "ruff", "format", "--check"], ROOT),
            ([BIN / "mypy", "--config-file", ROOT / "pyproject.toml", *parts], folder),
            ([BIN / "pytest", "--numprocesses=auto", "--dist=loadgroup"], ROOT),
        ]
        environment = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
        return int(any(subprocess.call(command, cwd=cwd, env=environment) for command, cwd in steps))


def init() -> int:
    """install, then create the Zephyr workspace with west (needs the network)"""
    install_programs(TO_RUN | FOR_ZEPHYR)
    install_package("")
    if not WORKSPACE.exists():
        say("Fetching Zephyr")
        with TemporaryDirectory(prefix=f"{WORKSPACE.name}-", dir=ROOT) as folder:
            # West puts a workspace around its manifest. With a copy, that is not the folder around this checkout.
            manifest = Path(folder, "workspace", "manifest")
            manifest.mkdir(parents=True)
            shutil.copy(ROOT / "west.yml", manifest)
            (manifest.parent / ".west").mkdir()
            (manifest.parent / ".west" / "config").write_text("[manifest]\npath = manifest\n")
            run_quietly("fetch Zephyr", BIN / "west", "update", "--narrow", cwd=manifest.parent)
            manifest.parent.rename(WORKSPACE)
    say(f"The Zephyr workspace is {WORKSPACE}")
    return 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    choice = parser.add_mutually_exclusive_group(required=True)
    for each in (demo, test, install, init):
        choice.add_argument(f"--{each.__name__}", dest="action", action="store_const", const=each, help=each.__doc__)
    action: Callable[[], int] = parser.parse_args().action
    try:
        if sys.version_info < OLDEST_PYTHON:
            raise SetupError(f"this is Python {sys.version.split()[0]}; hashsoc needs 3.11 or later")
        if os.name == "nt":
            raise SetupError("on Windows hashsoc runs in WSL: run `wsl --install`, then this again in its Ubuntu")
        return action()
    except (SetupError, OSError) as error:
        say(f"error: {error}")
        return 1
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
