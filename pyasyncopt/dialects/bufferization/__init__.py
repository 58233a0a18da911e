"""The `bufferization` dialect: the ops that stand between tensors and memrefs."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyasyncopt.dialects.bufferization.discardable import verify_attribute, verify_signature_attribute
from pyasyncopt.dialects.common.extents import are_compatible, shaped_type, verify_dynamic_sizes
from pyasyncopt.dialects.common.typed_operands import parse_typed_operands, print_typed_operands
from pyasyncopt.ir.constraints import (
    ANY_ATTR,
    ANY_RANKED_OR_UNRANKED_MEMREF,
    ANY_SHAPED,
    ANY_TENSOR,
    BASE_MEMREF_KIND,
    I1_TYPE,
    INDEX_TYPE,
    TENSOR_KIND,
    UNIT_ATTR,
    TypeConstraint,
)
from pyasyncopt.ir.declarations import ALLOCATE, READ, WITH_CONSTRAINTS, WRITE, Effect, Optional, Rule, Variadic
from pyasyncopt.ir.dialect import Dialect
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.rules import holds
from pyasyncopt.ir.shaped import element_type, is_memref, is_tensor
from pyasyncopt.ir.traits import PURE
from pyasyncopt.ir.types import I1, INDEX

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer
    from pyasyncopt.syntax.state import OpState

DIALECT: Final = Dialect("bufferization")
DIALECT.verify_attribute = verify_attribute
DIALECT.verify_signature_attribute = verify_signature_attribute

_TENSOR: Final = TypeConstraint("TensorLikeType instance", is_tensor, kind=TENSOR_KIND)
_BUFFER: Final = TypeConstraint("BufferLikeType instance", is_memref, kind=BASE_MEMREF_KIND)
_PROMISES: Final = "(`restrict` $restrict^)? (`writable` $writable^)?"


def _verify_same_contents(op: Operation) -> None:
    source, result = shaped_type(op.operands[0]), shaped_type(op.result)
    if source.shape != result.shape or source.element is not result.element:
        error = op.plain_error(f"{'element types' if source.shape == result.shape else 'shapes'} do not match")
        error.diagnostics += op.error("failed to verify that specified tensor and buffer types match").diagnostics
        raise error


_SAME_CONTENTS: Final = Rule(_verify_same_contents, WITH_CONSTRAINTS)

TO_BUFFER: Final = DIALECT.op(
    "to_buffer",
    summary="A memref that holds a tensor's elements",
    operands={"tensor": _TENSOR},
    properties={"read_only": UNIT_ATTR},
    results={"buffer": _BUFFER},
    traits=PURE,
    rules=[_SAME_CONTENTS],
    syntax="$tensor (`read_only` $read_only^)? attr-dict `:` type($tensor) `to` type($buffer)",
)
TO_TENSOR: Final = DIALECT.op(
    "to_tensor",
    summary="A tensor of the elements that a memref holds now",
    operands={"buffer": _BUFFER},
    properties={"restrict": UNIT_ATTR, "writable": UNIT_ATTR},
    results={"result": _TENSOR},
    effects=[Effect(READ, "buffer")],
    rules=[_SAME_CONTENTS],
    syntax=f"$buffer {_PROMISES} attr-dict `:` type($buffer) `to` type($result)",
)
CLONE: Final = DIALECT.op(
    "clone",
    summary="Allocates a copy of a memref",
    operands={"input": ANY_RANKED_OR_UNRANKED_MEMREF},
    results={"output": ANY_RANKED_OR_UNRANKED_MEMREF},
    effects=[Effect(READ, "input"), Effect(WRITE, "output"), Effect(ALLOCATE, "output")],
    syntax="$input attr-dict `:` type($input) `to` type($output)",
)
ALLOC_TENSOR: Final = DIALECT.op(
    "alloc_tensor",
    summary="A tensor that will get a buffer of its own, unspecified or a copy",
    operands={"dynamic_sizes": Variadic(INDEX_TYPE), "copy": Optional(ANY_TENSOR), "size_hint": Optional(INDEX_TYPE)},
    properties={"memory_space": ANY_ATTR.optional()},
    results={"result": ANY_TENSOR},
)


# alloc-tensor ::= `(` ssa-use,* `)` (`copy` `(` ssa-use `)`)? (`size_hint` `=` ssa-use)? attribute-dict? `:` type
@ALLOC_TENSOR.parser
def _parse_alloc_tensor(parser: Parser, state: OpState) -> None:
    parser.expect("(")
    sizes, copy, hint = parser.operands(), [], []
    parser.expect(")")
    if parser.accept("copy"):
        parser.expect("(")
        copy.append(parser.operand())
        parser.expect(")")
    if parser.accept("size_hint"):
        parser.expect("=")
        hint.append(parser.operand())
    parser.optional_attribute_dict(state)
    parser.expect(":")
    type = parser.constrained_type(ANY_TENSOR)
    state.operands = parser.resolve_all(sizes, INDEX) + parser.resolve_all(copy, type) + parser.resolve_all(hint, INDEX)
    state.set_segments([len(sizes), len(copy), len(hint)])
    state.result_types = [type]


@ALLOC_TENSOR.printer
def _print_alloc_tensor(printer: Printer, op: Operation) -> None:
    printer.write("(")
    printer.values(op.group("dynamic_sizes"))
    printer.write(")")
    for copy in op.group("copy"):
        printer.write(f" copy({copy.label})")
    for hint in op.group("size_hint"):
        printer.write(f" size_hint={hint.label}")
    printer.optional_attribute_dict(op)
    printer.write(" : ")
    printer.type(op.result.type)


@ALLOC_TENSOR.verifier
def _verify_alloc_tensor(op: Operation) -> None:
    sizes, copy = op.group("dynamic_sizes"), op.optional("copy")
    if copy is None:
        verify_dynamic_sizes(op, len(sizes))
    elif sizes:
        raise op.plain_error("dynamic sizes not needed when copying a tensor")
    elif copy.type is not op.result.type:
        raise op.plain_error("expected that `copy` and return type match")


DEALLOC_TENSOR: Final = DIALECT.op(
    "dealloc_tensor",
    summary="Frees the buffer that a tensor will get",
    operands={"tensor": ANY_TENSOR},
    syntax="$tensor attr-dict `:` type($tensor)",
)
DEALLOC: Final = DIALECT.op(
    "dealloc",
    summary="Frees each buffer whose condition holds, unless a retained memref is a view of it",
    operands={
        "memrefs": Variadic(ANY_RANKED_OR_UNRANKED_MEMREF),
        "conditions": Variadic(I1_TYPE),
        "retained": Variadic(ANY_RANKED_OR_UNRANKED_MEMREF),
    },
    results={"updatedConditions": Variadic(I1_TYPE)},
)


# dealloc ::= (`(` typed-operands `)` `if` `(` ssa-use,* `)`)? (`retain` `(` typed-operands `)`)? attribute-dict?
@DEALLOC.parser
def _parse_dealloc(parser: Parser, state: OpState) -> None:
    memrefs, conditions = [], []
    if parser.token == "(":
        memrefs = parse_typed_operands(parser)
        parser.expect_keyword("if")
        parser.expect("(")
        conditions = parser.resolve_all(parser.operands(), I1)
        parser.expect(")")
    retained = parse_typed_operands(parser) if parser.accept("retain") else []
    parser.optional_attribute_dict(state)
    state.operands = memrefs + conditions + retained
    state.set_segments([len(memrefs), len(conditions), len(retained)])
    state.result_types = [I1] * len(retained)


@DEALLOC.printer
def _print_dealloc(printer: Printer, op: Operation) -> None:
    if op.group("memrefs"):
        print_typed_operands(printer, " ", op.group("memrefs"))
        printer.write(" if (")
        printer.values(op.group("conditions"))
        printer.write(")")
    print_typed_operands(printer, " retain ", op.group("retained"))
    printer.optional_attribute_dict(op)


@DEALLOC.verifier
def _verify_dealloc(op: Operation) -> None:
    if len(op.group("memrefs")) != len(op.group("conditions")):
        raise op.error("must have the same number of conditions as memrefs to deallocate")
    if len(op.group("retained")) != len(op.results):
        raise op.error("must have the same number of updated conditions (results) as retained operands")


MATERIALIZE_IN_DESTINATION: Final = DIALECT.op(
    "materialize_in_destination",
    summary="Copies a tensor into a memref, or into the buffer that another tensor will get",
    operands={"source": ANY_TENSOR, "dest": ANY_SHAPED},
    properties={"restrict": UNIT_ATTR, "writable": UNIT_ATTR},
    results={"result": Optional(ANY_TENSOR)},
    effects=[Effect(WRITE, "dest", memrefs_only=True)],
    rules=[
        holds(
            "all of {source, dest} have same element type",
            lambda op: element_type(op.value("source").type) is element_type(op.value("dest").type),
        )
    ],
    syntax=f"$source `in` {_PROMISES} $dest attr-dict `:` functional-type(operands, results)",
)


@MATERIALIZE_IN_DESTINATION.verifier
def _verify_materialize(op: Operation) -> None:
    source, dest = shaped_type(op.value("source")), shaped_type(op.value("dest"))
    if is_tensor(dest):
        if len(op.results) != 1:
            raise op.error("tensor 'dest' implies exactly one tensor result")
        if op.result.type is not dest:
            raise op.error("result and 'dest' types must match")
        if "restrict" in op.attributes:
            raise op.error("'restrict' is valid only for memref destinations")
    elif not is_memref(dest):
        raise op.error("'dest' must be a tensor or a memref")
    elif op.results:
        raise op.error("memref 'dest' implies zero results")
    if ("writable" in op.attributes) != is_memref(dest):
        raise op.error("'writable' must be specified if and only if the destination is of memref type")
    if source.has_rank and dest.has_rank and source.rank != dest.rank:
        raise op.error("rank mismatch between source and destination shape")
    if source.has_rank != dest.has_rank or not are_compatible(source.shape, dest.shape):
        raise op.error("source/destination shapes are incompatible")
