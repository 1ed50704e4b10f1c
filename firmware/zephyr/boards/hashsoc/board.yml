board:
  name: hashsoc
  full_name: hashsoc, in simulation or on any of its boards
  socs:
    - name: litex_vexriscv
