"""How `memref` ops become simpler ones, and then ops of `llvm`."""
