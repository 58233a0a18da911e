"""The `async.runtime` ops as calls of LLVM's `mlir_async_runtime` library."""

from __future__ import annotations

from typing import Final, final

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.conversion.types import TypeConverter
from pyasyncopt.dialects import arith, async_, func, llvm
from pyasyncopt.dialects.async_.lowering import callbacks, draining
from pyasyncopt.dialects.async_.lowering.library import FUNCTIONS, call
from pyasyncopt.dialects.llvm.lowering import building, unranked
from pyasyncopt.dialects.llvm.lowering.symbols import address_of
from pyasyncopt.ir.attributes import IntegerAttr, StringAttr, SymbolRefAttr, TypeAttr
from pyasyncopt.ir.builder import make_op
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import UnrankedMemRefType, VectorType, is_tensor
from pyasyncopt.ir.symbols import SymbolTables
from pyasyncopt.ir.traits import SYMBOL_TABLE
from pyasyncopt.ir.types import I64, bit_width

_STORAGE_ALIGNMENT: Final = 16  # that of `malloc`

# The function for a token, for a value and for a group.
_BY_KIND: Final = {
    async_.RUNTIME_SET_AVAILABLE: ("EmplaceToken", "EmplaceValue"),
    async_.RUNTIME_SET_ERROR: ("SetTokenError", "SetValueError"),
    async_.RUNTIME_IS_ERROR: ("IsTokenError", "IsValueError", "IsGroupError"),
    async_.RUNTIME_AWAIT: ("AwaitToken", "AwaitValue", "AwaitAllInGroup"),
}


def declare_runtime(module: Operation) -> None:
    """All its functions, at the end of `module` and of each module in it that has async ops."""
    tables = SymbolTables()
    users = [op.enclosing(SYMBOL_TABLE) for op in module.walk() if op.definition.dialect is async_.DIALECT]
    for table in dict.fromkeys([module, *users]):
        for name, signature in FUNCTIONS.values():
            if table is not None and name not in tables.symbols(table):
                properties: dict[str, Attribute] = {
                    "sym_name": StringAttr.get(name),
                    "sym_visibility": StringAttr.get("private"),
                    "function_type": TypeAttr.get(signature),
                }
                tables.insert(table, make_op(func.FUNC, table.location, [], [], properties))


def _kind_of(awaitable: Value) -> int:
    return 0 if awaitable.type is async_.TOKEN else 2 if awaitable.type is async_.GROUP else 1


def _alignment(payload: Type) -> dict[str, Attribute]:
    """LLVM takes a vector to be aligned to its size, which is more than the runtime gives a long one."""
    if not isinstance(payload, VectorType) or not payload.rank:
        return {}
    is_long = payload.shape[-1] * bit_width(payload.element) > 8 * _STORAGE_ALIGNMENT
    return {"alignment": IntegerAttr.get(I64, _STORAGE_ALIGNMENT)} if is_long else {}


