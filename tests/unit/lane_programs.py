"""Random kernels and loops. Most are free of faults, and the rest have a race or an access out of bounds."""

SIZE = 96
INTEGER_OPS = ["addi", "subi", "muli", "andi", "ori", "xori", "shli", "shrsi", "shrui", "maxsi", "minui"]
DIVISIONS = ["divsi", "divui", "remsi", "remui", "ceildivsi", "floordivsi"]
FLOAT_OPS = ["addf", "subf", "mulf", "divf", "maximumf", "minnumf"]
MEMORY = {"i32": "memref<96xi32>", "f32": "memref<96xf32>"}
TILE = "memref<96xf32, #gpu.address_space<workgroup>>"


class Writer:
    def __init__(self, random, threads):
        self.random = random
        self.threads = threads  # in a block; 0 in a parallel loop
        self.lines = []
        self.values = {"i32": ["%seed"], "f32": ["%real"]}
        self.count = 0

    def emit(self, text, type=None):
        self.count += 1
        self.lines.append(f"%v{self.count} = {text}")
        if type in self.values:
            self.values[type].append(f"%v{self.count}")
        return f"%v{self.count}"

    def pick(self, type):
        return self.random.choice(self.values[type][-6:])

    def rarely(self):
        return self.random.random() < 0.03

    def any_index(self, size=SIZE):
        limit = self.emit(f"arith.constant {size + self.rarely()} : i32")
        number = self.emit(f"arith.remui {self.pick('i32')}, {limit} : i32")
        return self.emit(f"arith.index_cast {number} : i32 to index")

    def own_index(self):
        return self.any_index() if self.rarely() else "%me"

    def condition(self):
        if self.random.random() < 0.5:
            test = self.random.choice(["slt", "ugt", "ne"])
            return self.emit(f"arith.cmpi {test}, {self.pick('i32')}, {self.pick('i32')} : i32")
        test = self.random.choice(["olt", "uge", "one", "uno"])
        return self.emit(f"arith.cmpf {test}, {self.pick('f32')}, {self.pick('f32')} : f32")

    def region(self, depth, type, given=None):
        outer = {name: list(values) for name, values in self.values.items()}
        if given:
            self.values[type].append(given)
        self.statements(self.random.randrange(1, 4), depth + 1)
        self.lines.append(f"scf.yield {self.pick(type)} : {type} }}")
        self.values = outer

    def statements(self, count, depth=0):
        kinds = [self.arithmetic] * 4 + [self.conversion, self.load, self.store, self.atomic, self.private, self.call]
        kinds += [self.vectors, self.print, self.masked, self.products, self.shared_store, self.scratch, self.nest]
        kinds += [self.branch, self.loop, self.view] if depth < 3 else []
        kinds += [self.exchange, self.collective] * 2 if self.threads and (not depth or self.rarely()) else []
        for _ in range(count):
            self.random.choice(kinds)(self.random.choice(["i32", "f32"]), depth)

    def arithmetic(self, type, depth):
        name, rhs = self.random.choice(FLOAT_OPS if type == "f32" else INTEGER_OPS + DIVISIONS), self.pick(type)
        if name in DIVISIONS and not self.rarely():
            rhs = self.emit(f"arith.ori {rhs}, %two : i32")
        self.emit(f"arith.{name} {self.pick(type)}, {rhs} : {type}", type)

    def conversion(self, type, depth):
        cast, source = ("sitofp", "i32") if type == "f32" else ("fptosi", "f32")
        choices = [
            f"arith.{cast} {self.pick(source)} : {source} to {type}",
            f"arith.select {self.condition()}, {self.pick(type)}, {self.pick(type)} : {type}",
        ]
        self.emit(self.random.choice(choices), type)

    def load(self, type, depth):
        name, index = ("in", self.any_index()) if self.random.random() < 0.5 else ("out", self.own_index())
        self.emit(f"memref.load %{name}_{type}[{index}] : {MEMORY[type]}", type)

    def store(self, type, depth):
        self.lines.append(f"memref.store {self.pick(type)}, %out_{type}[{self.own_index()}] : {MEMORY[type]}")

    def view(self, type, depth):
        part = f"memref<2x{type}, strided<[1], offset: ?>>"
        view = self.emit(f"memref.subview %in_{type}[{self.any_index(SIZE - 1)}] [2] [1] : {MEMORY[type]} to {part}")
        self.emit(f"memref.load {view}[{self.any_index(2)}] : {part}", type)

    def atomic(self, type, depth):
        kind = "addf" if type == "f32" else self.random.choice(["addi", "addi", "maxs"])
        cell = self.emit(f"arith.constant {self.random.randrange(4, 9)} : index")
        operands = f"{self.pick(type)}, %sum_{type}[{self.random.choice([cell, self.any_index(5)])}]"
        used = type if self.random.random() < 0.2 else None
        name = f"%old{self.count}"
        generic = f"""memref.generic_atomic_rmw %sum_{type}[{cell}] : {MEMORY[type]} {{ ^bb0({name}: {type}):
            {name}new = arith.sub{type[0]} {self.pick(type)}, {name} : {type}
            memref.atomic_yield {name}new : {type} }}"""
        named = f"memref.atomic_rmw {kind} {operands} : ({type}, {MEMORY[type]}) -> {type}"
        self.emit(self.random.choice([named, named, generic]), used)

    def private(self, type, depth):
        cells = self.emit(f"memref.alloca() : memref<3x{type}>")
        self.lines.append(f"memref.store {self.pick(type)}, {cells}[{self.any_index(3)}] : memref<3x{type}>")
        self.emit(f"memref.load {cells}[{self.any_index(3)}] : memref<3x{type}>", type)

    def vectors(self, type, depth):
        pair, cells = f"vector<2x{type}>", self.emit("memref.alloca() : memref<16xi8>")
        loaded = self.emit(f"vector.load %in_{type}[{self.any_index(SIZE - 1)}] : {MEMORY[type]}, {pair}")
        mixed = self.emit(f"vector.insert {self.pick(type)}, {loaded}[0] : {type} into {pair}")
        swapped = self.emit(f"vector.shuffle {mixed}, {loaded} [2, 0] : {pair}, {pair}")
        view = self.emit(f"memref.view {cells}[%c0][] : memref<16xi8> to memref<4x{type}>")
        self.lines.append(f"vector.transfer_write {swapped}, {view}[{self.any_index(3)}] : {pair}, memref<4x{type}>")
        again = self.emit(f"vector.transfer_read {view}[%c1], {self.pick(type)} : memref<4x{type}>, {pair}")
        self.emit(f"vector.reduction <add>, {again} : {pair} into {type}", type)

    def masked(self, type, depth):
        four, mask = f"vector<4x{type}>", self.emit(f"vector.create_mask {self.any_index(5)} : vector<4xi1>")
        other = self.emit(f"vector.broadcast {self.pick(type)} : {type} to {four}")
        source, types = f"%in_{type}[{self.any_index()}]", f"vector<4xi1>, {four} into {four}"
        read = f"vector.transfer_read {source}, {self.pick(type)}"
        steps = self.emit("vector.step : vector<4xindex>")
        choices = [
            f"{read}, {mask} : {MEMORY[type]}, {four}",
            f"vector.mask {mask} {{ {read} : {MEMORY[type]}, {four} }} : vector<4xi1> -> {four}",
            f"vector.maskedload %in_{type}[{self.any_index(SIZE - 3)}], {mask}, {other} : {MEMORY[type]}, {types}",
            f"vector.gather %in_{type}[%c1][{steps}], {mask}, {other} : {MEMORY[type]}, vector<4xindex>, {types}",
        ]
        loaded, first = (
            self.emit(self.random.choice(choices)),
            self.emit(f"vector.create_mask {self.any_index(2)} : vector<4xi1>"),
        )
        self.lines.append(
            f"vector.maskedstore %out_{type}[%me], {first}, {loaded} : {MEMORY[type]}, vector<4xi1>, {four}"
        )
        total = f"vector.reduction <add>, {loaded} : {four} into {type}"
        self.emit(f"vector.mask {mask} {{ {total} }} : vector<4xi1> -> {type}", type)

    def products(self, type, depth):
        rows, pair, square = f"memref<8x12x{type}>", f"vector<2x{type}>", f"vector<2x2x{type}>"
        matrix = self.emit(f"memref.expand_shape %in_{type} [[0, 1]] output_shape [8, 12] : {MEMORY[type]} into {rows}")
        layout = self.random.choice(["(j, i)>", "(i, j)>", "(0, i)>, in_bounds = [true, false]"])
        corner = f"{matrix}[{self.any_index(8)}, {self.any_index(12)}], {self.pick(type)}"
        read = self.emit(
            f"vector.transfer_read {corner} {{permutation_map = affine_map<(i, j) -> {layout}}} : {rows}, {square}"
        )
        row = self.emit(f"vector.extract {read}[1] : {pair} from {square}")
        outer = self.emit(f"vector.outerproduct {row}, {row}, {read} : {pair}, {pair}")
        turned = self.emit(f"vector.transpose {outer}, [1, 0] : {square} to {square}")
        maps = ", ".join(
            f"affine_map<(i, j, k) -> ({each})>" for each in ("i, k", "j, k", self.random.choice(["i, j", "j, i"]))
        )
        traits = f'{{indexing_maps = [{maps}], iterator_types = ["parallel", "parallel", "reduction"]}}'
        product = self.emit(f"vector.contract {traits} {read}, {turned}, {outer} : {square}, {square} into {square}")
        sums = self.emit(f"vector.multi_reduction <add>, {product}, {row} [0] : {square} to {pair}")
        self.emit(f"vector.extract {sums}[1] : {type} from {pair}", type)

    def shared_store(self, type, depth):
        value = self.pick("i32") if self.rarely() else "%two"
        shift = f"affine_map<()[i] -> (i + {self.random.randrange(9, 90)})>"
        cell = self.emit(f"affine.apply {shift}()[{self.any_index(3)}]")
        self.lines.append(f"memref.store {value}, %sum_i32[{cell}] : {MEMORY['i32']}")

    def scratch(self, type, depth):
        small, part = f"memref<2x{type}>", f"memref<2x{type}, strided<[1], offset: ?>>"
        cells = self.emit(f"memref.alloc() : {small}")
        view = self.emit(f"memref.subview %in_{type}[{self.any_index(SIZE - 1)}] [2] [1] : {MEMORY[type]} to {part}")
        fill = f"linalg.fill ins({self.pick(type)} : {type}) outs({cells} : {small})"
        self.lines.append(self.random.choice([fill, f"memref.copy {view}, {cells} : {part} to {small}"]))
        self.lines.append(f"linalg.add ins({view}, {cells} : {part}, {small}) outs({cells} : {small})")
        free = f"memref.dealloc {cells} : {small}"
        self.lines.append(free if self.rarely() else "")
        self.emit(f"memref.load {cells}[{self.any_index(2)}] : {small}", type)
        self.lines.append(free)

    def nest(self, type, depth):
        cells, index = self.emit(f"memref.alloca() : memref<4x{type}>"), f"%inner{self.count}"
        self.lines.append(f"scf.for {index} = %c0 to {self.any_index(5)} step %c1 {{")
        self.lines.append(f"memref.store {self.pick(type)}, {cells}[{index}] : memref<4x{type}> }}")
        self.emit(f"memref.load {cells}[%c1] : memref<4x{type}>", type)

    def print(self, type, depth):
        self.lines.append(f"vector.print {self.pick(type)} : {type}")

    def call(self, type, depth):
        self.emit(f"func.call @steps({self.pick('i32')}) : (i32) -> i32", "i32")

    def branch(self, type, depth):
        result = self.emit(f"scf.if {self.condition()} -> {type} {{")
        self.region(depth, type)
        self.lines.append("else {")
        self.region(depth, type)
        self.values[type].append(result)

    def loop(self, type, depth):
        end, name = self.any_index(4), f"%loop{self.count}"
        carried = f"iter_args({name} = {self.pick(type)}) -> {type}"
        result = self.emit(f"scf.for {name}i = %c0 to {end} step %c1 {carried} {{")
        self.region(depth, type, name)
        self.values[type].append(result)

    def exchange(self, type, depth):
        self.lines += [f"memref.store {self.pick('f32')}, %tile[%tx] : {TILE}", "" if self.rarely() else "gpu.barrier"]
        self.emit(f"memref.load %tile[{self.any_index(self.threads)}] : {TILE}", "f32")
        self.lines.append("" if self.rarely() else "gpu.barrier")

    def collective(self, type, depth):
        value = self.pick(type)
        if self.random.random() < 0.5:
            name = f"%side{self.count}"
            region = f"""^bb0({name}a: {type}, {name}b: {type}):
                {name} = arith.sub{type[0]} {name}a, {name}b : {type}
                gpu.yield {name} : {type}"""
            forms = [
                f"all_reduce add {value} {{}}",
                f"all_reduce {value} {{ {region} }}",
                f"subgroup_reduce add {value}",
            ]
            reduce = "gpu." + self.random.choice(forms)
            self.emit(f"{reduce} : ({type}) -> {type}", type)
            return
        mode, name = self.random.choice(["xor", "up", "down", "idx"]), f"%shuffled{len(self.lines)}"
        self.lines.append(f"{name}:2 = gpu.shuffle {mode} {value}, %two, %width : {type}")
        self.values[type].append(f"{name}#0")


