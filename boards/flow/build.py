"""From a design and its firmware to a folder with the bitstream."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType

from hashsoc.boards.flow import apicula, trellis
from hashsoc.boards.flow.clock import CYCLES_PER_BIT, highest_clock, with_clock
from hashsoc.boards.flow.design import Design
from hashsoc.boards.flow.fit import Sizer, check_fit, estimate_lut4s
from hashsoc.boards.flow.open_flow import Routed, source_names
from hashsoc.boards.flow.output import Output, files_in
from hashsoc.boards.flow.project import DESCRIPTION_FILE, RAM_FILE, TOP, elaborate
from hashsoc.boards.flow.stages import log, stage
from hashsoc.boards.flow.vendor import VENDORS
from hashsoc.gateware.catalog import Algorithm
from hashsoc.soc.description import Description
from hashsoc.soc.image import load_image, memory_words
from hashsoc.soc.tools import BuildError
from hashsoc.soc.tools.programs import in_parallel
from hashsoc.soc.tools.yosys import ToolTimeout
from hashsoc.soc.zephyr import write_board_files

FIRMWARE_FILE, APPLICATION_FILE = "firmware.bin", "app.bin"
OPEN_FLOWS = {"trellis": trellis, "apicula": apicula}
RESULTS = (f"{TOP}.bit", f"{TOP}.fs", "summary.json", *(f"{flow.NEXTPNR}.log" for flow in OPEN_FLOWS.values()))
SEEDS = (1, 2, 3)
PATIENCE_MINUTES = 60  # for one of several seeds, since nextpnr never gives up on a crowded placement
LUCK = 1.15  # no seed is faster than another by more than this
MARGIN = 1.05  # of the best seed over a lowered clock, since a new clock means a new placement


class TimingMissed(BuildError):
    def __init__(self, message: str, fmax_hz: float) -> None:
        super().__init__(message)
        self.fmax_hz = fmax_hz


@dataclass(frozen=True)
class Firmware:
    name: str  # the operating system, or the file that the user gave
    software: Sequence[Algorithm]
    build: Callable[[Description], Path]


@dataclass(kw_only=True)
class Summary:
    """The keys of `summary.json`. What the build did not reach, or the toolchain does not report, is null."""

    format_version: int = 1
    board: str
    device: str
    cores: list[str]
    baud: int
    clock_hz: int
    ram_bytes: int
    firmware: str
    firmware_bytes: int
    seed: int | None = None
    fmax_hz: int | None = None
    critical_path: list[str] | None = None
    luts: int | None = None
    ffs: int | None = None
    brams: int | None = None
    bitstream: str | None = None


def prepare_files(project: Path, soc: Description, firmware: Firmware) -> dict[str, bytes]:
    """All that a build writes before the slow stages, by name."""
    with stage(f"Preparing the firmware ({firmware.name})"):
        image = load_image(firmware.build(soc), soc.regions["main_ram"])
    with TemporaryDirectory(prefix="hashsoc-") as zephyr:
        with suppress(BuildError):  # a stock SoC may lack what Zephyr needs
            write_board_files(soc, firmware.software, Path(zephyr))
        return files_in(project, "project") | files_in(Path(zephyr), "zephyr") | {FIRMWARE_FILE: image}


@contextmanager
def filled(
    folder: Path, files: dict[str, bytes], soc: Description, device: str, baud: int, firmware: Firmware
) -> Iterator[tuple[Output, Summary]]:
    """Write the files, and at the end the summary, whether the build has failed or not. No stale bitstream is kept."""
    output = Output(folder, [*files, *RESULTS])
    for name, content in files.items():
        output.write(name, content)
    summary = Summary(
        board=soc.target,
        device=device,
        cores=soc.core_names.split(","),
        baud=baud,
        clock_hz=soc.clock_hz,
        ram_bytes=soc.regions["main_ram"].size,
        firmware=firmware.name,
        firmware_bytes=len(files[FIRMWARE_FILE]),
    )
    try:
        yield output, summary
    finally:
        output.write("summary.json", f"{json.dumps(asdict(summary), indent=1)}\n".encode())


def record_routing(
    flow: ModuleType, routed: Routed, needed_hz: float, summary: Summary, output: Output, remedy: str
) -> None:
    """Keep nextpnr's figures and log, and stop if timing is missed."""
    path = source_names(routed.timing.path)
    summary.seed, summary.fmax_hz, summary.critical_path = routed.seed, int(routed.timing.fmax_hz), path
    summary.luts, summary.ffs, summary.brams = (routed.used[cell] for cell in flow.LUT_FF_BRAM)
    report = output.write(f"{flow.NEXTPNR}.log", (routed.folder / f"{flow.NEXTPNR}.log").read_bytes())
    clock = f"{summary.fmax_hz / 1e6:.2f} MHz where {needed_hz / 1e6:.4g} are needed"
    if summary.fmax_hz < needed_hz:
        where = f"on the path from {path[0]} to {path[-1]} (see {report})"
        raise TimingMissed(f"timing is not met: {clock}, {where}; {remedy}", summary.fmax_hz)
    log.info("%d LUTs; %s", summary.luts, clock)


