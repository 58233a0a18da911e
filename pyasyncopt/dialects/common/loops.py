"""The invariant of every loop that carries values from one iteration to the next."""

from __future__ import annotations

from pyasyncopt.ir.diagnostics import DiagnosticError
from pyasyncopt.ir.operation import Operation, Value


def verify_carried_values(op: Operation, inits: list[Value], arguments: list[Value], yielded: list[Value]) -> None:
    """The initial values, the body's `arguments` for them, what it yields and the results agree in number and type."""
    count = len(arguments)
    if len(inits) != count:
        raise op.error(f"different number of inits and region iter_args: {len(inits)} != {count}")
    if yielded and len(yielded) != count:
        raise op.error(f"different number of region iter_args and yielded values: {count} != {len(yielded)}")
    if len(op.results) != count:
        raise op.error(f"different number of loop results and region iter_args: {len(op.results)} != {count}")
    for index, argument in enumerate(arguments):
        if inits[index].type is not argument.type:
            raise _mismatch(op, index, "init", "region iter_arg", inits[index], argument)
        if yielded and yielded[index].type is not argument.type:
            raise _mismatch(op, index, "region iter_arg", "yielded value", argument, yielded[index])
    for index, argument in enumerate(arguments):
        if op.results[index].type is not argument.type:
            raise _mismatch(op, index, "region iter_arg", "loop result", argument, op.results[index])


def _mismatch(op: Operation, index: int, one: str, other: str, left: Value, right: Value) -> DiagnosticError:
    return op.error(f"{index}-th {one} and {index}-th {other} have different type: '{left.type}' != '{right.type}'")