def _parameters():
    return ", ".join(f"%{name}_{type}: {MEMORY[type]}" for type in MEMORY for name in ("in", "out", "sum"))


def loop_nest(random):
    """Loops whose iterations may depend on each other, also through two views of the same bytes."""
    depth = random.randrange(1, 4)
    names = ["%i", "%j", "%k"][:depth]
    memrefs = ["%out_i32", "%out_i32", "%in_i32", "%low", "%high"]

    def element():
        terms = [f"{name} * {random.choice([0, 1, 4**axis, 4**axis, 4**axis])}" for axis, name in enumerate(names)]
        return f"{random.choice(memrefs)}[{' + '.join(terms)} + {random.choice([0, 0, 1, 33])}] : {MEMORY['i32']}"

    loops = []
    for axis, name in enumerate(names):
        triangle = f"affine.for {name} = 0 to affine_map<(i) -> (i + 1)>({names[axis - 1]}) {{"
        forms = [*[f"affine.for {name} = 0 to 4 {{"] * 3, f"affine.parallel ({name}) = (0) to (4) {{"]
        loops.append(random.choice(forms + [triangle] * (axis > 0)))
    return f"""func.func @main({_parameters()}) {{
      %c0 = arith.constant 0 : index
      %shift = arith.constant {random.choice([0, 4, 384])} : index
      %bytes = memref.alloc() : memref<768xi8>
      %low = memref.view %bytes[%c0][] : memref<768xi8> to {MEMORY["i32"]}
      %high = memref.view %bytes[%shift][] : memref<768xi8> to {MEMORY["i32"]}
      memref.copy %sum_i32, %low : {MEMORY["i32"]} to {MEMORY["i32"]}
      {" ".join(loops)}
        %x = affine.load {element()}
        %y = affine.load {element()}
        %z = arith.subi %x, %y : i32
        affine.store %z, {element()}
      {"}" * depth}
      memref.copy %high, %sum_i32 : {MEMORY["i32"]} to {MEMORY["i32"]}
      return
    }}"""


