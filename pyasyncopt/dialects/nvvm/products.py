"""A warp's matrix products on registers: dense or sparse, and with or without scales. They share one syntax."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.llvm import types as llvm_types
from pyasyncopt.dialects.llvm.constraints import VALUES
from pyasyncopt.dialects.nvvm.attributes import ENUMS, PRODUCT_SHAPE, enum
from pyasyncopt.dialects.nvvm.table import ANY_STRUCT, I16, I32, Part, op
from pyasyncopt.ir.attributes import UNIT
from pyasyncopt.ir.constraints import UNIT_ATTR
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.shaped import VectorType
from pyasyncopt.ir.types import F16, F32, F64, IntegerType
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.printer import Printer
from pyasyncopt.syntax.state import Operand, OpState

_FRAGMENTS: Final = ("A", "B", "C")
_ELEMENT_PROPERTIES: Final = ("multiplicandAPtxType", "multiplicandBPtxType")
_CLAUSES: Final = {
    "sparseMetadata": ["sparseMetadata"],
    "selector": ["sparsitySelector"],
    **{f"scale{side}": [f"scale{side}Data", f"byteId{side}", f"threadId{side}"] for side in "AB"},
}
_SPARSITY: Final[dict[str, Part]] = {"sparseMetadata": I32, "sparsitySelector": I32, "orderedMetadata": UNIT_ATTR}
_SCALES: Final[dict[str, Part]] = {
    **{name: I32 if name.endswith("Data") else I16 for name in _CLAUSES["scaleA"] + _CLAUSES["scaleB"]},
    "scaleVecSize": enum("scale_vec_size"),
    "blockScaleFormat": enum("block_scale_format"),
    "kind": enum("block_scale_kind"),
}
_OVERFLOW: Final = enum("mma_int_overflow").optional()


def _product(mnemonic: str, summary: str, **parts: Part) -> OpDef:
    common: dict[str, Part] = {f"operand{fragment}": VALUES for fragment in _FRAGMENTS}
    common |= {"shape": PRODUCT_SHAPE, **dict.fromkeys(_ELEMENT_PROPERTIES, enum("mma_type").optional())}
    return op(mnemonic, summary, "", {"res": ANY_STRUCT}, **common, **parts)


_DENSE: Final = _product(
    "mma.sync",
    "A * B + C on the fragments that the threads of a warp hold",
    layoutA=enum("mma_layout"),
    layoutB=enum("mma_layout"),
    b1Op=enum("mma_b1op").optional(),
    intOverflowBehavior=_OVERFLOW,
)
_SPARSE: Final = _product(
    "mma.sp.sync",
    "As `mma.sync`, where A holds only half of its elements",
    intOverflowBehavior=_OVERFLOW,
    kind=enum("mma_kind").optional(),
    **_SPARSITY,
)
_SCALED: Final = _product("mma.block_scale", "As `mma.sync`, where blocks of A and B are scaled first", **_SCALES)
_SPARSE_SCALED: Final = _product(
    "mma.sp.block_scale", "As `mma.sp.sync`, where blocks of A and B are scaled first", **_SPARSITY, **_SCALES
)


def _implied_element(type: Type, as_accumulator: bool) -> Attribute | None:
    """The PTX type that registers of `type` hold, where that can be told."""
    while llvm_types.STRUCT.matches(type) and llvm_types.members(type):
        type = llvm_types.members(type)[0]
    keyword = {F64: "f64", F16: "f16", VectorType.get([2], F16): "f16", F32: "f32" if as_accumulator else "tf32"}.get(
        type
    )
    if as_accumulator and isinstance(type, IntegerType):
        keyword = "s32"
    return None if keyword is None else ENUMS["mma_type"].get(keyword)


def _clauses(definition: OpDef) -> dict[str, list[str]]:
    return {keyword: groups for keyword, groups in _CLAUSES.items() if groups[0] in definition.groups}


def _bracketed(parser: Parser, keyword: str, count: int = -1) -> list[Operand]:
    parser.expect_keyword(keyword)
    return parser.delimited_operands("[", count)


# product ::= `A` list `B` list `C` list (keyword list)* attr-dict `:` `(` type `,` type `,` type `)` `->` type
def _parse(parser: Parser, state: OpState) -> None:
    definition = state.definition
    fragments = [_bracketed(parser, fragment) for fragment in _FRAGMENTS]
    others = [each for word, groups in _clauses(definition).items() for each in _bracketed(parser, word, len(groups))]
    parser.optional_attribute_dict(state)
    parser.expect(":")
    types = parser.parenthesized_types()
    if len(types) != len(fragments):
        raise parser.custom_error(
            f"expected one type for each operand segment but got {len(types)} types", state.offset
        )
    parser.expect("->")
    state.result_types = [parser.type()]
    for operands, type in zip(fragments, types, strict=True):
        state.operands += parser.resolve_all(operands, type)
    for operand, group in zip(others, definition.operands[len(fragments) :], strict=True):
        assert group.constraint.only is not None
        state.operands.append(parser.resolve(operand, group.constraint.only))
    state.set_segments([len(operands) for operands in fragments] + [1] * len(others))
    for name, type in zip(_ELEMENT_PROPERTIES, types, strict=False):
        element = state.attributes.get(name) or _implied_element(type, definition is _DENSE)
        if element is None:
            raise parser.custom_error(
                f"attribute {name} is not provided explicitly and cannot be inferred", state.offset
            )
        state.attributes[name] = element
    if definition is _SPARSE_SCALED:
        state.attributes["orderedMetadata"] = UNIT


def _unwritten(op: Operation) -> dict[str, Type]:
    """The element properties that the custom form leaves out, with the register type that implies each."""
    types = [op.value(f"operand{fragment}").type for fragment in "AB"]
    judged = [types[0], types[0]] if op.definition is _DENSE else types
    return {name: types[i] for i, name in enumerate(_ELEMENT_PROPERTIES) if _implied_element(judged[i], False)}


def _reads_back(op: Operation) -> bool:
    if any(len({value.type for value in op.group(f"operand{fragment}")}) != 1 for fragment in _FRAGMENTS):
        return False
    implied = {name: _implied_element(type, op.definition is _DENSE) for name, type in _unwritten(op).items()}
    return all(op.attributes.get(name, element) is element for name, element in implied.items())


def _print(printer: Printer, op: Operation) -> None:
    lists = {fragment: op.group(f"operand{fragment}") for fragment in _FRAGMENTS}
    lists |= {word: [op.value(group) for group in groups] for word, groups in _clauses(op.definition).items()}
    for word, values in lists.items():
        printer.write(f" {word}[")
        printer.values(values)
        printer.write("] " if op.definition is _DENSE else "]")
    printer.optional_attribute_dict(op, list(_unwritten(op)))
    printer.write(" : (")
    printer.types([lists[fragment][0].type for fragment in _FRAGMENTS])
    printer.write(")")
    printer.optional_arrow_types(op.result_types)


for _definition in (_DENSE, _SPARSE, _SCALED, _SPARSE_SCALED):
    _definition.parser(_parse)
    _definition.printer(_print)
    _definition.custom_form_test(_reads_back)
