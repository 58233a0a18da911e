"""What compiled modules need from one that is not."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:  # It means nothing at run time, and so should not cost a dependency.
    from mypy_extensions import mypyc_attr as mypyc_attr
else:

    def mypyc_attr(**settings):
        return lambda decorated: decorated


def handle_signals() -> None:
    """Python does that as it enters any function that it interprets."""