def pipeline(random):
    """Subgroups multiply tiles that copies bring into two stages of shared memory. A wait or barrier may be amiss."""
    stages, tile = "memref<2x64xf32, #gpu.address_space<workgroup>>", '!gpu.mma_matrix<4x4xf32, "{}Op">'.format
    wait = f"nvgpu.device_async_wait %group {{numGroups = {random.choice([0, 1, 1, 1, 2])} : i32}}"
    steps = random.choice([[wait, "gpu.barrier"]] * 4 + [["gpu.barrier", wait], [wait]])
    layout = f"{{leadDimension = 4 : index{random.choice(['', ', transpose'])}}}"
    return f"""func.func @main({_parameters()}) {{
      {" ".join(f"%c{number} = arith.constant {number} : index" for number in (0, 1, 2, 3, 64))}
      gpu.launch blocks(%bx, %by, %bz) in (%gx = %c2, %gy = %c1, %gz = %c1)
          threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) workgroup(%stages : {stages}) {{
        %half = arith.constant 0.5 : f32
        %start = gpu.subgroup_mma_constant_matrix %half : {tile("C")}
        %corner = affine.apply affine_map<()[t] -> (t floordiv 32 * 16)>()[%tx]
        %sum = scf.for %k = %c0 to %c3 step %c1 iter_args(%total = %start) -> {tile("C")} {{
          %now = arith.andi %k, %c1 : index
          %next = arith.xori %now, %c1 : index
          %from = affine.apply affine_map<(k)[b, t] -> (k + b * 7 + t)>(%k)[%bx, %tx]
          %count = arith.{random.choice(["andi %from, %c1", "ori %c1, %c1"])} : index
          %copy = nvgpu.device_async_copy %in_f32[%from], %stages[%next, %tx], 1, %count : {MEMORY["f32"]} to {stages}
          %group = nvgpu.device_async_create_group %copy
          {" ".join(steps)}
          %a = gpu.subgroup_mma_load_matrix %stages[%now, %corner] {layout} : {stages} -> {tile("A")}
          %b = gpu.subgroup_mma_load_matrix %in_f32[%k] {layout} : {MEMORY["f32"]} -> {tile("B")}
          %more = gpu.subgroup_mma_compute %a, %b, %total : {tile("A")}, {tile("B")} -> {tile("C")}
          {random.choice(["gpu.barrier"] * 4 + [""])}
          scf.yield %more : {tile("C")}
        }}
        %to = affine.apply affine_map<()[b, c] -> (b * {random.choice([32, 32, 32, 31])} + c)>()[%bx, %corner]
        gpu.subgroup_mma_store_matrix %sum, %out_f32[%to] {layout} : {tile("C")}, {MEMORY["f32"]}
        gpu.terminator
      }}
      return
    }}"""


