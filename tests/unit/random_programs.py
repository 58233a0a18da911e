"""A Hypothesis strategy for random programs that are free of faults, and so have one right output.

`programs()` gives the text of a module whose `@main` prints what it computes with arithmetic, memory, calls and nested
control flow. With `tasks=True` it also hands work to tasks.
"""

from contextlib import contextmanager

from hypothesis import strategies as st

INTEGERS = {"i8": 8, "i32": 32, "i64": 64}
FLOATS = ["f32", "f64"]
NUMBERS = [*INTEGERS, *FLOATS]
CELLS = 4
MOST_DEPTH = 3

INTEGER_OPS = ["addi", "subi", "muli", "andi", "ori", "xori", "maxsi", "minsi", "maxui", "minui"]
DIVISIONS = ["divsi", "divui", "remsi", "remui", "ceildivsi", "ceildivui", "floordivsi"]
FLOAT_OPS = ["addf", "subf", "mulf", "divf", "maximumf", "minimumf"]
INTEGER_PREDICATES = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]
FLOAT_PREDICATES = ["oeq", "one", "olt", "oge", "ord", "ueq", "une", "ult", "uge", "uno"]


@st.composite
def programs(draw, tasks=False):
    return write_program(draw(st.randoms(use_true_random=True)), tasks)


def write_program(random, tasks=True):
    return _Writer(random, tasks).module()


