"""The SoC on a board: its clock, reset, UART, LEDs, buttons and memories."""

from litex.build.generic_platform import GenericPlatform
from litex.gen import LiteXModule
from migen import Cat, ClockDomain, If, Signal
from migen.genlib.cdc import MultiReg

from hashsoc.boards.flow.board import Board, Pin
from hashsoc.boards.flow.clock import make_pll
from hashsoc.boards.flow.design import Design
from hashsoc.boards.flow.memories import wire_dram, wire_flash
from hashsoc.soc.peripherals.panel import add_panel
from hashsoc.soc.peripherals.uart import SerialPhy
from hashsoc.soc.system import HashSoC

POWER_UP_CYCLES = 2**16
GLOW_SECONDS = 0.05


class Clocking(LiteXModule):
    """The system's clock and reset. `rst` is the reset that firmware asks for.

    The PLL is reset only while the oscillator starts. The button is synchronous and leaves the clock running, because
    RAM has the only copy of the firmware, and a glitch on its clock or address could change it.
    """

    def __init__(self, board: Board, platform: GenericPlatform) -> None:
        self.rst = Signal()
        self.cd_sys = ClockDomain("sys")
        self.cd_power_up = ClockDomain("power_up", reset_less=True)

        # # #

        oscillator = platform.request(platform.default_clk_name)
        self.pll = pll = make_pll(board, platform, oscillator, self.cd_sys)

        waited = Signal(max=POWER_UP_CYCLES + 1)
        self.comb += [self.cd_power_up.clk.eq(oscillator), pll.reset.eq(~waited[-1])]
        self.sync.power_up += If(pll.reset, waited.eq(waited + 1))

        has_locked = Signal(reset_less=True)  # kept, because the lock of a Gowin PLL is not steady
        self.sync += If(pll.locked, has_locked.eq(1))
        pressed = platform.request(board.reset.name) ^ board.reset.active_low if board.reset else 0
        self.specials += MultiReg(~has_locked | pressed | self.rst, self.cd_sys.rst, reset=1)


class Glow(LiteXModule):
    """`lit` follows `active`, and lingers for `cycles`: a hash is too short to see."""

    def __init__(self, active: Signal, cycles: int) -> None:
        self.lit = Signal()

        # # #

        left = Signal(max=cycles + 1)
        self.sync += [self.lit.eq(left != 0), If(active, left.eq(cycles)).Elif(left != 0, left.eq(left - 1))]


def wire_panel(soc: HashSoC, board: Board) -> None:
    def pads(pins: tuple[Pin, ...]) -> tuple[Cat, int]:
        """The pads, and the mask of those that are active low."""
        inverted = sum(pin.active_low << place for place, pin in enumerate(pins))
        return Cat(soc.platform.request(pin.name, pin.number) for pin in pins), inverted

    lit, (leds, inverted) = Signal(len(board.leds)), pads(board.leds)
    soc.glow = Glow(soc.hash.busy, int(soc.sys_clk_freq * GLOW_SECONDS))
    soc.sync += leds.eq((lit | soc.glow.lit << len(lit) - 1) ^ inverted)
    pressed = Signal(len(board.buttons)) if board.buttons else None
    if pressed is not None:
        buttons, inverted = pads(board.buttons)
        soc.comb += pressed.eq(buttons ^ inverted)
    add_panel(soc, lit, pressed)


def board_soc(design: Design) -> HashSoC:
    board, platform = design.board, design.device.platform()
    phy = SerialPhy(platform.request("serial"), board.clock_hz, design.baud)
    soc = HashSoC(platform, board.clock_hz, design.cores, design.device.ram_bytes, phy)
    soc.crg = Clocking(board, platform)
    wire_panel(soc, board)
    soc.comb += [platform.request(name).eq(1) for name in board.held_high]
    wire_flash(soc, board.flash)
    if board.dram and design.with_dram:
        wire_dram(soc, board.dram)
    soc.finalize()
    return soc
