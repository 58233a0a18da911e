"""mlir-opt for asynchronous programs: read, rewrite and run MLIR.

`pyasyncopt.edit` has the means to walk, build and rewrite IR, and `pyasyncopt.extend` those to write plugins.
"""

# Nothing is imported here, not even `typing`: the command cannot handle Ctrl-C until this file has run.
TYPE_CHECKING = False

if TYPE_CHECKING:
    from pyasyncopt.api import Diagnostic, DiagnosticError, RunResult, load_plugin, optimize, parse, run

__version__ = "0.1.0"
__all__ = ["Diagnostic", "DiagnosticError", "RunResult", "load_plugin", "optimize", "parse", "run"]

if not TYPE_CHECKING:

    def __getattr__(name):
        # On first use, so that importing one part of the package does not import the rest.
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from importlib import import_module

        return getattr(import_module("pyasyncopt.api"), name)

    def __dir__():
        return [*__all__, "__version__"]
