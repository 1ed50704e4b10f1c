"""A user's program as it runs, in the simulation or on a board: its line, its end, its debugger and its profile."""
