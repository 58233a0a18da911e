"""The folds and canonicalization patterns of `bufferization`."""

from pyasyncopt.dialects.bufferization.rewrites import releases, tensors  # noqa: F401
