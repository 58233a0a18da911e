"""The process's entry point. It imports the rest only once Ctrl-C is handled and the collector is off."""

import gc
import os
import sys

_INTERRUPTED = 130  # as shells report Ctrl-C


def _use_huge_pages() -> None:
    from contextlib import suppress

    with suppress(ImportError):  # it is built along with the compiled core, and for Linux only
        __import__("pyasyncopt.cli._huge_pages")


def main() -> int:
    gc.disable()
    try:
        if "_PYASYNCOPT_COMPLETE" in os.environ:
            from pyasyncopt.cli.help import complete

            complete()
        _use_huge_pages()
        from pyasyncopt.cli.command import run_command

        gc.callbacks.clear()  # Python would drop a Ctrl-C that lands in the library's, which one job can do without
        return run_command(sys.argv[1:])
    except KeyboardInterrupt:
        return _INTERRUPTED
    finally:
        gc.freeze()  # or Python would take the IR apart, object by object, on its way out
