"""Dialect conversion: rewrites the ops that a target does not allow, and bridges old and new types with casts.

It knows no op but the builtin cast. `convert` in `driver` is the way in.
"""
