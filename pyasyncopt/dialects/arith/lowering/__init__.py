"""How `arith` ops become simpler ones, and then ops of `llvm`."""
