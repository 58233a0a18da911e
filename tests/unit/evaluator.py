"""A small evaluator that tracks poison. It shares no arithmetic with the product, so that it can judge the rewrites.

An integer is held unsigned, a float as a Python float, and a memref as a `View` of no memory.
"""

import itertools
import math
import operator
from fractions import Fraction
from functools import cache
from typing import NamedTuple

POISON = "poison"
DYNAMIC = -(2**63)
# Bits of precision, and the greatest exponent.
FLOATS = {"f8E5M2": (3, 15), "f16": (11, 15), "bf16": (8, 127), "f32": (24, 127), "f64": (53, 1023)}


class Undefined(Exception):
    pass


class View(NamedTuple):
    offset: int
    sizes: tuple
    strides: tuple

    def cells(self):
        """All that an access can tell of it."""
        points = itertools.product(*map(range, self.sizes))
        return self.sizes, [self.offset + sum(map(operator.mul, point, self.strides)) for point in points]


def require(condition):
    if not condition:
        raise Undefined


@cache
def width_of(type):
    return 64 if str(type) == "index" else int(str(type)[1:])


def signed(value, width=64):
    return value - (1 << width) if value >> (width - 1) else value


def rounded(number, type):
    """To the nearest float of `type`, ties to even."""
    if number == 0 or (isinstance(number, float) and not math.isfinite(number)):
        return float(number)
    precision, largest = FLOATS[str(type)]
    exponent = abs(number).bit_length() - 1 if isinstance(number, int) else math.frexp(number)[1] - 1
    unit = Fraction(2) ** (max(exponent, 1 - largest) - precision + 1)
    result = round(Fraction(number) / unit) * unit
    return math.copysign(math.inf if abs(result) >= 2 ** (largest + 1) else float(result), number)