def _try_seeds(route: Callable[[int, float | None], Routed], seeds: Sequence[int], clock_hz: int) -> Routed:
    """The first that meets the clock, or else the best. So the number of processors does not change the result."""
    first, *others = seeds

    def attempt(seed: int) -> Routed | None:
        with suppress(ToolTimeout):
            return route(seed, 60 * PATIENCE_MINUTES if others else None)
        log.info("Seed %d is not routed after %g minutes, and is given up", seed, PATIENCE_MINUTES)
        return None

    tries = list(filter(None, [attempt(first)]))
    for batch in [others] if (os.cpu_count() or 1) > 1 else [[seed] for seed in others]:
        if batch and tries:
            if not (fmax_hz := tries[-1].timing.fmax_hz) < clock_hz <= LUCK * tries[0].timing.fmax_hz:
                break
            miss = f"Seed {tries[-1].seed} reaches {fmax_hz / 1e6:.2f} MHz where {clock_hz / 1e6:g} are needed"
            log.info("%s; trying seed %s", miss, " and ".join(map(str, batch)))
        tries += filter(None, in_parallel(attempt, batch))
    if not tries:
        raise BuildError(
            f"no seed is routed in {PATIENCE_MINUTES:g} minutes; give fewer --cores, or a --seed to wait for"
        )
    return max(tries, key=lambda routed: min(routed.timing.fmax_hz, clock_hz))


def _build_at_its_clock(design: Design, size: Sizer, firmware: Firmware, folder: Path, seeds: Sequence[int]) -> Path:
    device = design.device
    check_fit(design.cores, size, estimate_lut4s(design.cores, size), device.name, device.lut4s)
    project = elaborate(design)
    soc = Description.load(project / DESCRIPTION_FILE)
    files = prepare_files(project, soc, firmware)
    files[f"project/{RAM_FILE}"] = memory_words(files[FIRMWARE_FILE].ljust(device.ram_bytes, b"\0")).encode()
    with filled(folder, files, soc, device.name, design.baud, firmware) as (output, summary):
        if flow := OPEN_FLOWS.get(design.board.toolchain):
            netlist = flow.synthesise(project, design)
            check_fit(design.cores, size, flow.count_lut4s(netlist), device.name, device.lut4s)
            routed = _try_seeds(partial(flow.route, netlist, project, design), seeds, soc.clock_hz)
            remedy = "try a lower --clock, another --seed, or other --cores"
            record_routing(flow, routed, soc.clock_hz, summary, output, remedy)
            with stage("Putting the firmware into the bitstream"):
                bitstream = output.write(f"{TOP}{flow.BITSTREAM}", flow.pack(routed, device, files[FIRMWARE_FILE]))
        else:
            bitstream = VENDORS[design.board.toolchain].build(output)
        summary.bitstream = str(bitstream.absolute())
    return bitstream


def build_bitstream(
    design: Design, size: Sizer, firmware: Firmware, folder: Path, seeds: Sequence[int] = SEEDS, may_slow: bool = False
) -> Path:
    """Fill `folder`. It is touched only once the firmware is known to fit.

    If no seed meets the clock and it `may_slow`, the SoC and its firmware are built again for a lower one.
    """
    try:
        return _build_at_its_clock(design, size, firmware, folder, seeds)
    except TimingMissed as miss:
        lower_hz = highest_clock(design, miss.fmax_hz / MARGIN) if may_slow else None
        if not lower_hz or lower_hz < CYCLES_PER_BIT * design.baud:
            raise
        reached = f"The design reaches {miss.fmax_hz / 1e6:.2f} MHz where {design.board.clock_hz / 1e6:g} are needed"
        log.info("%s; starting again, as with --clock %g", reached, lower_hz / 1e6)
    return build_bitstream(with_clock(design, lower_hz), size, firmware, folder, seeds, may_slow)


def built_clock(folder: Path, design: Design) -> int | None:
    """That of the bitstream in `folder`, if there is one for this board."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        summary = json.loads((folder / "summary.json").read_bytes())
        if summary["board"] == design.board.name and summary["bitstream"]:
            return int(summary["clock_hz"])
    return None


def build_application(design: Design, firmware: Firmware, address: int, folder: Path) -> Path:
    """A program for a boot loader to start. It gets a folder of its own, so that the loader's bitstream stays."""
    soc = Description.load(elaborate(design) / DESCRIPTION_FILE).linked_at(address)
    image = load_image(firmware.build(soc), soc.program_ram)
    return Output(folder / "app", [APPLICATION_FILE]).write(APPLICATION_FILE, image)
