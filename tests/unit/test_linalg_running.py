"""A linalg op that runs as array operations gives the bits that its loops give."""

import random

import numpy as np
import pytest

import pyasyncopt
from pyasyncopt.dialects.linalg.dialect import UNARY_FUNCTIONS
from pyasyncopt.dialects.linalg.structured import STRUCTURED
from pyasyncopt.ir.builder import make_op
from pyasyncopt.ir.locations import UNKNOWN

NAMES = {np.float32: "f32", np.float16: "f16", np.int8: "i8", np.int32: "i32"}
MAPPED = ["copy", "fill", "fill_rng_2d", "select", "contract", "elementwise", "generic", "map", "reduce"]
POINTWISE = [*UNARY_FUNCTIONS, "add", "sub", "mul", "div", "div_unsigned", "max", "min", "powf"]
LETTERED = [op for op in STRUCTURED if op.short_name not in [*MAPPED, *POINTWISE, "transpose", "broadcast"]]


def filled(rng, shape, dtype):
    return np.array(rng.standard_normal(shape) * 20).astype(dtype)


def memref(array):
    return f"memref<{'?x' * array.ndim}{NAMES[array.dtype.type]}, strided<{['?'] * array.ndim}, offset: ?>>".replace(
        "'", ""
    )


def outcomes(op, inputs, outputs):
    """What the outputs hold after the op itself, and after its loops. `op` has a gap for the operands."""
    arguments = [*inputs, *outputs]
    types = [memref(each) if isinstance(each, np.ndarray) else "i32" for each in arguments]
    groups = (range(len(inputs)), range(len(inputs), len(arguments)))
    ins, outs = [", ".join(f"%{n}" for n in group) + " : " + ", ".join(types[n] for n in group) for group in groups]
    signature = ", ".join(f"%{n}: {type}" for n, type in enumerate(types))
    module = pyasyncopt.parse(
        f"func.func @main({signature}) {{ {op.replace('_OPERANDS_', f'ins({ins}) outs({outs})')} return }}"
    )
    originals, found = [output.copy() for output in outputs], []
    for _ in range(2):
        pyasyncopt.run(module, arguments=arguments)
        found.append([output.tobytes() for output in outputs])
        for output, original in zip(outputs, originals, strict=True):
            output[...] = original
        pyasyncopt.optimize(module, "builtin.module(convert-linalg-to-loops)")
    assert "linalg." not in str(module) and found[0] != [original.tobytes() for original in originals]
    return found


