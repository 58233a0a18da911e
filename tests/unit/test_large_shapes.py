"""Inputs that are long or wide enough to take the paths that keep passes linear."""

import pytest

import pyasyncopt


def optimized(text, passes):
    module = pyasyncopt.parse(text)
    pyasyncopt.optimize(module, f"builtin.module({passes})")
    return module


def names(module):
    return [op.name for op in module.walk()]


def chain(length, top):
    links = [
        f"""func.func private @f{n}(%x: i32) {{
          %k = arith.constant {n} : i32
          vector.print %k : i32
          func.call @f{n + 1}(%x) : (i32) -> ()
          return
        }}"""
        for n in range(length)
    ]
    end = f"func.func private @f{length}(%x: i32) {{ return }}"
    return "\n".join([*links, end, f"func.func @main() {{ %x = arith.constant 0 : i32\n{top}\nreturn }}"])


@pytest.mark.parametrize(("attributes", "functions"), [("", 1), ("{no_inline}", 2)])
def test_a_long_chain_of_calls_is_inlined_whole(attributes, functions):
    module = optimized(chain(40, f"func.call @f0(%x) {attributes} : (i32) -> ()"), "inline")
    assert names(module).count("func.func") == functions
    assert pyasyncopt.run(module).output.split() == [str(n) for n in range(40)]


def test_a_chain_of_applies_becomes_one():
    links = [f"%v{n + 1} = affine.apply affine_map<(d) -> (d * 5 floordiv 3)>(%v{n})" for n in range(30)]
    text = "\n".join(["func.func @f(%v0: index) -> index {", *links, "return %v30 : index }"])
    [apply] = [op for op in optimized(text, "canonicalize").walk() if op.name == "affine.apply"]
    wanted = 7
    for _ in range(30):
        wanted = wanted * 5 // 3
    assert apply.attributes["map"].value.evaluate([7]) == [wanted]


def test_each_of_many_ifs_knows_its_condition():
    branch = "scf.if %c { vector.print %c : i1 } else { vector.print %c : i1 }\nvector.print %c : i1\n"
    module = optimized(f"func.func @f(%c: i1) {{ {branch * 20} return }}", "canonicalize")
    assert [op.operands[0].constant_int for op in module.walk() if op.name == "vector.print"] == [-1, 0, None] * 20


def test_a_wide_loop_loses_the_values_that_it_only_forwards():
    def listed(pattern):
        return ", ".join(pattern.format(n) for n in range(300))

    sums = "\n".join(f"%b{n} = arith.addi %a{n}, %zero : i32" for n in range(300))
    text = f"""func.func @f(%i: index, %n: index, %x: i32) -> i32 {{
      %zero = arith.constant 0 : i32
      %r:300 = scf.for %j = %i to %n step %n iter_args({listed("%a{} = %x")}) -> ({listed("i32")}) {{
        {sums}
        scf.yield {listed("%b{}")} : {listed("i32")}
      }}
      return %r#299 : i32
    }}"""
    assert names(optimized(text, "canonicalize")) == ["builtin.module", "func.func", "func.return"]


def test_the_cases_of_a_wide_switch_merge_and_keep_their_values():
    cases = ", ".join(f"{n}: ^b{n}(%x : i32)" for n in range(40))
    blocks = [
        f"^b{n}(%y{n}: i32): %k{n} = arith.constant {100 + n} : i32\nvector.print %k{n} : i32\ncf.br ^end"
        for n in range(40)
    ]
    text = "\n".join(
        [f"func.func @pick(%x: i32) {{ cf.switch %x : i32, [default: ^end, {cases}]", *blocks, "^end: return }"]
    )
    text += "func.func @main() { %x = arith.constant 27 : i32\ncall @pick(%x) : (i32) -> ()\nreturn }"
    module = optimized(text, "canonicalize{region-simplify=aggressive}")
    assert names(module).count("vector.print") == 1
    assert pyasyncopt.run(module).output == "127\n"
