"""The harness that all benchmarks share. docs/benchmarks.md says how to write one."""
