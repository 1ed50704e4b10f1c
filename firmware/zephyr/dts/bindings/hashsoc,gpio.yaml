description: |
  LiteX's GPIOOut or, with an interrupt, its GPIOIn, under the board's own
  driver

compatible: "hashsoc,gpio"

include: [gpio-controller.yaml, base.yaml]

properties:
  reg:
    required: true

  "#gpio-cells":
    const: 2

gpio-cells:
  - pin
  - flags
