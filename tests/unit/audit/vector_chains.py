"""Random chains of vector ops."""

import math

import numpy as np

from audit.chains import Chain, Known, listed, slices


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
