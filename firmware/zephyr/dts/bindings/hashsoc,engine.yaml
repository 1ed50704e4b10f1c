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

  software:
    type: string
    description: The software hashes that the firmware has, sorted, with spaces between.

  has-sha256:
    type: boolean
    description: A core has SHA-224 and SHA-256. Kconfig cannot search `cores`.

  has-sha512:
    type: boolean
    description: A core has SHA-384 and SHA-512.
