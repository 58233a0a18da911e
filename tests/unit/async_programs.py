"""Writes random async programs whose output does not depend on the schedule.

Only the host prints: after a wait that cannot fail, whether the object is in the error state, and else its payload.
"""

from itertools import count

from hypothesis import strategies as st

TOKEN, VALUE, GROUP, NUMBER = "!async.token", "!async.value<i32>", "!async.group", "i32"
OBJECTS = (TOKEN, VALUE, GROUP)
BOX = f"!async.value<{VALUE}>"
CONSTANTS = "\n".join(
    [f"%c{n} = arith.constant {n} : index" for n in range(4)] + [f"%k{n} = arith.constant {n} : i32" for n in range(8)]
)


def typed(names, types):
    return f"{', '.join(names)} : {', '.join(types)}" if names else ""


def paired(names, types):
    return ", ".join(f"{name}: {type}" for name, type in zip(names, types, strict=True))


class Scope:
    """`role` is "host", "task" (which may suspend and fail) or "helper" (which may only start tasks)."""

    def __init__(self, role, depth, names, has_blocks):
        self.role, self.depth, self.names, self.has_blocks = role, depth, names, has_blocks

    def inner(self, role=None, has_blocks=False):
        names = {type: list(names) for type, names in self.names.items()}
        return Scope(role or self.role, self.depth - 1, names, has_blocks)


