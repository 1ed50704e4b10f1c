"""One module per hash family: its datapath and nothing else."""
