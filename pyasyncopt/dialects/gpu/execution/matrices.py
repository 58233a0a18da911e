"""The `gpu.subgroup_mma_*` ops. Every thread of a subgroup holds the whole matrix, and one works for all.

How a matrix is spread over the threads is the hardware's secret. Here each has an equal run of it, in row-major order.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import prod
from typing import TYPE_CHECKING, Any, Final

import numpy as np

from pyasyncopt.dialects import gpu
from pyasyncopt.dialects.gpu.execution.collectives import give, lane_of, whole_subgroup
from pyasyncopt.dialects.gpu.mma import OPERATION, Matrix
from pyasyncopt.interfaces.kernels import SUBGROUP_SIZE
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.shaped import VectorType, element_type
from pyasyncopt.ir.types import F16, F32
from pyasyncopt.runtime.arithmetic import conversion, method
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.code import Fault, Function
from pyasyncopt.runtime.lanes import Unfit, spread_view
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.meetings import Meeting
from pyasyncopt.runtime.memory import View
from pyasyncopt.runtime.registry import computes, prepares
from pyasyncopt.runtime.sites import READS, WRITES, Site
from pyasyncopt.runtime.strands import Thread, as_thread
from pyasyncopt.runtime.values import Array, check_size, dtype_of, scalar_of, to_array, to_scalar

if TYPE_CHECKING:
    from pyasyncopt.runtime.lanes.groups import Group

_METHODS: Final = {
    **dict.fromkeys(["addf", "addi"], "add"),
    **dict.fromkeys(["subf", "subi"], "subtract"),
    **dict.fromkeys(["mulf", "muli"], "multiply"),
    **dict.fromkeys(["divf", "divs"], "divide"),
    "divu": "divide_unsigned",
    "maxf": "maximum",
    "minf": "minimum",
    "negatef": "negate",
}


def _together(assembler: Assembler, op: Operation, function: Function, in_lanes: Function) -> None:
    """The op is `function` of its operands, which are the same in the whole subgroup.

    Where lanes run together, a matrix may have a first axis for the subgroups.
    """
    operands, results = assembler.registers(op.operands), assembler.registers(op.results)

    def conclude(threads: list[Thread]) -> None:
        value = function(*[threads[0].registers[operand] for operand in operands])
        for result in results:
            give(threads, result, value)

    assembler.action(Meeting(op, conclude, whole_subgroup).attend, in_lanes)


def _strides(op: Operation) -> tuple[int, int]:
    lead = op.integer("leadDimension")
    return (1, lead) if "transpose" in op.attributes else (lead, 1)


def _tiles(op: Operation, matrix: Matrix, view: Any, indices: Sequence[Any]) -> tuple[Any, Sequence[Array]]:
    """A view of each subgroup's matrix, and the indices of all its elements."""
    if view.buffer.element is not matrix.element or not view.is_inside:
        raise Unfit
    offset, shape = view.offset, (matrix.rows, matrix.columns)
    for index, size, stride in zip(indices, view.sizes, view.strides, strict=True):
        if np.min(index) < 0 or np.max(index) >= size:
            raise Unfit
        offset = offset + index * stride
    tiles = spread_view(view, offset, shape, _strides(op))
    return tiles.taken(slice(None, None, SUBGROUP_SIZE)), np.indices(shape, sparse=True)


def _tile(op: Operation, site: Site, matrix: Matrix) -> Callable[..., tuple[View, Array]]:
    """Gives the cells of a matrix. In a memref of vectors the lead dimension counts their scalars."""
    assert site.name is not None
    check_size([matrix.rows, matrix.columns])
    steps = _strides(op)
    shift = (np.arange(matrix.rows)[:, None] * steps[0] + np.arange(matrix.columns) * steps[1]).ravel()
    element = element_type(site.name.type)
    if dtype_of(element).itemsize != dtype_of(matrix.element).itemsize:
        raise Fault(f"cannot run '{op.name}' between elements of '{element}' and of '{matrix.element}'")

    def find(view: View, *indices: int) -> tuple[View, Array]:
        if isinstance(element, VectorType):
            view, indices = view.reshaped(view.cell(indices, site.name), (), ()).retyped(scalar_of(element), ()), ()
        return view, site.locate(view, indices, shift=shift)[0]

    return find


@prepares(gpu.SUBGROUP_MMA_LOAD_MATRIX)
def _load(assembler: Assembler, op: Operation) -> None:
    site, matrix = Site(assembler.machine, op, READS, op.value("srcMemref")), Matrix(op.result.type)
    find = _tile(op, site, matrix)

    def load(*operands: Any) -> Array:
        view, cells = find(*operands)
        return site.read_cells(view.buffer, cells).view(dtype_of(matrix.element)).reshape(matrix.rows, matrix.columns)

    def in_lanes(group: Group, view: Any, *indices: Any) -> Array:
        return group.subgroups().gather(site, *_tiles(op, matrix, view, indices), (matrix.rows, matrix.columns))

    _together(assembler, op, load, in_lanes)


