"""Matrices that a subgroup holds together, and multiplies and accumulates."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.gpu.collectives import SCALAR
from pyasyncopt.dialects.gpu.dialect import DIALECT, keyword_attribute
from pyasyncopt.ir.constraints import INDEX_ATTR, INDEX_TYPE, MEMREF_KIND, UNIT_ATTR, TypeConstraint
from pyasyncopt.ir.declarations import READ, WRITE, Effect, Rule, Variadic
from pyasyncopt.ir.dialect import DialectType, Parameters
from pyasyncopt.ir.interned import Spelling, Type
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.rules import all_types_match, type_follows
from pyasyncopt.ir.shaped import MemRefType, VectorType
from pyasyncopt.ir.traits import PURE
from pyasyncopt.ir.types import F16, F32, F64, I8, I32, SIGNED, UNSIGNED, IntegerType
from pyasyncopt.syntax.attribute_parser import AttributeParser

_SI8: Final = IntegerType.get(8, SIGNED)
_UI8: Final = IntegerType.get(8, UNSIGNED)
_ELEMENTS: Final[list[Type]] = [_SI8, _UI8, I32, F16, F32, F64]
_STORED_ELEMENTS: Final[list[Type]] = [I8, I32, F16, F32, F64]
_ROLES: Final = ["AOp", "BOp", "COp"]  # in C += A * B


# mma-matrix ::= `<` rows `x` columns `x` type `,` string `>`
def _parse_matrix(parser: AttributeParser) -> Parameters:
    start = parser.text.rfind("mma_matrix", 0, parser.start)
    parser.expect("<")
    shape, element = parser.dimensions(allow_dynamic=False), parser.type()
    parser.expect(",")
    role = parser.string()
    parser.expect(">")
    if role not in _ROLES:
        raise parser.error_at(start, "operand expected to be one of AOp, BOp or COp")
    if len(shape) != 2:
        raise parser.error_at(start, "MMAMatrixType must have exactly two dimensions")
    if element not in _ELEMENTS:
        raise parser.error_at(start, "MMAMatrixType elements must be SI8, UI8, I32, F16, F32, or F64")
    return shape[0], shape[1], element, role


def _spell_matrix(parameters: Parameters, spelling: Spelling) -> str:
    rows, columns, element, role = parameters
    return f'<{rows}x{columns}x{element}, "{role}">'


MMA_MATRIX: Final = DIALECT.type("mma_matrix", _parse_matrix, _spell_matrix)


class Matrix:
    """The parameters of a type that is known to be a matrix."""

    def __init__(self, type: Type) -> None:
        assert isinstance(type, DialectType)
        self.rows: int = type.parameters[0]
        self.columns: int = type.parameters[1]
        self.element: Type = type.parameters[2]
        self.role: str = type.parameters[3]


def _in_words(types: list[Type]) -> str:
    integers: dict[Type, str] = {
        _SI8: "8-bit signed",
        _UI8: "8-bit unsigned",
        I8: "8-bit signless",
        I32: "32-bit signless",
    }
    return " or ".join(
        [f"{integers[type]} integer" if type in integers else f"{str(type)[1:]}-bit float" for type in types]
    )


def _matrix_of(elements: list[Type]) -> TypeConstraint:
    return TypeConstraint(
        f"gpu.mma_matrix of {_in_words(elements)} values",
        lambda type: MMA_MATRIX.matches(type) and Matrix(type).element in elements,
        kind=TypeConstraint("gpu.mma_matrix", MMA_MATRIX.matches),
    )


def _is_storage(type: Type) -> bool:
    if not isinstance(type, MemRefType):
        return False
    element = type.element
    return (element.element if isinstance(element, VectorType) and element.rank == 1 else element) in _STORED_ELEMENTS


_ANY_MATRIX: Final = TypeConstraint("MMAMatrix type", MMA_MATRIX.matches)
_FACTOR: Final = _matrix_of([_SI8, _UI8, F16, F32, F64])
_STORAGE: Final = TypeConstraint(
    f"memref of {_in_words(_STORED_ELEMENTS)} or vector of {_in_words(_STORED_ELEMENTS)} values of ranks 1 values",
    _is_storage,
    kind=MEMREF_KIND,
)
_ACCESS_PROPERTIES: Final = {"leadDimension": INDEX_ATTR, "transpose": UNIT_ATTR}


def _verify_unit_stride(op: Operation, group: str, noun: str) -> None:
    # Imported here, to keep the memref dialect off the start-up path.
    from pyasyncopt.dialects.memref.layout import ranked_type, strides_and_offset

    layout = strides_and_offset(ranked_type(op.value(group)))
    if layout is None or layout[0][-1:] not in ([], [1]):
        raise op.plain_error(f"expected {noun} memref most minor dim must have unit stride")


SUBGROUP_MMA_LOAD_MATRIX: Final = DIALECT.op(
    "subgroup_mma_load_matrix",
    summary="Loads a matrix that a subgroup holds together",
    operands={"srcMemref": _STORAGE, "indices": Variadic(INDEX_TYPE)},
    results={"res": _ANY_MATRIX},
    properties=_ACCESS_PROPERTIES,
    effects=[Effect(READ), Effect(READ, "srcMemref")],
    syntax="$srcMemref `[` $indices `]` attr-dict `:` type($srcMemref) `->` type($res)",
)


@SUBGROUP_MMA_LOAD_MATRIX.verifier
def verify_load(op: Operation) -> None:
    _verify_unit_stride(op, "srcMemref", "source")


SUBGROUP_MMA_STORE_MATRIX: Final = DIALECT.op(
    "subgroup_mma_store_matrix",
    summary="Stores a subgroup's matrix",
    operands={"src": _matrix_of(_ELEMENTS), "dstMemref": _STORAGE, "indices": Variadic(INDEX_TYPE)},
    properties=_ACCESS_PROPERTIES,
    effects=[Effect(WRITE), Effect(WRITE, "dstMemref")],
    syntax="$src `,` $dstMemref `[` $indices `]` attr-dict `:` type($src) `,` type($dstMemref)",
)


@SUBGROUP_MMA_STORE_MATRIX.verifier
def verify_store(op: Operation) -> None:
    _verify_unit_stride(op, "dstMemref", "destination")
    if Matrix(op.operands[0].type).role != "COp":
        raise op.plain_error("expected the operand matrix being stored to have 'COp' operand type")


SUBGROUP_MMA_COMPUTE: Final = DIALECT.op(
    "subgroup_mma_compute",
    summary="A * B + C on a subgroup's matrices",
    operands={"opA": _FACTOR, "opB": _FACTOR, "opC": _matrix_of([I32, F16, F32, F64])},
    results={"res": _ANY_MATRIX},
    properties={"a_transpose": UNIT_ATTR, "b_transpose": UNIT_ATTR},
    traits=PURE,
    rules=[all_types_match("opC", "res")],
    syntax="$opA `,` $opB `,` $opC attr-dict `:` type($opA) `,` type($opB) `->` type($res)",
)


@SUBGROUP_MMA_COMPUTE.verifier
def verify_compute(op: Operation) -> None:
    a, b, c = [Matrix(type) for type in op.operand_types]
    if [a.role, b.role, c.role] != _ROLES:
        raise op.plain_error("operands must be in the order AOp, BOp, COp")
    if a.columns != b.rows or a.rows != c.rows or b.columns != c.columns:
        raise op.plain_error("operand shapes do not satisfy matmul constraints")


def _is_element_of(matrix: str, scalar: str) -> Rule:
    summary = "value type matches element type of mma_matrix"
    return type_follows(summary, matrix, scalar, lambda type: Matrix(type).element)


SUBGROUP_MMA_CONSTANT_MATRIX: Final = DIALECT.op(
    "subgroup_mma_constant_matrix",
    summary="A subgroup's matrix that is one value throughout",
    operands={"value": TypeConstraint(_in_words(_ELEMENTS[:-1]), _ELEMENTS[:-1].__contains__)},
    results={"res": _ANY_MATRIX},
    traits=PURE,
    rules=[_is_element_of("res", "value")],
    syntax="$value attr-dict `:` type($res)",
)

SUBGROUP_MMA_EXTRACT_THREAD_LOCAL: Final = DIALECT.op(
    "subgroup_mma_extract_thread_local",
    summary="One of the thread's own elements of a matrix",
    operands={"matrix": _ANY_MATRIX, "indices": Variadic(INDEX_TYPE)},
    results={"res": SCALAR},
    traits=PURE,
    rules=[_is_element_of("matrix", "res")],
    syntax="$matrix `[` $indices `]` attr-dict `:` type($matrix) `->` type($res)",
)

SUBGROUP_MMA_INSERT_THREAD_LOCAL: Final = DIALECT.op(
    "subgroup_mma_insert_thread_local",
    summary="Replaces one of the thread's own elements of a matrix",
    operands={"value": SCALAR, "matrix": _ANY_MATRIX, "indices": Variadic(INDEX_TYPE)},
    results={"res": _ANY_MATRIX},
    traits=PURE,
    rules=[_is_element_of("matrix", "value")],
    syntax="$value `,` $matrix `[` $indices `]` attr-dict `:` type($value) `,` type($matrix) `->` type($res)",
)

_FLOAT_OPERATIONS: Final = ["addf", "mulf", "subf", "maxf", "minf", "divf"]
OPERATION: Final = keyword_attribute(
    "mma_element_wise",
    [*_FLOAT_OPERATIONS, "addi", "muli", "subi", "divs", "divu", "negatef", "negates", "extf"],
    "MMAElementwiseOp",
    "elementwise operation to apply to mma matrix",
)

SUBGROUP_MMA_ELEMENTWISE: Final = DIALECT.op(
    "subgroup_mma_elementwise",
    summary="Applies an operation to each element of a subgroup's matrices",
    operands={"args": Variadic(_ANY_MATRIX)},
    results={"res": _ANY_MATRIX},
    properties={"opType": OPERATION.constraint},
    traits=PURE,
    syntax="$opType $args attr-dict `:` functional-type($args, $res)",
)
