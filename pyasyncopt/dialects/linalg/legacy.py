"""The old spellings of the `linalg` dialect."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects import linalg, memref, tensor
from pyasyncopt.dialects.common.mixed_indices import parse_mixed
from pyasyncopt.dialects.legacy import old_custom_form, old_generic_form, once_read, renamed, retired
from pyasyncopt.dialects.legacy.generic import has_segments
from pyasyncopt.dialects.linalg import aggregates, bodies
from pyasyncopt.dialects.linalg.dialect import (
    BINARY_FN,
    CAST_PROPERTY,
    DIALECT,
    ELEMENTWISE_KIND,
    ITERATOR_TYPE,
    MEMOIZED_MAPS,
    TYPE_FN,
    UNARY_FN,
)
from pyasyncopt.dialects.linalg.named import maps_from_letters
from pyasyncopt.dialects.linalg.structured import maps_attr, projection, scalar_type, shape_of
from pyasyncopt.dialects.linalg.syntax import parse_named, parse_operands
from pyasyncopt.ir.attributes import ArrayAttr, IntegerAttr, StringAttr
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.constraints import ANY_RANKED_TENSOR, ANY_SHAPED, ANY_TYPE, ONE_BLOCK, AttrConstraint
from pyasyncopt.ir.declarations import Variadic
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.enums import DialectEnum
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import ShapedType
from pyasyncopt.ir.types import INDEX
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.state import OpState

# Ops that moved to other dialects

for _old, _heir in {
    "init_tensor": tensor.EMPTY,
    "pad_tensor": tensor.PAD,
    "tensor_expand_shape": tensor.EXPAND_SHAPE,
    "tensor_collapse_shape": tensor.COLLAPSE_SHAPE,
    "expand_shape": memref.EXPAND_SHAPE,
    "collapse_shape": memref.COLLAPSE_SHAPE,
}.items():
    renamed(DIALECT, _old, _heir)


# mixed-list attribute-dict? `:` type
@old_custom_form(tensor.EMPTY, written="linalg.init_tensor")
def read_init_tensor(parser: Parser, state: OpState) -> bool:
    state.operands = parser.resolve_all(parse_mixed(parser, state)[0], INDEX)
    parser.optional_attribute_dict(state)
    state.result_types = [parser.colon_type()]
    return True


@once_read(tensor.EMPTY)
def drop_static_sizes(op: Operation) -> None:
    op.attributes.pop("static_sizes", None)


@once_read(linalg.YIELD)
def yield_padding(op: Operation) -> None:
    if op.parent_op is not None and op.parent_op.definition is tensor.PAD:
        op.replace_with(Builder.ahead_of(op).create(tensor.YIELD, op.operands, [], op.attributes).results)


# Named ops

for _old, _new in {
    "conv_1d_input_nwc_filter_wcf": "conv_1d_nwc_wcf",
    "conv_2d_input_nhwc_filter_hwcf": "conv_2d_nhwc_hwcf",
    "conv_3d_input_ndhwc_filter_dhwcf": "conv_3d_ndhwc_dhwcf",
    "depthwise_conv_2d_input_nhwc_filter_hwc": "depthwise_conv_2d_nhwc_hwc",
    "depthwise_conv_2d_input_nhwc_filter_hwcf": "depthwise_conv_2d_nhwc_hwcm",
}.items():
    renamed(DIALECT, _old, DIALECT.ops[f"linalg.{_new}"])


# `(` input `,` output `)` attribute-dict? `:` type `,` type (`->` type)?. MLIR 12's fill had the output first.
@old_custom_form(linalg.FILL, linalg.COPY)
def read_call_form(parser: Parser, state: OpState) -> bool:
    if parser.token != "(":
        return False
    start = parser.start
    operands = parser.delimited_operands("(", 2)
    parser.optional_attribute_dict(state)
    if "inputPermutation" in state.attributes or "outputPermutation" in state.attributes:
        parser.met_old_syntax = True
        raise parser.error_at(start, "a copy with a permutation is no longer an op: write it as a `linalg.transpose`")
    state.operands = parser.resolve_each(operands, parser.colon_types(), start)
    if isinstance(state.operands[0].type, ShapedType) and not isinstance(state.operands[1].type, ShapedType):
        state.operands.reverse()
    state.result_types = parser.optional_arrow_types()
    state.set_segments([1, 1])
    state.add_region(bodies.build_body(bodies.first_input, state))
    return True


@old_generic_form(linalg.FILL, linalg.COPY)
def add_segments(parser: Parser, state: OpState) -> None:
    if not has_segments(state) and len(state.operands) == 2:
        state.set_segments([1, 1])


@once_read(linalg.FILL)
def convert_filler(op: Operation) -> None:
    """Up to MLIR 21 the body converted the value to the element type."""
    if len(op.operands) != 2 or len(op.regions) != 1 or isinstance(op.operands[0].type, ShapedType):
        return
    value, output = op.operands
    if value.type is not scalar_type(output.type):
        op.set_operand(0, bodies.Body(Builder.ahead_of(op), [], {}).cast(value, scalar_type(output.type)))
        for block in op.regions[0].blocks:
            block.erase()
        op.regions[0].take_blocks(bodies.build_body(bodies.first_input, op))


@once_read(linalg.MAP)
def add_init_argument(op: Operation) -> None:
    if len(op.regions) == 1 and op.regions[0].has_one_block and len(op.body.arguments) + 1 == len(op.operands):
        op.body.add_argument(scalar_type(op.operands[-1].type), op.location)


@old_generic_form(linalg.GENERIC)
def upgrade_iterator_types(parser: Parser, state: OpState) -> None:
    iterators = state.attributes.get("iterator_types")
    if isinstance(iterators, ArrayAttr):
        current: dict[Attribute, Attribute] = {
            StringAttr.get(name): ITERATOR_TYPE.get(name) for name in ITERATOR_TYPE.cases
        }
        state.attributes["iterator_types"] = ArrayAttr.get([current.get(entry, entry) for entry in iterators.values])


def _retired_named(mnemonic: str, count: int, formula: bodies.Formula, **properties: AttrConstraint) -> OpDef:
    definition = retired(
        DIALECT,
        mnemonic,
        operands={"inputs": Variadic(ANY_TYPE), "outputs": Variadic(ANY_SHAPED)},
        results={"result_tensors": Variadic(ANY_RANKED_TENSOR)},
        properties={**CAST_PROPERTY, **properties},
        regions={"region": ONE_BLOCK},
    )
    definition.parser(lambda parser, state: parse_named(parser, state, count, formula))
    return definition


def _succeed(op: Operation, heir: OpDef, **properties: Attribute) -> None:
    """Replaces a retired op with one that has its operands and its body."""
    op.attributes.pop(MEMOIZED_MAPS, None)
    operands = [op.group("inputs"), op.group("outputs")]
    new = Builder.ahead_of(op).create(heir, operands, op.result_types, {**op.attributes, **properties})
    new.regions[0].take_blocks(op.regions[0])
    op.replace_with(new.results)


def _retire_product(mnemonic: str, heir: OpDef, letters: str, **cast: Attribute) -> None:
    def formula(body: bodies.Body) -> Value:
        body.attributes = {**body.attributes, **cast}
        return bodies.multiply_add(body)

    maps = maps_from_letters(letters)
    once_read(_retired_named(mnemonic, 3, formula))(lambda op: _succeed(op, heir, indexing_maps=maps, **cast))


_retire_product("matmul_transpose_a", linalg.MATMUL, "mnk: km kn mn")
_retire_product("matmul_transpose_b", linalg.MATMUL, "mnk: mk nk mn")
_retire_product("batch_matmul_transpose_a", linalg.BATCH_MATMUL, "bmnk: bkm bkn bmn")
_retire_product("batch_matmul_transpose_b", linalg.BATCH_MATMUL, "bmnk: bmk bnk bmn")
_retire_product("matmul_unsigned", linalg.MATMUL, "mnk: mk kn mn", cast=TYPE_FN.get("cast_unsigned"))


def _retire_elementwise(mnemonic: str, arity: int, functions: DialectEnum, default: str) -> None:
    def function(attributes: dict[str, Attribute]) -> str:
        return functions.keyword(attributes["fun"]) if "fun" in attributes else default

    def formula(body: bodies.Body) -> Value:
        return body.apply(function(body.attributes), *map(body.to_output, body.arguments[:-1]))

    @once_read(_retired_named(mnemonic, arity + 1, formula, fun=functions.constraint.optional()))
    def replace(op: Operation) -> None:
        """`linalg.elementwise` converts no operand, so one that needs it makes this a `linalg.generic`."""
        kind, rank = function(op.attributes), max(map(len, map(shape_of, op.operands)), default=0)
        maps = maps_attr([projection(rank, range(rank if shape_of(operand) else 0)) for operand in op.operands])
        for name in op.definition.properties:
            op.attributes.pop(name, None)
        if len(set(op.body.argument_types)) == 1:
            _succeed(op, linalg.ELEMENTWISE, indexing_maps=maps, kind=ELEMENTWISE_KIND.get(kind))
        else:
            iterators = ArrayAttr.get([ITERATOR_TYPE.get("parallel")] * rank)
            _succeed(op, linalg.GENERIC, indexing_maps=maps, iterator_types=iterators)


_retire_elementwise("elemwise_unary", 1, UNARY_FN, "exp")
_retire_elementwise("elemwise_binary", 2, BINARY_FN, "add")

# Winograd's transforms gave the sizes of the tile and the filter apart.

_WINOGRAD: Final = (
    aggregates.WINOGRAD_FILTER_TRANSFORM,
    aggregates.WINOGRAD_INPUT_TRANSFORM,
    aggregates.WINOGRAD_OUTPUT_TRANSFORM,
)


def _set_tiling(state: OpState, tile: int, window: int) -> bool:
    tiling = aggregates.TILINGS.attributes.get(f"F_{tile}_{window}")
    if tiling is not None:
        state.attributes["fmr"] = tiling
    return tiling is not None


# attribute-dict? `m` `(` integer `)` `r` `(` integer `)` `ins` typed-operands `outs` typed-operands `->` type
@old_custom_form(*_WINOGRAD)
def read_winograd(parser: Parser, state: OpState) -> bool:
    parser.optional_attribute_dict(state)
    sizes = []
    for keyword in ("m", "r"):
        parser.expect_keyword(keyword)
        parser.expect("(")
        sizes.append(parser.integer())
        parser.expect(")")
    parse_operands(parser, state)
    state.result_types = parser.optional_arrow_types()
    return _set_tiling(state, *sizes)


@old_generic_form(*_WINOGRAD)
def upgrade_winograd(parser: Parser, state: OpState) -> None:
    tile, window = state.attributes.get("m"), state.attributes.get("r")
    if (
        isinstance(tile, IntegerAttr)
        and isinstance(window, IntegerAttr)
        and _set_tiling(state, tile.value, window.value)
    ):
        del state.attributes["m"], state.attributes["r"]