def program(random):
    """`@main` takes six arrays of `SIZE`: an input, an output and sums, of `i32` and then of `f32`."""
    writer = Writer(random, random.choice([0, 0, 8, 32, 48, 96]))
    writer.statements(random.randrange(3, 12))
    for type in MEMORY:
        writer.store(type, 0)
    begin = """%seed = memref.load %in_i32[%me] : memref<96xi32>
      %real = memref.load %in_f32[%me] : memref<96xf32>
    """ + "\n".join(writer.lines)
    early = random.choice(["", "", "", "%early = memref.load %out_f32[%c1] : memref<96xf32>"])
    if writer.threads:
        work = f"""%blocks = arith.constant {SIZE // writer.threads} : index
          %threads = arith.constant {writer.threads} : index
          %done = gpu.launch async blocks(%bx, %by, %bz) in (%gx = %blocks, %gy = %c1, %gz = %c1)
              threads(%tx, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) workgroup(%tile : {TILE}) {{
            %me = gpu.global_id x
            {begin}
            gpu.terminator
          }}
          {early}
          gpu.wait [%done]"""
    elif random.random() < 0.5:
        outer, inner = [
            random.choice(["scf.for {} = {} to {} step %c1", "scf.parallel ({}) = ({}) to ({}) step (%c1)"])
            for _ in range(2)
        ]
        work = f"""%c8 = arith.constant 8 : index
          %done = async.execute {{
            {outer.format("%i", "%c0", "%c8")} {{
              %from = affine.apply affine_map<(i) -> (i * 12)>(%i)
              %to = affine.min affine_map<(i) -> (i * 12 + 12, {random.choice([96, 90, 70])})>(%i)
              {inner.format("%me", "%from", "%to")} {{
                {begin}
              }}
            }}
            async.yield
          }}
          {early}
          async.await %done : !async.token"""
    else:
        work = f"""%c8 = arith.constant 8 : index
          %c12 = arith.constant 12 : index
          %zero = arith.constant 0.0 : f32
          %done = async.execute {{
            %total = scf.parallel (%i, %j) = (%c0, %c0) to (%c8, %c12) step (%c1, %c1) init (%zero) -> f32 {{
              %me = affine.apply affine_map<(i, j) -> (i * 12 + j)>(%i, %j)
              {begin}
              scf.reduce({writer.pick("f32")} : f32) {{
              ^bb0(%lhs: f32, %rhs: f32):
                %sum = arith.addf %lhs, %rhs : f32
                scf.reduce.return %sum : f32
              }}
            }}
            vector.print %total : f32
            async.yield
          }}
          {early}
          async.await %done : !async.token"""
    return f"""func.func private @rtclock() -> f64
    func.func @steps(%start: i32) -> i32 {{
      %zero = arith.constant 0 : i32
      %shift = arith.constant 9 : i32
      cf.br ^test(%start, %zero : i32, i32)
    ^test(%rest: i32, %count: i32):
      %is_done = arith.cmpi eq, %rest, %zero : i32
      cf.cond_br %is_done, ^end, ^again
    ^again:
      %less = arith.shrui %rest, %shift : i32
      %more = arith.addi %count, %shift : i32
      cf.br ^test(%less, %more : i32, i32)
    ^end:
      return %count : i32
    }}
    func.func @main({_parameters()}) -> f64 {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %two = arith.constant 2 : i32
      %width = arith.constant {random.choice([32, 32, 16])} : i32
      {work}
      %time = call @rtclock() : () -> f64
      return %time : f64
    }}"""


