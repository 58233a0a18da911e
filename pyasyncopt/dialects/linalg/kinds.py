"""What it takes for a structured op to be a contraction, a convolution or a fill."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.linalg.structured import Loops, inputs_of, loops_of, outputs_of, projected_loops
from pyasyncopt.interfaces.pinning import Pins
from pyasyncopt.ir.affine_expr import ADD, CONSTANT, DIM, MUL, SYMBOL, AffineExpr
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.effects import is_effect_free
from pyasyncopt.ir.operation import Block, Operation, Value
from pyasyncopt.ir.shaped import element_type, is_memref, is_tensor

_PRODUCT_OF_SUM: Final = {
    "arith.addf": "arith.mulf",
    "arith.addi": "arith.muli",
    "arith.ori": "arith.andi",
    "complex.add": "complex.mul",
}


def verify_fill(op: Operation) -> None:
    if len(inputs_of(op)) != 1 or len(op.operands) != 2:
        raise op.plain_error("expected op with 1 input and 1 output")
    value, output = op.operand_types
    if is_memref(value) or is_tensor(value):
        raise op.plain_error("expected op with scalar input")
    if value is not element_type(output):
        raise op.error(f"expected fill value type ('{value}') to match output element type ('{element_type(output)}')")


def declare_contraction(definition: OpDef) -> None:
    """Says that the body of each such op adds a product, and has to keep doing so in just these words."""
    definition.region_verifier(_verify_contraction)
    definition.implements(Pins(lambda op: op.body.ops))


def _verify_contraction(op: Operation) -> None:
    loops = loops_of(op)
    if len(inputs_of(op)) != 2 or len(op.operands) != 3:
        raise op.plain_error("expected op with 2 inputs and 1 output")
    if not any(loops.reduces):
        raise op.plain_error("expected at least 1 reduction")
    if any(projected_loops(map) is None for map in loops.maps):
        raise op.plain_error("expected indexing maps to be projected permutations")
    if not _adds_product(op.body):
        raise op.plain_error("expected add/mul op in the body")


def _before_casts(value: Value) -> Value:
    seen = {value}  # the body is not yet known to have no cycle
    while value.op is not None and len(value.op.operands) == 1 and is_effect_free(value.op):
        value = value.op.operands[0]
        if value in seen:
            break
        seen.add(value)
    return value


def _adds_product(body: Block) -> bool:
    left, right, total = body.arguments
    addition = _before_casts(body.terminator.operands[0]).op
    if addition is None or addition.name not in _PRODUCT_OF_SUM:
        return False
    terms = [_before_casts(term) for term in addition.operands]
    product = terms[1].op if terms[0].op is None else terms[0].op
    if total not in terms or product is None or product.name != _PRODUCT_OF_SUM[addition.name]:
        return False
    return {_before_casts(factor) for factor in product.operands} == {left, right}


def verify_convolution(op: Operation) -> None:
    loops = loops_of(op)
    if len(inputs_of(op)) < 2 or len(outputs_of(op)) != 1 or len(loops.maps) < 3:
        raise op.plain_error("expected op with 2 inputs and 1 output")
    fault = _convolution_fault(loops)
    if fault:
        raise op.plain_error(fault)


def _scaled_loop(term: AffineExpr) -> int | None:
    if term.kind == MUL and term.rhs.kind in (CONSTANT, SYMBOL):
        term = term.lhs
    return term.value if term.kind == DIM else None


def _convolution_fault(loops: Loops) -> str:
    plain: list[int | None] = []
    sliding: list[int | None] = []
    for index in loops.maps[0].results:
        if index.kind == ADD:
            sliding += [_scaled_loop(index.lhs), _scaled_loop(index.rhs)]
        else:
            plain.append(index.value if index.kind == DIM else None)
    image = plain + sliding
    if None in image or len(set(image)) != len(image):
        return "unexpected input index map for convolutions"
    window, output = projected_loops(loops.maps[1]), projected_loops(loops.maps[-1])
    if window is None or output is None:
        return "expected output/filter indexing maps to be projected permutations"
    unexpected = "unexpected loop dimension for convolution op"
    for loop in output:
        if loop >= len(loops.reduces) or (loop in sliding if loop in window else loop not in image):
            return unexpected
        if loops.reduces[loop]:
            return "expected all iterators used to access outputs to be parallel"
    for loop in window:
        if loop not in output:
            if loop >= len(loops.reduces) or loop not in image:
                return unexpected
            if not loops.reduces[loop]:
                return "expected all iterators not used to access outputs to be reduction"
    if len({*window, *output}) != len(loops.reduces):
        return unexpected
    return "" if sliding else "expected convolved dim to be non-empty"
