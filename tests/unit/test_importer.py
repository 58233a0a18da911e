"""-import-dialect, on records written here and, where LLVM is installed, on what TableGen makes of real files."""

import ast
import copy
import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import pyasyncopt
from pyasyncopt.importer import import_dialects
from pyasyncopt.ir.dialect import _dialects as REGISTERED
from pyasyncopt.ir.locations import Source

EXAMPLES = Path(__file__).parents[2] / "examples/plugin"
TABLEGEN = shutil.which("llvm-tblgen-22")
INCLUDE = Path(TABLEGEN or "").resolve().parent.parent / "include"
needs_tablegen = pytest.mark.skipif(not (INCLUDE / "mlir/IR/OpBase.td").exists(), reason="needs llvm-tblgen and MLIR")


def ref(name):
    return {"def": name, "kind": "def"}


def dag(**arguments):
    return {"args": [[ref(value), name] for name, value in arguments.items()], "kind": "dag"}


def toy_records(op_name="scale", summary="a lane", keyword="fast"):
    def record(*classes, **fields):
        return {"!superclasses": list(classes), **fields}

    def op(name, **fields):
        return record("Op", opDialect=ref("Toy"), opName=name, summary="Prose", description="Prose", **fields)

    records = {
        "Toy": record("Dialect", name="toy", cppNamespace="::toy"),
        "IsF32": record("CPred", predExpr="$_self.isF32()"),
        "IsVector": record("CPred", predExpr="::llvm::isa<::mlir::VectorType>($_self)"),
        "IsSecret": record("CPred", predExpr="::toy::isSecret($_self)"),
        "IsTile": record("CPred", predExpr="::llvm::isa<::toy::TileType>($_self)"),
        "Either": record("Or", children=[ref("IsF32"), ref("IsVector")]),
        "Lane": record("TypeConstraint", predicate=ref("Either"), summary=summary),
        "Secret": record("TypeConstraint", predicate=ref("IsSecret"), summary="secret"),
        "Tile": record(
            *["TypeConstraint", "AttrOrTypeDef", "TypeDef"],
            dialect=ref("Toy"),
            mnemonic="tile",
            cppType="::toy::TileType",
            predicate=ref("IsTile"),
            hasCustomAssemblyFormat=1,
        ),
        "Slow": record(symbol="Slow", str="slow", value=0),
        "Fast": record(symbol="Fast", str=keyword, value=4),
        "Mode": record("Attr", "EnumAttrInfo", className="Mode", enumerants=[ref("Slow"), ref("Fast")], bitwidth=32),
        "Usual": record("Attr", baseAttr=ref("Mode"), defaultValue="Mode::Slow"),
        "Same": record("PredTrait", "AllTypesMatch", values=["x", "y"]),
        "Scale": op(
            op_name,
            arguments=dag(x="Lane", mode="Usual"),
            results=dag(y="Lane"),
            traits=[ref("Same")],
            assemblyFormat="\n $x (`mode` $mode^)?\n attr-dict `:` type($x) ",
        ),
        "Cut": op("cut", results=dag(tile="Tile"), assemblyFormat="attr-dict `:` type($tile)"),
        "Hide": op("hide", arguments=dag(x="Secret"), assemblyFormat="custom<Hidden>($x, type($x)) attr-dict"),
    }
    classes = {name for each in records.values() for name in each["!superclasses"]}
    records["!instanceof"] = {
        name: [key for key, each in records.items() if name in each["!superclasses"]] for name in classes
    }
    return records


def imported(records):
    return import_dialects(Source("records.json", records if isinstance(records, str) else json.dumps(records)))


@pytest.fixture
def load():
    before = set(REGISTERED)

    def run(plugin):
        for name in set(REGISTERED) - before:
            if not pyasyncopt.ir.dialect.is_built_in(name):
                del REGISTERED[name]
        exec(plugin, {})

    yield run
    run("")


def body(*lines):
    text = "\n".join(["func.func @f(%arg0: f32, %arg1: i8) {", *lines, "return", "}"])
    return [str(op) for op in pyasyncopt.parse(text).body.first.body.ops[:-1]]


def test_declared_syntax_and_constraints_carry_over(load):
    load(imported(toy_records()))
    lines = ["%0 = toy.scale %arg0 mode fast : f32", "%1 = toy.scale %arg0 : f32", "%2 = toy.cut : <4 by 4>"]
    assert body(*lines) == lines
    assert body("%0 = toy.cut : !toy.tile<[1]>") == ["%0 = toy.cut : <[1]>"]
    with pytest.raises(pyasyncopt.DiagnosticError, match="operand #0 must be a lane, but got 'i8'"):
        body("%0 = toy.scale %arg1 : i8")


def test_what_only_cpp_says_is_marked_and_lenient(load):
    plugin = imported(toy_records())
    load(plugin)
    assert plugin.count("# TODO") == 3
    assert "Prose" not in plugin and "isSecret" not in plugin and "::" not in plugin
    assert body('"toy.hide"(%arg1) : (i8) -> ()') == ['"toy.hide"(%arg1) : (i8) -> ()']
    with pytest.raises(pyasyncopt.DiagnosticError, match=r"only in generic form, because .* custom<Hidden>"):
        body("toy.hide %arg1")


