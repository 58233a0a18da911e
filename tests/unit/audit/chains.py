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
