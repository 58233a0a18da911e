"""Random functions of loops, conditionals and branches."""

from audit.scalar_functions import Function, scalar_op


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
