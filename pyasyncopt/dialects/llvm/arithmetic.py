"""Arithmetic, comparisons and casts."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, cast

from pyasyncopt.dialects.llvm import types
from pyasyncopt.dialects.llvm.attributes import DEREFERENCEABLE
from pyasyncopt.dialects.llvm.constraints import BOOLS, COMPATIBLE, FLOATS, INTEGERS, POINTERS
from pyasyncopt.dialects.llvm.dialect import DIALECT
from pyasyncopt.dialects.llvm.enums import (
    FAST,
    FCMP_PREDICATE,
    ICMP_PREDICATE,
    MAY_OVERFLOW,
    OVERFLOW_SYNTAX,
    print_attributes,
)
from pyasyncopt.ir.attributes import StringAttr
from pyasyncopt.ir.constraints import STRING_ATTR, UNIT_ATTR, AttrConstraint, TypeConstraint, any_of
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.rules import SAME_OPERAND_TYPES, SAME_OPERANDS_AND_RESULT_TYPE, all_types_match, type_follows
from pyasyncopt.ir.shaped import VectorType, element_type
from pyasyncopt.ir.traits import COMMUTATIVE, NO_EFFECTS, PURE
from pyasyncopt.ir.types import I1, bit_width

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer
    from pyasyncopt.syntax.state import OpState

_PREDICATE: Final = ["predicate"]

# The flags that an op may carry: their properties, and their syntax before and after the operands.
_Flags = tuple[dict[str, AttrConstraint], str, str]
_PLAIN: Final[_Flags] = ({}, "", "")
_FAST: Final[_Flags] = (FAST, "", "")
_OVERFLOW: Final[_Flags] = (MAY_OVERFLOW, "", OVERFLOW_SYNTAX)
_EXACT: Final[_Flags] = ({"isExact": UNIT_ATTR}, "(`exact` $isExact^)?", "")
_DISJOINT: Final[_Flags] = ({"isDisjoint": UNIT_ATTR}, "(`disjoint` $isDisjoint^)?", "")
_NON_NEGATIVE: Final[_Flags] = ({"nonNeg": UNIT_ATTR}, "(`nneg` $nonNeg^)?", "")
_DEREFERENCEABLE: Final[_Flags] = (DEREFERENCEABLE, "", "(`dereferenceable` `` $dereferenceable^)?")


def _binary(mnemonic: str, summary: str, type: TypeConstraint, flags: _Flags, traits: int = PURE) -> OpDef:
    properties, before, after = flags
    return DIALECT.op(
        mnemonic,
        summary=summary,
        operands={"lhs": type, "rhs": type},
        results={"res": type},
        properties=properties,
        traits=traits,
        rules=[SAME_OPERANDS_AND_RESULT_TYPE],
        syntax=f"{before} $lhs `,` $rhs {after} attr-dict `:` type($res)",
    )


ADD: Final = _binary("add", "Adds integers", INTEGERS, _OVERFLOW, PURE | COMMUTATIVE)
SUB: Final = _binary("sub", "Subtracts integers", INTEGERS, _OVERFLOW)
MUL: Final = _binary("mul", "Multiplies integers", INTEGERS, _OVERFLOW, PURE | COMMUTATIVE)
UDIV: Final = _binary("udiv", "Divides unsigned integers", INTEGERS, _EXACT, NO_EFFECTS)
SDIV: Final = _binary("sdiv", "Divides signed integers", INTEGERS, _EXACT, NO_EFFECTS)
UREM: Final = _binary("urem", "The remainder of an unsigned division", INTEGERS, _PLAIN, NO_EFFECTS)
SREM: Final = _binary("srem", "The remainder of a signed division", INTEGERS, _PLAIN, NO_EFFECTS)
AND: Final = _binary("and", "Bitwise and", INTEGERS, _PLAIN)
OR: Final = _binary("or", "Bitwise or", INTEGERS, _DISJOINT)
XOR: Final = _binary("xor", "Bitwise exclusive or", INTEGERS, _PLAIN)
SHL: Final = _binary("shl", "Shifts left", INTEGERS, _OVERFLOW)
LSHR: Final = _binary("lshr", "Shifts right, bringing in zeros", INTEGERS, _EXACT)
ASHR: Final = _binary("ashr", "Shifts right, keeping the sign", INTEGERS, _EXACT)
FADD: Final = _binary("fadd", "Adds floats", FLOATS, _FAST)
FSUB: Final = _binary("fsub", "Subtracts floats", FLOATS, _FAST)
FMUL: Final = _binary("fmul", "Multiplies floats", FLOATS, _FAST)
FDIV: Final = _binary("fdiv", "Divides floats", FLOATS, _FAST)
FREM: Final = _binary("frem", "The remainder of a float division", FLOATS, _FAST)

FNEG: Final = DIALECT.op(
    "fneg",
    summary="Negates a float",
    operands={"operand": FLOATS},
    results={"res": FLOATS},
    properties=FAST,
    traits=PURE,
    rules=[SAME_OPERANDS_AND_RESULT_TYPE],
    syntax="$operand attr-dict `:` type($res)",
)
SELECT: Final = DIALECT.op(
    "select",
    summary="Chooses one of two values",
    operands={"condition": BOOLS, "trueValue": COMPATIBLE, "falseValue": COMPATIBLE},
    results={"res": COMPATIBLE},
    properties=FAST,
    traits=PURE,
    rules=[all_types_match("trueValue", "falseValue", "res")],
    syntax="$condition `,` $trueValue `,` $falseValue attr-dict `:` type($condition) `,` type($res)",
)
FREEZE: Final = DIALECT.op(
    "freeze",
    summary="Turns undef and poison into some fixed value",
    operands={"val": COMPATIBLE},
    results={"res": COMPATIBLE},
    traits=PURE,
    rules=[SAME_OPERANDS_AND_RESULT_TYPE],
    syntax="$val attr-dict `:` type($val)",
)


def _bools_like(type: Type) -> Type:
    return type.with_element(I1) if isinstance(type, VectorType) else I1


# comparison ::= string ssa-use `,` ssa-use attribute-dict? `:` type
def _parse_comparison(parser: Parser, state: OpState) -> None:
    start = parser.start
    keyword = cast(StringAttr, parser.constrained_attribute("predicate", STRING_ATTR)).value
    left = parser.operand()
    parser.expect(",")
    right = parser.operand()
    parser.optional_attribute_dict(state)
    parser.expect(":")
    type_start, type = parser.start, parser.type()
    state.operands = [parser.resolve(left, type), parser.resolve(right, type)]
    predicate = (ICMP_PREDICATE if state.definition is ICMP else FCMP_PREDICATE).attributes.get(keyword)
    if predicate is None:
        raise parser.custom_error(f"'{keyword}' is an incorrect value of the 'predicate' attribute", start)
    if not COMPATIBLE.accepts(type):
        raise parser.custom_error("expected LLVM dialect-compatible type", type_start)
    state.attributes["predicate"] = predicate
    state.result_types = [_bools_like(type)]


def _print_comparison(printer: Printer, op: Operation) -> None:
    keyword = (ICMP_PREDICATE if op.definition is ICMP else FCMP_PREDICATE).keyword(op.attribute_view["predicate"])
    printer.write(f' "{keyword}" ')
    printer.values(op.operands)
    if len(op.attribute_view) > 1:
        print_attributes(printer, op, _PREDICATE)
    printer.write(" : ")
    printer.type(op.operands[0].type)


def _comparison(mnemonic: str, summary: str, type: TypeConstraint, properties: dict[str, AttrConstraint]) -> OpDef:
    definition = DIALECT.op(
        mnemonic,
        summary=summary,
        operands={"lhs": type, "rhs": type},
        results={"res": BOOLS},
        properties=properties,
        traits=PURE,
        rules=[
            SAME_OPERAND_TYPES,
            type_follows("result type has i1 element type and same shape as operands", "lhs", "res", _bools_like),
        ],
    )
    definition.parser(_parse_comparison)
    definition.printer(_print_comparison)
    return definition


ICMP: Final = _comparison(
    "icmp", "Compares integers or pointers", any_of([INTEGERS, POINTERS]), {"predicate": ICMP_PREDICATE.constraint}
)
FCMP: Final = _comparison("fcmp", "Compares floats", FLOATS, {"predicate": FCMP_PREDICATE.constraint, **FAST})


def _cast(mnemonic: str, summary: str, source: TypeConstraint, target: TypeConstraint, flags: _Flags = _PLAIN) -> OpDef:
    properties, before, after = flags
    return DIALECT.op(
        mnemonic,
        summary=summary,
        operands={"arg": source},
        results={"res": target},
        properties=properties,
        traits=PURE,
        syntax=f"{before} $arg {after} attr-dict `:` type($arg) `to` type($res)",
    )


_NON_AGGREGATE: Final = TypeConstraint(
    "LLVM-compatible non-aggregate type", lambda type: COMPATIBLE.accepts(type) and not types.is_aggregate(type)
)
BITCAST: Final = _cast("bitcast", "Reads the same bits as another type", _NON_AGGREGATE, _NON_AGGREGATE)
ADDRSPACECAST: Final = _cast("addrspacecast", "Moves a pointer to another address space", POINTERS, POINTERS)
INTTOPTR: Final = _cast("inttoptr", "Makes a pointer of an address", INTEGERS, POINTERS, _DEREFERENCEABLE)
PTRTOINT: Final = _cast("ptrtoint", "The address in a pointer", POINTERS, INTEGERS)
SEXT: Final = _cast("sext", "Widens a signed integer", INTEGERS, INTEGERS)
ZEXT: Final = _cast("zext", "Widens an unsigned integer", INTEGERS, INTEGERS, _NON_NEGATIVE)
TRUNC: Final = _cast("trunc", "Narrows an integer", INTEGERS, INTEGERS, _OVERFLOW)
SITOFP: Final = _cast("sitofp", "Converts a signed integer to a float", INTEGERS, FLOATS)
UITOFP: Final = _cast("uitofp", "Converts an unsigned integer to a float", INTEGERS, FLOATS, _NON_NEGATIVE)
FPTOSI: Final = _cast("fptosi", "Converts a float to a signed integer", FLOATS, INTEGERS)
FPTOUI: Final = _cast("fptoui", "Converts a float to an unsigned integer", FLOATS, INTEGERS)
FPEXT: Final = _cast("fpext", "Widens a float", FLOATS, FLOATS)
FPTRUNC: Final = _cast("fptrunc", "Narrows a float", FLOATS, FLOATS)


@BITCAST.verifier
def _verify_bitcast(op: Operation) -> None:
    source, target = op.operands[0].type, op.result.type
    is_pointer = types.is_pointer(element_type(source))
    if is_pointer != types.is_pointer(element_type(target)):
        raise op.error("can only cast pointers from and to pointers")
    if not is_pointer:
        return
    if isinstance(target, VectorType) and not isinstance(source, VectorType):
        raise op.error("cannot cast pointer to vector of pointers")
    if isinstance(source, VectorType) and not isinstance(target, VectorType):
        raise op.error("cannot cast vector of pointers to pointer")
    if element_type(source) is not element_type(target):
        raise op.error("cannot cast pointers of different address spaces, use 'llvm.addrspacecast' instead")


@SEXT.verifier
@ZEXT.verifier
def _verify_extension(op: Operation) -> None:
    source, target = op.operands[0].type, op.result.type
    if isinstance(source, VectorType):
        if not isinstance(target, VectorType):
            raise op.plain_error("input type is a vector but output type is an integer")
        if _bools_like(source) is not _bools_like(target):
            raise op.plain_error("input and output vectors are of incompatible shape")
    elif isinstance(target, VectorType):
        raise op.plain_error("input type is an integer but output type is a vector")
    if bit_width(element_type(target)) <= bit_width(element_type(source)):
        raise op.plain_error(
            "integer width of the output type is smaller or equal to the integer width of the input type"
        )
