"""Random chains of tensor and linalg ops."""

import math

import numpy as np

from audit.chains import Chain, listed, slices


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
