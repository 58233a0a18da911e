"""The functions of LLVM's `mlir_async_runtime` library."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects import func
from pyasyncopt.dialects.llvm.types import PTR
from pyasyncopt.ir.attributes import SymbolRefAttr
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Value
from pyasyncopt.ir.types import I1, I64, INDEX, FunctionType


def _functions(names: str, inputs: list[Type], *results: Type) -> dict[str, tuple[str, FunctionType]]:
    return {name: ("mlirAsyncRuntime" + name, FunctionType.get(inputs, results)) for name in names.split()}


FUNCTIONS: Final = {
    **_functions("AddRef DropRef", [PTR, I64]),
    **_functions("CreateToken", [], PTR),
    **_functions("CreateValue CreateGroup", [I64], PTR),
    **_functions("EmplaceToken EmplaceValue SetTokenError SetValueError", [PTR]),
    **_functions("IsTokenError IsValueError IsGroupError", [PTR], I1),
    **_functions("AwaitToken AwaitValue AwaitAllInGroup", [PTR]),
    **_functions("Execute", [PTR, PTR]),
    **_functions("GetValueStorage", [PTR], PTR),
    **_functions("AddTokenToGroup", [PTR, PTR], I64),
    **_functions("AwaitTokenAndExecute AwaitValueAndExecute AwaitAllInGroupAndExecute", [PTR, PTR, PTR]),
    "GetNumWorkerThreads": ("mlirAsyncRuntimGetNumWorkerThreads", FunctionType.get([], [INDEX])),  # the library's typo
}


def call(builder: Builder, function: str, arguments: list[Value]) -> list[Value]:
    name, signature = FUNCTIONS[function]
    return builder.create(func.CALL, arguments, signature.results, {"callee": SymbolRefAttr.get(name)}).results
