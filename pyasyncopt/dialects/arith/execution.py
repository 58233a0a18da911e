"""What the `arith` ops compute under `-run`. It is what they fold to, in forms that are faster."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyasyncopt.dialects import arith
from pyasyncopt.dialects.arith.attributes import CMPF_PREDICATE, CMPI_PREDICATE
from pyasyncopt.dialects.arith.semantics import CMPF_OUTCOMES, METHODS, scalar_function
from pyasyncopt.ir.attributes import IntegerAttr
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.shaped import is_memref
from pyasyncopt.ir.types import FloatType, bit_width
from pyasyncopt.numerics.floats import NEAREST_EVEN
from pyasyncopt.runtime.arithmetic import conversion, method
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.code import Fault
from pyasyncopt.runtime.elementwise import Elementwise
from pyasyncopt.runtime.integer_forms import source_by_constant
from pyasyncopt.runtime.real_forms import comparison
from pyasyncopt.runtime.registry import elementwise, prepares
from pyasyncopt.runtime.values import OBJECT, dtype_of, is_array, is_number, scalar_of

_UNSIGNED_CASTS = (arith.EXTUI, arith.INDEX_CASTUI, arith.UITOFP)


@elementwise(*METHODS)
def _method(op: Operation) -> Elementwise:
    name, type, last = METHODS[op.definition], op.operands[0].type, op.operands[-1].constant
    function = method(type, name)
    if function.source and isinstance(last, IntegerAttr):
        function.source = source_by_constant(type, name, last.value) or function.source
    return function


@elementwise(arith.SCALING_EXTF, arith.SCALING_TRUNCF)
def _as_folded(op: Operation) -> Elementwise:
    function = scalar_function(op)
    assert function is not None
    return Elementwise(op.operand_types, op.result_types, function)


@elementwise(*_UNSIGNED_CASTS, arith.EXTSI, arith.TRUNCI, arith.INDEX_CAST, arith.SITOFP, arith.FPTOSI, arith.FPTOUI)
@elementwise(arith.EXTF, arith.TRUNCF)
def _cast(op: Operation) -> Elementwise:
    _refuse_memrefs(op)
    if "roundingmode" in op.attributes and op.integer("roundingmode") != NEAREST_EVEN:
        return _as_folded(op)
    return conversion(op.operands[0].type, op.result.type, op.definition in _UNSIGNED_CASTS)


@elementwise(arith.BITCAST)
def _bitcast(op: Operation) -> Elementwise:
    _refuse_memrefs(op)
    function, source, target = _as_folded(op), dtype_of(op.operands[0].type), dtype_of(op.result.type)
    if OBJECT not in (source, target) and bit_width(scalar_of(op.result.type)) == 8 * target.itemsize:
        function.array = lambda array: array.view(target)
    return function


def _refuse_memrefs(op: Operation) -> None:
    if is_memref(op.result.type):
        raise Fault(f"cannot run '{op.name}' on memrefs")


@elementwise(arith.CMPI)
def _compare_integers(op: Operation) -> Elementwise:
    return method(op.operands[0].type, CMPI_PREDICATE.keyword(op.attributes["predicate"]))


@elementwise(arith.CMPF)
def _compare_floats(op: Operation) -> Elementwise:
    type = scalar_of(op.operands[0].type)
    assert isinstance(type, FloatType)
    return comparison(type, CMPF_OUTCOMES[CMPF_PREDICATE.keyword(op.attributes["predicate"])])


def _choose(condition: int, if_true: Any, if_false: Any) -> Any:
    return if_true if condition else if_false


@prepares(arith.SELECT)
def select(assembler: Assembler, op: Operation) -> None:
    source = "{r} = {1} if {0} else {2}"
    if is_number(op.result.type) or is_array(op.operands[0].type):
        function = Elementwise(op.operand_types, op.result_types, _choose, np.where, source)
        assembler.apply(function, assembler.registers(op.operands), assembler.registers(op.results))
    else:
        assembler.evaluate(_choose, pure=True, source=source)
