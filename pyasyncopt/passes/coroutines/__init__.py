"""Turns functions into coroutines, for the two passes that lower `async` to its runtime."""
