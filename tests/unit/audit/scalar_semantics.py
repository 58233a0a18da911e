"""What the ops on numbers give, poison included. It shares no arithmetic with the product.

An integer is held unsigned, a float as a Python float, and a memref as a `View` of no memory.
"""

import itertools
import math
import operator
import struct
from fractions import Fraction
from functools import cache
from typing import NamedTuple

POISON = "poison"
DYNAMIC = -(2**63)
# Bits of precision, and the greatest exponent.
FLOATS = {"f8E5M2": (3, 15), "f16": (11, 15), "bf16": (8, 127), "f32": (24, 127), "f64": (53, 1023)}
# The format of `struct` that each is the top of, and the bits that it lacks.
STORAGE = {"f64": ("d", 0), "f32": ("f", 0), "bf16": ("f", 16), "f16": ("e", 0), "f8E5M2": ("e", 8)}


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


def float_bits(number, type):
    code, shift = STORAGE[type]
    return int.from_bytes(struct.pack(">" + code, number), "big") >> shift


def bitcast(value, source, target):
    """The bits of a NaN are not followed."""
    if source in FLOATS:
        if math.isnan(value):
            return POISON
        value = float_bits(value, source)
    if target not in FLOATS:
        return value
    code, shift = STORAGE[target]
    return struct.unpack(">" + code, (value << shift).to_bytes(struct.calcsize(code), "big"))[0]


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
    if short == "bitcast":
        return bitcast(args[0], str(op.operands[0].type), str(type))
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
