"""Runs a program, with a simulated GPU, and reports its races, deadlocks and other faults. It knows no op.

The `assembler` prepares each function once, as `code`. An op's steps come from its dialect's `execution`, through the
`registry`, or else from the `statements` of its meaning. The `machine` runs the code for one strand at a time, and
`lanes` for many at once. `sites` check each access to memory, and `races` holds it against the `history`.

Importing this package imports no NumPy; `runner` does.
"""
