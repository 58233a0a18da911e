"""Random functions of affine maps, linearizations, and views of memrefs."""

import math

from audit.scalar_functions import Function
from audit.scalar_semantics import View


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
