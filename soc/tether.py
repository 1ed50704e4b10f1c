"""The bytes by which the host and a tethered program tell orders and reports from the program's own input and output."""

# To the SoC. A shell ignores all three, and none opens the console of a Tang Nano's USB bridge.
ESCAPE, CALL, RESET = 0x1C, 0x1E, 0x1F
# From the SoC, before a report. It is no UTF-8.
MARK = bytes.fromhex("f8a3d1c5e9b7928e")
