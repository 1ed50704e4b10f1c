"""What every development board has, from LiteX's stock cores: LEDs, buttons and a watchdog."""

from litex.soc.cores.gpio import GPIOIn, GPIOOut
from litex.soc.integration.soc_core import SoCCore
from migen import Signal

WATCHDOG_IRQ, BUTTONS_IRQ = 4, 5
WARNING_SECONDS = 0.01  # from the watchdog's interrupt to its reset


def add_panel(soc: SoCCore, leds: Signal, buttons: Signal | None) -> None:
    """A high bit is a lit LED, or a pressed button. The watchdog needs a `soc.crg` that has `rst`."""
    soc.leds = GPIOOut(leds)
    soc.add_constant("LED_COUNT", len(leds))
    if buttons is not None:
        soc.buttons = GPIOIn(buttons, with_irq=True)
        soc.irq.add("buttons", BUTTONS_IRQ)
        soc.add_constant("BUTTON_COUNT", len(buttons))
    soc.irq.add("watchdog0", WATCHDOG_IRQ)
    soc.add_watchdog("watchdog0", reset_delay=soc.sys_clk_freq * WARNING_SECONDS)
