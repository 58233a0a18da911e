"""Follows ops that touch, make, view and free memrefs, and those that only compute."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Final

from pyasyncopt.analysis.program import ATOMIC, implements
from pyasyncopt.analysis.unfolding.accesses import likeness_of_regions, touch_all
from pyasyncopt.analysis.unfolding.scalars import Scalar, alternatives, bounds, likeness, unknown
from pyasyncopt.analysis.unfolding.trace import Buffer, Known, Mask, Touch, View
from pyasyncopt.analysis.unfolding.views import make_view
from pyasyncopt.analysis.unfolding.walker import Walker
from pyasyncopt.hazards.reports import ALLOCATES
from pyasyncopt.interfaces.integers import Arithmetic, Compares, is_on_integers
from pyasyncopt.interfaces.kernels import is_workgroup_memory
from pyasyncopt.interfaces.memory import (
    Access,
    Allocation,
    MaskBounds,
    NamesBuffer,
    Storage,
    accesses_of,
)
from pyasyncopt.interfaces.order import Asynchronous, awaitable
from pyasyncopt.interfaces.terms import Binary, Number, Offset, Stride
from pyasyncopt.ir.attributes import IntegerAttr, SymbolRefAttr
from pyasyncopt.ir.declarations import READ
from pyasyncopt.ir.elements import DenseElementsAttr
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import is_memref
from pyasyncopt.ir.traits import COMMUTATIVE, NO_EFFECTS
from pyasyncopt.ir.types import I1, INDEX, IntegerType

_LARGEST_TABLE: Final = 1 << 16  # of constants, whose elements are looked up

# Scalars


def follow_constant(walker: Walker, op: Operation) -> None:
    value = op.attribute_view.get("value")
    if isinstance(value, SymbolRefAttr):
        return walker.bind(op.results, [walker.program.symbol(op, "value")])
    return walker.bind(op.results, [value.value]) if isinstance(value, IntegerAttr) else _bind_alike(walker, op, 0)


def follow_select(walker: Walker, op: Operation) -> None:
    condition, *choices = walker.get_all(op.operands)
    if isinstance(condition, int):
        return walker.bind(op.results, [choices[not condition]])
    if is_on_integers(op):
        return walker.bind(op.results, [walker.algebra.apply(op.definition, walker.numbers(op.operands), _selected)])
    if is_memref(op.result.type) or awaitable(op.result.type):
        test = [walker.value(op.operands[0])]
        walker.wishes.branch(op, test, alternatives(walker.guard, test))
    if is_memref(op.result.type):
        walker.lose_sight(op, "it is not known which buffer this is")
    return bind_outcome(walker, op, [walker.trace.one_of(choices)])


def _selected(operands: Sequence[int]) -> int:
    return operands[1] if operands[0] else operands[2]


def follow_arithmetic(walker: Walker, op: Operation) -> None:
    _compute(walker, op)
    if walker.loaded and op.result_types == [I1]:
        walker.compared[walker.value(op.result)] = walker.numbers(op.operands)


def _compute(walker: Walker, op: Operation) -> None:
    arithmetic, thread = op.definition.interface(Arithmetic), walker.thread
    may_combine = op.has(COMMUTATIVE) and len(op.operands) == 2
    if thread and thread.swaps and may_combine and (combined := thread.combine(op, *walker.numbers(op.operands))):
        return walker.bind(op.results, [combined])
    if arithmetic is None or not is_on_integers(op):
        return _bind_alike(walker, op, 0)
    operands = walker.numbers(op.operands)
    if implements(op, Compares):
        if op.operands[0].op is None and not op.block.is_entry:  # It looks like the test of a loop.
            walker.wishes.range(operands[0], operands[1], 1)
        one, other = bounds(operands[0]), bounds(operands[1])
        if one and other and min(one[0], other[0]) >= 0 and (one[1] < other[0] or other[1] < one[0]):
            operands = [one[0], other[0]]
    numbers = [operand for operand in operands if isinstance(operand, int)]
    if len(numbers) == len(operands):
        return walker.bind(op.results, [arithmetic.result_of(op, numbers)])
    if (formula := arithmetic.formula(op)) is not None:
        return walker.bind(op.results, [walker.number(formula)])
    function = (op.definition, op.result.type, *op.attribute_view.values())
    return walker.bind(op.results, [walker.algebra.apply(function, operands, partial(arithmetic.result_of, op))])


def _bind_alike(walker: Walker, op: Operation, read: int) -> None:
    """Nothing is known of the results, but that they follow from the operands and from what was `read`."""
    walker.bind(op.results)
    operands = [likeness(walker.value(value)) for value in op.operands if not is_memref(value.type)]
    for result in op.results:
        if _is_data(result):
            recipe = (op.definition, result.index, result.type, read, *op.attribute_view.values(), *operands)
            walker.bind([result], [unknown(likeness=hash(recipe))])


def bind_outcome(walker: Walker, op: Operation, results: Sequence[Known]) -> None:
    """For a choice or loop. Threads or iterations that give it the same get the same, even if that is not known."""
    walker.bind(op.results, results)
    unknowns = [result for result in op.results if walker.frame.values[result] is None and _is_data(result)]
    if unknowns and (walker.thread or walker.iterations):
        recipe = (op, likeness_of_regions(walker, op), *map(walker.likeness, op.operands))
        walker.bind(unknowns, [unknown(likeness=hash((result.index, recipe))) for result in unknowns])


def _is_data(value: Value) -> bool:
    return not is_memref(value.type) and not awaitable(value.type)


# Memory


def follow_plain(walker: Walker, op: Operation) -> None:
    """For an op that is no control flow and orders nothing, or of which nothing is known."""
    accesses = walker.program.statements(op).accesses
    is_plain = accesses is not None and not op.regions
    if not is_plain or not walker.program.is_plain(op):
        if accesses and accesses[0].kind == ATOMIC and not op.regions:
            walker.trace.releases.add(walker.publish())  # It may raise a flag. A loop that waits for one is skipped.
        else:
            walker.skip(op)
    if op.regions and not accesses and op not in walker.trace.blind_spots and any(map(accesses_of, op.walk())):
        walker.lose_sight(op, f"it is not known how '{op.name}' runs its regions")
    follow_work(walker, op, accesses or ())


def follow_work(walker: Walker, op: Operation, accesses: Sequence[Access]) -> None:
    definition, stated = op.definition, walker.program.statements(op)
    read = touch_all(walker, walker.here(op), accesses) if accesses else 0
    for release in stated.releases:
        walker.free(walker.view(release.memref).buffer, op)
    if not op.result_count:
        return
    if (walker.thread or walker.iterations) and not op.regions and (accesses or (op.operands and op.has(NO_EFFECTS))):
        _bind_alike(walker, op, read)
    else:
        walker.bind(op.results)
    if len(accesses) == 1 and accesses[0].kind == READ and accesses[0].at is not None and _is_data(op.results[0]):
        _follow_load(walker, op.results[0], walker.view(accesses[0].memref).buffer)
    for allocation in stated.allocations:
        walker.bind([allocation.result], [_allocate(walker, op, allocation)])
    for view in stated.views:
        walker.bind([view.result], [make_view(walker, op, view)])
    for result, formula in zip(op.results, stated.formulas, strict=False):
        if formula is not None and _is_real(walker, formula):
            walker.bind([result], [walker.number(formula)])
    if (names := definition.interface(NamesBuffer)) is not None:
        walker.bind(op.results, [_named_buffer(walker, op, names)])
    if (mask := definition.interface(MaskBounds)) is not None:
        walker.bind(op.results, [Mask(walker.numbers(mask.of(op)))])
    if any(is_memref(result.type) and walker.frame.values[result] is None for result in op.results):
        walker.lose_sight(op, "it is not known which buffer this is")


def _follow_load(walker: Walker, result: Value, buffer: Buffer) -> None:
    """After the access."""
    touch = buffer.touches[-1] if buffer.touches else None
    if touch is None or touch.place.op is not result.op or touch.cells is None:
        return
    table, cell = buffer.contents, touch.cells.start
    is_integer = result.type is INDEX or isinstance(result.type, IntegerType)
    if table and is_integer and table.type.element is result.type and isinstance(cell, int):
        if 0 <= cell < table.type.element_count <= _LARGEST_TABLE:
            walker.bind([result], [table.values[0 if table.is_splat else cell]])
    elif walker.thread or walker.iterations:
        walker.loaded[walker.value(result)] = buffer, touch


def _is_real(walker: Walker, number: Number) -> bool:
    """The cells of a buffer that is not dense are not numbered as they lie."""
    if isinstance(number, Binary):
        return _is_real(walker, number.lhs) and _is_real(walker, number.rhs)
    return not isinstance(number, (Stride, Offset)) or walker.view(number.memref).buffer.is_dense


def _allocate(walker: Walker, op: Operation, allocation: Allocation) -> View:
    sizes, thread = walker.numbers(allocation.sizes), walker.thread
    if thread is not None and allocation.storage is not Storage.STACK and is_workgroup_memory(allocation.result.type):
        site = (op, walker.frame.calls)
        thread.allocations[site] += 1
        return shared_view(walker, (site, thread.allocations[site]), allocation.result, sizes)
    view = walker.new_view(allocation.result, sizes)
    view.buffer.is_own = True
    if allocation.storage is Storage.STACK:
        walker.frame.stack.append(view.buffer)
    work = op.definition.interface(Asynchronous)
    if work is not None and work.token_of(op) is not None:
        view.buffer.allocation = Touch(walker.here(op), ALLOCATES, None)
    return view


def shared_view(walker: Walker, key: object, memref: Value, sizes: list[Scalar] | None = None, name: str = "") -> View:
    """The buffer that goes by `key`: in workgroup memory, one for each block."""
    thread = walker.thread if is_workgroup_memory(memref.type) or memref.op is None else None
    views = walker.globals if thread is None else thread.group.memory
    if key not in views:
        views[key] = walker.new_view(memref, sizes, name)
        views[key].buffer.is_own = True
    return views[key]


def _named_buffer(walker: Walker, op: Operation, names: NamesBuffer) -> View:
    if not names.symbol:
        return shared_view(walker, op.definition, op.result)
    symbol = walker.program.symbol(op, names.symbol)
    view = shared_view(walker, symbol or op, op.result, name=str(op.attribute_view[names.symbol]))
    if symbol is not None and isinstance(contents := names.contents(symbol), DenseElementsAttr):
        view.buffer.contents = contents
    return view


def free_stack(walker: Walker, op: Operation, keep: int = 0) -> None:
    """Ends the life of what has been put on the stack in this frame, but for the first `keep`."""
    while len(walker.frame.stack) > keep:
        walker.free(walker.frame.stack.pop(), op)
