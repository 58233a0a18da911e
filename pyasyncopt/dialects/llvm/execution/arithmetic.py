"""Arithmetic, comparisons and casts. Most ops run as the one of `arith` or `math` that is lowered to them."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects import llvm, math
from pyasyncopt.dialects.arith.execution import select
from pyasyncopt.dialects.arith.semantics import CMPF_OUTCOMES, METHODS
from pyasyncopt.dialects.llvm.enums import FCMP_PREDICATE, ICMP_PREDICATE
from pyasyncopt.dialects.math.execution import function_of
from pyasyncopt.ir.builder import make_op
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.types import FloatType
from pyasyncopt.runtime.arithmetic import conversion, method, reinterpretation
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.code import Function
from pyasyncopt.runtime.elementwise import Elementwise
from pyasyncopt.runtime.machine import Machine
from pyasyncopt.runtime.real_forms import comparison
from pyasyncopt.runtime.registry import computes, elementwise, prepares
from pyasyncopt.runtime.statements import refusal
from pyasyncopt.runtime.values import is_scalar, scalar_of


def _counterparts(ours: str, theirs: str, names: str) -> dict[OpDef, OpDef]:
    """Each of the `names` is `ours=theirs`, or one that both have."""
    ops = {definition.name: definition for definition in (*METHODS, *math.DIALECT.ops.values())}
    pairs = [name.split("=") for name in names.split()]
    return {llvm.DIALECT.ops[f"{ours}.{pair[0]}"]: ops[f"{theirs}.{pair[-1]}"] for pair in pairs}


_AS_ARITH: Final = {
    **_counterparts("llvm", "arith", "add=addi sub=subi mul=muli sdiv=divsi udiv=divui srem=remsi urem=remui"),
    **_counterparts("llvm", "arith", "and=andi or=ori xor=xori shl=shli ashr=shrsi lshr=shrui"),
    **_counterparts("llvm", "arith", "fadd=addf fsub=subf fmul=mulf fdiv=divf frem=remf fneg=negf"),
    **_counterparts("llvm.intr", "arith", "smax=maxsi smin=minsi umax=maxui umin=minui"),
    **_counterparts("llvm.intr", "arith", "maximum=maximumf minimum=minimumf maxnum=maxnumf minnum=minnumf"),
}
_AS_MATH: Final = {
    **_counterparts("llvm.intr", "math", "abs=absi ctpop ctlz cttz fabs=absf copysign fma fmuladd=fma sqrt"),
    **_counterparts("llvm.intr", "math", "ceil floor trunc round roundeven rint=roundeven nearbyint=roundeven"),
    **_counterparts("llvm.intr", "math", "exp exp2 log log2 log10 pow=powf powi=fpowi"),
    **_counterparts("llvm.intr", "math", "sin cos tan asin acos atan atan2 sinh cosh tanh"),
}
_UNSIGNED_CASTS: Final = (llvm.ZEXT, llvm.UITOFP)

prepares(llvm.SELECT)(select)


@elementwise(*_AS_ARITH)
def _as_arith(op: Operation) -> Elementwise:
    return method(op.result.type, METHODS[_AS_ARITH[op.definition]])


@elementwise(*_AS_MATH)
def _as_math(op: Operation) -> Elementwise:
    operands = [Value(scalar_of(type), None, 0) for type in op.operand_types]
    if operands[0].type is not scalar_of(op.result.type):
        raise refusal(op)
    return function_of(make_op(_AS_MATH[op.definition], op.location, operands))


@elementwise(llvm.ICMP)
def _compare_integers(op: Operation) -> Elementwise:
    return method(op.operands[0].type, ICMP_PREDICATE.keyword(op.attributes["predicate"]))


@elementwise(llvm.FCMP)
def _compare_floats(op: Operation) -> Elementwise:
    type = scalar_of(op.operands[0].type)
    if not isinstance(type, FloatType):
        raise refusal(op)
    return comparison(type, CMPF_OUTCOMES[FCMP_PREDICATE.keyword(op.attributes["predicate"]).lstrip("_")])


@elementwise(*_UNSIGNED_CASTS, llvm.SEXT, llvm.TRUNC, llvm.SITOFP, llvm.FPTOSI, llvm.FPTOUI, llvm.FPEXT, llvm.FPTRUNC)
def _cast(op: Operation) -> Elementwise:
    return conversion(op.operands[0].type, op.result.type, op.definition in _UNSIGNED_CASTS)


@computes(llvm.BITCAST, pure=True)
def _bitcast(op: Operation, machine: Machine) -> Function:
    source, target = op.operands[0].type, op.result.type
    return reinterpretation(source, target) if is_scalar(scalar_of(source)) else lambda pointer: pointer


@prepares(llvm.FREEZE, llvm.ADDRSPACECAST)
def _same(assembler: Assembler, op: Operation) -> None:
    assembler.assign(op.operands, op.results)
