"""Random functions of a few ops that feed each other, and meet constants at the edges of their types."""

import math
from functools import cache

from audit.scalar_semantics import (
    FLOAT_PREDICATES,
    FLOATS,
    INDEX_OPS,
    INTEGER_PREDICATES,
    ON_BITS,
    ON_FLOATS,
    POISON,
    WRAPPING,
    float_bits,
    rounded,
    signed,
    width_of,
)

INTEGERS = ["i1", "i3", "i4", "i8", "i32", "i64", "i128"]
FLAGS = ["", " overflow<nsw>", " overflow<nuw>", " overflow<nsw, nuw>"]
REALS = [
    0.0,
    1.0,
    0.5,
    1.5,
    2.5,
    3.0,
    7.0,
    8.0,
    127.5,
    256.0,
    2049.0,
    65504.0,
    2.0**24,
    2.0**31,
    2.0**63,
    1e-7,
    0.1,
    math.inf,
]


@cache
def edge_values(type):
    """Every value of a narrow integer."""
    if type in FLOATS:
        return [rounded(sign * real, type) for real in REALS for sign in (1, -1)] + [math.nan]
    width = width_of(type)
    # The last kind is halfway between two floats once it has been rounded to a wider float.
    near = [
        *range(9),
        *[2**bit + step for bit in (7, 16, 31, 32, width - 2, width - 1) if bit >= 0 for step in (-1, 0, 1)],
    ]
    near += [2**top + 2 ** (top - precision) + 1 for top, precision in [(12, 3), (30, 8), (60, 24)]]
    return sorted({sign * value % 2**width for value in near for sign in (1, -1)})


class Function:
    """Its text grows line by line. `scope` holds the values that can be used, each with its type."""

    def __init__(self, random, argument_types):
        self.random = random
        self.arguments = [(f"%a{index}", type) for index, type in enumerate(argument_types)]
        self.scope = self.arguments.copy()
        self.lines = []
        self.count = 0
        self.inputs = [edge_values(type) if "memref" not in type else [] for type in argument_types]

    def name(self):
        self.count += 1
        return f"%v{self.count}"

    def emit(self, text, *types):
        names = [self.name() for _ in types]
        self.lines.append(f"{', '.join(names)} = {text}" if names else text)
        self.scope += zip(names, types, strict=True)
        return names[0] if names else None

    def constant(self, type, value=None):
        if value is None:
            common = [0.0, -0.0, 1.0] if type in FLOATS else [0, 1, 2 ** width_of(type) - 1]
            value = self.random.choice(common if self.random.random() < 0.3 else edge_values(type))
        name = self.name()
        if type not in FLOATS:
            literal = signed(value % 2 ** width_of(type), width_of(type))
        elif math.isfinite(value):
            literal = f"{value:.20e}"
        else:
            literal = hex(float_bits(value, type))
        self.lines.append(f"{name} = arith.constant {literal} : {type}")
        return name

    def value(self, type, constant_odds=0.3):
        known = [name for name, each in self.scope if each == type]
        if not known or self.random.random() < constant_odds:
            return self.constant(type)
        return self.random.choice(known[-3:] if self.random.random() < 0.7 else known)

    def text(self, results):
        signature = ", ".join(f"{name}: {type}" for name, type in self.arguments)
        names, types = [", ".join(column) for column in zip(*results, strict=True)]
        return (
            f"func.func @f({signature}) -> ({types}) {{\n" + "\n".join(self.lines) + f"\nreturn {names} : {types}\n}}\n"
        )


def size(type):
    return {"f8E5M2": 8, "bf16": 16}.get(type) or width_of(type)


