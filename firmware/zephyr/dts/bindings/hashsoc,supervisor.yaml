description: |
  Interrupts the CPU when its stack pointer passes a limit, or when nothing
  answers it on the bus.

compatible: "hashsoc,supervisor"

include: base.yaml

properties:
  reg:
    required: true
