"""Conditionals, branches, `while` loops and assertions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from pyasyncopt.interfaces.control import Asserts, Branches, Choice, RunsOnce, WhileLoop
from pyasyncopt.interfaces.terms import Number
from pyasyncopt.ir.branches import successor_operands
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.traits import ALLOCATION_SCOPE
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.code import Code, Fault
from pyasyncopt.runtime.statements.buffers import stack_scope
from pyasyncopt.runtime.statements.order import fail_unless


def _first_that_holds(assembler: Assembler, cases: Sequence[tuple[Number, Callable[[], Code]]], rest: Code) -> None:
    for condition, target in cases:
        if isinstance(condition, int):
            if condition:
                return assembler.jump(target())
            continue
        (register,), otherwise = assembler.numbers([condition]), assembler.new_code()
        assembler.choose(register, target(), otherwise)
        assembler.code = otherwise
    return assembler.jump(rest)


def choice(assembler: Assembler, op: Operation, statement: Choice) -> None:
    results, after = assembler.registers(op.results), assembler.new_code()
    cases = [
        (test, partial(assembler.enter_for_results, region, results, after)) for test, region in statement.cases(op)
    ]
    _first_that_holds(assembler, cases, after)
    assembler.code = after


def branch(assembler: Assembler, op: Operation, statement: Branches) -> None:
    def edge(index: int) -> Code:
        successor, source = op.successors[index], assembler.code
        if not successor.arguments:
            return assembler.target(successor)
        start = assembler.code = assembler.new_code()
        assembler.assign(successor_operands(op, index), successor.arguments)
        assembler.jump(assembler.target(successor))
        assembler.code = source
        return start

    _first_that_holds(assembler, [(test, partial(edge, index)) for test, index in statement.cases(op)], assembler.code)


def run_once(assembler: Assembler, op: Operation, statement: RunsOnce) -> None:
    end_scope = stack_scope(assembler, op) if op.has(ALLOCATION_SCOPE) else None
    assembler.run_region(op.regions[0], assembler.registers(op.results))
    if end_scope is not None:
        end_scope()


def while_loop(assembler: Assembler, op: Operation, statement: WhileLoop) -> None:
    before, body = op.regions
    after = assembler.new_code()

    def test(condition: Operation) -> None:
        assembler.assign(condition.operands[1:], body.arguments)
        assembler.choose(assembler.register(condition.operands[0]), repeat, after)

    start = assembler.enter(before, test)
    repeat = assembler.enter_for_results(body, assembler.registers(before.arguments), start)
    assembler.assign(op.operands, before.arguments)
    assembler.jump(start)
    assembler.code = after
    assembler.assign(body.arguments, op.results)


def assertion(assembler: Assembler, op: Operation, statement: Asserts) -> None:
    if not statement.condition:
        return assembler.fault(f"{op.name} is reached")
    condition = assembler.register(op.value(statement.condition))
    reason = f": {op.string('msg')}" if "msg" in op.attributes else ""
    if assembler.fail is not None:
        return fail_unless(assembler, condition, lambda holds: (op, reason), condition)

    def check(holds: Any) -> None:
        if not np.all(holds):
            raise Fault(f"assertion failed{reason}")

    assembler.add(check, [condition], [], lanes=lambda group, holds: check(holds), source="if not {0}: {f}(0)")
    return None