class Writer:
    def __init__(self, random):
        self.random = random
        self.numbers = count()
        self.functions = []
        self.lines = []

    def write(self, line):
        self.lines.append(line)

    def fresh(self, sigil="%v"):
        return f"{sigil}{next(self.numbers)}"

    def define(self, scope, types):
        names = [self.fresh() for _ in types]
        for name, type in zip(names, types, strict=True):
            scope.names[type].append(name)
        return names

    def assign(self, scope, types, text):
        """`text` was made before its results came into scope."""
        names = self.define(scope, types)
        self.write(f"{', '.join(names)} = {text}" if names else text)

    def temporary(self, text):
        name = self.fresh()
        self.write(f"{name} = {text}")
        return name

    def use(self, scope, type):
        return self.random.choice(scope.names[type][-4:])

    def uses(self, scope, types):
        return [self.use(scope, type) for type in types]

    def some_types(self):
        return self.random.choices([*OBJECTS, TOKEN, VALUE, NUMBER], k=self.random.randint(1, 3))

    def condition(self, scope, mask=None):
        bits = self.temporary(f"arith.andi {self.use(scope, NUMBER)}, %k{mask or self.random.choice([1, 2])} : i32")
        return self.temporary(f"arith.cmpi ne, {bits}, %k{mask or 0} : i32")

    def region(self, scope, terminator, types):
        """The text of some steps, and of a terminator that passes on `types`."""
        outer, self.lines = self.lines, []
        self.steps(scope)
        self.write(f"{terminator} {typed(self.uses(scope, types), types)}")
        text, self.lines = "\n".join(self.lines), outer
        return f"{{\n{text}\n}}"

    def steps(self, scope):
        kinds = [self.compute, self.select, self.group]
        kinds += {"host": [self.show] * 3, "task": [self.wait] * 4 + [self.check], "helper": []}[scope.role]
        if scope.depth > 0:
            kinds += [self.task] * 3 + [self.choose, self.switch, self.loop, self.repeat, self.blocks]
            kinds += [self.call, self.call_async, self.box]
            kinds += [self.branch, self.cycle, self.branch_table] * scope.has_blocks
        for _ in range(self.random.randint(0, 2 + scope.depth)):
            self.random.choice(kinds)(scope)

    def compute(self, scope):
        self.assign(scope, [NUMBER], f"arith.addi {self.use(scope, NUMBER)}, %k{self.random.randint(1, 7)} : i32")

    def select(self, scope):
        type = self.random.choice(OBJECTS)
        self.assign(
            scope, [type], f"arith.select {self.condition(scope)}, {', '.join(self.uses(scope, [type] * 2))} : {type}"
        )

    def group(self, scope):
        types = self.random.choices([TOKEN, VALUE], k=self.random.randint(0, 3))
        self.assign(scope, [GROUP], f"async.create_group %c{len(types)} : !async.group")
        for type in types:
            self.temporary(f"async.add_to_group {self.use(scope, type)}, {scope.names[GROUP][-1]} : {type}")

    def show(self, scope, name=None, type=None):
        type = type or self.random.choice(OBJECTS)
        name = name or self.use(scope, type)
        self.write(f"async.runtime.await {name} : {type}")
        failed = self.temporary(f"async.runtime.is_error {name} : {type}")
        self.write(f"vector.print {failed} : i1")
        if type == VALUE:
            payload = self.fresh()
            otherwise = f"{payload} = async.await {name} : {VALUE}\nscf.yield {payload} : i32"
            self.assign(scope, [NUMBER], f"scf.if {failed} -> i32 {{ scf.yield %k0 : i32 }} else {{ {otherwise} }}")
            self.write(f"vector.print {scope.names[NUMBER][-1]} : i32")

    def wait(self, scope):
        type = self.random.choice([*OBJECTS, VALUE])
        name = self.use(scope, type)
        text = f"async.await_all {name}" if type == GROUP else f"async.await {name} : {type}"
        self.assign(scope, [NUMBER] * (type == VALUE), text)

    def check(self, scope):
        self.write(f'cf.assert {self.condition(scope, mask=3)}, "unlucky"')

    def task(self, scope):
        inner = scope.inner("task")
        dependencies = ", ".join(self.uses(scope, [TOKEN] * self.random.randint(0, 2)))
        values = self.uses(scope, [VALUE] * self.random.randint(0, 2))
        operands = ", ".join(f"{value} as {self.define(inner, [NUMBER])[0]}: {VALUE}" for value in values)
        results = [VALUE] * self.random.randint(0, 2)
        body = self.region(inner, "async.yield", [NUMBER] * len(results))
        self.assign(
            scope, [TOKEN, *results], f"async.execute [{dependencies}] ({operands}) -> ({', '.join(results)}) {body}"
        )

    def box(self, scope):
        """A value travels as the payload of another."""
        box, content, payload = self.fresh(), self.fresh(), self.fresh()
        body = self.region(scope.inner("task"), "async.yield", [VALUE])
        self.write(f"{self.fresh()}, {box} = async.execute -> {BOX} {body}")
        body = f"{{ {payload} = async.await {content} : {VALUE}\nasync.yield {payload} : i32 }}"
        self.assign(scope, [TOKEN, VALUE], f"async.execute ({box} as {content}: {BOX}) -> {VALUE} {body}")

    def choose(self, scope):
        types, condition = self.some_types(), self.condition(scope)
        then, otherwise = (self.region(scope.inner(), "scf.yield", types) for _ in range(2))
        self.assign(scope, types, f"scf.if {condition} -> ({', '.join(types)}) {then} else {otherwise}")

    def flag(self, scope):
        return self.temporary(f"arith.remui {self.use(scope, NUMBER)}, %k3 : i32")

    def switch(self, scope):
        types, flag = self.some_types(), self.temporary(f"arith.index_cast {self.flag(scope)} : i32 to index")
        cases = [
            f"{label} {self.region(scope.inner(), 'scf.yield', types)}" for label in ("case 0", "case 1", "default")
        ]
        self.assign(scope, types, f"scf.index_switch {flag} -> {', '.join(types)} {' '.join(cases)}")

    def carried(self, scope, inner, types):
        return ", ".join(
            f"{name} = {self.use(scope, type)}" for name, type in zip(self.define(inner, types), types, strict=True)
        )

    def trips(self):
        return f"%k{self.random.randint(0, 3)}"

    def loop(self, scope):
        types, inner = self.some_types(), scope.inner()
        head = f"scf.for {self.define(inner, [NUMBER])[0]} = %k0 to {self.trips()} step %k1"
        head += f" iter_args({self.carried(scope, inner, types)}) -> ({', '.join(types)}) : i32"
        self.assign(scope, types, f"{head} {self.region(inner, 'scf.yield', types)}")

    def repeat(self, scope):
        inputs, results, before, after = self.some_types(), self.some_types(), scope.inner(), scope.inner()
        index, more, previous, following = (self.fresh() for _ in range(4))
        head = f"scf.while ({index} = %k0, {self.carried(scope, before, inputs)})"
        head += f" : (i32, {', '.join(inputs)}) -> (i32, {', '.join(results)})"
        test = f"{more} = arith.cmpi slt, {index}, {self.trips()} : i32\nscf.condition({more}) {index},"
        test = self.counted_region(before, test, results)
        arguments = f"{{\n^body({previous}: i32, {paired(self.define(after, results), results)}):"
        body = self.counted_region(
            after, f"{following} = arith.addi {previous}, %k1 : i32\nscf.yield {following},", inputs
        )
        self.assign(scope, [NUMBER, *results], f"{head} {test} do {arguments}{body[1:]}")

    def counted_region(self, scope, terminator, types):
        """As `region`, for a terminator that has named an i32 already."""
        operands, _, rest = self.region(scope, terminator, types).rpartition(" : ")
        return f"{operands} : i32, {rest}"

    def blocks(self, scope):
        types = self.some_types()
        body = self.region(scope.inner(has_blocks=True), "scf.yield", types)
        self.assign(scope, types, f"scf.execute_region -> ({', '.join(types)}) {body}")

    def edge(self, scope, label, types):
        return f"{label}({typed(self.uses(scope, types), types)})" if types else label

    def start_block(self, scope, label, types):
        self.write(f"{label}({paired(self.define(scope, types), types)}):" if types else f"{label}:")

    def fork(self, scope, edges, terminator):
        """Each edge goes to the join, straight or by way of a block of its own."""
        join, types = self.fresh("^b"), self.random.choice([[], self.some_types()])
        arms = [(self.fresh("^b"), self.random.choice([[], self.some_types()])) for _ in range(edges)]
        targets = [self.random.choice([arm, arm, (join, types)]) for arm in arms]
        self.write(terminator(*[self.edge(scope, *target) for target in targets]))
        for label, arguments in arms:  # some cannot be reached
            inner = scope.inner(has_blocks=True)
            self.start_block(inner, label, arguments)
            self.steps(inner)
            self.write(f"cf.br {self.edge(inner, join, types)}")
        self.start_block(scope, join, types)

    def branch(self, scope):
        self.fork(scope, 2, f"cf.cond_br {self.condition(scope)}, {{}}, {{}}".format)

    def branch_table(self, scope):
        self.fork(scope, 3, f"cf.switch {self.flag(scope)} : i32, [default: {{}}, 0: {{}}, 1: {{}}]".format)

    def cycle(self, scope):
        types, header, done = [NUMBER, *self.some_types()], self.fresh("^b"), self.fresh("^b")
        self.write(f"cf.br {header}({typed(['%k0', *self.uses(scope, types[1:])], types)})")
        inner = scope.inner(has_blocks=True)
        arguments = self.define(inner, types)
        self.write(f"{header}({paired(arguments, types)}):")
        self.steps(inner)
        index = self.temporary(f"arith.addi {arguments[0]}, %k1 : i32")
        more = self.temporary(f"arith.cmpi slt, {index}, {self.trips()} : i32")
        again, results = typed([index, *self.uses(inner, types[1:])], types), self.some_types()
        self.write(f"cf.cond_br {more}, {header}({again}), {self.edge(inner, done, results)}")
        self.start_block(scope, done, results)

    def function(self, scope, keyword, role, results, returned):
        """Gives the name, the type and the operands for a call. The function calls itself up to two times."""
        inputs, name = [NUMBER, *OBJECTS, *self.some_types()], self.fresh("@f")
        inner = Scope(role, scope.depth - 1, {type: [] for type in (*OBJECTS, NUMBER)}, True)
        arguments, type = self.define(inner, inputs), f"({', '.join(inputs)}) -> ({', '.join(results)})"
        recursion = f"""%deeper = arith.cmpi sgt, {arguments[0]}, %k0 : i32
          %less = arith.subi {arguments[0]}, %k1 : i32
          %again:{len(results)} = scf.if %deeper -> ({", ".join(results)}) {{
            %r:{len(results)} = {keyword}.call {name}({", ".join(["%less", *self.uses(inner, inputs[1:])])}) : {type}
            scf.yield {typed([f"%r#{n}" for n in range(len(results))], results)}
          }} else {{
            scf.yield {typed(self.uses(inner, results), results)}
          }}"""
        for index, result in enumerate(results):
            inner.names[result].append(f"%again#{index}")
        body = self.region(inner, f"{keyword}.return", returned)[1:]
        head = f"{keyword}.func {name}({paired(arguments, inputs)}) -> ({', '.join(results)})"
        self.functions.append(f"{head} {{\n{CONSTANTS}\n{recursion}{body}")
        return name, type, ", ".join([f"%k{self.random.choice([0, 0, 1, 2])}", *self.uses(scope, inputs[1:])])

    def call(self, scope):
        results = self.some_types()
        name, type, operands = self.function(
            scope, "func", "host" if scope.role == "host" else "helper", results, results
        )
        if self.random.random() < 0.5:
            self.assign(scope, results, f"func.call {name}({operands}) : {type}")
        else:
            callee = self.temporary(f"func.constant {name} : {type}")
            self.assign(scope, results, f"func.call_indirect {callee}({operands}) : {type}")

    def call_async(self, scope):
        results = self.random.choice([[TOKEN], [VALUE], [TOKEN, VALUE], [VALUE, VALUE]])
        name, type, operands = self.function(scope, "async", "task", results, [NUMBER] * results.count(VALUE))
        self.assign(scope, results, f"async.call {name}({operands}) : {type}")


def write_program(random, depth=3):
    writer = Writer(random)
    scope = Scope("host", depth, {TOKEN: ["%t"], VALUE: ["%v"], GROUP: ["%g"], NUMBER: ["%k1", "%k2"]}, True)
    writer.write(f"%t, %v = async.execute -> {VALUE} {{ async.yield %k5 : i32 }}")
    writer.write("%g = async.create_group %c0 : !async.group")
    writer.task(scope)
    writer.steps(scope)
    for type in OBJECTS:
        for name in scope.names[type][-3:]:
            writer.show(scope, name, type)
    return "\n".join([*writer.functions, "func.func @main() {", CONSTANTS, *writer.lines, "return", "}"])


programs = st.randoms(use_true_random=True).map(write_program)
