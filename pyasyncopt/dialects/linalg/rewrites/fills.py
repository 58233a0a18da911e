"""An op that only moves the elements of a filled tensor is a fill itself."""

from __future__ import annotations

from pyasyncopt.dialects import linalg, tensor
from pyasyncopt.dialects.common.mixed_indices import Mixed
from pyasyncopt.dialects.common.slices import resliced, slice_lists, static_lists
from pyasyncopt.dialects.common.tensor_casts import rebuilt, replace_casting
from pyasyncopt.dialects.linalg.bodies import build_body, first_input
from pyasyncopt.dialects.linalg.rewrites import structured  # noqa: F401 - its patterns come first
from pyasyncopt.dialects.tensor.dialect import tensor_type
from pyasyncopt.dialects.tensor.rewrites.padding import crops, margins, padding_value, sum_of
from pyasyncopt.dialects.tensor.rewrites.sizes import empty_like, size_of, sizes_of
from pyasyncopt.ir.attributes import DYNAMIC
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import element_type
from pyasyncopt.rewrite.rewriter import Rewriter


def _filler(value: Value) -> Value | None:
    fill = value.defined_by(linalg.FILL)
    return None if fill is None else fill.value("inputs")


def _unfilled(value: Value) -> Value:
    fill = value.defined_by(linalg.FILL)
    return value if fill is None else fill.value("outputs")


def _are_equal(first: Value, second: Value | None) -> bool:
    return first is second or (second is not None and first.constant is not None and first.constant is second.constant)


def _replace_with_fill(rewriter: Rewriter, op: Operation, filler: Value, output: Value) -> bool:
    fill = rewriter.create(linalg.FILL, [filler, output], [output.type])
    fill.regions[0].take_blocks(build_body(first_input, fill))
    return replace_casting(rewriter, op, fill.results)


def extract_filler(op: Operation, rewriter: Rewriter) -> bool:
    filler = _filler(op.value("tensor"))
    if filler is not None:
        rewriter.replace(op, [filler])
    return filler is not None


def fill_rearranged(op: Operation, rewriter: Rewriter) -> bool:
    """A reshape or a concatenation is of the fills' outputs instead."""
    sources = op.operands if op.definition is tensor.CONCAT else op.operands[:1]
    filler = _filler(sources[0])
    if filler is None or not all(_are_equal(filler, _filler(source)) for source in sources):
        return False
    operands = [_unfilled(source) for source in sources] + op.operands[len(sources) :]
    return _replace_with_fill(rewriter, op, filler, rebuilt(rewriter, op, operands, op.result_types).result)


def fill_padded(op: Operation, rewriter: Rewriter) -> bool:
    source, type = op.value("source"), tensor_type(op.result)
    filler, (low, high) = _filler(source), margins(op)
    if filler is None or padding_value(op) is not filler:
        return False
    sizes: list[Mixed] = [
        sum_of(rewriter, [size_of(rewriter, source, dim), low[dim], high[dim]]) if size == DYNAMIC else size
        for dim, size in enumerate(type.shape)
    ]
    return _replace_with_fill(rewriter, op, filler, empty_like(rewriter, type, sizes))


def _are_apart(first: Operation, second: Operation) -> bool:
    """Whether two slices are known to share no element."""
    for one, other in zip(*[zip(*static_lists(op), strict=True) for op in (first, second)], strict=True):
        if DYNAMIC not in one + other and one[2] > 0 and other[2] > 0:
            ends = [offset + (size - 1) * stride for offset, size, stride in (one, other)]
            if ends[0] < other[0] or ends[1] < one[0]:
                return True
    return False


def insert_unpadded(op: Operation, rewriter: Rewriter) -> bool:
    """Where a padded slice goes, the destination already holds the padding."""
    pad, dest, (offsets, _, strides) = op.value("source").defined_by(tensor.PAD), op.value("dest"), slice_lists(op)
    if pad is None or tensor_type(pad.result).rank != len(offsets) or any(stride != 1 for stride in strides):
        return False
    while (earlier := dest.defined_by(tensor.INSERT_SLICE)) is not None and _are_apart(earlier, op):
        dest = earlier.value("dest")
    filler, source = _filler(dest), pad.value("source")
    if filler is None or padding_value(pad) is not filler or crops(pad):
        return False
    offsets = [sum_of(rewriter, list(pair)) for pair in zip(margins(pad)[0], offsets, strict=True)]
    lists = [offsets, sizes_of(rewriter, source), strides]
    rewriter.replace(op, resliced(rewriter, op, [source, op.value("dest")], lists, op.result_types).results)
    return True


def fill_output(op: Operation, rewriter: Rewriter) -> bool:
    """Of a copy, a transposition or a packing."""
    filler, output = _filler(op.operands[0]), op.operands[1]
    if filler is None or filler.type is not element_type(output.type):
        return False
    return _replace_with_fill(rewriter, op, filler, output)


def fill_packed(op: Operation, rewriter: Rewriter) -> bool:
    filler = _filler(op.value("source"))
    is_uniform = all(_are_equal(padding, filler) for padding in op.group("padding_value"))
    return is_uniform and op.value("dest").has_one_use and fill_output(op, rewriter)


def skip_overwritten_fill(op: Operation, rewriter: Rewriter) -> bool:
    input, output = op.operands
    if _filler(output) is None:
        return False
    rewriter.replace(op, rebuilt(rewriter, op, [input, _unfilled(output)], op.result_types).results)
    return True


# Ahead of each op's own patterns, as in mlir-opt.
tensor.EXTRACT.patterns.insert(0, extract_filler)
tensor.INSERT_SLICE.patterns.insert(0, insert_unpadded)
tensor.PAD.patterns.insert(0, fill_padded)
for _definition in (tensor.CONCAT, tensor.EXPAND_SHAPE, tensor.COLLAPSE_SHAPE):
    _definition.patterns.insert(0, fill_rearranged)
linalg.COPY.patterns += [fill_output, skip_overwritten_fill]
linalg.TRANSPOSE.patterns += [fill_output]
