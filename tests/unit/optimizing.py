"""Runs a comma-separated list of passes on a module, and gives the module."""

import pyasyncopt


def optimize(module, passes):
    pyasyncopt.optimize(module, f"builtin.module({passes})")
    return module


def optimized(text, passes):
    return optimize(pyasyncopt.parse(text), passes)
