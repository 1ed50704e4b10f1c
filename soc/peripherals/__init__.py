"""What the SoC has besides its CPU and the engine."""
