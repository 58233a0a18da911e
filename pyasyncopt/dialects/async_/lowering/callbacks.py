"""The functions that the runtime calls back. Each takes one pointer, and goes at the end of the module on first use."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.dialects import llvm
from pyasyncopt.dialects.async_.lowering.library import call
from pyasyncopt.dialects.llvm import types
from pyasyncopt.dialects.llvm.lowering import building, descriptors
from pyasyncopt.dialects.llvm.lowering.symbols import address_of, call_function, enclosing_module
from pyasyncopt.dialects.llvm.types import PTR
from pyasyncopt.ir.attributes import StringAttr, TypeAttr
from pyasyncopt.ir.builder import make_op
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Value
from pyasyncopt.ir.types import I64

_PAIR: Final = types.struct([PTR, PTR])  # a value, and the token that follows it


def define(converter: Converter, name: str, inputs: list[Type], build: Callable[..., None]) -> str:
    """Unless the module has it, adds the function `name`, whose body `build` makes from its arguments."""
    module = enclosing_module(converter)
    if name not in converter.symbols.symbols(module):
        properties: dict[str, Attribute] = {
            "sym_name": StringAttr.get(name),
            "sym_visibility": StringAttr.get("private"),
            "function_type": TypeAttr.get(types.function(types.VOID, inputs)),
        }
        function = make_op(llvm.FUNC, module.location, [], [], properties)
        converter.symbols.insert(module, function)
        entry = function.regions[0].add_block(inputs, module.location)
        place = converter.block, converter.before, converter.location
        converter.move_to_end(entry)
        converter.location = module.location
        build(converter, *entry.arguments)
        converter.create(llvm.RETURN, [], [])
        converter.block, converter.before, converter.location = place
    return name


def _callback(converter: Converter, name: str, build: Callable[[Converter, Value], None]) -> Value:
    return address_of(converter, define(converter, name, [PTR], build))


def resume(converter: Converter) -> Value:
    return _callback(converter, "__resume", _resume)


def _resume(converter: Converter, handle: Value) -> None:
    converter.create(llvm.CORO_RESUME, [handle], [])


def resume_on_a_worker(converter: Converter) -> Value:
    return _callback(converter, "__resume_on_a_worker", _requeue)


def _requeue(converter: Converter, handle: Value) -> None:
    call(converter, "Execute", [handle, resume(converter)])


def token_for_value(converter: Converter, value: Value) -> Value:
    """A new token that becomes ready, or fails, when `value` does."""
    (token,) = call(converter, "CreateToken", [])
    (pair,) = call_function(converter, "malloc", [building.size_of(converter, _PAIR, I64)], [PTR])
    building.store(converter, descriptors.pack(converter, _PAIR, [value, token]), pair)
    call(converter, "AwaitValueAndExecute", [value, pair, _callback(converter, "__follow_value", _follow_value)])
    return token


def _follow_value(converter: Converter, pair: Value) -> None:
    """The runtime keeps the value alive while it calls back."""
    value, token = descriptors.unpack(converter, building.load(converter, pair, _PAIR))
    call_function(converter, "free", [pair], [])
    assert converter.block is not None
    failure, success = converter.block.region.add_block(), converter.block.region.add_block()
    converter.create(llvm.COND_BR, call(converter, "IsValueError", [value]), [], successors=[failure, success])
    converter.move_to_end(failure)
    call(converter, "SetTokenError", [token])
    converter.create(llvm.RETURN, [], [])
    converter.move_to_end(success)
    call(converter, "EmplaceToken", [token])
