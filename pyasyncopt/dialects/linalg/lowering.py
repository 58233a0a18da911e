"""A structured op on memrefs as a nest of loops around loads, its body and stores."""

from __future__ import annotations

from functools import partial
from itertools import groupby
from typing import Final

from pyasyncopt.dialects import affine, arith, memref, tensor
from pyasyncopt.dialects.affine.rewrites.bound_maps import BoundMap
from pyasyncopt.dialects.affine.rewrites.map_ops import simplify_map
from pyasyncopt.dialects.common.mixed_indices import Mixed
from pyasyncopt.dialects.linalg.structured import INDEX, STRUCTURED, inputs_of, is_on_memrefs, loops_of, shape_of
from pyasyncopt.dialects.memref.rewrites.metadata import load_dim_of_reshape
from pyasyncopt.dialects.scf.builders import for_loop, parallel_loop
from pyasyncopt.dialects.scf.iteration import as_value
from pyasyncopt.dialects.tensor.rewrites.sizes import extract_size_of_reshape, measure_cast_source, measure_destination
from pyasyncopt.ir import types
from pyasyncopt.ir.affine import AffineMap
from pyasyncopt.ir.attributes import DYNAMIC, AffineMapAttr
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import MemRefType, is_memref
from pyasyncopt.rewrite.greedy import Pattern
from pyasyncopt.rewrite.rewriter import Rewriter


def _size(rewriter: Rewriter, operand: Value, dim: int) -> Mixed:
    size = shape_of(operand)[dim]
    if size != DYNAMIC:
        return size
    return rewriter.create_or_fold(memref.DIM, [operand, arith.constant_index(rewriter, dim)])[0]


def _open_loops(rewriter: Rewriter, op: Operation, in_parallel: bool) -> list[Value]:
    """Gives their variables, and leaves the rewriter in the innermost."""
    # Sizes that bound no loop are made too: where their constants stand shows in mlir-opt's output.
    sizes = [[_size(rewriter, operand, dim) for dim in range(len(shape_of(operand)))] for operand in op.operands]
    ranges = [
        (as_value(rewriter, 0), as_value(rewriter, sizes[operand][dim]), as_value(rewriter, 1))
        for operand, dim in loops_of(op).bounds()
    ]
    variables: list[Value] = []
    loops = zip(loops_of(op).reduces, ranges, strict=True)
    for is_parallel, run in groupby(loops, lambda loop: in_parallel and not loop[0]):
        bounds = [each for _, each in run]
        for nest in [bounds] if is_parallel else [[each] for each in bounds]:
            body = (parallel_loop(rewriter, nest) if is_parallel else for_loop(rewriter, *nest[0])).body
            variables += body.arguments
            rewriter.move_before(body.terminator)
    return variables


def _indices(rewriter: Rewriter, map: AffineMap, variables: list[Value]) -> list[Value]:
    indices = []
    for result in map.results:
        bound = BoundMap(AffineMap.get(map.dim_count, 0, (result,)), variables.copy())
        bound.canonicalize()
        index = rewriter.create(affine.APPLY, [bound.operands], [types.INDEX], {"map": AffineMapAttr.get(bound.map)})
        indices.append(index.result)
    return indices


def to_loops(op: Operation, rewriter: Rewriter, in_parallel: bool = False) -> bool:
    if not is_on_memrefs(op) or any(is_memref(type) and not isinstance(type, MemRefType) for type in op.operand_types):
        return False
    maps, variables = loops_of(op).maps, _open_loops(rewriter, op, in_parallel)
    mapping: dict[Value, Value] = {}
    for argument, operand, map in zip(op.body.arguments, op.operands, maps, strict=True):
        if is_memref(operand.type):
            operand = rewriter.create(memref.LOAD, [operand, _indices(rewriter, map, variables)]).result
        mapping[argument] = operand
    first = len(inputs_of(op))
    places = [_indices(rewriter, map, variables) for map in maps[first:]]
    for inner in op.body.ops[:-1]:
        if inner.definition is INDEX:
            mapping[inner.result] = variables[inner.integer("dim")]
        else:
            rewriter.clone(inner, mapping)
    for value, output, indices in zip(op.body.terminator.operands, op.operands[first:], places, strict=True):
        rewriter.create(memref.STORE, [mapping.get(value, value), output, indices])
    rewriter.erase(op)
    return True


TO_LOOPS: Final[dict[OpDef, list[Pattern]]] = {
    **{definition: [to_loops] for definition in STRUCTURED},
    # What tidies the indices and the sizes.
    affine.APPLY: [simplify_map],
    memref.DIM: [load_dim_of_reshape],
    tensor.DIM: [measure_cast_source, measure_destination, extract_size_of_reshape],
}
TO_PARALLEL_LOOPS: Final[dict[OpDef, list[Pattern]]] = {
    **TO_LOOPS,
    **{definition: [partial(to_loops, in_parallel=True)] for definition in STRUCTURED},
}
