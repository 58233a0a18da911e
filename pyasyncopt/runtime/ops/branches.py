"""The `cf` dialect."""

from __future__ import annotations

from pyasyncopt.ir.branches import successor_operands
from pyasyncopt.ir.elements import DenseElementsAttr
from pyasyncopt.ir.operation import Operation
from pyasyncopt.runtime.assembler import Assembler, prepares
from pyasyncopt.runtime.code import Code, Fault, Registers


def _edge(assembler: Assembler, op: Operation, index: int) -> Code:
    """The code that takes the branch to successor `index`."""
    successor = op.successors[index]
    target = assembler.target(successor)
    if not successor.arguments:
        return target
    source = assembler.code
    edge = assembler.code = assembler.new_code()
    assembler.assign(successor_operands(op, index), successor.arguments)
    assembler.jump(target)
    assembler.code = source
    return edge


@prepares("cf.br")
def _branch(assembler: Assembler, op: Operation) -> None:
    assembler.assign(op.operands, op.successors[0].arguments)
    assembler.jump(assembler.target(op.successors[0]))


@prepares("cf.cond_br")
def _conditional_branch(assembler: Assembler, op: Operation) -> None:
    assembler.choose(assembler.register(op.operands[0]), _edge(assembler, op, 0), _edge(assembler, op, 1))


@prepares("cf.switch")
def _switch(assembler: Assembler, op: Operation) -> None:
    default, *edges = [_edge(assembler, op, index) for index in range(len(op.successors))]
    cases: dict[int, Code] = {}
    for index, edge in enumerate(edges):
        values = op.attribute("case_values", DenseElementsAttr)
        cases.setdefault(values.values[0 if values.is_splat else index], edge)
    flag = assembler.register(op.operands[0])
    assembler.branch(lambda r: cases.get(r[flag], default))


@prepares("cf.assert")
def _assert(assembler: Assembler, op: Operation) -> None:
    condition, message = assembler.register(op.operands[0]), op.string("msg")
    if assembler.fail is not None:
        from pyasyncopt.runtime.ops.tasks import fail_unless

        fail_unless(assembler, lambda r: r[condition], lambda r: (op, f": {message}"))
        return

    def check(r: Registers) -> None:
        if not r[condition]:
            raise Fault(f"assertion failed: {message}")

    assembler.step(check)