def late_race(random):
    """Each block or iteration keeps to its own elements, until a late one strays to those of an early one."""
    is_launch, type = random.random() < 0.7, f"memref<{SIZE}xi32>"
    strayed = [
        f"%is_late = arith.cmpi uge, %id, %c{random.randrange(40, 64)} : index",
        f"%early = arith.subi %id, %c{random.randrange(24, 40)} : index",
        "%stray = arith.select %is_late, %early, %id : index",
    ]
    body = ["%value = arith.index_cast %id : index to i32", "%pair = arith.ori %id, %c1 : index", *strayed]
    places = [random.choice(["%id", "%id", "%pair"] if is_launch else ["%id"]) for _ in range(random.randint(2, 5))]
    places.insert(random.randint(0, len(places)), "%stray")
    for number, place in enumerate(places):
        element = f"{random.choice(['%a', '%a', '%b'])}[{place}]"
        load = f"%read{number} = memref.load {element} : {type}"
        update = f"%old{number} = memref.atomic_rmw addi %value, {element} : (i32, {type}) -> i32"
        store = f"memref.store %value, {element} : {type}"
        body.append(random.choice([load, load, update] + [store, store] * (place != "%pair")))
        if is_launch:
            shuffle = f"%other{number}, %valid{number} = gpu.shuffle xor %value, %one, %eight : i32"
            body.append(random.choice(["gpu.barrier", "gpu.barrier", shuffle, ""]))
    if is_launch:
        sizes = "(%bx, %by, %bz) in (%gx = %c8, %gy = %c1, %gz = %c1) "
        sizes += "threads(%x, %y, %z) in (%sx = %c8, %sy = %c1, %sz = %c1)"
        body = [f"gpu.launch blocks{sizes} {{", "%id = gpu.global_id x", *body, "gpu.terminator", "}"]
    else:
        body = ["scf.forall (%id) in (64) {", *body, "}"]
    if random.random() < 0.3:
        body = ["%task = async.execute {", f"memref.store %one, %b[%c50] : {type}", "async.yield", "}", *body]
    arguments = [f"%{name}: {type}" for name in "abc"] + [f"%{name}: memref<{SIZE}xf32>" for name in "def"]
    constants = [f"%c{number} = arith.constant {number} : index" for number in (1, 8, *range(24, 64))]
    constants += ["%one = arith.constant 1 : i32", "%eight = arith.constant 8 : i32"]
    return "\n".join([f"func.func @main({', '.join(arguments)}) {{", *constants, *body, "return", "}"])
