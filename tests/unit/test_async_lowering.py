"""Lowering keeps what a program prints, adds no hazard and leaks nothing, and its output grows with its input."""

import pytest
from async_programs import programs
from hypothesis import given, settings
from hypothesis import strategies as st
from optimizing import optimize, optimized

import pyasyncopt

TO_RUNTIME = "async-func-to-async-runtime,async-to-async-runtime"
COUNT = "async-runtime-ref-counting"
LOWER = f"{TO_RUNTIME},{COUNT},{COUNT}-opt"


@settings(max_examples=40)
@given(programs)
def test_each_step_of_lowering_keeps_the_output(text):
    module = pyasyncopt.parse(text)
    wanted = pyasyncopt.run(module).output
    for passes in (TO_RUNTIME, COUNT, f"{COUNT}-opt"):
        assert pyasyncopt.run(optimize(module, passes), schedules=2).output == wanted


dimensions = st.tuples(st.integers(-3, 3), st.integers(-2, 9), st.integers(1, 3), st.sets(st.sampled_from("lus")))


def parallel_program(shape):
    """Counts the visits to each point, and prints the counts. The letters of a dimension name its unknown bounds."""
    constants, bounds = [], {"l": [], "u": [], "s": []}
    for axis, (*numbers, unknown) in enumerate(shape):
        for letter, number in zip("lus", numbers, strict=True):
            name = f"%{letter}{axis}"
            constants.append(f"{name} = arith.constant {number} : index")
            if letter in unknown:
                constants.append(f"{name}_ = func.call @hide({name}) : (index) -> index")
            bounds[letter].append(name + "_" * (letter in unknown))
    lower, upper, step = (", ".join(names) for names in bounds.values())
    digits = [
        f"%d{axis} = arith.muli %n{axis}, %base : index\n%n{axis + 1} = arith.addi %d{axis}, %i{axis} : index"
        for axis in range(len(shape))
    ]
    constants, digits = "\n".join(constants), "\n".join(digits)
    return f"""func.func @hide(%n: index) -> index {{ return %n : index }}
    func.func @main() {{
      {constants}
      %n0 = arith.constant 1 : index
      %base = arith.constant 13 : index
      %zero = arith.constant 0 : i32
      %one = arith.constant 1 : i32
      %visits = memref.alloc() : memref<{2 * 13 ** len(shape)}xi32>
      linalg.fill ins(%zero : i32) outs(%visits : memref<{2 * 13 ** len(shape)}xi32>)
      scf.parallel ({", ".join(f"%i{axis}" for axis in range(len(shape)))}) = ({lower}) to ({upper}) step ({step}) {{
        {digits}
        %old = memref.atomic_rmw addi %one, %visits[%n{len(shape)}] : (i32, memref<{2 * 13 ** len(shape)}xi32>) -> i32
      }}
      %all = memref.cast %visits : memref<{2 * 13 ** len(shape)}xi32> to memref<*xi32>
      func.call @printMemrefI32(%all) : (memref<*xi32>) -> ()
      memref.dealloc %visits : memref<{2 * 13 ** len(shape)}xi32>
      return
    }}
    func.func private @printMemrefI32(memref<*xi32>)"""


def visits(module):
    return pyasyncopt.run(module, schedules=1).output.partition("data =")[2]


@settings(max_examples=60)
@given(
    st.lists(dimensions, min_size=1, max_size=3),
    st.sampled_from(["true", "false"]),
    st.sampled_from([-1, 0, 1, 2, 8, 70]),
    st.sampled_from([0, 1, 4, 7, 1000]),
)
def test_a_parallel_loop_runs_each_iteration_once(shape, halving, workers, task_size):
    module = pyasyncopt.parse(parallel_program(shape))
    wanted = visits(module)
    assert wanted
    options = f"async-dispatch={halving} num-workers={workers} min-task-size={task_size}"
    assert visits(optimize(module, f"async-parallel-for{{{options}}}")) == wanted
    assert visits(optimize(module, LOWER)) == wanted


def many_awaits(order, failing):
    """A task starts a task for each number in `order`, then awaits them in that order."""
    checks = {n: f'cf.assert %{"no" if n == failing else "yes"}, ""' for n in order}
    starts = [f"%t{n} = async.execute {{ {checks[n]} async.yield }}" for n in sorted(order)]
    steps = "\n".join(starts + [f"async.await %t{n} : !async.token" for n in order])
    return f"""func.func @main() {{
      %yes = arith.constant true
      %no = arith.constant false
      %all = async.execute {{ {steps} async.yield }}
      async.runtime.await %all : !async.token
      %failed = async.runtime.is_error %all : !async.token
      vector.print %failed : i1
      return
    }}"""


@given(st.permutations(range(30)), st.integers(0, 30))
@settings(max_examples=15)
def test_an_error_at_any_await_drops_what_is_left(order, failing):
    module = optimized(many_awaits(order, failing), LOWER)
    assert pyasyncopt.run(module).output == f"{int(failing < 30)}\n"


@pytest.mark.parametrize("order", [range(400), range(399, -1, -1)], ids=["oldest first", "newest first"])
def test_error_edges_share_their_drops(order):
    module = optimized(many_awaits(order, None), LOWER)
    assert sum(op.name == "async.runtime.drop_ref" for op in module.walk()) < 8 * len(order)
