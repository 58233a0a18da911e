"""The library in a process that goes on: memory comes back, threads may overlap, and misuse breaks nothing."""

import gc
import subprocess
import sys
import tracemalloc

import pytest

import pyasyncopt
from pyasyncopt.edit import I32, Builder, IntegerAttr, op_named, verify
from pyasyncopt.ir import elements, interning
from pyasyncopt.ir.attributes import ArrayAttr
from pyasyncopt.ir.locations import UNKNOWN, NameLocation
from pyasyncopt.ir.types import TupleType

LOOP = """
func.func @f(%n: index, %x: i32) {
  scf.for %i = %n to %n step %n {
    %y = arith.addi %x, %x : i32
    %z = arith.addi %x, %x : i32
  }
  return
}"""


def memory_left_by(texts):
    pyasyncopt.parse(next(texts))
    tracemalloc.start()
    try:
        for text in texts:
            str(pyasyncopt.parse(text))
            gc.collect()
        return tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()


def constants(count, size):
    for number in range(1, count + 1):
        data = number.to_bytes(size, "little").hex()
        yield f'module attributes {{t.weights = [dense<"0x{data}"> : tensor<{size}xi8>]}} {{}}'


def test_a_collection_frees_the_constants_of_dropped_modules():
    assert memory_left_by(constants(8, 20_000)) < 60_000


def test_large_constants_go_without_a_full_collection():
    for text in constants(4, 100):
        pyasyncopt.parse(text)
    gc.collect(1)
    kept = len(elements._dense)
    interning.note_input(1 << 40)
    assert len(elements._dense) < kept


def test_a_module_with_external_resources_is_freed():
    texts = (f'{{-# external_resources: {{ tool: {{ note: "n{n}{"x" * 20_000}" }} }} #-}}' for n in range(8))
    assert memory_left_by(texts) < 60_000


def test_what_is_in_use_stays_interned():
    held = ArrayAttr.get([IntegerAttr.get(I32, 987_654)])
    gc.collect()
    assert held is ArrayAttr.get([IntegerAttr.get(I32, 987_654)])


def test_changing_an_ops_attributes_leaves_those_of_its_twin():
    first, second = [op for op in pyasyncopt.parse(LOOP).walk() if op.name == "arith.addi"]
    first.attributes["mark"] = IntegerAttr.get(I32, 1)
    assert "mark" in str(first) and "mark" not in str(second)
    second.attributes["overflowFlags"] = IntegerAttr.get(I32, 1)
    with pytest.raises(pyasyncopt.DiagnosticError, match="overflowFlags"):
        verify(second)


THREADS = """
import gc, sys, threading
from concurrent.futures import ThreadPoolExecutor
import pyasyncopt

TEXT = '''
func.func @main() {
  %m = memref.alloc() : memref<4xi32>
  %k = arith.constant NUMBER : i32
  %t = gpu.memset async %m, %k : memref<4xi32>, i32
  gpu.wait [%t]
  %u = async.execute {
    affine.for %i = 0 to 4 {
      %x = affine.load %m[%i] : memref<4xi32>
      %y = math.absi %x : i32
      vector.print %y : i32
    }
    async.yield
  }
  async.await %u : !async.token
  return
}'''
start = threading.Barrier(8)

def work(number):
    start.wait()
    module = pyasyncopt.parse(TEXT.replace("NUMBER", str(number)))
    pyasyncopt.optimize(module, "builtin.module(canonicalize,cse,async-check)")
    gc.collect()
    return pyasyncopt.run(module).output

settings = gc.isenabled(), gc.get_threshold(), sys.getrecursionlimit()
sys.setswitchinterval(1e-5)
with ThreadPoolExecutor(8) as pool:
    assert list(pool.map(work, range(8))) == [f"{number}\\n" * 4 for number in range(8)]
assert settings == (gc.isenabled(), gc.get_threshold(), sys.getrecursionlimit())
"""


def test_threads_work_on_different_modules_from_a_cold_start(tmp_path):
    done = subprocess.run([sys.executable, "-c", THREADS], capture_output=True, text=True, timeout=120, cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")


MISUSES = {
    "op into its own body": lambda function, loop, add: loop.move_before(add),
    "op after one inside it": lambda function, loop, add: function.move_after(add),
    "op beside a detached one": lambda function, loop, add: add.move_before(function.parent_op),
    "op into two blocks": lambda function, loop, add: function.body.append(add),
    "block into its own op": lambda function, loop, add: loop.regions[0].take_blocks(function.regions[0]),
    "block into two regions": lambda function, loop, add: function.regions[0].insert(loop.body, None),
    "ops into one of them": lambda function, loop, add: loop.body.take_ops(function.body),
    "no such operand": lambda function, loop, add: add.set_operand(2, add.operands[0]),
    "no value": lambda function, loop, add: add.set_operand(0, None),
    "no values": lambda function, loop, add: add.set_group("rhs", [3]),
    "no replacement": lambda function, loop, add: add.operands[0].replace_uses(None),
}


@pytest.mark.parametrize("misuse", MISUSES)
def test_misuse_raises_and_leaves_the_ir_whole(misuse):
    module = pyasyncopt.parse(LOOP)
    text = str(module)
    with pytest.raises((ValueError, TypeError, IndexError)):
        MISUSES[misuse](*module.walk()[1:4])
    verify(module)
    assert str(module) == text


@pytest.mark.parametrize(
    ("leaf", "wrap"),
    [
        (I32, lambda inner: TupleType.get([inner])),
        (IntegerAttr.get(I32, 0), lambda inner: ArrayAttr.get([inner])),
        (UNKNOWN, lambda inner: NameLocation.get("n", inner)),
    ],
)
def test_printing_what_is_nested_too_deep_raises(leaf, wrap):
    for _ in range(5000):
        leaf = wrap(leaf)
    with pytest.raises(RecursionError):
        str(leaf)


def test_regions_nested_too_deep_are_refused():
    module = pyasyncopt.parse("")
    block = module.body
    for _ in range(2100):
        block = Builder.at_end(block, UNKNOWN).create(op_named("builtin.module")).regions[0].add_block()
    with pytest.raises(pyasyncopt.DiagnosticError, match="nested deeper than the limit"):
        verify(module)
    with pytest.raises(RecursionError):
        str(module)
