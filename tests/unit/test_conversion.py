"""The conversion driver, as a plugin uses it."""

import pytest

import pyasyncopt
from pyasyncopt.edit import F32, F64, I32, op_named, verify
from pyasyncopt.extend import Patterns, Target, TypeConverter, convert, has_legal_types, retype

ADDF, SUBF = op_named("arith.addf"), op_named("arith.subf")
CAST = "builtin.unrealized_conversion_cast"

CHAIN = """func.func @f(%x: f64) -> f64 {
  %a = arith.addf %x, %x : f64
  %b = arith.addf %a, %a : f64
  return %b : f64
}"""


def narrowing():
    return TypeConverter(lambda type: F32 if type is F64 else type)


def converted(text, *arguments):
    module = pyasyncopt.parse(text)
    convert(module, *arguments)
    verify(module)
    return module


def names(module):
    return [op.name for op in module.body.first.body.ops]


def turning(source, target):
    patterns = Patterns()
    patterns.add(
        source,
        lambda op, operands, converter: converter.replace_by(op, converter.emit(target, operands, operands[0].type)),
    )
    return patterns


def test_casts_stand_only_between_converted_and_unconverted_code():
    module = converted(CHAIN, Target(legal=[SUBF]), turning(ADDF, SUBF), narrowing())
    assert names(module) == [CAST, "arith.subf", "arith.subf", CAST, "func.return"]


def test_a_pattern_that_declines_leaves_no_cast():
    patterns = Patterns(otherwise=lambda op, operands, converter: None)
    assert str(converted(CHAIN, Target(), patterns, narrowing())) == str(pyasyncopt.parse(CHAIN))


def test_an_illegal_op_that_is_left_is_an_error_at_the_op():
    with pytest.raises(pyasyncopt.DiagnosticError, match=r"2:8: error: failed to legalize operation 'arith\.addf'"):
        converted(CHAIN, Target(illegal=["arith"]), Patterns())


def test_what_is_said_of_an_op_comes_before_its_dialect():
    target = Target(illegal=["arith"], legal=[SUBF], legal_if={ADDF: lambda op: op.operands[0].op is None})
    assert names(converted(CHAIN, target, turning(ADDF, SUBF))) == ["arith.addf", "arith.subf", "func.return"]


def test_patterns_that_undo_each_other_are_an_error():
    with pytest.raises(pyasyncopt.DiagnosticError, match="converted over and over"):
        converted(CHAIN, Target(), Patterns(turning(ADDF, SUBF), turning(SUBF, ADDF)))


def test_erasing_a_used_value_is_an_error():
    patterns = Patterns()
    patterns.add(ADDF, lambda op, operands, converter: converter.erase(op))
    with pytest.raises(pyasyncopt.DiagnosticError, match="erased a value that is still used"):
        converted(CHAIN, Target(), patterns)


def test_retyping_reaches_signatures_blocks_and_regions():
    text = """func.func @f(%x: f64, %p: i1) -> f64 {
      %y = scf.if %p -> f64 { scf.yield %x : f64 } else {
        %z = func.call @f(%x, %p) : (f64, i1) -> f64
        scf.yield %z : f64
      }
      cf.br ^end(%y : f64)
    ^end(%result: f64):
      return %result : f64
    }"""
    types = narrowing()
    target = Target(others=lambda op: has_legal_types(op, types))
    module = converted(text, target, Patterns(otherwise=retype), types)
    assert str(module) == str(pyasyncopt.parse(text.replace("f64", "f32")))


def test_an_argument_can_be_taken_apart():
    def split(op, operands, converter):
        op.attributes["function_type"] = pyasyncopt.edit.parse_attribute("(i32, i32) -> f64")
        return converter.convert_block(op.body, [[I32, I32]])

    patterns = Patterns()
    patterns.add(op_named("func.func"), split)
    module = converted(CHAIN, Target(), patterns)
    assert "unrealized_conversion_cast %arg0, %arg1 : i32, i32 to f64" in str(module)