@final
class RuntimeCalls:
    """`payloads` gives the types that values are stored as. The `requeued` awaits resume on a worker.

    Without that set they all do, and the program waits for the workers before it ends.
    """

    def __init__(self, payloads: TypeConverter, requeued: set[Operation] | None) -> None:
        self._payloads = payloads
        self._requeued = requeued
        self.patterns = patterns = Patterns(_PLAIN_CALLS)
        patterns.add(async_.RUNTIME_CREATE, self._create)
        patterns.add(async_.RUNTIME_STORE, self._store)
        patterns.add(async_.RUNTIME_LOAD, self._load)
        patterns.add(async_.RUNTIME_RESUME, self._resume)
        patterns.add(async_.RUNTIME_AWAIT_AND_RESUME, self._await_and_resume)

    def _stored_type(self, op: Operation, value: Value) -> Type:
        payload = async_.payload_of(value.type)
        type = self._payloads.convert(payload)
        if type is None:
            error = op.error(f"cannot be lowered: its payload '{payload}' has no LLVM type")
            raise error.note(op.location, "bufferize it with mlir-opt first") if is_tensor(payload) else error
        return type

    def _create(self, op: Operation, operands: list[Value], converter: Converter) -> bool:
        if op.result.type is async_.TOKEN:
            return converter.replace(op, call(converter, "CreateToken", []))
        size = building.size_of(converter, self._stored_type(op, op.result), I64)
        return converter.replace(op, call(converter, "CreateValue", [size]))

    def _store(self, op: Operation, operands: list[Value], converter: Converter) -> bool:
        payload = converter.as_type(operands[0], self._stored_type(op, op.operands[1]))
        if isinstance(op.operands[0].type, UnrankedMemRefType):  # it points into the frame of a task that is ending
            payload = unranked.relocate(converter, payload, to_heap=True)
        storage = call(converter, "GetValueStorage", operands[1:])[0]
        converter.create(llvm.STORE, [payload, storage], [], _alignment(op.operands[0].type))
        return converter.erase(op)

    def _load(self, op: Operation, operands: list[Value], converter: Converter) -> bool:
        type = self._stored_type(op, op.operands[0])
        storage = call(converter, "GetValueStorage", operands)
        return converter.replace_by(op, converter.emit(llvm.LOAD, storage, type, _alignment(op.result.type)))

    def _resume(self, op: Operation, operands: list[Value], converter: Converter) -> bool:
        if self._requeued is None:
            building.call(converter, operands, [], {"callee": SymbolRefAttr.get(draining.enqueue(converter))})
        else:
            call(converter, "Execute", [*operands, callbacks.resume(converter)])
        return converter.erase(op)

    def _await_and_resume(self, op: Operation, operands: list[Value], converter: Converter) -> bool:
        if self._requeued is None:
            callback = address_of(converter, draining.enqueue(converter))
        else:
            callback = (callbacks.resume_on_a_worker if op in self._requeued else callbacks.resume)(converter)
        call(converter, _BY_KIND[async_.RUNTIME_AWAIT][_kind_of(op.operands[0])] + "AndExecute", [*operands, callback])
        return converter.erase(op)


_PLAIN_CALLS: Final = Patterns()


@_PLAIN_CALLS.converts(*_BY_KIND)
def _call_for_kind(op: Operation, operands: list[Value], converter: Converter) -> bool:
    return converter.replace(op, call(converter, _BY_KIND[op.definition][_kind_of(op.operands[0])], operands))


@_PLAIN_CALLS.converts(async_.RUNTIME_CREATE_GROUP)
def _create_group(op: Operation, operands: list[Value], converter: Converter) -> bool:
    return converter.replace(op, call(converter, "CreateGroup", [converter.as_type(operands[0], I64)]))


@_PLAIN_CALLS.converts(async_.RUNTIME_ADD_TO_GROUP)
def _add_to_group(op: Operation, operands: list[Value], converter: Converter) -> bool:
    """The runtime's groups take only tokens, so a value sends one that follows it."""
    if op.operands[0].type is async_.TOKEN:
        return converter.replace(op, call(converter, "AddTokenToGroup", operands))
    token = callbacks.token_for_value(converter, operands[0])
    rank = call(converter, "AddTokenToGroup", [token, operands[1]])
    call(converter, "DropRef", [token, building.integer(converter, I64, 1)])
    return converter.replace(op, rank)


@_PLAIN_CALLS.converts(async_.RUNTIME_ADD_REF, async_.RUNTIME_DROP_REF)
def _count(op: Operation, operands: list[Value], converter: Converter) -> bool:
    count = arith.constant_int(converter, I64, op.integer("count"))
    call(converter, "AddRef" if op.definition is async_.RUNTIME_ADD_REF else "DropRef", [*operands, count])
    return converter.erase(op)


@_PLAIN_CALLS.converts(async_.RUNTIME_NUM_WORKER_THREADS)
def _count_workers(op: Operation, operands: list[Value], converter: Converter) -> bool:
    return converter.replace(op, call(converter, "GetNumWorkerThreads", []))
