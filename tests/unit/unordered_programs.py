"""Random programs of tasks and GPU work, each in two forms: stripped of its dependencies, and run in order."""

import re
from contextlib import contextmanager

WHOLE = "memref<4x4xi32>"
ROW = "memref<4xi32, strided<[?], offset: ?>>"
TOKENS = {"task": "!async.token", "gpu": "!gpu.async.token"}

# Text in <<...>> is for the asynchronous form, and what follows a | in there for the other.
HELPERS = f"""
func.func private @mix(%to: {ROW}, %from: {ROW}, %k: i32) {{
  affine.for %i = 0 to 4 {{
    %x = affine.load %from[%i] : {ROW}
    %y = affine.load %to[%i] : {ROW}
    %z = arith.muli %y, %k : i32
    %sum = arith.addi %x, %z : i32
    affine.store %sum, %to[%i] : {ROW}
  }}
  return
}}
func.func private @spawn(%to: {ROW}, %from: {ROW}, %k: i32) <<-> !async.token|>> {{
  <<%first = async.execute|scf.execute_region>> {{
    func.call @mix(%to, %from, %k) : ({ROW}, {ROW}, i32) -> ()
    <<async|scf>>.yield
  }}
  <<%second = async.execute|scf.execute_region>> {{
    func.call @mix(%from, %to, %k) : ({ROW}, {ROW}, i32) -> ()
    <<async|scf>>.yield
  }}
  return <<%first : !async.token|>>
}}
func.func private @clear(%row: {ROW}, %k: i32) {{
  <<%t = |>>gpu.memset <<async|>> %row, %k : {ROW}, i32
  return
}}
"""