@prepares(gpu.SUBGROUP_MMA_STORE_MATRIX)
def _store(assembler: Assembler, op: Operation) -> None:
    site, matrix = Site(assembler.machine, op, WRITES, op.value("dstMemref")), Matrix(op.value("src").type)
    find = _tile(op, site, matrix)

    def store(values: Array, *operands: Any) -> None:
        view, cells = find(*operands)
        site.write_cells(view.buffer, cells, values.ravel().view(view.buffer.data.dtype))

    def in_lanes(group: Group, values: Array, view: Any, *indices: Any) -> None:
        firsts = group.subgroups()
        values = np.broadcast_to(values, (len(firsts.lanes), matrix.rows, matrix.columns))
        firsts.scatter(site, values, *_tiles(op, matrix, view, indices))

    _together(assembler, op, store, in_lanes)


def multiply_accumulate(a: Type, b: Type, c: Type) -> Callable[[Array, Array, Array], Any]:
    """For matrices of these elements. Tensor cores keep the products of halves, and their sums, in single precision."""
    wide = F32 if c is F16 else c
    widen_a, widen_b, widen_c = [conversion(type, wide) for type in (a, b, c)]
    add, multiply, narrow = method(wide, "add"), method(wide, "multiply"), conversion(wide, c)

    def compute(left: Array, right: Array, total: Array) -> Any:
        products = multiply(widen_a(left)[..., None], widen_b(right)[..., None, :, :])
        terms = np.moveaxis(products, -2, 0)
        return narrow(add.reduce(widen_c(total), terms[:, None] if total.ndim == terms.ndim else terms))

    return compute


@prepares(gpu.SUBGROUP_MMA_COMPUTE)
def _compute(assembler: Assembler, op: Operation) -> None:
    compute = multiply_accumulate(*[Matrix(type).element for type in op.operand_types])

    def in_lanes(group: Group, left: Array, right: Array, total: Array) -> Any:
        group.subgroups().make_room(prod(left.shape[-2:]) * right.shape[-1])
        return compute(left, right, total)

    _together(assembler, op, compute, in_lanes)


@computes(gpu.SUBGROUP_MMA_CONSTANT_MATRIX, pure=True)
def _constant(op: Operation, machine: Machine) -> Function:
    matrix = Matrix(op.result.type)
    check_size([matrix.rows, matrix.columns])
    return lambda value: np.broadcast_to(to_array(matrix.element, value), (matrix.rows, matrix.columns))


@computes(gpu.SUBGROUP_MMA_ELEMENTWISE, pure=True)
def _elementwise(op: Operation, machine: Machine) -> Function:
    kind, result = OPERATION.keyword(op.attributes["opType"]), Matrix(op.result.type)
    operands = [Matrix(type) for type in op.operand_types]
    is_alike = all((each.rows, each.columns) == (result.rows, result.columns) for each in operands)
    if len(operands) != (1 if kind in ("extf", "negatef", "negates") else 2) or not is_alike:
        raise Fault(f"cannot run '{kind}' on these matrices")
    if kind == "extf":
        return conversion(operands[0].element, result.element)
    subtract = method(result.element, "subtract")
    return (lambda matrix: subtract(0, matrix)) if kind == "negates" else method(result.element, _METHODS[kind])


def _own_position(thread: Thread, matrix: Array, indices: list[int]) -> int:
    share, index = matrix.size // SUBGROUP_SIZE, indices[-1] if indices else 0
    if len(indices) > 1 or not 0 <= index < share:
        raise Fault(f"out-of-bounds access: a thread has {share} elements of this matrix, and no {indices}")
    return lane_of(thread) * share + index


@computes(gpu.SUBGROUP_MMA_EXTRACT_THREAD_LOCAL)
def _extract(op: Operation, machine: Machine) -> Function:
    return lambda matrix, *indices: to_scalar(
        op.result.type, matrix.flat[_own_position(as_thread(machine.current), matrix, list(indices))]
    )


@prepares(gpu.SUBGROUP_MMA_INSERT_THREAD_LOCAL)
def _insert(assembler: Assembler, op: Operation) -> None:
    (value, matrix, *indices), result = assembler.registers(op.operands), assembler.register(op.result)

    def conclude(threads: list[Thread]) -> None:
        changed = threads[0].registers[matrix].copy()
        for thread in threads:
            r = thread.registers
            changed.flat[_own_position(thread, changed, [r[index] for index in indices])] = r[value]
        give(threads, result, changed)

    assembler.action(Meeting(op, conclude, whole_subgroup).attend)
