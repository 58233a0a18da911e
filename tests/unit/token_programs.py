"""Random programs whose GPU tokens pass through loops, branches, calls and tasks, with the order that they mean.

Each statement is made as text and as a Python function that plays it, over sets of finished work held as masks.
"""

TOKEN = "!gpu.async.token"
MEMORY = "memref<1xi32>"
MOST_WORK = 64  # the bits of a mask


class Device:
    """Prints what tests/unit/mgpu_stand_in.c does."""

    def __init__(self):
        self.lines = []
        self.awaited = 0

    def work(self, number, after):
        before = after | self.awaited
        self.lines.append(f"{number} after {before}")
        return before | 1 << len(self.lines) - 1


def union(values, names):
    covered = 0
    for name in names:
        covered |= values[name]
    return covered


class Program:
    """`@name`, and the functions that it calls. One that is `flat` has a single block."""

    def __init__(self, rng, name, flat=False):
        self.rng = rng
        self.name = name
        self.count = 0
        self.functions = []
        self.kinds = [self.work] * 5 + [self.join, self.block_host]
        if not flat:
            self.kinds += [self.loop, self.loop_while, self.choice, self.select, self.call, self.task]
        text, self.play, tokens = self.block([], 0, rng.randint(2, 12))
        self.awaited = tokens if flat else self.some(tokens)
        self.function(f"@{name}()", f"{text}gpu.wait [{', '.join(self.awaited)}]\nreturn")

    @property
    def text(self):
        return "".join(self.functions)

    def output(self):
        """None if it does too much work."""
        device, values = Device(), {}
        self.play(device, values)
        awaited = device.awaited | union(values, self.awaited)
        return [*device.lines, f"awaited {awaited}, alive 0"] if len(device.lines) <= MOST_WORK else None

    def function(self, signature, body):
        constants = "".join(f"%c{index} = arith.constant {index} : index\n" for index in range(4))
        constants += "%True = func.call @opaque_true() : () -> i1\n"
        constants += "%true = arith.constant true\n%False = arith.xori %True, %true : i1\n"
        self.functions.append(f"func.func {signature} {{\n{constants}%m = memref.alloca() : {MEMORY}\n{body}\n}}\n")

    def fresh(self):
        self.count += 1
        return f"%t{self.count}"

    def some(self, tokens):
        return [self.rng.choice(tokens) for _ in range(self.rng.choice([0, 1, 1, 1, 2, 3]))] if tokens else []

    def block(self, tokens, depth, length):
        tokens, texts, steps = list(tokens), [], []
        for _ in range(length):
            kind = self.rng.choice(self.kinds if depth < 2 else self.kinds[:7]) if tokens else self.work
            text, step, made = kind(tokens, depth + 1)
            texts.append(text + "\n")
            steps.append(step)
            tokens += made

        def play(device, values):
            for step in steps:
                step(device, values)

        return "".join(texts), play, tokens

    def body(self, tokens, depth, count):
        """A block, and `count` tokens for it to give."""
        text, play, tokens = self.block(tokens, depth, self.rng.randint(0, 3))
        given = [self.rng.choice(tokens[-4:]) for _ in range(count)]

        def run(device, values):
            play(device, values)
            return [values[name] for name in given]

        return text, f"{', '.join(given)} : {', '.join([TOKEN] * count)}", run

    def work(self, tokens, depth):
        after, name, number = self.some(tokens), self.fresh(), self.count
        text = f"{name}_k = arith.constant {number} : i32\n"
        text += f"{name} = gpu.memset async [{', '.join(after)}] %m, {name}_k : {MEMORY}, i32"
        return text, lambda device, values: values.update({name: device.work(number, union(values, after))}), [name]

    def join(self, tokens, depth):
        after, name = self.some(tokens), self.fresh()
        text = f"{name} = gpu.wait async [{', '.join(after)}]"
        return text, lambda device, values: values.update({name: union(values, after)}), [name]

    def block_host(self, tokens, depth):
        after = self.some(tokens)

        def step(device, values):
            device.awaited |= union(values, after)

        return f"gpu.wait [{', '.join(after)}]", step, []

    def repeat(self, tokens, depth):
        trips, first = self.rng.randint(0, 3), [self.rng.choice(tokens) for _ in range(2)]
        carried, results = [self.fresh(), self.fresh()], [self.fresh(), self.fresh()]
        text, given, run = self.body(tokens + carried, depth, 2)

        def step(device, values):
            current = [values[name] for name in first]
            for _ in range(trips):
                current = run(device, {**values, **dict(zip(carried, current, strict=True))})
            values.update(zip(results, current, strict=True))

        return trips, first, carried, results, text, given, step

    def loop(self, tokens, depth):
        trips, first, carried, results, body, given, step = self.repeat(tokens, depth)
        text = f"{', '.join(results)} = scf.for {carried[0]}_i = %c0 to %c{trips} step %c1 "
        text += f"iter_args({carried[0]} = {first[0]}, {carried[1]} = {first[1]}) -> ({TOKEN}, {TOKEN}) "
        return text + f"{{\n{body}scf.yield {given}\n}}", step, results

    def loop_while(self, tokens, depth):
        trips, first, (a, b), results, body, given, step = self.repeat(tokens, depth)
        types = f"index, {TOKEN}, {TOKEN}"
        text = f"""{a}_n, {", ".join(results)} = scf.while ({a}_i = %c0, {a}_x = {first[0]}, {a}_y = {first[1]})
            : ({types}) -> ({types}) {{
          {a}_more = arith.cmpi ult, {a}_i, %c{trips} : index
          scf.condition({a}_more) {a}_i, {a}_x, {a}_y : {types}
        }} do {{
        ^bb0({a}_j: index, {a}: {TOKEN}, {b}: {TOKEN}):
          {body}{a}_next = arith.addi {a}_j, %c1 : index
          scf.yield {a}_next, {given.partition(" : ")[0]} : {types}
        }}"""
        return text, step, results

    def choice(self, tokens, depth):
        taken, name = self.rng.random() < 0.5, self.fresh()
        arms = [self.body(tokens, depth, 1) for _ in range(2)]
        regions = " else ".join(f"{{\n{text}scf.yield {given}\n}}" for text, given, _ in arms)
        text = f"{name} = scf.if %{taken} -> {TOKEN} {regions}"
        return text, lambda device, values: values.update({name: arms[not taken][2](device, values)[0]}), [name]

    def select(self, tokens, depth):
        taken, name, options = self.rng.random() < 0.5, self.fresh(), [self.rng.choice(tokens) for _ in range(2)]
        text = f"{name} = arith.select %{taken}, {', '.join(options)} : {TOKEN}"
        return text, lambda device, values: values.update({name: values[options[not taken]]}), [name]

    def call(self, tokens, depth):
        passed, parameter, name = self.rng.choice(tokens), self.fresh(), self.fresh()
        callee = f"@{self.name}_{self.count}"
        text, given, run = self.body([parameter], depth, 1)
        self.function(f"{callee}({parameter}: {TOKEN}) -> {TOKEN}", f"{text}return {given}")
        text = f"{name} = func.call {callee}({passed}) : ({TOKEN}) -> {TOKEN}"
        return text, lambda device, values: values.update({name: run(device, {parameter: values[passed]})[0]}), [name]

    def task(self, tokens, depth):
        """It is awaited at once, so that the output has one order."""
        name = self.fresh()
        text, given, run = self.body(tokens, depth, 1)
        text = f"{name}_done, {name}_value = async.execute -> !async.value<{TOKEN}> {{\n{text}async.yield {given}\n}}\n"
        text += f"{name} = async.await {name}_value : !async.value<{TOKEN}>"
        return text, lambda device, values: values.update({name: run(device, values)[0]}), [name]
