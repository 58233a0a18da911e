"""The token graph agrees with plain reachability, and the passes on it with the interpreter."""

import pytest
from concurrent_programs import ConcurrentProgram
from hypothesis import given, settings
from hypothesis import strategies as st
from optimizing import optimized

import pyasyncopt
from pyasyncopt.analysis.token_graph import TokenGraph

LOWERING = "async-func-to-async-runtime,async-to-async-runtime,async-runtime-ref-counting,convert-scf-to-cf"

randoms = st.randoms(use_true_random=True)
accesses = st.sampled_from([0, 0.3, 1])


def fault_of(action):
    try:
        action()
    except pyasyncopt.DiagnosticError as error:
        return error.diagnostics[0].message
    return None


def static_fault(module):
    return fault_of(lambda: pyasyncopt.optimize(module, "builtin.module(async-check)"))


@given(randoms)
def test_an_event_precedes_exactly_those_that_it_reaches(random):
    graph, ancestors = TokenGraph(), []
    for number in range(60):
        causes = random.sample(graph.events, min(number, random.randint(0, 3)))
        ancestors.append({number}.union(*[ancestors[cause.number] for cause in causes]))
        graph.add(causes)
    graph.settle_all()
    assert [{one.number for one in graph.events if one.precedes(other)} for other in graph.events] == ancestors


@settings(max_examples=60)
@given(randoms, accesses, st.booleans())
def test_check_agrees_with_a_run_where_all_is_constant(random, accesses, manual):
    module = pyasyncopt.parse(ConcurrentProgram(random, accesses=accesses, manual=manual).text())
    assert (static_fault(module) is None) == (fault_of(lambda: pyasyncopt.run(module)) is None)


@settings(max_examples=30)
@given(randoms, accesses, st.sampled_from(["", LOWERING]))
def test_check_raises_no_false_alarm_where_conditions_are_loaded(random, accesses, passes):
    module = optimized(ConcurrentProgram(random, opaque=True, accesses=accesses, all_reached=True).text(), passes)
    if static_fault(module) is not None:
        assert fault_of(lambda: pyasyncopt.run(module)).startswith(("data race", "deadlock"))


@settings(max_examples=60)
@given(randoms, accesses, st.integers(0, 99))
def test_simplifying_keeps_order_and_errors(random, accesses, seed):
    """The program prints which tokens are in error. Order that is lost or added shows as a race that comes or goes."""
    text = ConcurrentProgram(random, opaque=True, failing=True, accesses=accesses).text()

    def outcome(module):
        try:
            return pyasyncopt.run(module, schedule_seed=seed).output
        except pyasyncopt.DiagnosticError:
            return None

    simplified = optimized(text, "async-simplify-deps")
    assert outcome(simplified) == outcome(pyasyncopt.parse(text))


def test_a_long_chain_needs_no_recursion():
    chain = [f"%t{i + 1} = gpu.memset async [%t{i}, %t0] %m, %x : memref<f32>, f32" for i in range(3000)]
    lines = ["func.func @f(%t0: !gpu.async.token, %m: memref<f32>, %x: f32) {", *chain, "return }"]
    module = optimized("\n".join(lines), "async-check,async-simplify-deps")
    assert {len(op.group("asyncDependencies")) for op in module.walk() if op.name == "gpu.memset"} == {1}


@pytest.mark.parametrize("passes", ["", LOWERING])
def test_a_race_is_found_before_and_after_lowering(passes):
    text = """
    func.func @f(%m: memref<f32>, %x: f32) {
      %t = async.execute {
        memref.store %x, %m[] : memref<f32>
        async.yield
      }
      %y = memref.load %m[] : memref<f32>
      async.await %t : !async.token
      return
    }"""
    assert static_fault(optimized(text, passes)).startswith("data race on %m")


def test_the_code_after_a_lowered_loop_is_followed_once():
    """Following it once for each way out of each loop would never end."""
    bounds = "".join(f", %n{i}: index" for i in range(60))
    loops = [f"scf.for %i = %c0 to %n{i} step %c1 {{ memref.store %x, %m[%i] : memref<?xf32> }}" for i in range(60)]
    lines = [
        f"func.func @f(%m: memref<?xf32>, %x: f32{bounds}) {{",
        "%c0 = arith.constant 0 : index  %c1 = arith.constant 1 : index",
        *loops,
        "memref.dealloc %m : memref<?xf32>  memref.dealloc %m : memref<?xf32>  return }",
    ]
    assert static_fault(optimized("\n".join(lines), "convert-scf-to-cf")).startswith("use after free of %m")


@pytest.mark.parametrize("passes", ["", "convert-scf-to-cf"])
def test_a_wait_in_a_loop_of_unknown_length_may_happen(passes):
    text = """
    func.func @f(%m: memref<f32>, %x: f32, %from: index, %count: memref<index>, %step: index) {
      %to = memref.load %count[] : memref<index>
      %t = gpu.memset async %m, %x : memref<f32>, f32
      scf.for %i = %from to %to step %step { gpu.wait [%t] }
      memref.dealloc %m : memref<f32>
      return
    }"""
    assert static_fault(optimized(text, passes)) is None


@pytest.mark.parametrize("passes", ["", "convert-scf-to-cf"])
def test_a_counted_loop_is_unrolled_inside_one_of_unknown_length(passes):
    text = """
    func.func @f(%m: memref<f32>, %x: f32, %n: index) {
      %c0 = arith.constant 0 : index  %c1 = arith.constant 1 : index  %c2 = arith.constant 2 : index
      scf.for %i = %c0 to %n step %c1 {
        scf.for %j = %c0 to %c2 step %c1 { %t = gpu.memset async %m, %x : memref<f32>, f32 }
      }
      return
    }"""
    assert static_fault(optimized(text, passes)).startswith("data race on %m")
