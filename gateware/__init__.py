"""The accelerator, in Migen. It knows no board, CPU or firmware."""
