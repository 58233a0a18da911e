"""What a program prints under `-run`, LLVM's runner prints after `-lower-to-llvm`.

`AUDIT_SCALE=20 pytest tests/unit/test_lowering_to_llvm.py` tries twenty times as many programs.
"""

import math
import re
import struct
from random import Random

import async_programs
import numpy as np
import pytest
import random_programs
from audit.evaluator import outcome
from audit.flow_functions import control_flow
from audit.index_functions import affine_maps, linearizations
from audit.scalar_functions import Function, scalars
from audit.scalar_semantics import FLOATS, POISON, signed
from audit.vector_chains import Vectors
from native import native_output, needs_runner
from test_rewrites_keep_meaning import SCALE, counterexample, draw

import pyasyncopt

# The passes that `-lower-to-llvm` stands for, as a RUN line would list them.
STEP_BY_STEP = """
    convert-linalg-to-loops async-func-to-async-runtime async-to-async-runtime async-runtime-ref-counting
    convert-async-to-llvm expand-strided-metadata lower-affine arith-expand convert-scf-to-cf convert-vector-to-llvm
    convert-math-to-llvm finalize-memref-to-llvm convert-func-to-llvm convert-arith-to-llvm convert-index-to-llvm
    convert-cf-to-llvm convert-ub-to-llvm reconcile-unrealized-casts
"""


def without_signs_of_nan(output):
    return output.replace("-nan", "nan")


@needs_runner
@pytest.mark.parametrize("seed", range(4 * SCALE))
@pytest.mark.parametrize(
    ("write", "passes"),
    [
        (async_programs.write_program, "lower-to-llvm"),
        (random_programs.write_program, "lower-to-llvm"),
        (random_programs.write_program, ",".join(STEP_BY_STEP.split())),
    ],
    ids=["async", "at once", "step by step"],
)
def test_native_code_prints_the_same(write, passes, seed):
    text = write(Random(seed))
    wanted = pyasyncopt.run(pyasyncopt.parse(text)).output
    assert without_signs_of_nan(native_output(text, passes, 3 * (seed % 2))) == without_signs_of_nan(wanted), text


@pytest.mark.parametrize(
    ("generate", "count", "passes"),
    [
        (affine_maps, 15, "lower-affine"),
        (linearizations, 40, "lower-affine"),
        (control_flow, 5, "convert-scf-to-cf"),
    ],
)
def test_expansions_keep_the_values(generate, count, passes):
    for seed in range(count * SCALE):
        assert counterexample(*draw(generate, seed), passes) is None


def print_exactly(main, name, type):
    """Prints a number in words of 32 bits, or a float as a wider one's bits. NaN counts as 1234.5."""
    if type in FLOATS:
        name = name if type == "f64" else main.emit(f"arith.extf {name} : {type} to f64", "f64")
        is_nan = main.emit(f"arith.cmpf uno, {name}, {name} : f64", "i1")
        name = main.emit(f"arith.select {is_nan}, {main.constant('f64', 1234.5)}, {name} : f64", "f64")
        name, type = main.emit(f"arith.bitcast {name} : f64 to i64", "i64"), "i64"
    if type != "i128":
        name = main.emit(f"arith.{'index_castui' if type == 'index' else 'extui'} {name} : {type} to i128", "i128")
    for shift in (0, 64):
        half = main.emit(f"arith.shrui {name}, {main.constant('i128', shift)} : i128", "i128")
        main.emit(f"vector.print {main.emit(f'arith.trunci {half} : i128 to i64', 'i64')} : i64")


def exact_lines(value, type):
    if type in FLOATS:
        value = struct.unpack("Q", struct.pack("d", 1234.5 if value == "nan" else float(value)))[0]
    return [str(signed(value >> shift & (2**64 - 1))) for shift in (0, 64)]


