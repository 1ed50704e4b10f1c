"""Running the programs that build things, with failures that a user can act on."""

import os
import shutil
import subprocess
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from hashsoc.soc.tools import BuildError

Item = TypeVar("Item")
Result = TypeVar("Result")

DEBIAN_PACKAGES = {
    "cmake": "cmake",
    "g++": "g++",
    "make": "make",
    "ninja": "ninja-build",
    "openFPGALoader": "openfpgaloader",
    "riscv64-unknown-elf-gcc": "gcc-riscv64-unknown-elf",
    "verilator": "verilator",
}

_running: set[int] = set()  # the ids of the processes that `call` waits for, in any thread


def require(tool: str) -> Path:
    """The path of a program."""
    if found := shutil.which(tool):
        return Path(found)
    package = DEBIAN_PACKAGES.get(tool)
    remedy = f"on Debian or Ubuntu, run `sudo apt-get install {package}`" if package else "install it"
    raise BuildError(f"{tool} is not on PATH; {remedy}")


def fingerprint(tool: str) -> str:
    """Changes when the program is replaced. It is quicker to get than a version."""
    path = require(tool).resolve()
    return f"{path}:{path.stat().st_mtime_ns}"


def _stop(process_id: int) -> None:
    """A compiler's driver does not pass a signal on to the programs that it has started."""
    import psutil

    with suppress(psutil.Error):
        parent = psutil.Process(process_id)
        parent.suspend()  # or it might start another
        for process in (*parent.children(recursive=True), parent):
            with suppress(psutil.Error):
                process.terminate()
        parent.resume()


def call(*command: str | Path, timeout: float | None = None, **options: Any) -> "subprocess.CompletedProcess[str]":
    """As `subprocess.run` with no input, but an interruption also ends the program's own children."""
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, text=True, errors="replace", **options) as process:
        _running.add(process.pid)
        try:
            output, messages = process.communicate(timeout=timeout)
        except BaseException:
            _stop(process.pid)
            raise
        finally:
            _running.discard(process.pid)
    return subprocess.CompletedProcess(command, process.returncode, output, messages)


def succeed(tool: str, *arguments: str | Path, cwd: Path | None = None) -> "subprocess.CompletedProcess[str]":
    """The output and the messages of a program that must succeed."""
    result = call(require(tool), *arguments, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    if result.returncode:
        raise BuildError(f"{tool} failed:\n{(result.stderr or result.stdout).strip()[-4000:]}")
    return result


def run(tool: str, *arguments: str | Path, cwd: Path | None = None) -> str:
    """The output of a program that must succeed."""
    return succeed(tool, *arguments, cwd=cwd).stdout


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item], workers: int | None = None) -> list[Result]:
    with ThreadPoolExecutor(workers or os.cpu_count()) as pool:
        futures = []
        try:
            for item in items:
                futures.append(pool.submit(work, item))
            return [future.result() for future in futures]
        except BaseException as error:
            begun = [future for future in futures if not future.cancel()]
            # A signal is raised in the main thread alone, so the workers' programs are stopped from here.
            while not isinstance(error, Exception) and wait(begun, timeout=0.02).not_done:
                for process_id in list(_running):
                    _stop(process_id)
            raise
