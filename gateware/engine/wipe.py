"""How a part of the engine forgets."""

from operator import attrgetter

from migen import If, Memory, Module, Mux, Signal
from migen.fhdl.decorators import ModuleTransformer
from migen.fhdl.tools import list_targets

from hashsoc.gateware.bits import Value


class Wiped(ModuleTransformer):
    """A reset that spares no data, whatever a core is made of.

    While `wiping` is high, every register of the module has its initial value, and each of its memories gets zeros at
    a word a cycle. The module can work in the cycle after, so a wipe that is cut short delays nothing.
    `wiping` must be high after the system's reset too.
    """

    def __init__(self, wiping: Value) -> None:
        self.wiping = wiping

    def transform_fragment(self, module: Module, fragment: Value) -> None:
        age = attrgetter("duid")  # Migen's sets have another order in each process
        statements = fragment.sync["sys"]
        registers = sorted(list_targets(statements), key=age)
        for register in registers:
            register.reset_less = True  # one net is enough
        statements.append(If(self.wiping, [register.eq(register.reset) for register in registers]))

        memories = sorted((each for each in fragment.specials if isinstance(each, Memory)), key=age, reverse=True)
        ports = [port for memory in memories for port in memory.ports if port.we is not None]
        sweep = Signal(max((len(port.adr) for port in ports), default=1), name="sweep")
        statements.append(If(self.wiping, sweep.eq(sweep + 1)))
        for port in ports:
            for name, erasing in (("adr", sweep), ("dat_w", 0), ("we", -1)):
                own = getattr(port, name)
                setattr(port, name, Signal(len(own), name=f"wiped_{name}"))
                fragment.comb.append(getattr(port, name).eq(Mux(self.wiping, erasing, own)))
