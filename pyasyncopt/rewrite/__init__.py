"""Folding, rewrite patterns and the driver that applies them, all in MLIR's order of work."""