@pytest.mark.parametrize("text", ['"); marker("', "\nmarker()\n", '\\"""+marker()+"""', "\rmarker()", "é\0", "class"])
def test_names_and_strings_stay_data(text, load):
    plugin = imported(toy_records(op_name=text, summary=text, keyword=text))
    assert "marker" not in {node.id for node in ast.walk(ast.parse(plugin)) if isinstance(node, ast.Name)}
    load(plugin)
    assert f"toy.{text.strip()}" in REGISTERED["toy"].ops


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n  "a": }', "records.json:2:8: error: expected the output of `llvm-tblgen --dump-json`"),
        ("[1]", "they are not the output of"),
        ('{"!instanceof": {}}', "they define no dialect that is not built in"),
        ('{"!instanceof": {"Op": ["Gone"]}}', "there is no record 'Gone'"),
        ("[" * 100_000, "they nest too deeply"),
    ],
    ids=lambda text: text[:20],
)
def test_what_is_no_records_is_refused(text, message):
    with pytest.raises(pyasyncopt.DiagnosticError, match=message):
        imported(text)


def test_damaged_records_give_an_error_or_a_plugin_that_loads(load):
    chance, whole, loaded = random.Random(0), toy_records(), 0
    for _ in range(300):
        records = copy.deepcopy(whole)
        record = records[chance.choice(sorted(records))]
        other = ref(chance.choice(sorted(records)))
        record[chance.choice(sorted(record))] = chance.choice([None, 7, "", "$x", [], [3], {}, other, [other]])
        try:
            plugin = imported(records)
        except pyasyncopt.DiagnosticError as error:
            assert "records.json:1:1: error: cannot import" in str(error)
        else:
            load(plugin)
            loaded += 1
    assert 0 < loaded < 300


def records_of(path):
    return subprocess.run(
        [TABLEGEN, "--dump-json", "-I", INCLUDE, path], capture_output=True, text=True, check=True
    ).stdout


@needs_tablegen
def test_the_example_plugin_is_what_the_importer_writes(command, tmp_path):
    (tmp_path / "records.json").write_text("\ufeff" + records_of(EXAMPLES / "queue.td"), encoding="utf-8")
    assert command("-import-dialect", "records.json", "-o", "plugin.py").returncode == 0
    assert (tmp_path / "plugin.py").read_text() == (EXAMPLES / "queue_dialect.py").read_text()


def test_tokens_and_effects_reach_the_check(command):
    program = """func.func @f(%a: memref<4xf32>, %b: memref<4xf32>, %i: index) -> f32 {
      %t = queue.copy async %a to %b[%i] priority <high> : memref<4xf32>, memref<4xf32>
      queue.wait [%t]
      %x = memref.load %b[%i] : memref<4xf32>
      return %x : f32
    }"""
    flags = [f"-load-plugin={EXAMPLES / 'queue_dialect.py'}", "-async-check"]
    assert "%0 = queue.copy async %arg0 to %arg1[%arg2] priority <high>" in command(*flags, stdin=program).stdout
    racy = program.replace("queue.wait [%t]", "")
    assert "data race" in command(*flags, stdin=racy).stderr
    assert "queue.wait [%0]" in command(flags[0], "-async-insert-deps", stdin=racy).stdout


@needs_tablegen
def test_an_upstream_dialect_prints_as_mlir_opt_does(load):
    load(imported(records_of(INCLUDE / "mlir/Dialect/Shape/IR/ShapeOps.td")))
    lines = ["%0 = shape.const_witness true", "%1 = shape.assuming_all %0, %0"]
    assert body(*lines) == lines


DIRECTIVES = """
include "mlir/IR/OpBase.td"
include "mlir/IR/AttrTypeBase.td"
def Kit : Dialect { let name = "kit"; }
class KitOp<string name, dag takes, string format> : Op<Kit, name> {
  let hasCustomAssemblyFormat = 1;
  let arguments = takes;
  let assemblyFormat = format # " attr-dict";
}
def Typed : KitOp<"typed", (ins Variadic<AnyType>:$a, DenseI64ArrayAttr:$b),
  "custom<DynamicIndexList>($a, $b, type($a))">;
def Round : KitOp<"round", (ins Variadic<Index>:$a, DenseI64ArrayAttr:$b),
  [{custom<DynamicIndexList>($a, $b, "{}", "::mlir::AsmParser::Delimiter::Paren")}]>;
def Tiles : KitOp<"tiles", (ins Variadic<Index>:$a, DenseI64ArrayAttr:$b, DenseBoolArrayAttr:$c),
  "custom<DynamicIndexList>($a, $b, $c)">;
def Mma : KitOp<"mma", (ins I32Attr:$m, I32Attr:$n, I32Attr:$k), "custom<MNKDimensionList>($m, $n, $k)">;
def Seen : KitOp<"seen", (ins OptionalAttr<StrAttr>:$by), "custom<SymbolVisibility>($by)">;
def Bits : AttrDef<Kit, "Bits"> { let mnemonic = "bits"; let hasCustomAssemblyFormat = 1; }
def Arrow : TypeDef<Kit, "Arrow"> {
  let mnemonic = "arrow";
  let parameters = (ins "::mlir::Type":$from, "::mlir::Type":$to);
  let assemblyFormat = "`<` `(` $from `)` ` ` $to `>`";
}
"""


@needs_tablegen
def test_the_known_directives_carry_over(load, tmp_path):
    (tmp_path / "kit.td").write_text(DIRECTIVES)
    load(imported(records_of(tmp_path / "kit.td")))
    lines = [
        "%idx1 = index.constant 1",
        "kit.typed [%arg1 : i8, 4]",
        "kit.round (2, %idx1)",
        "kit.tiles [[%idx1], 2, [4]]",
        "kit.mma 16x8x4",
        "kit.seen private {a = #kit.bits<5> : i4, b = !kit.arrow<(i1) f32>}",
    ]
    assert body(*lines) == lines


def test_a_plugin_can_be_the_first_thing_that_a_process_imports():
    assert subprocess.run([sys.executable, EXAMPLES / "queue_dialect.py"]).returncode == 0
