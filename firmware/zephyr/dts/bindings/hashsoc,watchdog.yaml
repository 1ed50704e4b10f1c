description: LiteX's watchdog, under the board's own driver

compatible: "hashsoc,watchdog"

include: base.yaml

properties:
  reg:
    required: true

  interrupts:
    required: true