class UnorderedProgram:
    """`kept` is the chance that an op has some dependencies, or that a wait stands somewhere, all the same."""

    def __init__(self, random, kept=0.0, statements=8):
        self.random, self.kept = random, kept
        self.visible, self.names, self.depth = [], 0, 0
        self.lines = [f"%c{number} = arith.constant {number} : index" for number in range(6)]
        self.visible += [(f"%c{number}", "index") for number in range(4)]
        self.lines += ["%box = memref.alloc() : memref<index>", "memref.store %c3, %box[] : memref<index>"]
        self.lines += ["%three = memref.load %box[] : memref<index>", "%none = arith.subi %three, %c3 : index"]
        buffers = [self.buffer() for _ in range(3)]
        self.statements(statements)
        for buffer in buffers:
            self.lines.append(
                f"affine.for %i = 0 to 4 {{ affine.for %j = 0 to 4 {{ %x = affine.load %{buffer[1:]}[%i, %j]"
            )
            self.lines.append(f": {WHOLE}  vector.print %x : i32 }} }}  memref.dealloc {buffer} : {WHOLE}")

    def text(self, in_order=False):
        text = "\n".join([HELPERS, "func.func @main() {", *self.lines, "return", "}"])
        return re.sub(r"<<(.*?)\|(.*?)>>(?!>)", rf"\{1 + in_order}", text)

    def fresh(self):
        self.names += 1
        return f"%v{self.names}"

    def define(self, text, type=None):
        name = self.fresh()
        self.lines.append(f"{name} = {text}")
        self.visible.append((name, type))
        return name

    def pick(self, type):
        return self.random.choice([name for name, found in self.visible if found == type][-5:])

    def some(self, kind):
        tokens = [name for name, found in self.visible if found == kind][-4:]
        return [token for token in tokens if self.random.random() < self.kept]

    def number(self):
        return self.define(f"arith.constant {2 * self.names + 1} : i32")

    @contextmanager
    def region(self, header, *arguments):
        outer, self.visible, self.depth = self.visible, [*self.visible, *arguments], self.depth + 1
        self.lines.append(header)
        yield
        self.visible, self.depth = outer, self.depth - 1

    def statements(self, most):
        kinds = [self.task] * 3 + [self.fill, self.copy, self.copy, self.kernel, self.access, self.call, self.wait]
        kinds += [self.loop, self.loop, self.rotation, self.spin, self.branch, self.scratch] * (self.depth < 2)
        kinds += [self.outer_task, self.choice, self.parallel] * (self.depth < 2)
        for _ in range(self.random.randint(1 + most // 3, most)):
            self.random.choice(kinds)()

    # Memory

    def buffer(self):
        buffer = self.define(f"memref.alloc() : {WHOLE}", WHOLE)
        self.lines.append(f"linalg.fill ins({self.number()} : i32) outs({buffer} : {WHOLE})")
        return buffer

    def row(self, buffer=None):
        at, is_column = self.pick("index"), self.random.random() < 0.15
        slice = f"[%c0, {at}] [4, 1]" if is_column else f"[{at}, %c0] [1, 4]"
        return self.define(f"memref.subview {buffer or self.pick(WHOLE)}{slice} [%c1, %c1] : {WHOLE} to {ROW}")

    def condition(self):
        return self.define(f"arith.cmpi ult, {self.pick('index')}, {self.random.choice(['%c1', '%three'])} : index")

    def choice(self):
        self.define(f"arith.select {self.condition()}, {self.pick(WHOLE)}, {self.pick(WHOLE)} : {WHOLE}", WHOLE)

    def mix(self):
        self.lines.append(f"func.call @mix({self.row()}, {self.row()}, {self.number()}) : ({ROW}, {ROW}, i32) -> ()")

    def access(self):
        place = f"{self.pick(WHOLE)}[{self.pick('index')}, {self.pick('index')}] : {WHOLE}"
        if self.random.random() < 0.5:
            self.lines.append(f"vector.print {self.define(f'memref.load {place}')} : i32")
        else:
            self.lines.append(f"memref.store {self.number()}, {place}")

    def scratch(self):
        outer, memref, token = self.visible.copy(), self.fresh(), self.fresh()
        self.lines.append(f"{memref}<<, {token}|>> = gpu.alloc <<async|>> host_shared () : {WHOLE}")
        self.device("memset", f"{memref}, {self.number()} : {WHOLE}, i32")
        self.visible.append((memref, WHOLE))
        self.depth += 1
        self.statements(3)
        self.depth -= 1
        self.device("dealloc", f"{memref} : {WHOLE}")
        self.visible = outer

    # Work

    def device(self, name, rest):
        token = self.fresh()
        self.lines.append(f"<<{token} = |>>gpu.{name} <<async [{', '.join(self.some('gpu'))}]|>> {rest}")
        self.visible.append((token, "gpu"))

    def fill(self):
        self.device("memset", f"{self.row()}, {self.number()} : {ROW}, i32")

    def copy(self):
        spare = self.define(f"memref.alloc() : {WHOLE}")
        through = self.row(spare)
        self.device("memcpy", f"{through}, {self.row()} : {ROW}, {ROW}")
        self.device("memcpy", f"{self.row()}, {through} : {ROW}, {ROW}")

    def kernel(self):
        row, number, ids = self.row(), self.number(), [self.fresh() for _ in range(14)]
        sizes = f"blocks({', '.join(ids[:3])}) in ({ids[3]} = %c1, {ids[4]} = %c1, {ids[5]} = %c1) "
        sizes += f"threads({', '.join(ids[6:9])}) in ({ids[9]} = %c4, {ids[10]} = %c1, {ids[11]} = %c1)"
        body = f"{ids[12]} = memref.load {row}[{ids[6]}] : {ROW}  {ids[13]} = arith.muli {ids[12]}, {number} : i32"
        self.device("launch", f"{sizes} {{ {body}  memref.store {ids[13]}, {row}[{ids[6]}] : {ROW}  gpu.terminator }}")

    def task(self, body=None):
        token = self.fresh()
        with self.region(f"<<{token} = async.execute [{', '.join(self.some('task'))}]|scf.execute_region>> {{"):
            (body or self.random.choice([self.mix, self.mix, self.access]))()
            self.lines.append("<<async|scf>>.yield }")
        self.visible.append((token, "task"))

    def outer_task(self):
        self.task(lambda: self.statements(3))

    def call(self):
        if self.random.random() < 0.3:
            return self.lines.append(f"func.call @clear({self.row()}, {self.number()}) : ({ROW}, i32) -> ()")
        token, arguments = self.fresh(), f"{self.row()}, {self.row()}, {self.number()}"
        self.lines.append(f"<<{token} = |>>func.call @spawn({arguments}) : ({ROW}, {ROW}, i32) -> (<<!async.token|>>)")
        return self.visible.append((token, "task"))

    def wait(self):
        self.lines += [f"<<async.await {token} : !async.token|>>" for token in self.some("task")]
        self.lines += [f"<<gpu.wait [{token}]|>>" for token in self.some("gpu")]

    # Control

    def bound(self):
        return self.random.choice(["%c0", "%c1", "%c3", "%c4", "%c4", "%three", "%three", "%none"])

    def indices(self, index):
        self.visible += [(index, "index")] * 2
        following = self.define(f"arith.addi {index}, %c1 : index")
        for value in (index, following):
            self.define(f"arith.remui {value}, {self.random.choice(['%c2', '%c2', '%c3', '%c4'])} : index", "index")
        return following

    def loop(self):
        index = self.fresh()
        with self.region(f"scf.for {index} = %c0 to {self.bound()} step %c1 {{"):
            self.indices(index)
            self.statements(4)
            self.lines.append("}")

    def rotation(self):
        result, index, carried = self.fresh(), self.fresh(), [self.fresh() for _ in range(self.random.randint(2, 3))]
        inits, types = [f"{name} = {self.pick(WHOLE)}" for name in carried], ", ".join([WHOLE] * len(carried))
        header = f"{result}:{len(carried)} = scf.for {index} = %c0 to {self.bound()} step %c1"
        with self.region(f"{header} iter_args({', '.join(inits)}) -> ({types}) {{", *[(c, WHOLE) for c in carried]):
            self.statements(3)
            last = self.random.choice([carried[0], carried[0], self.pick(WHOLE)])
            self.lines.append(f"scf.yield {', '.join([*carried[1:], last])} : {types} }}")
        self.visible.append((f"{result}#0", WHOLE))

    def spin(self):
        result, count, index = self.fresh(), self.fresh(), self.fresh()
        with self.region(f"{result} = scf.while ({count} = %c0) : (index) -> index {{"):
            self.statements(1)
            self.lines.append(
                f"scf.condition({self.define(f'arith.cmpi slt, {count}, {self.bound()} : index')}) {count}"
            )
        with self.region(f": index }} do {{ ^body({index}: index):"):
            following = self.indices(index)
            self.statements(3)
            self.lines.append(f"scf.yield {following} : index }}")

    def parallel(self):
        index, buffer = self.fresh(), self.pick(WHOLE)
        with self.region(f"scf.parallel ({index}) = (%c0) to (%c4) step (%c1) {{"):
            self.task(lambda: self.lines.append(f"memref.store {self.number()}, {buffer}[{index}, %c1] : {WHOLE}"))
            self.lines.append("}")

    def branch(self):
        with self.region(f"scf.if {self.condition()} {{"):
            self.statements(3)
        if self.random.random() < 0.5:
            with self.region("} else {"):
                self.statements(3)
        self.lines.append("}")
