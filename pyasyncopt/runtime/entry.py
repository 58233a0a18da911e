"""The function that a run starts with, and its arguments."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from typing import Any, final

from pyasyncopt.hazards.reports import counted
from pyasyncopt.interfaces.control import Function
from pyasyncopt.interfaces.kernels import Kernel
from pyasyncopt.interfaces.order import awaitable
from pyasyncopt.ir.attributes import SymbolRefAttr
from pyasyncopt.ir.diagnostics import DiagnosticError, error_at
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import ShapedType, is_memref
from pyasyncopt.ir.symbols import SYMBOL_NAME, SymbolTables
from pyasyncopt.ir.types import FunctionType
from pyasyncopt.runtime.awaitables import Token
from pyasyncopt.runtime.code import Fault
from pyasyncopt.runtime.exchange import Loan, Mismatch, borrowed, describe, from_python, lent_array, payload_type
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.statements.calls import signature_of


def find_entry(module: Operation, name: str) -> Operation:
    reference = SymbolRefAttr.get(name)
    entry = SymbolTables().lookup_in(module, reference)
    if entry is None or entry.definition.interface(Function) is None or entry.definition.interface(Kernel) is not None:
        raise error_at(module.location, f"there is no function {reference} to run; -entry=NAME chooses another")
    if entry.regions[0].is_empty:
        raise error_at(entry.location, f"cannot run {reference}: it has no body")
    if not isinstance(signature_of(entry), FunctionType):
        raise error_at(entry.location, f"cannot run {reference}: the interpreter does not know '{entry.name}'")
    return entry


def result_types(entry: Operation) -> list[Type]:
    type = signature_of(entry)
    assert isinstance(type, FunctionType)
    return type.results


def data_type(type: Type) -> Type | None:
    """Of what stands for a value of `type` outside the run: an async value's payload, and nothing for a token."""
    kind = awaitable(type)
    if kind is None or kind.has_members:
        return type
    return data_type(payload_type(type)) if kind.has_payload else None


def argument_error(entry: Operation, parameter: Value, complaint: str) -> DiagnosticError:
    name = f"argument {parameter.index}" + (f" ({parameter.name})" if parameter.name else "")
    return error_at(entry.location, f"{name} of @{entry.string(SYMBOL_NAME)} is a '{parameter.type}', but {complaint}")


def check_count(entry: Operation, given: int) -> None:
    parameters = entry.body.arguments
    takes = f"it takes {counted(len(parameters), 'argument')}, and is given {given}"
    if given < len(parameters):
        takes += f": {parameters[given].name or f'argument {given}'} is missing"
    if given != len(parameters):
        raise error_at(entry.location, f"cannot run @{entry.string(SYMBOL_NAME)}: {takes}")


@final
class Arguments:
    """Python objects, checked against the entry function's types. Those that are `is_reused` keep their first state."""

    def __init__(self, entry: Operation, given: Sequence[Any], is_reused: bool) -> None:
        check_count(entry, len(given))
        self._parameters = entry.body.arguments
        self._data: list[Any] = []
        loans: dict[int, Loan] = {}
        for parameter, value in zip(self._parameters, given, strict=True):
            type, name = data_type(parameter.type), parameter.name or f"argument {parameter.index}"
            try:
                if type is None and value is not None:
                    raise Mismatch(f"{describe(value)}, where None stands for a token")
                if isinstance(type, ShapedType) and is_memref(type):
                    loans[parameter.index] = Loan(name, type, lent_array(type, value))
                self._data.append(None if type is None or is_memref(type) else from_python(type, value, name))
            except Mismatch as mismatch:
                raise argument_error(entry, parameter, f"is given {mismatch}") from None
            except Fault as fault:
                raise argument_error(entry, parameter, str(fault)) from None
        self._views = dict(zip(loans, borrowed(list(loans.values())), strict=True))
        self._first = dict(zip(loans, borrowed(list(loans.values()), is_copied=True), strict=True)) if is_reused else {}

    def as_at_first(self) -> Arguments:
        """With memory of their own, as it was before any run."""
        again = copy(self)
        loans = [Loan(view.buffer.origin, self._memref_type(at), view.as_array()) for at, view in self._first.items()]
        again._views = dict(zip(self._first, borrowed(loans, is_copied=True), strict=True))
        return again

    def _memref_type(self, index: int) -> ShapedType:
        type = data_type(self._parameters[index].type)
        assert isinstance(type, ShapedType)
        return type

    def values(self, machine: Machine) -> list[Any]:
        data = [self._views.get(index, data) for index, data in enumerate(self._data)]
        return [_made_ready(machine, each, each.type, data[each.index]) for each in self._parameters]


def _made_ready(machine: Machine, parameter: Value, type: Type, data: Any) -> Any:
    """The value of `type` that `data` stands for."""
    kind = awaitable(type)
    if kind is None:
        return data
    token = Token(machine, parameter, is_counted=False)
    token.is_ready = True
    token.payload = _made_ready(machine, parameter, payload_type(type), data) if kind.has_payload else None
    return token
