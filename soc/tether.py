"""What sets the host's orders and a tethered program's reports apart from that program's own input and output."""

from enum import IntEnum

# To the SoC. A shell ignores all three, and none opens the console of a Tang Nano's USB bridge.
ESCAPE, CALL, RESET = 0x1C, 0x1E, 0x1F
# From the SoC, before a report. It is no UTF-8.
MARK = bytes.fromhex("f8a3d1c5e9b7928e")


class Report(IntEnum):
    BEGUN = ord("B")  # the shell starts the program
    STOPPED = ord("S")  # the debugger's monitor waits for the host
    ENDED = ord("E")  # the program's last words follow, and a zero
