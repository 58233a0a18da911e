"""Keeps the program's functions apart from those of the C library that its `math` ops end up calling.

A `@tanhf` that wraps `math.tanh` would otherwise call itself.
"""

from __future__ import annotations

from pyasyncopt.dialects import func
from pyasyncopt.dialects.math.lowering.library import library_function
from pyasyncopt.ir.attributes import SymbolRefAttr
from pyasyncopt.ir.diagnostics import WARNING, Diagnostic
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.symbols import SymbolTables, ops_in_scope, visibility
from pyasyncopt.passes.context import PassContext


def rename_namesakes(module: Operation, context: PassContext) -> None:
    ops, tables = ops_in_scope(module), SymbolTables()
    for name, user in {library_function(op): op for op in ops}.items():
        function = tables.symbols(module).get(name)
        if function is None or function.definition is not func.FUNC or function.regions[0].first is None:
            continue
        following = function.next
        function.detach()
        old, new = SymbolRefAttr.get(name), SymbolRefAttr.get(tables.insert(module, function, following))
        for op in ops:
            for key in [key for key, value in op.attribute_view.items() if value is old]:
                op.attributes[key] = new
        if visibility(function) == "public":
            message = f"'{old}' is renamed to '{new}', as '{user.name}' calls the C library's function of that name"
            context.emit(Diagnostic(WARNING, function.location, message))
