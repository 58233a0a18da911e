"""The `llvm.intr.*` ops."""