@needs_runner
@pytest.mark.parametrize("batch", range(SCALE))
@pytest.mark.parametrize("passes", ["lower-to-llvm", "arith-expand,lower-to-llvm"])
def test_native_arithmetic_at_the_edges(passes, batch):
    main, functions, wanted = Function(None, []), [], []
    for seed in range(40 * batch, 40 * batch + 40):
        text, inputs = draw(scalars, seed)
        function = pyasyncopt.parse(text).body.first
        signature = function.attributes["function_type"].value
        parameters, results = [list(map(str, types)) for types in (signature.inputs, signature.results)]
        if "f8E" in text or "math." in text or ("i128" in text and re.search("div|rem|tofp|fpto", text)):
            continue  # these need a library, or are not exact
        functions.append(text.replace("@f(", f"@f{seed}("))
        for arguments in inputs[:4]:
            values = outcome(function, arguments)
            if values is not None and POISON not in arguments:
                given = ", ".join(map(main.constant, parameters, arguments))
                main.emit(f"func.call @f{seed}({given}) : {signature}", *results)
                for (name, type), value in zip(main.scope[-len(results) :], values, strict=True):
                    if value is not POISON:
                        print_exactly(main, name, type)
                        wanted += [(line, text, arguments) for line in exact_lines(value, type)]
    program = "".join(functions) + "func.func @main() {\n" + "\n".join(main.lines) + "\nreturn\n}"
    for line, (right, text, arguments) in zip(native_output(program, passes).split(), wanted, strict=True):
        assert line == right, f"{text}on {arguments}"


def contraction(random):
    """As `Vectors.build`. Each loop is in both factors or in the result."""
    sizes = {loop: random.randint(1, 3) for loop in "ijkl"[: random.randint(1, 4)]}
    summed = [random.choice(list(sizes)), *random.sample(list(sizes), random.randint(0, 1))]
    homes = {loop: (0, 1) if loop in summed else random.choice([(0, 2), (1, 2), (0, 1, 2)]) for loop in sizes}
    loops = [[loop for loop in random.sample(list(sizes), len(sizes)) if at in homes[loop]] for at in range(3)]
    shapes = [[sizes[loop] for loop in own] for own in loops]
    data = [np.reshape(random.choices(range(9), k=math.prod(shape)), shape) for shape in shapes]
    a, b, c = [Vectors(random).type_of(shape) for shape in shapes]
    maps = ", ".join(f"affine_map<({', '.join(sizes)}) -> ({', '.join(own)})>" for own in loops)
    kinds = ", ".join('"reduction"' if loop in summed else '"parallel"' for loop in sizes)
    text = f"""func.func @f(%a: {a}, %b: {b}, %c: {c}) -> {c} {{
      %r = vector.contract {{indexing_maps = [{maps}], iterator_types = [{kinds}]}} %a, %b, %c : {a}, {b} into {c}
      return %r : {c} }}"""
    return text, data, np.einsum("{},{}->{}".format(*map("".join, loops)), *data[:2]) + data[2]


@needs_runner
@pytest.mark.parametrize("batch", range(SCALE))
def test_native_vectors(batch):
    main, functions, wanted = Function(None, []), [], []
    for seed in range(30 * batch, 30 * batch + 30):
        text, arguments, result = Vectors(Random(seed)).build() if seed % 3 else contraction(Random(seed))
        if "tensor" not in text:
            signature = pyasyncopt.parse(text).body.first.attributes["function_type"].value
            literals = [f"dense<{each.tolist()}>" if np.ndim(each) else each for each in arguments]
            typed = zip(literals, signature.inputs, strict=True)
            given = [main.emit(f"arith.constant {x} : {type}", str(type)) for x, type in typed]
            returned = main.emit(f"func.call @f{seed}({', '.join(given)}) : {signature}", str(signature.results[0]))
            main.emit(f"vector.print {returned} : {signature.results[0]}")
            functions.append(text.replace("@f(", f"@f{seed}("))
            wanted.append(np.ravel(result).tolist())
    program = "".join(functions) + "func.func @main() {\n" + "\n".join(main.lines) + "\nreturn\n}"
    for line, right, text in zip(native_output(program).splitlines(), wanted, functions, strict=True):
        assert list(map(int, re.findall(r"-?\d+", line))) == right, text
