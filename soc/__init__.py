"""The LiteX SoC, its simulation, and the firmware built for it."""
