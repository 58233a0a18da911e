"""Data into a run and out of it, from Python and from the command line."""

import subprocess
import sys
from fractions import Fraction

import ml_dtypes
import numpy as np
import pytest

import pyasyncopt

SCALE = """
func.func @scale(%from: memref<?x?xf32, strided<[?, ?], offset: ?>>, %to: memref<?x?xf32, strided<[?, ?], offset: ?>>,
                 %factor: f32) -> (index, !async.value<f32>, !async.token) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %from, %c0 : memref<?x?xf32, strided<[?, ?], offset: ?>>
  %columns = memref.dim %from, %c1 : memref<?x?xf32, strided<[?, ?], offset: ?>>
  vector.print %rows : index
  %done, %later = async.execute -> !async.value<f32> {
    scf.parallel (%i, %j) = (%c0, %c0) to (%rows, %columns) step (%c1, %c1) {
      %x = memref.load %from[%i, %j] : memref<?x?xf32, strided<[?, ?], offset: ?>>
      %y = arith.mulf %x, %factor : f32
      memref.store %y, %to[%i, %j] : memref<?x?xf32, strided<[?, ?], offset: ?>>
    }
    async.yield %factor : f32
  }
  return %columns, %later, %done : index, !async.value<f32>, !async.token
}
"""


def run(text, entry, *arguments, **options):
    return pyasyncopt.run(pyasyncopt.parse(text), entry, arguments=arguments, **options)


def failure(*arguments, **options):
    with pytest.raises(pyasyncopt.DiagnosticError) as caught:
        run(*arguments, **options)
    return caught.value


def identity(type):
    return f"func.func @f(%x: {type}) -> {type} {{ return %x : {type} }}"


def numbers(*shape):
    return np.arange(np.prod(shape), dtype=np.float32).reshape(shape)


@pytest.mark.parametrize("view", [np.s_[:, :], np.s_[::-1, ::2], np.s_[2:9, 5:0:-1], np.s_[:0, :]], ids=str)
def test_a_memref_shares_memory_and_strides(view):
    source, whole = numbers(10, 12)[view], np.zeros((12, 10), np.float32)
    result = run(SCALE, "scale", source, whole.T[view], 2)
    assert result.results == [source.shape[1], 2.0, None]
    assert np.array_equal(whole.T[view], 2 * source) and whole.sum() == 2 * source.sum()


def test_arguments_race_exactly_where_they_overlap():
    data = numbers(8, 10)
    run(SCALE, "scale", data, data, 2.0)
    run(SCALE, "scale", data[:, ::2], data[:, 1::2], 1.0)
    assert np.array_equal(data[:, 1::2], 2 * numbers(8, 10)[:, ::2])
    error = failure(SCALE, "scale", data[:-1], data[1:], 2.0)
    assert error.diagnostics[0].message.startswith("data race on %from") and error.output == "7\n"


def test_more_schedules_start_from_the_same_data_and_leave_it_alone():
    data = numbers(3, 4)
    run(SCALE, "scale", data, data, 2.0, schedules=3)
    assert np.array_equal(data, 2 * numbers(3, 4))


def test_a_read_only_array_is_a_constant():
    data = numbers(2, 2)
    data.flags.writeable = False
    assert "write to the constant %to" in str(failure(SCALE, "scale", numbers(2, 2), data, 1.0))


