"""Unfolds a function into its token graph, as far as can be told without running it.

Constants are followed through arithmetic, views, branches, loops, calls and kernels. What cannot be followed is
skipped in a way that only ever adds order and forgets accesses. No op is known here, only interfaces.
"""