@pytest.mark.parametrize("definition", LETTERED, ids=lambda definition: definition.short_name)
def test_named_op(definition):
    rng = np.random.default_rng(0)
    maps = STRUCTURED[definition](make_op(definition, UNKNOWN, [])).maps
    is_integer = "unsigned" in definition.name or len(maps) == 5
    shapes = [
        [
            last * 2 + 1 if str(index).count("d") > 1 else last + 1
            for index, last in zip(
                map.results, map.evaluate([1 + loop % 3 // 2 for loop in range(map.dim_count)]), strict=False
            )
        ]
        for map in maps
    ]
    dtypes = (np.int8, np.int32) if is_integer else (np.float16, np.float32)
    inputs = [filled(rng, shape, dtypes[0]) if shape else 3 for shape in shapes[:-1]]
    count = str(maps[0]).count("+") if "strides" in definition.properties else 0
    factors = (
        f"{{strides = dense<2> : tensor<{count}xi64>, dilations = dense<2> : tensor<{count}xi64>}}" if count else ""
    )
    direct, looped = outcomes(f"{definition.name} {factors} _OPERANDS_", inputs, [filled(rng, shapes[-1], dtypes[1])])
    assert direct == looped


BODIES = [
    "%p = arith.mulf %a, %b : f32  %r = arith.addf %o, %p : f32",
    "%r = arith.addf %a, %o : f32",
    "%r = arith.subf %a, %o : f32",
    "%r = arith.subf %o, %b : f32",
    "%p = arith.mulf %o, %b : f32  %r = arith.maximumf %p, %a : f32",
    "%i = linalg.index 1 : index  %n = arith.index_cast %i : index to i32  %f = arith.sitofp %n : i32 to f32"
    "  %r = arith.addf %f, %a : f32",
]
INDICES = ["i", "j", "k", "i", "j", "k", "0", "i + k", "2 - j", "(i + j) mod 3", "k floordiv 2"]


@pytest.mark.parametrize("seed", range(60))
def test_generic_with_any_maps_and_aliases(seed):
    choose, rng = random.Random(seed), np.random.default_rng(seed)
    shared = filled(rng, (8, 8), np.float32)

    def operand():
        indices = choose.choices(INDICES, k=2)
        whole, (row, column) = (
            shared if choose.random() < 0.4 else filled(rng, (8, 8), np.float32),
            choose.choices([0, 0, 1, 3], k=2),
        )
        sizes = [5 if "+ k" in index else 3 for index in indices]
        return f"affine_map<(i, j, k) -> ({', '.join(indices)})>", whole[
            row : row + sizes[0], column : column + sizes[1]
        ]

    (second_map, second), (output_map, output) = operand(), operand()
    op = f"""linalg.generic {{indexing_maps = [affine_map<(i, j, k) -> (k, i, j)>, {second_map}, {output_map}],
                              iterator_types = ["parallel", "parallel", "reduction"]}} _OPERANDS_ {{
        ^bb0(%b: f32, %a: f32, %o: f32): {choose.choice(BODIES)}  linalg.yield %r : f32 }}"""
    direct, looped = outcomes(op, [filled(rng, (3, 3, 3), np.float32), second], [output])
    assert direct == looped


def test_long_sum_keeps_its_order():
    terms = filled(np.random.default_rng(1), 66_000, np.float32)
    direct, looped = outcomes("linalg.dot _OPERANDS_", [terms, terms], [np.zeros((), np.float32)])
    assert direct == looped


@pytest.mark.parametrize(("tile", "window"), [(2, 3), (4, 3), (2, 5)])
def test_winograd_transforms_convolve(tile, window):
    rng, side, fmr = np.random.default_rng(2), tile + window - 1, f"fmr(F_{tile}_{window})"
    image, filter = rng.standard_normal((1, side + tile, side, 1)), rng.standard_normal((1, window, window, 1))
    types = {
        "image": f"1x{side + tile}x{side}x1",
        "filter": f"1x{window}x{window}x1",
        "weights": f"{side}x{side}x1x1",
        "tiles": f"{side}x{side}x2x1x1x1",
        "output": f"1x{2 * tile}x{tile}x1",
    }
    aliases = "".join(f"!{name} = tensor<{shape}xf64>\n" for name, shape in types.items())

    def transform(stage, source, target, *arguments):
        text = f"""{aliases} func.func @main(%in: !{source}) -> !{target} {{
            %zero = arith.constant dense<0.0> : !{target}
            %0 = linalg.winograd_{stage}_transform {fmr} ins(%in : !{source}) outs(%zero : !{target}) -> !{target}
            return %0 : !{target} }}"""
        return pyasyncopt.run(pyasyncopt.parse(text), arguments=arguments).results[0]

    products = (
        transform("input", "image", "tiles", image) * transform("filter", "filter", "weights", filter)[..., None, None]
    )
    windows = np.lib.stride_tricks.sliding_window_view(image[0, :, :, 0], (window, window))
    wanted = (windows * filter[0, :, :, 0]).sum((2, 3))
    assert np.allclose(transform("output", "tiles", "output", products)[0, :, :, 0], wanted, atol=1e-4)


@pytest.mark.parametrize("table", ["%table", "%out"])
def test_a_body_that_branches_and_loads(table):
    """Where it loads from its own output, later points see what earlier ones wrote."""
    text = f"""func.func @main(%in: memref<300xindex>, %table: memref<300xf32>, %out: memref<300xf32>) {{
      linalg.map ins(%in : memref<300xindex>) outs(%out : memref<300xf32>) (%at: index, %old: f32) {{
        %me = linalg.index 0 : index
        %is_earlier = arith.cmpi ult, %at, %me : index
        %new = scf.if %is_earlier -> f32 {{
          %found = memref.load {table}[%at] : memref<300xf32>
          scf.yield %found : f32
        }} else {{
          scf.yield %old : f32
        }}
        linalg.yield %new : f32
      }}
      return
    }}"""
    rng = np.random.default_rng(0)
    indices, values, out = rng.integers(0, 300, 300), filled(rng, 300, np.float32), filled(rng, 300, np.float32)
    expected = out.copy()
    for me, at in enumerate(indices):
        expected[me] = (values if table == "%table" else expected)[at] if at < me else expected[me]
    pyasyncopt.run(pyasyncopt.parse(text), arguments=[indices, values, out])
    assert np.array_equal(out, expected)


def test_a_long_reduction_to_several_scalars_keeps_its_order():
    text = """
    func.func @main(%x: memref<30x7xi32>, %bias: i32, %best: memref<i32>, %row: memref<index>) {
      linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> ()>,
          affine_map<(i, j) -> ()>, affine_map<(i, j) -> ()>], iterator_types = ["reduction", "reduction"]}
          ins(%x, %bias : memref<30x7xi32>, i32) outs(%best, %row : memref<i32>, memref<index>) {
      ^bb0(%element: i32, %offset: i32, %most: i32, %where: index):
        %i = linalg.index 0 : index
        %value = arith.addi %element, %offset : i32
        %is_more = arith.cmpi sgt, %value, %most : i32
        %higher = arith.maxsi %value, %most : i32
        %found = arith.select %is_more, %i, %where : index
        linalg.yield %higher, %found : i32, index
      }
      return
    }"""
    x, best, row = np.random.RandomState(1).randint(0, 50, (30, 7), np.int32), np.array(0, np.int32), np.array(-1)
    pyasyncopt.run(pyasyncopt.parse(text), arguments=[x, 5, best, row])
    assert (best, row) == (x.max() + 5, x.argmax() // 7)