@pytest.mark.parametrize(
    ("type", "given"),
    [
        ("i1", True),
        ("i8", -128),
        ("i128", 1 << 100),
        ("f16", 0.5),
        ("complex<f32>", 1 + 2j),
        ("vector<2xi1>", np.array([True, False])),
        ("tensor<?xbf16>", np.ones(3, ml_dtypes.bfloat16)),
        ("memref<f64>", np.array(2.0)),
        ("memref<*xi16>", np.ones((2, 1, 3), np.int16)),
        ("memref<2xvector<3xf32>>", numbers(2, 3)),
        ("memref<3x2xf8E5M2, strided<[1, 3]>>", numbers(2, 3).astype(ml_dtypes.float8_e5m2).T),
        ("!async.value<memref<2xf32>>", numbers(2)),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_values_come_back_as_they_went_in(type, given):
    (result,) = run(identity(type), "f", given).results
    assert result.__class__ is given.__class__ and np.array_equal(result, given)
    assert getattr(result, "dtype", None) == getattr(given, "dtype", None)


@pytest.mark.parametrize(
    ("type", "given", "complaint"),
    [
        ("i32", 1.5, "the number 1.5"),
        ("i8", 256, "the number 256"),
        ("f32", "1", "a str"),
        ("memref<2xf32>", [1.0, 2.0], "a list"),
        ("memref<2xf32>", np.zeros(2), "an array of float64 with the shape 2"),
        ("memref<2xf32>", numbers(3), "an array of float32 with the shape 3"),
        ("memref<2xf32>", np.zeros(2, ">f4"), "an array of >f4"),
        ("memref<2xi4>", np.array([0, 8], np.int8), "an array with numbers that are not of 'i4'"),
        ("memref<2xf32, strided<[3]>>", numbers(2), "an array of the strides [1]"),
        ("tensor<2xf32>", [[1.0], 2.0], "a list"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_wrong_argument_is_named(type, given, complaint):
    assert f"argument 0 (%x) of @f is a '{type}', but is given {complaint}" in str(failure(identity(type), "f", given))


def test_a_wrong_count_is_refused():
    assert "it takes 1 argument, and is given 0: %x is missing" in str(failure(identity("i1"), "f"))
    assert "it takes 1 argument, and is given 2" in str(failure(identity("i1"), "f", 0, 1))


CALLER = """
func.func private @mark(memref<2xf32>, index) -> f32
func.func @f(%data: memref<2xf32>, %at: index) -> f32 {
  %task = async.execute {
    %first = affine.load %data[0] : memref<2xf32>
    async.yield
  }
  %old = call @mark(%data, %at) : (memref<2xf32>, index) -> f32
  return %old : f32
}
"""


def mark(array, at):
    old, array[at] = array[at], 9
    return old


def test_an_external_races_only_on_what_it_changes():
    data = numbers(2)
    assert run(CALLER, "f", data, 1, externals={"mark": mark}).results == [1.0] and list(data) == [0, 9]
    assert "data race on %data[0]" in str(failure(CALLER, "f", data, 0, externals={"mark": mark}))
    assert "@mark has to return a 'f32'" in str(failure(CALLER, "f", data, 0, externals={"mark": lambda *given: None}))


def test_an_array_may_have_other_strides_than_its_type_until_its_raw_memory_is_viewed():
    text = """func.func @f(%a: memref<2x2xf32>) -> f32 {{
      %b = memref.{} : memref<2x2xf32> to memref<?x2xf32>
      %x = affine.load %b[0, 1] : memref<?x2xf32>
      return %x : f32
    }}"""
    assert run(text.format("cast %a"), "f", numbers(2, 2).T).results == [2.0]
    raw = text.format("reinterpret_cast %a to offset: [0], sizes: [2, 2], strides: [2, 1]").replace("?", "2")
    assert "the array behind %a has the strides [1, 2]" in str(failure(raw, "f", numbers(2, 2).T))


def test_nested_async_values_and_tensors_of_rank_zero_are_numbers():
    text = """func.func @f(%outer: !async.value<!async.value<tensor<i32>>>) -> i32 {
      %inner = async.await %outer : !async.value<!async.value<tensor<i32>>>
      %tensor = async.await %inner : !async.value<tensor<i32>>
      %x = tensor.extract %tensor[] : tensor<i32>
      return %x : i32
    }"""
    assert run(text, "f", 7).results == [7]
    assert "is given a number of 20001 bits" in str(failure(text, "f", 1 << 20000))


def test_keeping_going_gives_each_race_once_and_all_the_output():
    racy = SCALE.replace("%to[%i, %j]", "%to[%c0, %j]")
    error = failure(racy, "scale", numbers(9, 9), numbers(9, 9), 1.0, keep_going=True)
    assert [diagnostic.message[:22] for diagnostic in error.diagnostics] == ["data race on %to[0, 0]"]
    assert error.output == "9\n"


@pytest.fixture
def command(tmp_path):
    (tmp_path / "scale.mlir").write_text(SCALE)

    def run_command(*flags):
        words = [sys.executable, "-m", "pyasyncopt", "scale.mlir", "-run", "-entry=scale", *flags]
        return subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)

    return run_command


def test_the_command_reads_fills_and_saves(command, tmp_path):
    np.save(tmp_path / "in.npy", np.asfortranarray(numbers(3, 4)))
    assert command("-arg=in.npy", "-arg=3x4", "-results=out.npz").stdout == "3\n"
    saved = np.load(tmp_path / "out.npz")
    assert list(saved) == ["arg0", "arg1", "arg2", "result0", "result1"] and saved["result0"] == 4
    assert saved["arg0"].dtype == np.float32 and np.array_equal(saved["arg0"], numbers(3, 4))
    assert saved["arg2"] != 0 and np.array_equal(saved["arg1"], numbers(3, 4) * saved["arg2"])


def test_the_command_neither_unpickles_nor_overwrites_its_inputs(command, tmp_path):
    np.save(tmp_path / "pickle.npy", np.array([{}]))
    np.save(tmp_path / "in.npy", numbers(1, 1))
    assert "cannot be read from 'pickle.npy'" in command("-arg=pickle.npy").stderr
    (tmp_path / "torn.npy").write_bytes(b"\x93NUMPY\x01\x00\x04\x00{(((")
    assert "cannot be read from 'torn.npy'" in command("-arg=torn.npy").stderr
    assert "it is an input" in command("-arg=1x1", "-arg=in.npy", "-results=in.npy").stderr
    assert "past the limit" in command("-arg=99999999x99999999").stderr


def test_a_fraction_too_large_for_a_float_is_infinite():
    module = pyasyncopt.parse("func.func @main(%x: f64) -> f64 { return %x : f64 }")
    assert pyasyncopt.run(module, arguments=[Fraction(-(10**400), 3)]).results == [-np.inf]
