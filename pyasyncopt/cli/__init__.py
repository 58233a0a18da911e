"""The `pyasyncopt` command."""