def cast(f, x, source, target):
    if "index" in (source, target):
        name = f.random.choice(["arith.index_cast", "arith.index_castui"] * 2 + ["index.casts", "index.castu"])
    elif size(source) == size(target):
        name = "arith.bitcast"
    elif (source in FLOATS) != (target in FLOATS):
        name = "arith." + f.random.choice(["fptosi", "fptoui"] if source in FLOATS else ["sitofp", "uitofp"])
    elif size(source) < size(target):
        name = "arith.extf" if source in FLOATS else f.random.choice(["arith.extsi", "arith.extui"])
    else:
        name = "arith.truncf" if source in FLOATS else "arith.trunci"
    f.emit(f"{name} {x}{f.random.choice(FLAGS) * (name == 'arith.trunci')} : {source} to {target}", target)


def can_cast(source, target):
    if "index" in (source, target):
        return source != target and source not in FLOATS and target not in FLOATS
    return source != target


def scalar_op(f, types, kinds):
    """One op on the newest value."""
    choose, (x, type) = f.random.choice, f.scope[-1]
    kind, targets = choose(kinds), [target for target in types if can_cast(type, target)]
    if kind == "cast" and targets:
        return cast(f, x, type, choose(targets))
    if kind == "select":
        chosen = choose(types) if type == "i1" else type
        condition = x if type == "i1" else f.value("i1", 0.1)
        return f.emit(f"arith.select {condition}, {f.value(chosen)}, {f.value(chosen)} : {chosen}", chosen)
    a, b = f.random.sample([x, f.value(type, 0.6)], 2)
    if kind == "compare" and type == "index" and f.random.random() < 0.7:
        return f.emit(f"index.cmp {choose(INTEGER_PREDICATES)}({a}, {b})", "i1")
    if kind == "compare":
        name, predicates = ("cmpf", FLOAT_PREDICATES) if type in FLOATS else ("cmpi", INTEGER_PREDICATES)
        return f.emit(f"arith.{name} {choose(predicates)}, {a}, {b} : {type}", "i1")
    if type in FLOATS:
        name = choose(list(ON_FLOATS)[:-2])
        return f.emit(f"{name} {x if name == 'arith.negf' or 'math' in name else f'{a}, {b}'} : {type}", type)
    if kind == "rare" and type != "index":
        name = choose([*ON_BITS, "arith.addui_extended", "arith.mulsi_extended", "arith.mului_extended"])
        if name in ON_BITS:
            return f.emit(f"{name} {x} : {type}", type)
        carries = "add" in name
        return f.emit(f"{name} {a}, {b} : {type}{', i1' * carries}", type, "i1" if carries else type)
    names = {
        "sum": ["add", "sub"],
        "product": ["mul", "divs", "divu"],
        "bits": ["and", "or", "xor"],
        "shift": ["shrs", "shl"],
    }
    name = choose(names.get(kind, list(INDEX_OPS)))
    if type == "index" and f.random.random() < 0.7:
        return f.emit(f"index.{name} {a}, {b}", type)
    flags = choose([*FLAGS, FLAGS[-1]]) * (INDEX_OPS[name] in WRAPPING)
    return f.emit(f"arith.{INDEX_OPS[name]} {a}, {b}{flags} : {type}", type)


def scalars(random):
    pool = random.choice(
        [
            ["i3"],
            ["i3", "i1"],
            INTEGERS,
            ["i1", "i3", "i4", "i8"],
            ["index", "i8", "i64", "i128"],
            ["index"],
            [*FLOATS, "i4", "i16", "i32", "i64"],
        ]
    )
    types = random.sample(pool, min(3, len(pool)))
    kinds = random.choices(
        ["cast", "cast", "select", "compare", "rare", "sum", "sum", "product", "bits", "shift", "any"], k=2
    )
    f = Function(random, [types[0], types[0]])
    f.inputs = [[*values, POISON] for values in f.inputs]
    if random.random() < 0.2:
        f.scope.append((f.constant(types[0]), types[0]))
    for _ in range(random.randint(2, 3)):
        scalar_op(f, types, kinds)
    return f, f.scope[-2:] if random.random() < 0.3 else f.scope[-1:]
