"""All the memory that each op may touch, and whether two ops may touch the same.

This is the opposite of `unfolding`, which records only what is certain: here, what cannot be told apart overlaps.
"""
