"""Random functions of a few ops that feed each other, and meet constants at the edges of their types."""

import math
import struct
from functools import cache

from evaluator import (
    FLOAT_PREDICATES,
    FLOATS,
    INDEX_OPS,
    INTEGER_PREDICATES,
    ON_BITS,
    ON_FLOATS,
    POISON,
    WRAPPING,
    View,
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
            code, shift = {"f64": ("d", 0), "f32": ("f", 0), "bf16": ("f", 16), "f16": ("e", 0), "f8E5M2": ("e", 8)}[
                type
            ]
            literal = hex(int.from_bytes(struct.pack(">" + code, value), "big") >> shift)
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
    return size(source) != size(target) or (source in FLOATS) != (target in FLOATS)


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
            [*FLOATS, "i4", "i32", "i64"],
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


def small_index(f, constant_odds=0.25):
    return f.constant("index", f.random.randint(-2, 8)) if f.random.random() < constant_odds else f.value("index", 0)


def affine_expr(random, depth, has_dims=True):
    if depth == 0:
        return random.choice(["d0", "d1"] * has_dims + ["s0", "s0", str(random.randint(-4, 8))])
    lhs, operator = (
        affine_expr(random, depth - 1, has_dims),
        random.choice(["+", "+", "-", "*", "mod", "floordiv", "ceildiv"]),
    )
    if operator in "+-":
        return f"({lhs} {operator} {affine_expr(random, random.randrange(depth), has_dims)})"
    return f"({lhs} {operator} {random.choice(['s0', '2', '3', '4', '4', '8'] + ['-2'] * (operator == '*'))})"


def affine_map(f, count, operand):
    results = ", ".join(affine_expr(f.random, f.random.randint(0, 3)) for _ in range(count))
    return f"affine_map<(d0, d1)[s0] -> ({results})>({operand()}, {operand()})[%a0]"


def affine_maps(random):
    f = Function(random, ["index"] * 3)
    f.inputs = [[1, 2, 3, 4], *[[value % 2**64 for value in range(-9, 10)]] * 2]
    loops = random.randint(0, 2)
    for _ in range(loops):
        variable, outer = f.name(), lambda: f.value("index", 0)
        lower = random.choice([random.randint(-3, 4), random.randint(0, 1) * 4, f"max {affine_map(f, 2, outer)}"])
        upper = random.choice([random.randint(0, 9), random.randint(0, 9), f"min {affine_map(f, 2, outer)}"])
        f.emit(f"affine.for {variable} = {lower} to {upper} step {random.choice([1, 2, 4])} {{")
        f.scope.append((variable, "index"))
    dims = f.scope.copy()
    for _ in range(random.randint(1, 2)):
        name = random.choice(["apply", "apply", "min", "max"])
        operand = lambda: random.choice(dims[-3:])[0] if loops else small_index(f)  # noqa: B023, E731
        result = f.emit(
            f"affine.{name} {affine_map(f, 1 if name == 'apply' else random.randint(1, 3), operand)}", "index"
        )
        dims += [(result, "index")] * (name == "apply")
    f.emit(f'"test.observe"({result}) : (index) -> ()' + "\n}" * loops)
    return f, f.arguments[:1]


def linearizations(random):
    f = Function(random, ["index"] * 3)
    f.inputs = [[1, 2, 3], [0, 1, 2, 5], [0, 1, 3, 7, 13, 29, 2**64 - 3]]
    sizes = random.choices(["1", "2", "2", "3", "4", "6", "%a0"], k=3)
    for step in range(random.randint(2, 3)):
        count = random.randint(1, 3)
        basis = ", ".join([random.choice([size] * 3 + ["2", "4"]) for size in sizes[-count:]][random.random() < 0.3 :])
        if step == 0:
            joins = random.random() < 0.5
        if joins:
            indices = [name if random.random() < 0.8 else small_index(f) for name, _ in f.scope[-count:]]
            f.emit(
                f"affine.linearize_index {random.choice(['disjoint', ''])} [{', '.join(indices)}] by ({basis}) : index",
                "index",
            )
        else:
            f.emit(
                f"affine.delinearize_index {f.scope[-1][0]} into ({basis}) : {', '.join(['index'] * count)}",
                *["index"] * count,
            )
        joins = not joins
    return f, f.scope[-3:]


def statements(f, depth):
    for _ in range(f.random.randint(0, 2)):
        if depth and f.random.random() < 0.7:
            f.random.choice([conditional, conditional, counted_loop, while_loop, switch])(f, depth - 1)
        elif f.random.random() < 0.4:
            f.emit(f'"test.observe"({f.value("i3")}) : (i3) -> ()')
        else:
            f.scope.append(f.random.choice(f.scope))
            scalar_op(f, ["i3"], ["sum", "compare", "bits"])


def body(f, depth, count, arguments=(), ending="scf.yield"):
    outer = len(f.scope)
    f.scope += [(name, "i3") for name in arguments]
    statements(f, depth)
    ending = ending if ending == "scf.yield" else f"{ending}({f.value('i1', 0.1)})"
    values = ", ".join(f.value("i3", 0.15) for _ in range(count))
    f.emit(f"{ending} {values} : {', '.join(['i3'] * count)}" if count else ending)
    del f.scope[outer:]


def structured(f, opening, count, *parts):
    """Each part writes a region, or is the text between two."""
    f.emit(opening, *["i3"] * count)
    results = f.scope[len(f.scope) - count :]
    del f.scope[len(f.scope) - count :]
    for part in [*parts, "}"]:
        f.emit(part) if isinstance(part, str) else part()
    f.scope += results


def conditional(f, depth):
    count = f.random.randint(0, 2)
    opening = f"scf.if {f.value('i1', 0.1)} -> ({', '.join(['i3'] * count)}) {{"
    structured(
        f, opening, count, lambda: body(f, depth, count), "} else {", lambda: body(f, f.random.randint(0, depth), count)
    )


def switch(f, depth):
    key = f.emit(f"arith.index_cast {f.value('i3')} : i3 to index", "index")
    f.scope.pop()
    parts = [lambda: body(f, depth, 1), "} case -1 {", lambda: body(f, 0, 1), "} default {", lambda: body(f, 0, 1)]
    structured(f, f"scf.index_switch {key} -> i3 case 1 {{", 1, *parts)


def counted_loop(f, depth):
    names = [f.name() for _ in range(3)]
    start, end, step, first, second = [f.value("i3", odds) for odds in (0.6, 0.6, 0.9, 0.2, 0.2)]
    opening = f"scf.for {f.random.choice(['unsigned', ''])} {names[0]} = {start} to {end} step {step}"
    opening += f" iter_args({names[1]} = {first}, {names[2]} = {second}) -> (i3, i3) : i3 {{"
    structured(f, opening, 2, lambda: body(f, depth, 2, names))


def while_loop(f, depth):
    a, b, c, d = [f.name() for _ in range(4)]
    opening = f"scf.while ({a} = {f.value('i3')}, {b} = {f.value('i3')}) : (i3, i3) -> (i3, i3) {{"
    before, after = lambda: body(f, depth, 2, [a, b], "scf.condition"), lambda: body(f, 0, 2, [c, d])
    structured(f, opening, 2, before, f"}} do {{ ^body({c}: i3, {d}: i3):", after)


def control_flow(random):
    f = Function(random, ["i1", "i1", "i3", "i3"])
    while len(f.lines) < 6:
        statements(f, 2)
    return f, f.scope[-2:]


def branches(random):
    f, count = Function(random, ["i1", "i1", "i3", "i3"]), random.randint(2, 4)
    for block in range(count):

        def edge(block=block):
            target = random.randint(block + 1 if random.random() < 0.9 else 1, count)
            return f"^b{target}({f.value('i3', 0.2)} : i3)"

        if random.random() < 0.5:
            statements(f, 0)
        endings = [
            lambda: f"cf.br {edge()}",
            lambda: f"cf.cond_br {f.value('i1', 0.1)}, {edge()}, {edge()}",
            lambda: f"cf.switch {f.value('i3', 0.1)} : i3, [default: {edge()}, 1: {edge()}, 6: {edge()}]",
        ]
        f.emit(random.choice(endings)())
        f.scope = [*f.arguments, (f.name(), "i3")]
        f.emit(f"^b{block + 1}({f.scope[-1][0]}: i3):")
    return f, f.scope[-1:]


def memref_type(sizes, layout=None):
    suffix = f", strided<[{', '.join(map(str, layout[1:]))}], offset: {layout[0]}>" if layout else ""
    return f"memref<{''.join(f'{size}x' for size in sizes)}i8{suffix}>"


def product(*factors):
    return "?" if "?" in factors else math.prod(factors)


def views(random):
    """Each extent is static or hidden at random, and a hidden one may be given by a constant."""
    source = View(random.choice([0, 0, 2]), (4, 4), random.choice([(4, 1), (4, 1), (8, 2)]))

    def hidden(numbers):
        return [random.choice([number, number, "?"]) for number in numbers]

    def operands(known, numbers):
        names = {1: "%a0", 2: "%a1"}
        given = [
            n if k != "?" else random.choice([names.get(n), None]) or f.constant("index", n)
            for k, n in zip(known, numbers, strict=True)
        ]
        return f"[{', '.join(map(str, given))}]"

    real, sizes, layout = source.sizes, hidden(source.sizes), hidden([source.offset, *source.strides])
    f = Function(random, ["index", "index", memref_type(sizes, layout)])
    f.inputs = [[1, 2], [2, 1, 0], [source]]
    for _ in range(random.randint(1, 3)):
        (x, type), kind = f.scope[-1], random.choice(["subview", "subview", "reinterpret_cast", "cast", "transpose"])
        if kind == "cast":
            sizes, layout = hidden(real), [random.choice([extent, "?"]) for extent in layout]
            f.emit(f"memref.cast {x} : {type} to {memref_type(sizes, layout)}", memref_type(sizes, layout))
            continue
        if kind == "transpose":
            real, sizes, layout = real[::-1], sizes[::-1], [layout[0], layout[2], layout[1]]
            f.emit(
                f"memref.transpose {x} (i, j) -> (j, i) : {type} to {memref_type(sizes, layout)}",
                memref_type(sizes, layout),
            )
            continue
        cuts = [random.choice([(0, n, 1), (0, n, 1), (n // 2, (n + 1) // 2, 1), (0, (n + 1) // 2, 2)]) for n in real]
        starts, real, steps = zip(*cuts, strict=True)
        known_starts, sizes, known_steps = hidden(starts), hidden(real), hidden(steps)
        lists = [operands(*pair) for pair in [(known_starts, starts), (sizes, real), (known_steps, steps)]]
        if kind == "subview":
            terms = [
                layout[0],
                *[
                    0 if start == 0 else product(start, stride)
                    for start, stride in zip(known_starts, layout[1:], strict=True)
                ],
            ]
            layout = ["?" if "?" in terms else sum(terms), *map(product, layout[1:], known_steps)]
            text = f"memref.subview {x}{' '.join(lists)}"
        else:
            layout = [random.choice([known_starts[0], "?"]), *known_steps]
            offset = operands(known_starts[:1], starts[:1])
            text = f"memref.reinterpret_cast {x} to offset: {offset}, sizes: {lists[1]}, strides: {lists[2]}"
        f.emit(f"{text} : {type} to {memref_type(sizes, layout)}", memref_type(sizes, layout))
    x, type = f.scope[-1]
    f.emit(f"memref.dim {x}, {f.constant('index', random.randint(0, 1))} : {type}", "index")
    return f, f.scope[-2:]


def reshapes(random):
    real = random.choices([1, 2, 2, 3, 4, 6], k=random.randint(1, 3))
    sizes = [random.choice([size, "?"]) for size in real]
    f = Function(random, ["index", "index", memref_type(sizes)])
    f.inputs = [[2], [3], [View(0, tuple(real), tuple(math.prod(real[at + 1 :]) for at in range(len(real))))]]
    for _ in range(random.randint(2, 3)):
        (x, type), kind, groups = f.scope[-1], random.choice(["collapse", "collapse", "expand", "expand", "cast"]), []
        if kind == "cast":
            sizes, text = [random.choice([size, "?"]) for size in real], f"memref.cast {x}"
        elif kind == "collapse":
            for dim in range(len(real)):
                groups += [[*groups.pop(), dim]] if groups and random.random() < 0.6 else [[dim]]
            real, sizes = [[product(*[extents[dim] for dim in group]) for group in groups] for extents in (real, sizes)]
            text = f"memref.collapse_shape {x} {groups}"
        else:
            pairs = []
            for whole, known in zip(real, sizes, strict=True):
                factor = random.choice([n for n in (1, 2, 3) if whole % n == 0])
                parts = random.choice([[whole], [factor, whole // factor], [whole // factor, factor]])
                hides = random.choice([{0}, {len(parts) - 1}, {0, 1}]) if known == "?" else set()
                groups.append(list(range(len(pairs), len(pairs) + len(parts))))
                pairs += [(part, "?" if at in hides else part) for at, part in enumerate(parts)]
            real, sizes = zip(*pairs, strict=True)
            shape = [str(n) if k != "?" else {2: "%a0", 3: "%a1"}.get(n) or f.constant("index", n) for n, k in pairs]
            text = f"memref.expand_shape {x} {groups} output_shape [{', '.join(shape)}]"
        f.emit(f"{text} : {type} {'to' if kind == 'cast' else 'into'} {memref_type(sizes)}", memref_type(sizes))
    return f, f.scope[-1:]
