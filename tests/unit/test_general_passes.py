"""Canonicalization, CSE and inlining on inputs too long or too deep to write out."""

import pytest

import pyasyncopt
from pyasyncopt.dialects import arith
from pyasyncopt.passes import inline

LONG = 3000  # well past Python's recursion limit
KEEP_BODIES = "inline{default-pipeline=}"


def optimized(text, passes):
    module = pyasyncopt.parse(text, allow_unregistered=True)
    warnings = pyasyncopt.optimize(module, f"builtin.module({passes})")
    return module, warnings


def count(module, name):
    return sum(op.name == name for op in module.walk())


def call_chain(length, body):
    """`@f0` is public and each function has `body`, in which `CALL` calls the next."""
    functions = [
        f"func.func {'private' if n else ''} @f{n}(%p: i1) {{\n"
        + body.replace("CALL", f"func.call @f{n + 1}(%p) : (i1) -> ()")
        + "\nreturn }"
        for n in range(length)
    ]
    return "\n".join([*functions, f'func.func private @f{length}(%p: i1) {{ cf.assert %p, "end"\n return }}'])


def test_a_long_chain_of_values_folds():
    steps = "".join(f"%v{n + 1} = arith.addi %v{n}, %v0 : i32\n" for n in range(LONG))
    text = f"func.func @f() -> i32 {{ %v0 = arith.constant 1 : i32\n{steps} return %v{LONG} : i32 }}"
    module, _ = optimized(text, "canonicalize{test-convergence}")
    assert module.body.first.body.terminator.operands[0].constant_int == LONG + 1


def test_cse_follows_a_long_chain_of_blocks():
    step = '^b{0}: %v{0} = arith.addi %x, %x : i32\n"some.use"(%v{0}) : (i32) -> ()\ncf.br ^b{1}\n'
    blocks = "".join(step.format(n, n + 1) for n in range(LONG))
    module, _ = optimized(f"func.func @f(%x: i32) {{ cf.br ^b0\n{blocks} ^b{LONG}: return }}", "cse")
    assert count(module, "arith.addi") == 1


def test_a_long_chain_of_calls_collapses_and_its_locations_stay_readable(command):
    done = command("-inline=default-pipeline=", "-mlir-print-debuginfo", stdin=call_chain(LONG, "CALL"))
    module = pyasyncopt.parse(done.stdout)
    assert (count(module, "func.func"), count(module, "func.call"), count(module, "cf.assert")) == (1, 0, 1)


def test_inlining_stops_short_of_the_nesting_limit(command):
    done = command("-inline=default-pipeline=", stdin=call_chain(30, "scf.if %p {" * 20 + "CALL" + "}" * 20))
    again = command(stdin=done.stdout)
    assert (again.returncode, again.stdout.count("scf.if")) == (0, 600)
    assert 0 < again.stdout.count("call @") < 5


def test_inlining_stops_at_the_limit_of_copies(monkeypatch):
    monkeypatch.setattr(inline, "MAX_COPIED_OPS", 1000)
    module, warnings = optimized(call_chain(40, "CALL\nCALL"), KEEP_BODIES)
    assert [warning.message for warning in warnings] == [
        "inlining would copy more than the limit of 1000 ops; the remaining calls stay"
    ]
    assert count(module, "cf.assert") <= 1000


def test_a_long_cycle_of_calls_is_not_unrolled():
    text = "\n".join(f"func.func @f{n}() {{ call @f{(n + 1) % 6}() : () -> ()\n return }}" for n in range(6))
    module, _ = optimized(text, "inline")
    assert count(module, "func.call") == 6


def test_patterns_that_never_settle_are_given_up_on(monkeypatch):
    def swap_operands(op, rewriter):
        op.set_operands(op.operands[::-1])
        rewriter.modified(op)
        return True

    arith.DIALECT.load_rewrites()
    monkeypatch.setattr(arith.ADDI, "patterns", [swap_operands])
    text = "func.func @f(%x: i32, %y: i32) -> i32 { %r = arith.addi %x, %y : i32\n return %r : i32 }"
    assert count(optimized(text, "canonicalize{max-iterations=-1}")[0], "arith.addi") == 1
    with pytest.raises(pyasyncopt.DiagnosticError, match="did not converge"):
        optimized(text, "canonicalize{test-convergence}")


def test_a_loop_goes_once_its_last_write_has_gone():
    text = """func.func @f(%m: memref<i32>, %x: i32, %n: index, %end: index) {
      scf.for %i = %n to %end step %n {
        %never = arith.cmpi ne, %x, %x : i32
        scf.if %never { memref.store %x, %m[] : memref<i32> }
      }
      return
    }"""
    assert count(optimized(text, "canonicalize{max-iterations=1 region-simplify=disabled}")[0], "scf.for") == 0
