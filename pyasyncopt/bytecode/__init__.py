"""MLIR's bytecode: `reader` and `writer`. A dialect's `bytecode` aspect says what is particular to it, in `fields`."""