class _Writer:
    def __init__(self, random, tasks):
        self.random = random
        self.tasks = tasks
        self.lines = []
        self.visible = []  # the name and type of each value in scope
        self.functions = []
        self.names = 0
        self.depth = 0

    def module(self):
        for number in range(self.random.randint(0, 2)):
            self.function(f"@helper{number}")
        self.lines.append("func.func @main() {")
        with self.scope():
            self.emit(f"%cells = memref.alloc() : memref<{CELLS}xi32>")
            self.emit(f"linalg.fill ins({self.value('i32')} : i32) outs(%cells : memref<{CELLS}xi32>)")
            self.statements(20)
            for name, type in self.visible[-6:]:
                self.show(name, type)
            self.emit("return")
        return "\n".join([*self.lines, "}", ""])

    def function(self, name):
        argument, result = self.random.choice(NUMBERS), self.random.choice(NUMBERS)
        self.lines.append(f"func.func private {name}(%cells: memref<{CELLS}xi32>, %x: {argument}) -> {result} {{")
        with self.scope(("%x", argument)):
            self.statements(6)
            self.emit(f"return {self.value(result)} : {result}")
        self.lines.append("}")
        self.functions.append((name, argument, result))

    # Text and scopes

    def emit(self, line):
        self.lines.append("  " * self.depth + line)

    def fresh(self):
        self.names += 1
        return f"%v{self.names}"

    def define(self, text, type):
        name = self.fresh()
        self.emit(f"{name} = {text}")
        self.visible.append((name, type))
        return name

    @contextmanager
    def scope(self, *arguments):
        outer = self.visible
        self.visible = [*outer, *arguments]
        self.depth += 1
        yield
        self.depth -= 1
        self.visible = outer

    def region(self, types, *arguments, terminator="scf.yield"):
        with self.scope(*arguments):
            self.statements(4)
            values = [self.value(type) for type in types]
            self.emit(f"{terminator} {', '.join(values)} : {', '.join(types)}" if types else terminator)

    # Values

    def value(self, type):
        """Mostly a recent one, so that patterns have chains to match."""
        known = [name for name, found in self.visible if found == type]
        if known and self.random.random() < 0.8:
            return self.random.choice(known[-4:])
        if type in FLOATS:
            return self.constant(self.random.choice([0.0, -0.0, 1.0, -1.0, 0.1, 2.5, 16777217.0]), type)
        if type == "i1":
            return self.constant(self.random.randint(0, 1), type)
        half = 1 << (INTEGERS[type] - 1)
        return self.constant(self.random.choice([0, 1, -1, 2, 3, 7, -half, half - 1]), type)

    def constant(self, number, type):
        return self.define(f"arith.constant {number} : {type}", type)

    def masked(self, type, mask):
        return self.define(f"arith.andi {self.value(type)}, {self.constant(mask, type)} : {type}", type)

    def small_index(self):
        if self.random.random() < 0.5:
            return self.constant(self.random.randrange(CELLS), "index")
        return self.define(f"arith.index_cast {self.masked('i32', CELLS - 1)} : i32 to index", "index")

    def show(self, name, type):
        if type in FLOATS:  # The sign of a NaN is not defined.
            is_nan = self.define(f"arith.cmpf uno, {name}, {name} : {type}", "i1")
            name = self.define(f"arith.select {is_nan}, {self.constant(-7.0, type)}, {name} : {type}", type)
        self.emit(f"vector.print {name} : {type}")

    # Statements

    def statements(self, most):
        kinds = [self.arithmetic] * 4 + [self.division, self.shift, self.comparison, self.select, self.cast]
        kinds += [self.comparison, self.output, self.output, self.load, self.store, self.call]
        if self.depth < MOST_DEPTH:
            kinds += [self.if_else, self.if_else, self.for_loop, self.while_loop, self.switch, self.blocks]
            kinds += [self.task] * 3 * self.tasks
        for _ in range(self.random.randint(most // 3, most)):
            self.random.choice(kinds)(self.random.choice(NUMBERS))

    def arithmetic(self, type):
        op = self.random.choice(FLOAT_OPS if type in FLOATS else INTEGER_OPS)
        self.define(f"arith.{op} {self.value(type)}, {self.value(type)} : {type}", type)

    def division(self, type):
        type = type if type in INTEGERS else "i32"
        divisor = self.define(f"arith.addi {self.masked(type, 7)}, {self.constant(1, type)} : {type}", type)
        self.define(f"arith.{self.random.choice(DIVISIONS)} {self.value(type)}, {divisor} : {type}", type)

    def shift(self, type):
        type = type if type in INTEGERS else "i8"
        op = self.random.choice(["shli", "shrsi", "shrui"])
        self.define(f"arith.{op} {self.value(type)}, {self.masked(type, 7)} : {type}", type)

    def comparison(self, type):
        op, predicates = ("cmpf", FLOAT_PREDICATES) if type in FLOATS else ("cmpi", INTEGER_PREDICATES)
        self.define(
            f"arith.{op} {self.random.choice(predicates)}, {self.value(type)}, {self.value(type)} : {type}", "i1"
        )
        if self.random.random() < 0.3:
            self.define(
                f"arith.{self.random.choice(['andi', 'ori', 'xori'])} {self.value('i1')}, {self.value('i1')} : i1", "i1"
            )

    def select(self, type):
        type = self.random.choice([type, type, "i1"])
        self.define(f"arith.select {self.value('i1')}, {self.value(type)}, {self.value(type)} : {type}", type)

    def cast(self, type):
        widths = {"i1": 1, **INTEGERS}
        source = self.random.choice([name for name in widths if name != type])
        if type in FLOATS:
            op = self.random.choice(["sitofp", "uitofp"])
        else:
            op = "trunci" if widths[source] > widths[type] else self.random.choice(["extsi", "extui"])
        self.define(f"arith.{op} {self.value(source)} : {source} to {type}", type)

    def output(self, type):
        self.show(self.value(type), type)

    def load(self, _):
        self.define(f"memref.load %cells[{self.small_index()}] : memref<{CELLS}xi32>", "i32")

    def store(self, _):
        self.emit(f"memref.store {self.value('i32')}, %cells[{self.small_index()}] : memref<{CELLS}xi32>")

    def call(self, _):
        if self.functions:
            name, argument, result = self.random.choice(self.functions)
            signature = f"(memref<{CELLS}xi32>, {argument}) -> {result}"
            self.define(f"func.call {name}(%cells, {self.value(argument)}) : {signature}", result)

    @contextmanager
    def op_with_regions(self, header, types):
        names = [self.fresh() for _ in types]
        self.emit(f"{', '.join(names)} = {header}" if names else header)
        yield
        self.emit("}")
        self.visible += zip(names, types, strict=True)

    def if_else(self, type):
        types = [type, self.random.choice([*NUMBERS, "i1"])][: self.random.randint(0, 2)]
        with self.op_with_regions(f"scf.if {self.value('i1')} -> ({', '.join(types)}) {{", types):
            self.region(types)
            self.emit("} else {")
            self.region(types)

    def for_loop(self, type):
        types = [type, self.random.choice(NUMBERS)][: self.random.randint(1, 2)]
        index, carried = self.fresh(), [(self.fresh(), type) for type in types]
        step = self.constant(self.random.randint(1, 2), "index")
        bounds = f"{index} = {self.small_index()} to {self.small_index()} step {step}"
        inits = ", ".join([f"{name} = {self.value(type)}" for name, type in carried])
        with self.op_with_regions(f"scf.for {bounds} iter_args({inits}) -> ({', '.join(types)}) {{", types):
            with self.scope():
                counter = self.define(f"arith.index_cast {index} : index to i32", "i32")
            self.region(types, (counter, "i32"), *carried)

    def while_loop(self, type):
        count, carried, inner_count, inner = [self.fresh() for _ in range(4)]
        start, one, limit = self.masked("i32", 3), self.constant(1, "i32"), self.constant(3, "i32")
        header = f"scf.while ({count} = {start}, {carried} = {self.value(type)}) : (i32, {type}) -> (i32, {type}) {{"
        with self.op_with_regions(header, ["i32", type]):
            with self.scope((count, "i32"), (carried, type)):
                self.statements(2)
                goes_on = self.define(f"arith.cmpi slt, {count}, {limit} : i32", "i1")
                self.emit(f"scf.condition({goes_on}) {count}, {self.value(type)} : i32, {type}")
            self.emit(f"}} do {{ ^body({inner_count}: i32, {inner}: {type}):")
            with self.scope((inner_count, "i32"), (inner, type)):
                self.statements(3)
                following = self.define(f"arith.addi {inner_count}, {one} : i32", "i32")
                self.emit(f"scf.yield {following}, {self.value(type)} : i32, {type}")

    def switch(self, type):
        with self.op_with_regions(f"scf.index_switch {self.small_index()} -> {type}", [type]):
            for case in self.random.sample(range(CELLS), self.random.randint(0, 2)):
                self.emit(f"case {case} {{")
                self.region([type])
                self.emit("}")
            self.emit("default {")
            self.region([type])

    def blocks(self, type):
        argument = self.fresh()
        with self.op_with_regions(f"scf.execute_region -> {type} {{", [type]), self.scope():
            self.emit(f"cf.cond_br {self.value('i1')}, ^side, ^join({self.value(type)} : {type})")
            self.emit("^side:")
            with self.scope():
                self.statements(3)
                self.emit(f"cf.br ^join({self.value(type)} : {type})")
            self.emit(f"^join({argument}: {type}):")
            self.region([type], (argument, type))

    def task(self, type):
        """It is awaited before anything else has an effect."""
        token, value = self.fresh(), self.fresh()
        self.emit(f"{token}, {value} = async.execute -> !async.value<{type}> {{")
        self.region([type], terminator="async.yield")
        self.emit("}")
        self.arithmetic(type)
        self.define(f"async.await {value} : !async.value<{type}>", type)
