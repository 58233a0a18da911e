"""Random chains of vector and tensor ops. NumPy computes what each op gives, as it is written."""

import math
from typing import NamedTuple

import numpy as np


class Known(NamedTuple):
    name: str
    type: str
    data: np.ndarray


def listed(values):
    return f"[{', '.join(map(str, values))}]"


class Chain:
    """`kind` is `vector` or `tensor`. What has no rank is a plain `i32`, and `steps` are the ops to draw from."""

    def __init__(self, random):
        self.random = random
        self.lines, self.arguments, self.values = [], [], []
        self.fresh = 0

    def type_of(self, shape, hidden=()):
        sizes = "".join("?x" if dim in hidden else f"{size}x" for dim, size in enumerate(shape))
        return f"{self.kind}<{sizes}i32>" if shape else "i32"

    def emit(self, text, data, type=None):
        """`RESULT` in the text stands for the type."""
        data = np.array(data, np.int32)
        known = Known(f"%v{len(self.lines)}", type or self.type_of(data.shape), data)
        self.lines.append(f"{known.name} = {text.replace('RESULT', known.type)}")
        if not known.type.startswith("index"):
            self.values.append(known)
        return known

    def argument(self, data, type):
        self.arguments.append(Known(f"%a{len(self.arguments)}", type, data))
        return self.arguments[-1]

    def index(self, number, static_odds=0.7):
        """As a literal, a constant or an argument."""
        if self.random.random() < static_odds:
            return str(number)
        if self.random.random() < 0.5:
            return self.emit(f"arith.constant {number} : index", number, "index").name
        return self.argument(np.array(number), "index").name

    def operand(self, shape):
        """An earlier value of that shape, or a new argument, constant or splat."""
        shape, choice = tuple(shape), self.random.random()
        earlier = [each for each in self.values + self.arguments if each.type == self.type_of(shape)]
        if earlier and choice < 0.5:
            return self.random.choice(earlier)
        self.fresh += 100
        data = np.arange(self.fresh, self.fresh + math.prod(shape), dtype=np.int32).reshape(shape)
        choice = self.random.random()
        if choice < 0.55:
            return self.argument(data, self.type_of(shape))
        if choice < 0.7 and shape:
            return self.splat(shape, self.operand(()))
        data = data if choice < 0.9 else np.full(shape, self.fresh)
        return self.emit(f"arith.constant {f'dense<{data.tolist()}>' if shape else data} : RESULT", data)

    def shape(self, most=3):
        return self.random.choices([1, 1, 2, 2, 3, 4], k=self.random.randint(1, most))

    def window(self, shape):
        sizes = [self.random.choice([size, self.random.randint(1, size)]) for size in shape]
        return [self.random.randint(0, whole - size) for whole, size in zip(shape, sizes, strict=True)], sizes

    def build(self):
        """The text of `@f`, its arguments, and the results that it must give."""
        last = self.operand(self.shape())
        for _ in range(self.random.randint(2, 4)):
            last = getattr(self, self.random.choice(self.steps) if last.data.ndim else "from_scalar")(last) or last
        signature = ", ".join(f"{each.name}: {each.type}" for each in self.arguments)
        body = "\n".join(self.lines)
        text = f"func.func @f({signature}) -> {last.type} {{\n{body}\nreturn {last.name} : {last.type}\n}}\n"
        return text, [each.data if each.data.ndim else int(each.data) for each in self.arguments], last.data

    def from_scalar(self, x):
        shape = self.shape(2)
        if self.random.random() < 0.4:
            return self.splat(shape, x)
        if self.random.random() < 0.5:
            return self.put(x, self.operand(shape))
        parts = [self.random.choice([x, self.operand(())]) for _ in range(math.prod(shape))]
        return self.from_elements(parts, shape)

    def from_elements(self, parts, shape):
        names = ", ".join(part.name for part in parts)
        return self.emit(f"{self.kind}.from_elements {names} : RESULT", np.reshape([p.data for p in parts], shape))


def slices(starts, sizes, steps=None):
    steps = steps or [1] * len(starts)
    return tuple(
        slice(at, at + (size - 1) * step + 1, step) for at, size, step in zip(starts, sizes, steps, strict=True)
    )