def toward_zero(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def ceiling(a, b):
    return -(-a // b)


RELATIONS = {
    "eq": operator.eq,
    "ne": operator.ne,
    "lt": operator.lt,
    "le": operator.le,
    "gt": operator.gt,
    "ge": operator.ge,
}
INTEGER_PREDICATES = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]
FLOAT_PREDICATES = [
    "false",
    "oeq",
    "ogt",
    "oge",
    "olt",
    "ole",
    "one",
    "ord",
    "ueq",
    "ugt",
    "uge",
    "ult",
    "ule",
    "une",
    "uno",
    "true",
]
WRAPPING = {"addi": operator.add, "subi": operator.sub, "muli": operator.mul, "shli": operator.lshift}
ON_UNSIGNED = {
    "andi": operator.and_, "ori": operator.or_, "xori": operator.xor, "maxui": max, "minui": min,
    "divui": operator.floordiv, "ceildivui": ceiling, "remui": operator.mod, "shrui": operator.rshift,
}  # fmt: skip
ON_SIGNED = {
    "maxsi": max, "minsi": min, "divsi": toward_zero, "ceildivsi": ceiling, "floordivsi": operator.floordiv,
    "remsi": lambda a, b: a - b * toward_zero(a, b), "shrsi": operator.rshift,
}  # fmt: skip
INDEX_OPS = {name.removesuffix("i"): name for name in [*WRAPPING, *ON_UNSIGNED, *ON_SIGNED]}


def flags_of(op):
    return str(op.attributes.get("overflowFlags", ""))


def integer_op(name, op, a, b):
    width = width_of(op.result.type)
    if "div" in name or "rem" in name:
        require(b not in (0, POISON))
        require(not (name in ON_SIGNED and signed(b, width) == -1 and a in (POISON, 1 << (width - 1))))
    if POISON in (a, b) or (name.startswith("sh") and b >= width):
        return POISON
    signed_b = b if name.startswith("sh") else signed(b, width)
    if name in ON_UNSIGNED:
        return ON_UNSIGNED[name](a, b)
    if name in ON_SIGNED:
        return ON_SIGNED[name](signed(a, width), signed_b) % 2**width
    return fitted(op, WRAPPING[name](a, b), WRAPPING[name](signed(a, width), signed_b))


def fitted(op, as_unsigned, as_signed):
    width = width_of(op.result.type)
    result = as_unsigned % 2**width
    breaks = ("nuw" in flags_of(op) and result != as_unsigned) or (
        "nsw" in flags_of(op) and signed(result, width) != as_signed
    )
    return POISON if breaks else result


def compare_integers(predicate, width, a, b):
    if predicate[0] == "s":
        a, b = signed(a, width), signed(b, width)
    return int(RELATIONS[predicate[-2:]](a, b))


def compare_floats(predicate, a, b):
    if math.isnan(a) or math.isnan(b):
        return int(predicate[0] in "ut")
    return int(RELATIONS[predicate[1:]](a, b) if predicate[1:] in RELATIONS else predicate in ("ord", "true"))


def divide_floats(a, b):
    return a / b if b else math.nan if a == 0 or math.isnan(a) else math.copysign(math.inf, a) * math.copysign(1, b)


def extreme(choose, passes_nan):
    def compute(a, b):
        numbers = [x for x in (a, b) if not math.isnan(x)]
        if not numbers or (passes_nan and len(numbers) < 2):
            return math.nan
        return choose(numbers, key=lambda x: (x, math.copysign(1, x)))

    return compute


def integral(round_):
    return lambda x: math.copysign(round_(x), x) if math.isfinite(x) else x


ON_FLOATS = {
    "arith.addf": operator.add, "arith.subf": operator.sub, "arith.mulf": operator.mul, "arith.divf": divide_floats,
    "arith.remf": lambda a, b: math.fmod(a, b) if b and math.isfinite(a) else math.nan,
    "arith.maximumf": extreme(max, True), "arith.minimumf": extreme(min, True),
    "arith.maxnumf": extreme(max, False), "arith.minnumf": extreme(min, False),
    "arith.negf": operator.neg, "math.absf": abs, "math.floor": integral(math.floor), "math.ceil": integral(math.ceil),
    "math.trunc": integral(math.trunc), "math.roundeven": integral(round),
    "math.round": integral(lambda x: math.floor(abs(Fraction(x)) + Fraction(1, 2))),
    "math.sqrt": lambda x: math.sqrt(x) if x >= 0 else math.nan, "arith.extf": float, "arith.truncf": float,
}  # fmt: skip
ON_BITS = {
    "math.absi": lambda a, width: abs(signed(a, width)) % 2**width,
    "math.ctlz": lambda a, width: (width - a.bit_length()) % 2**width,
    "math.cttz": lambda a, width: f"{a | 1 << width:b}"[::-1].index("1") % 2**width,
    "math.ctpop": lambda a, width: f"{a:b}".count("1"),
}
SIGN_EXTENDING = {"arith.extsi", "arith.index_cast", "index.casts"}
ZERO_EXTENDING = {"arith.extui", "arith.index_castui", "index.castu"}


def constant(op):
    value, type = op.attributes["value"], op.result.type
    return value.value if str(type) in FLOATS else value.value % 2 ** width_of(type)


def scalar_op(op, args):
    name, short, type = op.name, op.name.partition(".")[2], op.results[0].type
    short = INDEX_OPS.get(short, short) if name.startswith("index.") else short
    if short.endswith("constant"):
        return constant(op)
    if short in INDEX_OPS.values():
        return integer_op(short, op, *args)
    if short == "select":
        return POISON if args[0] is POISON else args[2 - args[0]]
    if POISON in args or name == "ub.poison":
        return [POISON] * len(op.results)
    if name in ON_FLOATS:
        return rounded(ON_FLOATS[name](*args), type)
    if short == "cmpf":
        return compare_floats(FLOAT_PREDICATES[op.integer("predicate")], *args)
    if short in ("fptosi", "fptoui"):
        low = -(2 ** (width_of(type) - 1)) if short == "fptosi" else 0
        fits = math.isfinite(args[0]) and 0 <= math.trunc(args[0]) - low < 2 ** width_of(type)
        return math.trunc(args[0]) % 2 ** width_of(type) if fits else POISON
    return from_integers(op, short, args, width_of(op.operands[0].type))


def from_integers(op, short, args, width):
    type, a = op.results[0].type, args[0]
    if short == "cmpi":
        return compare_integers(INTEGER_PREDICATES[op.integer("predicate")], width, *args)
    if short == "cmp":
        return compare_integers(str(op.attributes["pred"]).split()[-1].rstrip(">"), width, *args)
    if short in ("sitofp", "uitofp"):
        return rounded(signed(a, width) if short == "sitofp" else a, type)
    if short == "trunci":
        return fitted(op, a, signed(a, width))
    if op.name in SIGN_EXTENDING | ZERO_EXTENDING:
        return (signed(a, width) if op.name in SIGN_EXTENDING else a) % 2 ** width_of(type)
    if op.name in ON_BITS:
        return ON_BITS[op.name](a, width)
    whole = {"addui_extended": sum(args), "mului_extended": math.prod(args)}.get(short)
    if whole is None:
        assert short == "mulsi_extended", op.name
        whole = signed(a, width) * signed(args[1], width)
    return [whole % 2**width, (whole >> width) % 2**width]


def affine_value(expr, dims, symbols):
    add, multiply, modulo, floor, ceil, number, dim, _ = range(8)
    if not expr.operands:
        return expr.value if expr.kind == number else (dims if expr.kind == dim else symbols)[expr.value]
    a, b = [affine_value(operand, dims, symbols) for operand in expr.operands]
    require(expr.kind in (add, multiply) or b > 0)
    functions = {
        add: operator.add,
        multiply: operator.mul,
        modulo: operator.mod,
        floor: operator.floordiv,
        ceil: ceiling,
    }
    return functions[expr.kind](a, b)


def map_values(attribute, args):
    require(POISON not in args)
    map, numbers = attribute.value, [signed(arg) for arg in args]
    return [affine_value(expr, numbers[: map.dim_count], numbers[map.dim_count :]) for expr in map.results]


def filled(static, dynamic):
    require(POISON not in dynamic)
    rest = iter(dynamic)
    return tuple(signed(next(rest)) if size == DYNAMIC else size for size in static)


def affine_op(op, args, group):
    if "map" in op.attributes:
        return (min if op.name == "affine.min" else max)(map_values(op.attributes["map"], args)) % 2**64
    basis = filled(op.integers("static_basis"), group("dynamic_basis"))
    require(POISON not in args and all(size > 0 for size in basis))
    count = len(op.results if op.name == "affine.delinearize_index" else group("multi_index"))
    inner, indices = basis[len(basis) - count + 1 :], [signed(arg) for arg in args[:count]]
    strides = [math.prod(inner[at:]) for at in range(count)]
    if op.name == "affine.delinearize_index":
        # Only a size of one for the outermost result is taken as a promise.
        require(len(basis) < count or basis[0] != 1 or 0 <= indices[0] < strides[0])
        return [
            indices[0] // strides[0] % 2**64,
            *[indices[0] // s % n for s, n in zip(strides[1:], inner, strict=True)],
        ]
    if str(op.attributes["disjoint"]) != "false":
        require(all(0 <= index < size for index, size in zip(reversed(indices), reversed(basis), strict=False)))
        require(indices[0] >= 0)
    return sum(map(operator.mul, indices, strides)) % 2**64


def checked_view(view, type):
    """What its type says of it must be true."""
    layout = type.layout
    strides = layout.strides if layout else [math.prod(view.sizes[at + 1 :]) for at in range(type.rank)]
    claims = [(layout.offset if layout else 0, view.offset), *zip(type.shape, view.sizes, strict=True)]
    claims += [
        (claim, stride) for claim, stride, size in zip(strides, view.strides, view.sizes, strict=True) if size > 1
    ]
    require(all(size > 0 for size in view.sizes) and all(claim in (DYNAMIC, real) for claim, real in claims))
    return view


def memref_op(op, args, group):
    name, source = op.name.removeprefix("memref."), args[0]
    if name == "dim":
        return source.sizes[args[1]]
    if name == "extract_strided_metadata":
        return [View(0, (), ()), source.offset, *source.sizes, *source.strides]
    if name in ("subview", "reinterpret_cast"):
        offsets, sizes, steps = [filled(op.integers(f"static_{n}"), group(n)) for n in ("offsets", "sizes", "strides")]
        require(all(step > 0 for step in steps))
        view = View(offsets[0], sizes, steps)
        if name == "subview":
            require(
                all(
                    o >= 0 and o + (n - 1) * s < whole
                    for o, n, s, whole in zip(offsets, sizes, steps, source.sizes, strict=True)
                )
            )
            start = source.offset + sum(map(operator.mul, offsets, source.strides))
            view = View(start, sizes, tuple(map(operator.mul, steps, source.strides)))
    elif name == "transpose":
        order = [expr.value for expr in op.attributes["permutation"].value.results]
        view = View(source.offset, tuple(source.sizes[at] for at in order), tuple(source.strides[at] for at in order))
    elif name == "cast":
        view = source
    else:
        view = reshaped(op, source, group)
    return [checked_view(view, op.result.type)]


def reshaped(op, source, group):
    """Only contiguous memrefs are reshaped here."""
    groups = [[dim.value for dim in dims.values] for dims in op.attributes["reassociation"].values]
    if op.name == "memref.collapse_shape":
        sizes = tuple(math.prod(source.sizes[dim] for dim in dims) for dims in groups)
    else:
        sizes = filled(op.integers("static_output_shape"), group("output_shape"))
        require(tuple(math.prod(sizes[dim] for dim in dims) for dims in groups) == source.sizes)
    return View(source.offset, sizes, tuple(math.prod(sizes[at + 1 :]) for at in range(len(sizes))))


class Evaluation:
    """`effects` lists what each `test.observe` was given."""

    def __init__(self):
        self.values = {}
        self.effects = []
        self.fuel = 100

    def region(self, region, args):
        """Gives the operands of the terminator that leaves it."""
        block = region.first
        while block is not None:
            self.values.update(zip(block.arguments, args, strict=True))
            for op in block.ops[:-1]:
                results = self.op(op, [self.values[operand] for operand in op.operands])
                self.values.update(zip(op.results, results if isinstance(results, list) else [results], strict=True))
            self.fuel -= 1
            require(self.fuel > 0)
            block, args = self.branch(block.terminator)
        return args

    def group(self, op, name):
        return [self.values[value] for value in op.group(name)]

    def branch(self, op):
        args = [self.values[operand] for operand in op.operands]
        if len(op.successors) < 2 and op.name != "cf.switch":
            return next(iter(op.successors), None), args
        require(args[0] is not POISON)
        if op.name == "cf.cond_br":
            return op.successors[1 - args[0]], self.group(op, "trueDestOperands" if args[0] else "falseDestOperands")
        handed = iter(self.group(op, "caseOperands"))
        for index, count in enumerate(op.integers("case_operand_segments")):
            operands = [next(handed) for _ in range(count)]
            if op.attributes["case_values"].element(index).unsigned == args[0]:
                return op.successors[index + 1], operands
        return op.successors[0], self.group(op, "defaultOperands")

    def op(self, op, args):
        dialect = op.name.partition(".")[0]
        if op.name == "test.observe":
            self.effects += args
            return []
        if op.regions:
            return getattr(self, op.name.replace(".", "_"))(op, args)
        if dialect in ("affine", "memref"):
            return (affine_op if dialect == "affine" else memref_op)(op, args, lambda name: self.group(op, name))
        return scalar_op(op, args)

    def scf_execute_region(self, op, args):
        return self.region(op.regions[0], [])

    def scf_if(self, op, args):
        require(args[0] is not POISON)
        return self.region(op.regions[1 - args[0]], [])

    def scf_index_switch(self, op, args):
        require(args[0] is not POISON)
        cases = op.integers("cases")
        return self.region(op.regions[cases.index(signed(args[0])) + 1 if signed(args[0]) in cases else 0], [])

    def scf_for(self, op, args):
        require(POISON not in args[:3])
        width, is_signed = width_of(op.operands[0].type), "unsignedCmp" not in op.attributes
        start, end, step = [signed(arg, width) if is_signed else arg for arg in args[:3]]
        require(step > 0)
        require(start >= end or start + ceiling(end - start, step) * step < 2 ** (width - is_signed))
        return self.loop(op, range(start, end, step), args[3:], width)

    def affine_for(self, op, args):
        lower, upper = [
            map_values(op.attributes[f"{s}BoundMap"], self.group(op, f"{s}BoundOperands")) for s in ("lower", "upper")
        ]
        return self.loop(op, range(max(lower), min(upper), op.integer("step")), self.group(op, "inits"), 64)

    def loop(self, op, indices, carried, width):
        for index in indices:
            carried = self.region(op.regions[0], [index % 2**width, *carried])
        return carried

    def scf_while(self, op, args):
        while True:
            condition, *args = self.region(op.regions[0], args)
            require(condition is not POISON)
            if not condition:
                return args
            args = self.region(op.regions[1], args)


def outcome(function, args):
    """What it observes and returns, in a form to compare; None if its behaviour is undefined."""
    evaluation = Evaluation()
    try:
        results = evaluation.region(function.regions[0], list(args))
    except Undefined:
        return None
    return [
        x.cells() if isinstance(x, View) else repr(x) if isinstance(x, float) else x
        for x in evaluation.effects + results
    ]


def refines(after, before):
    """Poison may become any value, and undefined behaviour anything at all."""
    if before is None or after is None:
        return before is None
    return len(after) == len(before) and all(
        old is POISON or old == new for old, new in zip(before, after, strict=True)
    )
