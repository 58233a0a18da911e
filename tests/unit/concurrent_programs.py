"""Random programs of tasks and GPU work, with no care taken to order them: many race, and some deadlock."""

from contextlib import contextmanager

CELLS = 6
MEMREF = f"memref<{CELLS}xi32>"
PART = "memref<2xi32, strided<[?], offset: ?>>"
TOKEN, VALUE, GPU = "!async.token", "!async.value<i32>", "!gpu.async.token"

HELPERS = f"""
func.func private @put(%m: {MEMREF}, %i: index, %x: i32) {{
  memref.store %x, %m[%i] : {MEMREF}
  return
}}
func.func private @spawn(%m: {MEMREF}, %i: index, %x: i32) -> {TOKEN} {{
  %t = async.execute {{
    func.call @put(%m, %i, %x) : ({MEMREF}, index, i32) -> ()
    async.yield
  }}
  return %t : {TOKEN}
}}
async.func private @around(%m: {MEMREF}, %i: index, %t: {TOKEN}) -> {TOKEN} {{
  %x = memref.load %m[%i] : {MEMREF}
  async.await %t : {TOKEN}
  memref.store %x, %m[%i] : {MEMREF}
  return
}}
"""


class ConcurrentProgram:
    """`opaque` adds conditions and bounds that are loaded from memory. `failing` adds assertions that may fail.

    `manual` adds tokens that are set by hand and groups of the wrong size. With `all_reached`, there is no dead code.
    """

    def __init__(self, random, opaque=False, failing=False, accesses=1.0, manual=False, all_reached=False):
        self.all_reached = all_reached
        self.random, self.opaque, self.failing, self.accesses, self.manual = random, opaque, failing, accesses, manual
        self.lines, self.visible, self.names, self.depth, self.tasks = [], [], 0, 0, 0

    def text(self):
        self.lines = [f"%c{number} = arith.constant {number} : index" for number in range(CELLS + 1)]
        self.visible = [(f"%c{number}", "index") for number in range(CELLS)]
        self.lines += ["%x = arith.constant 1 : i32", "%yes = arith.constant true", "%no = arith.constant false"]
        self.lines += ["%box = memref.alloc() : memref<index>", "memref.store %c2, %box[] : memref<index>"]
        self.lines += ["%two = memref.load %box[] : memref<index>"]
        self.lines += [f"%{name} = arith.cmpi {name}, %two, %c2 : index" for name in ("eq", "ne")]
        self.define(f"memref.alloc() : {MEMREF}", MEMREF)
        self.define(f"memref.alloc() : {MEMREF}", MEMREF)
        self.define("async.execute { async.yield }", TOKEN)
        self.define("gpu.wait async", GPU)
        self.statements(12)
        for name, type in self.visible if self.failing else ():
            if type in (TOKEN, VALUE):
                self.lines.append(f"async.runtime.await {name} : {type}")
                self.lines.append(f"vector.print {self.define(f'async.runtime.is_error {name} : {type}', 'i1')} : i1")
        return "\n".join([HELPERS, "func.func @main() {", *self.lines, "return", "}"])

    def fresh(self):
        self.names += 1
        return f"%v{self.names}"

    def define(self, text, type):
        name = self.fresh()
        self.lines.append(f"{name} = {text}")
        self.visible.append((name, type))
        return name

    def pick(self, type):
        return self.random.choice([name for name, found in self.visible if found == type][-6:])

    def some(self, type):
        return ", ".join(self.pick(type) for _ in range(self.random.randint(0, 4)))

    def condition(self):
        return self.random.choice([self.true(), self.random.choice(["%no", *["%ne"] * 2 * self.opaque])])

    def true(self):
        return self.random.choice(["%yes", *["%eq"] * 2 * self.opaque])

    @contextmanager
    def region(self, header, *arguments, results=()):
        outer, self.visible, self.depth = self.visible, [*self.visible, *arguments], self.depth + 1
        self.lines.append(header)
        yield
        self.visible, self.depth = [*outer, *results], self.depth - 1

    def statements(self, most):
        kinds = [self.wait, self.wait, self.gpu_wait, self.group, self.select, self.stream]
        kinds += [self.task, self.task, self.task, self.branch, self.loop, self.spin] * (self.depth < 3)
        kinds += [self.assertion] * 2 * (self.failing and self.tasks > 0) + [self.promise] * self.manual
        accesses = [self.load, self.load, self.store, self.update, self.call, self.copy, self.kernel, self.sweep]
        for _ in range(self.random.randint(most // 3, most)):
            self.random.choice(accesses if self.random.random() < 0.3 * self.accesses else kinds)()

    def load(self):
        self.define(f"memref.load {self.pick(MEMREF)}[{self.pick('index')}] : {MEMREF}", "i32")

    def store(self):
        self.lines.append(f"memref.store %x, {self.pick(MEMREF)}[{self.pick('index')}] : {MEMREF}")

    def update(self):
        place = f"{self.pick(MEMREF)}[{self.pick('index')}]"
        self.define(f"memref.atomic_rmw addi %x, {place} : (i32, {MEMREF}) -> i32", "i32")

    def part(self):
        slice = f"[%c{self.random.randrange(3)}] [2] [%c{self.random.randint(1, 3)}]"
        return self.define(f"memref.subview {self.pick(MEMREF)}{slice} : {MEMREF} to {PART}", PART)

    def sweep(self):
        self.lines.append(f"linalg.fill ins(%x : i32) outs({self.part()} : {PART})")

    def call(self):
        place = f"{self.pick(MEMREF)}, {self.pick('index')}"
        if self.random.random() < 0.5:
            self.define(f"func.call @spawn({place}, %x) : ({MEMREF}, index, i32) -> {TOKEN}", TOKEN)
        else:
            self.define(
                f"async.call @around({place}, {self.pick(TOKEN)}) : ({MEMREF}, index, {TOKEN}) -> {TOKEN}", TOKEN
            )

    def copy(self):
        self.define(f"gpu.memcpy async [{self.some(GPU)}] {self.part()}, {self.part()} : {PART}, {PART}", GPU)

    def kernel(self):
        token, ids = self.fresh(), [self.fresh() for _ in range(12)]
        sizes = f"blocks({', '.join(ids[:3])}) in ({ids[3]} = %c{self.random.choice([1, 1, 1, 2])}, {ids[4]} = %c1, "
        sizes += f"{ids[5]} = %c1) threads({', '.join(ids[6:9])}) in ({ids[9]} = %c2, {ids[10]} = %c1, {ids[11]} = %c1)"
        header = f"{token} = gpu.launch async [{self.some(GPU)}] {sizes} {{"
        with self.region(header, *[(ids[6], "index")] * 4, results=[(token, GPU)]):
            for _ in range(3):
                self.random.choice([self.load, self.load, self.store, lambda: self.lines.append("gpu.barrier")])()
            self.lines.append("gpu.terminator }")

    def stream(self):
        self.define(f"gpu.wait async [{self.some(GPU)}]", GPU)

    def gpu_wait(self):
        self.lines.append(f"gpu.wait [{self.some(GPU)}]")

    def wait(self):
        type = self.random.choice([type for _, type in self.visible if type in (TOKEN, VALUE)])
        if self.random.random() < 0.3 or (self.failing and not self.tasks and self.random.random() < 0.9):
            self.lines.append(f"async.runtime.await {self.pick(type)} : {type}")
        else:
            self.lines.append(f"{f'{self.fresh()} = ' * (type == VALUE)}async.await {self.pick(type)} : {type}")

    def assertion(self):
        self.lines.append(f'cf.assert {self.condition()}, "failed"')

    def select(self):
        self.define(f"arith.select {self.condition()}, {self.pick(TOKEN)}, {self.pick(TOKEN)} : {TOKEN}", TOKEN)

    def group(self):
        members = self.random.randint(0, 3)
        size = members + (self.manual and self.random.random() < 0.05)
        group = self.define(f"async.create_group %c{size} : !async.group", "!async.group")
        for _ in range(members):
            self.define(f"async.add_to_group {self.pick(TOKEN)}, {group} : {TOKEN}", "rank")
        wait = f"async.await_all {group}"
        self.lines.append(f"async.runtime.await {group} : !async.group" if self.failing and not self.tasks else wait)

    def promise(self):
        token = self.define(f"async.runtime.create : {TOKEN}", TOKEN)
        self.statements(2)
        self.lines += [f"async.runtime.set_available {token} : {TOKEN}"] * (self.random.random() < 0.9)

    def task(self):
        token, value = self.fresh(), self.fresh()
        given = f"({self.pick(VALUE)} as {self.fresh()}: {VALUE})" if (self.visible[-1][1] == VALUE) else ""
        header = f"{token}, {value} = async.execute [{self.some(TOKEN)}] {given} -> {VALUE} {{"
        self.tasks += 1
        with self.region(header, results=[(token, TOKEN), (value, VALUE)]):
            self.statements(4)
            self.lines.append("async.yield %x : i32 }")
        self.tasks -= 1

    def yielded(self, type, most=4):
        self.statements(most)
        self.lines.append(f"scf.yield {self.pick(type)} : {type} }}")

    def branch(self):
        result, type = self.fresh(), self.random.choice([TOKEN, GPU, MEMREF])
        with self.region(f"{result} = scf.if {self.true() if self.all_reached else self.condition()} -> {type} {{"):
            self.yielded(type)
        with self.region("else {", results=[(result, type)]):
            self.yielded(type, 0 if self.all_reached else 4)

    def bound(self):
        return self.random.choice(["%c1" if self.all_reached else "%c0", "%c2", "%c3", *["%two"] * 2 * self.opaque])

    def loop(self):
        result, index, carried, type = self.fresh(), self.fresh(), self.fresh(), self.random.choice([TOKEN, GPU])
        header = f"{result} = scf.for {index} = %c0 to {self.bound()} step %c1 iter_args({carried} = {self.pick(type)})"
        with self.region(f"{header} -> {type} {{", (index, "index"), (carried, type), results=[(result, type)]):
            self.yielded(type)

    def spin(self):
        result, count, index, goes_on = [self.fresh() for _ in range(4)]
        self.lines.append(f"{result} = scf.while ({count} = %c0) : (index) -> index {{")
        self.lines.append(f"{goes_on} = arith.cmpi slt, {count}, {self.bound()} : index")
        with self.region(f"scf.condition({goes_on}) {count} : index }} do {{ ^body({index}: index):", (index, "index")):
            self.statements(3)
            self.lines.append(f"scf.yield {self.define(f'arith.addi {index}, %c1 : index', 'next')} : index }}")
