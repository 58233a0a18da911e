"""The old spellings of the `vector` dialect."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects import arith, gpu, vector
from pyasyncopt.dialects.common.mixed_indices import split_mixed
from pyasyncopt.dialects.legacy import old_custom_form, old_generic_form, once_read, renamed, retired
from pyasyncopt.dialects.legacy.generic import has_segments
from pyasyncopt.dialects.legacy.keywords import renamed_keyword
from pyasyncopt.dialects.vector.building import contract, identity, shape_cast, transpose
from pyasyncopt.dialects.vector.dialect import ADD, DIALECT, KIND, can_combine, vector_type
from pyasyncopt.dialects.vector.elements import infer_extract
from pyasyncopt.dialects.vector.shapes import doubled, infer_shuffle
from pyasyncopt.dialects.vector.transfers import in_bounds_attr
from pyasyncopt.ir.attributes import AffineMapAttr, ArrayAttr, IntegerAttr, StringAttr, bool_attr, i64_array
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.constraints import ANY_TENSOR, ANY_TYPE, ANY_VECTOR, I32_ATTR, SIGNLESS_INTEGER_OR_INDEX, any_of
from pyasyncopt.ir.declarations import Optional
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.rules import all_types_match, type_follows
from pyasyncopt.ir.shaped import VectorType, element_type, is_tensor
from pyasyncopt.ir.types import INDEX, FloatType
from pyasyncopt.syntax.lexer import STRING
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.state import OpState

renamed(DIALECT, "warp_execute_on_lane_0", gpu.WARP_EXECUTE_ON_LANE_0)


@once_read(vector.YIELD)
def yield_from_warp(op: Operation) -> None:
    if op.parent_op is not None and op.parent_op.definition is gpu.WARP_EXECUTE_ON_LANE_0:
        op.replace_with(Builder.ahead_of(op).create(gpu.YIELD, op.operands, [], op.attributes).results)


SPLAT: Final = retired(
    DIALECT,
    "splat",
    operands={"input": ANY_TYPE},
    results={"aggregate": any_of([ANY_VECTOR, ANY_TENSOR])},
    rules=[type_follows("operand type matches element type of result", "aggregate", "input", element_type)],
    syntax="$input attr-dict `:` type($aggregate)",
)


@once_read(SPLAT)
def replace_splat(op: Operation) -> None:
    heir = vector.BROADCAST
    if is_tensor(op.result.type):  # `std.splat` made both
        from pyasyncopt.dialects.tensor import SPLAT as heir
    op.replace_with(Builder.ahead_of(op).create(heir, op.operands, op.result_types, op.attributes).results)


_LANE: Final = "`[` ($position^ `:` type($position))? `]`"
EXTRACTELEMENT: Final = retired(
    DIALECT,
    "extractelement",
    operands={"vector": ANY_VECTOR, "position": Optional(SIGNLESS_INTEGER_OR_INDEX)},
    results={"result": ANY_TYPE},
    rules=[type_follows("result type matches element type of vector operand", "vector", "result", element_type)],
    syntax=f"$vector {_LANE} attr-dict `:` type($vector)",
)
INSERTELEMENT: Final = retired(
    DIALECT,
    "insertelement",
    operands={"source": ANY_TYPE, "vector": ANY_VECTOR, "position": Optional(SIGNLESS_INTEGER_OR_INDEX)},
    results={"result": ANY_VECTOR},
    rules=[
        type_follows("source operand type matches element type of result", "vector", "source", element_type),
        all_types_match("vector", "result"),
    ],
    syntax=f"$source `,` $vector {_LANE} attr-dict `:` type($vector)",
)


@once_read(EXTRACTELEMENT, INSERTELEMENT)
def replace_element_op(op: Operation) -> None:
    builder, lanes = Builder.ahead_of(op), op.group("position")
    if vector_type(op.value("vector")).rank != len(lanes):
        raise op.error("expected a position for a 1-D vector, and none for a 0-D one")
    dynamic, static = split_mixed([_as_index(builder, lane) for lane in lanes])
    heir = vector.EXTRACT if op.definition is EXTRACTELEMENT else vector.INSERT
    operands = op.operands[: len(op.operands) - len(lanes)] + dynamic
    op.replace_with(
        builder.create(heir, operands, op.result_types, {**op.attributes, "static_position": static}).results
    )


def _as_index(builder: Builder, lane: Value) -> Value:
    return lane if lane.type is INDEX else builder.create(arith.INDEX_CASTUI, [lane], [INDEX]).result


def _densified(attribute: Attribute) -> Attribute:
    """Lists of numbers were arrays of integer attributes."""
    entries = attribute.values if isinstance(attribute, ArrayAttr) else [attribute]
    numbers = [entry.value for entry in entries if isinstance(entry, IntegerAttr)]
    return i64_array(numbers) if isinstance(attribute, ArrayAttr) and len(numbers) == len(entries) else attribute


def _read_numbers(parser: Parser, state: OpState, name: str) -> bool:
    """`[` (integer (`:` type)?),* `]` attribute-dict?"""
    if parser.token != "[":
        return False
    state.attributes[name] = _densified(parser.attribute())
    is_read = state.definition.properties[name].accepts(state.attributes[name])
    parser.optional_attribute_dict(state)
    return is_read


# vector position attribute-dict? `:` vector-type
@old_custom_form(vector.EXTRACT)
def read_extract(parser: Parser, state: OpState) -> bool:
    source = parser.operand()
    if not _read_numbers(parser, state, "static_position"):
        return False
    type = parser.colon_type()
    if not isinstance(type, VectorType) or parser.token == "from":
        return False
    state.operands = [parser.resolve(source, type)]
    state.result_types = infer_extract([type], state.attributes)
    return True


@old_custom_form(vector.INSERT)
def read_insert(parser: Parser, state: OpState) -> bool:
    operands = parser.operands()
    if not _read_numbers(parser, state, "static_position"):
        return False
    part = parser.colon_type()
    parser.expect_keyword("into")
    state.result_types = [parser.type()]
    state.operands = parser.resolve_each(operands, [part, *state.result_types], state.offset)
    return isinstance(state.result_types[0], VectorType)


@old_custom_form(vector.SHUFFLE)
def read_shuffle(parser: Parser, state: OpState) -> bool:
    operands = parser.operands()
    if not _read_numbers(parser, state, "mask"):
        return False
    types = parser.colon_types()
    state.operands = parser.resolve_each(operands, types, state.offset)
    state.result_types = infer_shuffle(types, state.attributes)
    return True


_LISTS: Final = {
    vector.CONSTANT_MASK: ("mask_dim_sizes", "mask_dim_sizes"),
    vector.EXTRACT: ("position", "static_position"),
    vector.INSERT: ("position", "static_position"),
    vector.MULTI_REDUCTION: ("reduction_dims", "reduction_dims"),
    vector.SHUFFLE: ("mask", "mask"),
    vector.TRANSPOSE: ("transp", "permutation"),
}


@old_generic_form(*_LISTS)
def upgrade_list(parser: Parser, state: OpState) -> None:
    old, new = _LISTS[state.definition]
    if old in state.attributes and (old == new or new not in state.attributes):
        state.attributes[new] = _densified(state.attributes.pop(old))


# lhs `,` rhs attribute-dict? `:` type
@old_custom_form(vector.INTERLEAVE)
def read_interleave(parser: Parser, state: OpState) -> bool:
    operands = parser.operands()
    parser.optional_attribute_dict(state)
    type = parser.colon_type()
    if not isinstance(type, VectorType) or parser.token == "->":
        return False
    state.operands = parser.resolve_all(operands, type)
    state.result_types = [doubled(type)]
    return True


def _kind(parser: Parser, keyword: str, state: OpState) -> Attribute | None:
    """Up to MLIR 13, `min` and `max` were also of floats."""
    if keyword in ("min", "max") and any(isinstance(type, FloatType) for type in state.result_types):
        keyword += "f"
    current = keyword if keyword in KIND.cases else renamed_keyword(parser, keyword, KIND.cases)
    return None if current is None else KIND.get(current)


# string `,` vector (`,` accumulator)? attribute-dict? `:` type `into` type
@old_custom_form(vector.REDUCTION)
def read_reduction(parser: Parser, state: OpState) -> bool:
    if parser.kind != STRING:
        return False
    keyword = parser.string()
    parser.expect(",")
    operands = parser.operands()
    parser.optional_attribute_dict(state)
    types = [parser.colon_type()]
    parser.expect_keyword("into")
    state.result_types = [parser.type()]
    state.operands = parser.resolve_each(operands, (types + state.result_types)[: len(operands)], state.offset)
    kind = _kind(parser, keyword, state)
    if kind is not None:
        state.attributes["kind"] = kind
    return kind is not None


@old_generic_form(vector.REDUCTION)
def upgrade_quoted_kind(parser: Parser, state: OpState) -> None:
    keyword = state.attributes.get("kind")
    if isinstance(keyword, StringAttr):
        state.attributes["kind"] = _kind(parser, keyword.value, state) or keyword


# kind `,` vector attribute-dict? dimensions `:` type `to` type. The accumulator is added once the file is read.
@old_custom_form(vector.MULTI_REDUCTION)
def read_multi_reduction(parser: Parser, state: OpState) -> bool:
    state.attributes["kind"] = parser.constrained_attribute("kind", KIND.constraint)
    parser.expect(",")
    source = parser.operand()
    parser.optional_attribute_dict(state)
    if not _read_numbers(parser, state, "reduction_dims"):
        return False
    state.operands = [parser.resolve(source, parser.colon_type())]
    parser.expect_keyword("to")
    state.result_types = [parser.type()]
    return True


@once_read(vector.MULTI_REDUCTION)
def add_accumulator(op: Operation) -> None:
    kind = op.attributes.get("kind")
    if len(op.operands) == len(op.results) == 1 and kind is not None and KIND.constraint.accepts(kind):
        if not can_combine(kind, element_type(op.result.type)):
            raise op.error(f"cannot combine '{op.result.type}' by '{KIND.keyword(kind)}'")
        op.set_operands([*op.operands, identity(Builder.ahead_of(op), kind, op.result.type)])


@old_generic_form(vector.CONTRACT)
def upgrade_iterator_types(parser: Parser, state: OpState) -> None:
    iterators = state.attributes.get("iterator_types")
    if isinstance(iterators, ArrayAttr):
        current: dict[Attribute, Attribute] = {
            StringAttr.get(keyword): vector.ITERATOR_TYPE.get(keyword) for keyword in vector.ITERATOR_TYPE.cases
        }
        state.attributes["iterator_types"] = ArrayAttr.get([current.get(entry, entry) for entry in iterators.values])


@old_generic_form(vector.TRANSFER_READ, vector.TRANSFER_WRITE)
def upgrade_in_bounds(parser: Parser, state: OpState) -> None:
    """It was optional. Before that there were no masks, and so no segments."""
    map = state.attributes.get("permutation_map")
    if isinstance(map, AffineMapAttr) and (has_segments(state) or parser.met_old_syntax):
        state.attributes.setdefault("in_bounds", in_bounds_attr([False] * len(map.value.results)))
    if not has_segments(state) and parser.met_old_syntax and len(state.operands) >= 2:
        indices = len(state.operands) - 2
        state.set_segments([1, indices, 1, 0] if state.definition is vector.TRANSFER_READ else [1, 1, indices, 0])


@once_read(vector.TRANSFER_READ, vector.TRANSFER_WRITE)
def invert_masked(op: Operation) -> None:
    """MLIR 12 said which dimensions might be out of bounds."""
    masked = op.attributes.get("masked")
    if isinstance(masked, ArrayAttr):
        del op.attributes["masked"]
        op.attributes["in_bounds"] = in_bounds_attr([flag is bool_attr(False) for flag in masked.values])


# These two mirrored LLVM's matrix intrinsics, whose flat matrices are in column-major order by default.
FLAT_TRANSPOSE: Final = retired(
    DIALECT,
    "flat_transpose",
    operands={"matrix": ANY_VECTOR},
    results={"res": ANY_VECTOR},
    properties={"rows": I32_ATTR, "columns": I32_ATTR},
    syntax="$matrix attr-dict `:` type($matrix) `->` type($res)",
)
MATRIX_MULTIPLY: Final = retired(
    DIALECT,
    "matrix_multiply",
    operands={"lhs": ANY_VECTOR, "rhs": ANY_VECTOR},
    results={"res": ANY_VECTOR},
    properties={"lhs_rows": I32_ATTR, "lhs_columns": I32_ATTR, "rhs_columns": I32_ATTR},
    syntax="$lhs `,` $rhs attr-dict `:` `(` type($lhs) `,` type($rhs) `)` `->` type($res)",
)


def _columns_type(op: Operation, flat: Value, rows: str, columns: str) -> VectorType:
    """The type of a flat matrix as a list of its columns."""
    type, shape = vector_type(flat), [op.integer(columns), op.integer(rows)]
    if min(shape) < 1 or type.shape != (shape[0] * shape[1],) or any(type.scalable):
        raise op.error(f"expected a row of {rows} times {columns} elements, but got '{type}'")
    return VectorType.get(shape, type.element)


@once_read(FLAT_TRANSPOSE)
def replace_flat_transpose(op: Operation) -> None:
    builder = Builder.ahead_of(op)
    columns = shape_cast(builder, op.operands[0], _columns_type(op, op.operands[0], "rows", "columns"))
    op.replace_with([shape_cast(builder, transpose(builder, columns, [1, 0]), vector_type(op.result))])


@once_read(MATRIX_MULTIPLY)
def replace_matrix_multiply(op: Operation) -> None:
    builder, (lhs, rhs) = Builder.ahead_of(op), op.operands
    lhs = shape_cast(builder, lhs, _columns_type(op, lhs, "lhs_rows", "lhs_columns"))
    rhs = shape_cast(builder, rhs, _columns_type(op, rhs, "lhs_columns", "rhs_columns"))
    zero = identity(builder, ADD, _columns_type(op, op.result, "lhs_rows", "rhs_columns"))
    product = contract(builder, [rhs, lhs, zero], [[0, 2], [2, 1], [0, 1]])
    op.replace_with([shape_cast(builder, product, vector_type(op.result))])
