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


AGGREGATES = {
    "!llvm.array<300 x i32>": ("llvm.insertvalue %x{}, %v{}[{}] :", "llvm.extractvalue %v{}[{}] :"),
    "vector<300xi32>": ("vector.insert %x{}, %v{}[{}] : i32 into", "vector.extract %v{}[{}] : i32 from"),
}


@pytest.mark.parametrize("type", AGGREGATES)
def test_extractions_see_through_a_long_chain_of_insertions(type):
    insert, extract = AGGREGATES[type]
    # The last link builds on an earlier one, and so knows nothing of the one before it.
    links = [*[(n, n) for n in range(298)], (298, 1), (290, 2)]
    lines = [f"func.func @f(%v0: {type}) {{"]
    for n, (dest, position) in enumerate(links):
        lines += [f"%x{n} = arith.constant {n} : i32", f"%v{n + 1} = {insert.format(n, dest, position)} {type}"]
    wanted = {(299, 0): 0, (299, 1): 298, (299, 2): 2, (300, 1): 1, (300, 2): 299, (300, 295): None, (298, 1): 1}
    for n, (source, position) in enumerate(wanted):
        lines += [f"%e{n} = {extract.format(source, position)} {type}", f"vector.print %e{n} : i32"]
    module = optimized("\n".join([*lines, "return }"]), "canonicalize")
    assert [op.operands[0].constant_int for op in module.walk() if op.name == "vector.print"] == [*wanted.values()]
    assert not [name for name in names(module) if "insert" in name]


def test_each_link_of_a_chain_of_destinations_has_the_size_of_the_first():
    links = [
        f"""%v{n + 1} = tensor.insert %x into %v{n}[%c0] : tensor<?xf32>
        %d{n} = tensor.dim %v{n + 1}, %c0 : tensor<?xf32>
        vector.print %d{n} : index"""
        for n in range(600)
    ]
    start = "func.func @f(%v0: tensor<?xf32>, %x: f32) { %c0 = arith.constant 0 : index"
    assert "tensor.insert" not in names(optimized("\n".join([start, *links, "return }"]), "canonicalize"))


def test_a_long_chain_behind_an_affine_symbol_is_not_converted():
    links = "\n".join(f"%v{n + 1} = arith.muli %v{n}, %v0 : index" for n in range(150))
    text = f"""func.func @f(%m: memref<?xf32>, %v0: index, %x: f32) {{
      affine.for %i = 0 to 4 {{
        {links}
        affine.store %x, %m[symbol(%v150)] : memref<?xf32>
      }}
      return
    }}"""
    assert names(optimized(text, "convert-arith-to-llvm")).count("arith.muli") == 150


def test_a_chain_of_identities_folds_from_the_bottom_up():
    links = [f"%v{n + 1} = arith.addi %v{n}, %zero : i32\nvector.print %v{n + 1} : i32" for n in range(200)]
    text = "\n".join(["func.func @f(%v0: i32) { %zero = arith.constant 0 : i32", *links, "return }"])
    assert names(optimized(text, "canonicalize{top-down=false}"))[2:] == ["vector.print"] * 200 + ["func.return"]


def test_a_chain_of_casts_folds_from_the_bottom_up():
    links = [
        f"""%u{n} = memref.cast %v{n} : memref<?xf32> to memref<4xf32>
        %v{n + 1} = memref.cast %u{n} : memref<4xf32> to memref<?xf32>
        memref.store %x, %v{n + 1}[%i] : memref<?xf32>"""
        for n in range(300)
    ]
    text = "\n".join(["func.func @f(%v0: memref<?xf32>, %x: f32, %i: index) {", *links, "return }"])
    assert "memref.cast" not in names(optimized(text, "canonicalize{top-down=false}"))
