description: The hashsoc engine, which feeds hash cores by DMA

compatible: "hashsoc,engine"

include: base.yaml

properties:
  reg:
    required: true

  interrupts:
    required: true

  cores:
    type: string-array
    required: true
    description: The cores in the engine, spelt as for `--cores`.