class Vectors(Chain):
    kind = "vector"
    steps = """extract extract insert insert_into broadcast shape_cast transpose extract_slice insert_slice shuffle
        scatter_elements reduce masked add through_tensor""".split()  # noqa: SIM905

    def splat(self, shape, x):
        return self.emit(f"vector.broadcast {x.name} : {x.type} to RESULT", np.broadcast_to(x.data, shape))

    def position(self, shape):
        place = tuple(self.random.randrange(size) for size in shape)
        return place, listed([self.index(at, 0.85) for at in place])

    def extract(self, x):
        place, text = self.position(x.data.shape[: self.random.randint(1, x.data.ndim)])
        return self.emit(f"vector.extract {x.name}{text} : RESULT from {x.type}", x.data[place])

    def put(self, part, whole):
        (place, text), data = self.position(whole.data.shape[: whole.data.ndim - part.data.ndim]), whole.data.copy()
        data[place] = part.data
        return self.emit(f"vector.insert {part.name}, {whole.name}{text} : {part.type} into RESULT", data)

    def insert(self, x):
        return self.put(x, self.operand([*self.shape(1), *x.data.shape])) if x.data.ndim < 3 else None

    def insert_into(self, x):
        return self.put(self.operand(x.data.shape[self.random.randint(1, x.data.ndim) :]), x)

    def broadcast(self, x):
        stretched = [self.random.choice([1, 2, 3]) if size == 1 else size for size in x.data.shape]
        return self.splat(self.shape(1) * (x.data.ndim < 3 and self.random.random() < 0.7) + stretched, x)

    def shape_cast(self, x):
        sizes = [size for size in x.data.shape if size > 1]
        cut = self.random.randint(0, len(sizes))
        sizes = self.random.choice([sizes, sizes, sizes[::-1], [math.prod(sizes[:cut]), *sizes[cut:]]])
        if not sizes or self.random.random() < 0.5:
            sizes.insert(self.random.randint(0, len(sizes)), 1)
        return self.emit(f"vector.shape_cast {x.name} : {x.type} to RESULT", x.data.reshape(sizes))

    def transpose(self, x):
        order = self.random.sample(range(x.data.ndim), x.data.ndim)
        return self.emit(f"vector.transpose {x.name}, {order} : {x.type} to RESULT", x.data.transpose(order))

    def extract_slice(self, x):
        starts, sizes = self.window(x.data.shape[: self.random.randint(1, x.data.ndim)])
        lists = f"offsets = {starts}, sizes = {sizes}, strides = {[1] * len(sizes)}"
        return self.emit(
            f"vector.extract_strided_slice {x.name} {{{lists}}} : {x.type} to RESULT", x.data[slices(starts, sizes)]
        )

    def insert_slice(self, x):
        if self.random.random() < 0.5:
            part, whole = self.operand(self.window(x.data.shape)[1][self.random.randrange(x.data.ndim) :]), x
        else:
            part, whole = x, self.operand([size + self.random.choice([0, 0, 1, 2]) for size in x.data.shape])
        sizes, data = [1] * (whole.data.ndim - part.data.ndim) + list(part.data.shape), whole.data.copy()
        starts = [self.random.randint(0, outer - size) for outer, size in zip(data.shape, sizes, strict=True)]
        data[slices(starts, sizes)] = part.data
        lists = f"offsets = {starts}, strides = {[1] * part.data.ndim}"
        return self.emit(
            f"vector.insert_strided_slice {part.name}, {whole.name} {{{lists}}} : {part.type} into RESULT", data
        )

    def shuffle(self, x):
        a, b = self.random.sample([x, self.operand([self.random.choice([len(x.data), 2]), *x.data.shape[1:]])], 2)
        both, count = np.concatenate([a.data, b.data]), len(a.data)
        masks = [
            range(count),
            range(count, len(both)),
            self.random.choices(range(len(both)), k=self.random.randint(1, 4)),
        ]
        masks += [[at // 2 + at % 2 * count for at in range(len(both))]] * (len(b.data) == count)
        mask = list(self.random.choice(masks))
        return self.emit(f"vector.shuffle {a.name}, {b.name} {mask} : {a.type}, {b.type}", both[mask])

    def scatter_elements(self, x):
        """Takes a vector apart, and puts a run of its elements together again, or some in any order."""
        size, name = x.data.size, f"%e{len(self.lines)}"
        start = self.random.choice([0, self.random.randrange(size)])
        chosen = self.random.choice(
            [range(start, self.random.choice([size, start + 1])), self.random.choices(range(size), k=2)]
        )
        if self.random.random() < 0.5:
            self.lines.append(f"{name}:{size} = vector.to_elements {x.name} : {x.type}")
            parts = [Known(f"{name}#{at}", "i32", x.data.flat[at]) for at in chosen]
        else:
            places = [[int(each) for each in np.unravel_index(at, x.data.shape)] for at in chosen]
            parts = [self.emit(f"vector.extract {x.name}{p} : i32 from {x.type}", x.data[tuple(p)]) for p in places]
        return self.from_elements(parts, x.data.shape if len(parts) == size else [len(parts)])

    def reduce(self, x):
        dims = sorted(self.random.sample(range(x.data.ndim), self.random.randint(1, x.data.ndim)))
        total = x.data.sum(tuple(dims))
        start = self.operand(total.shape)
        if x.data.ndim == 1 and self.random.random() < 0.5:
            return self.emit(f"vector.reduction <add>, {x.name}, {start.name} : {x.type} into i32", total + start.data)
        return self.emit(
            f"vector.multi_reduction <add>, {x.name}, {start.name} {dims} : {x.type} to RESULT", total + start.data
        )

    def mask(self, shape):
        bounds, name, type = (
            [self.random.randint(-1, size + 1) for size in shape],
            f"%m{len(self.lines)}",
            self.type_of(shape).replace("i32", "i1"),
        )
        operands = ", ".join(self.index(bound, 0) for bound in bounds)
        self.lines.append(f"{name} = vector.create_mask {operands} : {type}")
        data = np.zeros(shape, bool)
        data[tuple(slice(max(bound, 0)) for bound in bounds)] = True
        return Known(name, type, data)

    def masked(self, x):
        """The mask goes through one op of its own."""
        shape, kind, other = x.data.shape, self.random.randrange(4), self.operand(x.data.shape)
        starts = [self.random.randint(0, 1) for _ in shape]
        mask = self.mask([shape, shape[::-1], (2, *shape), [size + 1 for size in shape]][kind])
        name, type = mask.name + "x", self.type_of(shape).replace("i32", "i1")
        lists = f"offsets = {starts}, sizes = {list(shape)}, strides = {[1] * len(shape)}"
        text, data = [
            lambda: (f"vector.shape_cast {mask.name} : {mask.type} to {type}", mask.data),
            lambda: (
                f"vector.transpose {mask.name}, {list(range(len(shape)))[::-1]} : {mask.type} to {type}",
                mask.data.T,
            ),
            lambda: (f"vector.extract {mask.name}[{starts[0]}] : {type} from {mask.type}", mask.data[starts[0]]),
            lambda: (
                f"vector.extract_strided_slice {mask.name} {{{lists}}} : {mask.type} to {type}",
                mask.data[slices(starts, shape)],
            ),
        ][kind]()
        self.lines.append(f"{name} = {text}")
        return self.emit(
            f"arith.select {name}, {x.name}, {other.name} : {type}, RESULT", np.where(data, x.data, other.data)
        )

    def add(self, x):
        other = self.operand(x.data.shape)
        return self.emit(f"arith.addi {x.name}, {other.name} : RESULT", x.data + other.data)

    def through_tensor(self, x):
        """Writes to a tensor once or twice and reads it back, partly out of bounds."""
        shape = [max(size + self.random.choice([0, 0, 1, -1]), 1) for size in x.data.shape]
        type, data = self.type_of(shape).replace("vector", "tensor"), np.full(shape, -7, np.int32)
        name, padding, zero = (
            self.argument(data, type).name,
            self.operand(()),
            self.emit("arith.constant 0 : index", 0, "index"),
        )

        def access():
            starts = [self.random.choice([0, 0, 0, 1]) for _ in shape]
            window = slices(starts, x.data.shape)
            indices = listed([self.index(at, 0) if at else zero.name for at in starts])
            return indices, window, tuple(map(slice, data[window].shape))

        for written in self.random.sample([x, self.operand(x.data.shape)], self.random.randint(1, 2)):
            (indices, window, inside), data, target, name = access(), data.copy(), name, f"%t{len(self.lines)}"
            data[window] = written.data[inside]
            self.lines.append(f"{name} = vector.transfer_write {written.name}, {target}{indices} : {x.type}, {type}")
        (indices, window, inside), read = access(), np.full(x.data.shape, padding.data)
        read[inside] = data[window]
        return self.emit(f"vector.transfer_read {name}{indices}, {padding.name} : {type}, RESULT", read)


class Tensors(Chain):
    kind = "tensor"
    steps = """extract insert cast extract_slice extract_slice insert_slice insert_slice pad pad concat collapse expand
        transpose broadcast fill pack dim""".split()  # noqa: SIM905

    def hidden(self, x):
        return {dim for dim, size in enumerate(x.type[len("tensor<") :].split("x")) if size == "?"}

    def empty(self, shape):
        name = f"%e{len(self.lines)}"
        self.lines.append(f"{name} = tensor.empty() : {self.type_of(shape)}")
        return f"outs({name} : {self.type_of(shape)})"

    def splat(self, shape, x):
        texts = [
            lambda: f"tensor.splat {x.name} : RESULT",
            lambda: f"linalg.fill ins({x.name} : i32) {self.empty(shape)} -> RESULT",
        ]
        return self.emit(self.random.choice(texts)(), np.broadcast_to(x.data, shape))

    def position(self, x):
        place = tuple(self.random.randrange(size) for size in x.data.shape)
        return place, listed([self.index(at, 0) for at in place])

    def extract(self, x):
        place, text = self.position(x)
        return self.emit(f"tensor.extract {x.name}{text} : {x.type}", x.data[place])

    def put(self, part, whole):
        (place, text), data = self.position(whole), whole.data.copy()
        data[place] = part.data
        return self.emit(f"tensor.insert {part.name} into {whole.name}{text} : RESULT", data, whole.type)

    def insert(self, x):
        return self.put(self.operand(()), x)

    def cast(self, x, hidden=None):
        hidden = {dim for dim in range(x.data.ndim) if self.random.random() < 0.5} if hidden is None else hidden
        type = self.type_of(x.data.shape, hidden)
        return x if type == x.type else self.emit(f"tensor.cast {x.name} : {x.type} to RESULT", x.data, type)

    def region(self, shape):
        """The text of a slice, its indices, and which of its sizes are dynamic. An earlier one is often used again."""
        if getattr(self, "last_region", [None])[0] != shape or self.random.random() < 0.4:
            starts, sizes = self.window(shape)
            fits = [at + 2 * size - 2 < whole for at, size, whole in zip(starts, sizes, shape, strict=True)]
            steps = [self.random.choice([1, 1, 2]) if each else 1 for each in fits]
            lists = [[self.index(number, 0.8) for number in numbers] for numbers in (starts, sizes, steps)]
            hidden = {dim for dim, size in enumerate(lists[1]) if size.startswith("%")}
            self.last_region = shape, " ".join(map(listed, lists)), slices(starts, sizes, steps), hidden
        return self.last_region[1:]

    def part_type(self, shape, hidden):
        """Some dimensions of size one are dropped."""
        kept = [dim for dim, size in enumerate(shape) if size > 1 or dim in hidden or self.random.random() < 0.6] or [0]
        return [shape[dim] for dim in kept], {at for at, dim in enumerate(kept) if dim in hidden}

    def extract_slice(self, x):
        text, window, hidden = self.region(x.data.shape)
        shape, hidden = self.part_type(x.data[window].shape, hidden)
        return self.emit(
            f"tensor.extract_slice {x.name}{text} : {x.type} to RESULT",
            x.data[window].reshape(shape),
            self.type_of(shape, hidden),
        )

    def insert_slice(self, x):
        earlier = [each for each in self.values + self.arguments if each.data.ndim]
        whole = self.random.choice([x, self.random.choice(earlier)])
        (text, window, hidden), data = self.region(whole.data.shape), whole.data.copy()
        shape, hidden = self.part_type(data[window].shape, hidden)
        part = self.cast(x if list(x.data.shape) == shape else self.operand(shape), hidden)
        data[window] = part.data.reshape(data[window].shape)
        return self.emit(
            f"tensor.insert_slice {part.name} into {whole.name}{text} : {part.type} into RESULT", data, whole.type
        )

    def pad(self, x):
        amounts = [[self.random.choice([0, 0, 1, 2]) for _ in x.data.shape] for _ in range(2)]
        low, high = [[self.index(amount) for amount in side] for side in amounts]
        value, hidden = (
            self.operand(()),
            self.hidden(x) | {dim for dim in range(len(low)) if "%" in low[dim] + high[dim]},
        )
        data = np.pad(x.data, list(zip(*amounts, strict=True)), constant_values=value.data)
        body = f"^pad({', '.join(f'%i{dim}: index' for dim in range(len(low)))}): tensor.yield {value.name} : i32"
        text = f"tensor.pad {x.name} low{listed(low)} high{listed(high)} {{ {body} }} : {x.type} to RESULT"
        return self.emit(text, data, self.type_of(data.shape, hidden))

    def concat(self, x):
        axis = self.random.randrange(x.data.ndim)
        other = self.operand([2 if dim == axis else size for dim, size in enumerate(x.data.shape)])
        parts = self.random.sample([x, self.cast(other)], self.random.randint(1, 2))
        data, hidden = np.concatenate([part.data for part in parts], axis), set().union(*map(self.hidden, parts))
        names, types = [", ".join(column) for column in list(zip(*parts, strict=True))[:2]]
        return self.emit(
            f"tensor.concat dim({axis}) {names} : ({types}) -> RESULT", data, self.type_of(data.shape, hidden)
        )

    def collapse(self, x):
        groups = []
        for dim in range(x.data.ndim):
            groups += [[*groups.pop(), dim]] if groups and self.random.random() < 0.6 else [[dim]]
        shape = [math.prod(x.data.shape[dim] for dim in group) for group in groups]
        hidden = {at for at, group in enumerate(groups) if self.hidden(x) & set(group)}
        return self.emit(
            f"tensor.collapse_shape {x.name} {groups} : {x.type} into RESULT",
            x.data.reshape(shape),
            self.type_of(shape, hidden),
        )

    def expand(self, x):
        groups, shape, hidden = [], [], set()
        for dim, size in enumerate(x.data.shape):
            factor = self.random.choice([n for n in (1, 2, 3) if size % n == 0])
            parts = self.random.choice(
                [[size], [factor, size // factor], [size // factor, factor]][: 3 if x.data.ndim < 4 else 1]
            )
            groups.append(list(range(len(shape), len(shape) + len(parts))))
            shape += parts
            hidden |= set(self.random.choices(groups[-1], k=2 * (dim in self.hidden(x))))
        sizes = listed([self.index(size, dim not in hidden) for dim, size in enumerate(shape)])
        text = f"tensor.expand_shape {x.name} {groups} output_shape {sizes} : {x.type} into RESULT"
        return self.emit(text, x.data.reshape(shape), self.type_of(shape, hidden))

    def transpose(self, x):
        x, order = self.cast(x, set()), self.random.sample(range(x.data.ndim), x.data.ndim)
        data = x.data.transpose(order)
        return self.emit(
            f"linalg.transpose ins({x.name} : {x.type}) {self.empty(data.shape)} permutation = {order}", data
        )

    def broadcast(self, x):
        x, axis = self.cast(x, set()), self.random.randint(0, x.data.ndim)
        data = np.stack([x.data] * 2, axis)
        return self.emit(
            f"linalg.broadcast ins({x.name} : {x.type}) {self.empty(data.shape)} dimensions = [{axis}]", data
        )

    def fill(self, x):
        value = self.operand(())
        return self.emit(
            f"linalg.fill ins({value.name} : i32) outs({x.name} : {x.type}) -> RESULT",
            np.full(x.data.shape, value.data),
            x.type,
        )

    def pack(self, x):
        """Tiles one dimension, and may then undo that and tile it again with other padding."""
        x, axis, tile = self.cast(x, set()), self.random.randrange(x.data.ndim), self.random.choice([1, 2, 3])
        tiling = f"inner_dims_pos = [{axis}] inner_tiles = [{tile}] into"
        for _ in range(2):
            shape, value = x.data.shape, self.operand(())
            data = np.pad(
                x.data,
                [(0, -size % tile * (dim == axis)) for dim, size in enumerate(shape)],
                constant_values=value.data,
            )
            data = np.moveaxis(data.reshape([*shape[:axis], -1, tile, *shape[axis + 1 :]]), axis + 1, -1)
            target = self.empty(data.shape)[len("outs(") :].split()[0]
            packed = self.emit(
                f"linalg.pack {x.name} padding_value({value.name} : i32) {tiling} {target} : {x.type} -> RESULT", data
            )
            if self.random.random() < 0.4:
                return packed
            shape = [
                size - (dim == axis and (size - 1) % tile > 0 and self.random.random() < 0.5)
                for dim, size in enumerate(shape)
            ]
            target = self.empty(shape)[len("outs(") :].split()[0]
            x = self.emit(
                f"linalg.unpack {packed.name} {tiling} {target} : {packed.type} -> RESULT",
                x.data[tuple(map(slice, shape))],
            )
        return x

    def dim(self, x):
        axis = self.random.randrange(x.data.ndim)
        size = self.emit(f"tensor.dim {x.name}, {self.index(axis, 0)} : {x.type}", x.data.shape[axis], "index")
        return self.emit(f"arith.index_cast {size.name} : index to i32", size.data)
