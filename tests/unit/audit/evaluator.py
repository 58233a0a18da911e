"""Runs a function: its control flow, index arithmetic and views."""

import math
import operator

from audit.scalar_semantics import DYNAMIC, POISON, Undefined, View, ceiling, require, scalar_op, signed, width_of


def affine_value(expr, dims, symbols):
    add, multiply, modulo, floor, ceil, number, dim, _ = range(8)
    if not expr.operands:
        return expr.value if expr.kind == number else (dims if expr.kind == dim else symbols)[expr.value]
    a, b = [affine_value(operand, dims, symbols) for operand in expr.operands]
    require(expr.kind in (add, multiply) or b > 0)
    functions = {
        add: operator.add,
        multiply: operator.mul,
        modulo: operator.mod,
        floor: operator.floordiv,
        ceil: ceiling,
    }
    return functions[expr.kind](a, b)


def map_values(attribute, args):
    require(POISON not in args)
    map, numbers = attribute.value, [signed(arg) for arg in args]
    return [affine_value(expr, numbers[: map.dim_count], numbers[map.dim_count :]) for expr in map.results]


def filled(static, dynamic):
    require(POISON not in dynamic)
    rest = iter(dynamic)
    return tuple(signed(next(rest)) if size == DYNAMIC else size for size in static)


def affine_op(op, args, group):
    if "map" in op.attributes:
        return (min if op.name == "affine.min" else max)(map_values(op.attributes["map"], args)) % 2**64
    basis = filled(op.integers("static_basis"), group("dynamic_basis"))
    require(POISON not in args and all(size > 0 for size in basis))
    count = len(op.results if op.name == "affine.delinearize_index" else group("multi_index"))
    inner, indices = basis[len(basis) - count + 1 :], [signed(arg) for arg in args[:count]]
    strides = [math.prod(inner[at:]) for at in range(count)]
    if op.name == "affine.delinearize_index":
        # Only a size of one for the outermost result is taken as a promise.
        require(len(basis) < count or basis[0] != 1 or 0 <= indices[0] < strides[0])
        return [
            indices[0] // strides[0] % 2**64,
            *[indices[0] // s % n for s, n in zip(strides[1:], inner, strict=True)],
        ]
    if str(op.attributes["disjoint"]) != "false":
        require(all(0 <= index < size for index, size in zip(reversed(indices), reversed(basis), strict=False)))
        require(indices[0] >= 0)
    return sum(map(operator.mul, indices, strides)) % 2**64


def checked_view(view, type):
    """What its type says of it must be true."""
    layout = type.layout
    strides = layout.strides if layout else [math.prod(view.sizes[at + 1 :]) for at in range(type.rank)]
    claims = [(layout.offset if layout else 0, view.offset), *zip(type.shape, view.sizes, strict=True)]
    claims += [
        (claim, stride) for claim, stride, size in zip(strides, view.strides, view.sizes, strict=True) if size > 1
    ]
    require(all(size > 0 for size in view.sizes) and all(claim in (DYNAMIC, real) for claim, real in claims))
    return view


def memref_op(op, args, group):
    name, source = op.name.removeprefix("memref."), args[0]
    if name == "dim":
        return source.sizes[args[1]]
    if name == "extract_strided_metadata":
        return [View(0, (), ()), source.offset, *source.sizes, *source.strides]
    if name in ("subview", "reinterpret_cast"):
        offsets, sizes, steps = [filled(op.integers(f"static_{n}"), group(n)) for n in ("offsets", "sizes", "strides")]
        require(all(step > 0 for step in steps))
        view = View(offsets[0], sizes, steps)
        if name == "subview":
            require(
                all(
                    o >= 0 and o + (n - 1) * s < whole
                    for o, n, s, whole in zip(offsets, sizes, steps, source.sizes, strict=True)
                )
            )
            start = source.offset + sum(map(operator.mul, offsets, source.strides))
            view = View(start, sizes, tuple(map(operator.mul, steps, source.strides)))
    elif name == "transpose":
        order = [expr.value for expr in op.attributes["permutation"].value.results]
        view = View(source.offset, tuple(source.sizes[at] for at in order), tuple(source.strides[at] for at in order))
    elif name == "cast":
        view = source
    else:
        view = reshaped(op, source, group)
    return [checked_view(view, op.result.type)]


def reshaped(op, source, group):
    """Only contiguous memrefs are reshaped here."""
    groups = [[dim.value for dim in dims.values] for dims in op.attributes["reassociation"].values]
    if op.name == "memref.collapse_shape":
        sizes = tuple(math.prod(source.sizes[dim] for dim in dims) for dims in groups)
    else:
        sizes = filled(op.integers("static_output_shape"), group("output_shape"))
        require(tuple(math.prod(sizes[dim] for dim in dims) for dims in groups) == source.sizes)
    return View(source.offset, sizes, tuple(math.prod(sizes[at + 1 :]) for at in range(len(sizes))))


class Evaluation:
    """`effects` lists what each `test.observe` was given."""

    def __init__(self):
        self.values = {}
        self.effects = []
        self.fuel = 100

    def region(self, region, args):
        """Gives the operands of the terminator that leaves it."""
        block = region.first
        while block is not None:
            self.values.update(zip(block.arguments, args, strict=True))
            for op in block.ops[:-1]:
                results = self.op(op, [self.values[operand] for operand in op.operands])
                self.values.update(zip(op.results, results if isinstance(results, list) else [results], strict=True))
            self.fuel -= 1
            require(self.fuel > 0)
            block, args = self.branch(block.terminator)
        return args

    def group(self, op, name):
        return [self.values[value] for value in op.group(name)]

    def branch(self, op):
        args = [self.values[operand] for operand in op.operands]
        if len(op.successors) < 2 and op.name != "cf.switch":
            return next(iter(op.successors), None), args
        require(args[0] is not POISON)
        if op.name == "cf.cond_br":
            return op.successors[1 - args[0]], self.group(op, "trueDestOperands" if args[0] else "falseDestOperands")
        handed = iter(self.group(op, "caseOperands"))
        for index, count in enumerate(op.integers("case_operand_segments")):
            operands = [next(handed) for _ in range(count)]
            if op.attributes["case_values"].element(index).unsigned == args[0]:
                return op.successors[index + 1], operands
        return op.successors[0], self.group(op, "defaultOperands")

    def op(self, op, args):
        dialect = op.name.partition(".")[0]
        if op.name == "test.observe":
            self.effects += args
            return []
        if op.regions:
            return getattr(self, op.name.replace(".", "_"))(op, args)
        if dialect in ("affine", "memref"):
            return (affine_op if dialect == "affine" else memref_op)(op, args, lambda name: self.group(op, name))
        return scalar_op(op, args)

    def scf_execute_region(self, op, args):
        return self.region(op.regions[0], [])

    def scf_if(self, op, args):
        require(args[0] is not POISON)
        return self.region(op.regions[1 - args[0]], [])

    def scf_index_switch(self, op, args):
        require(args[0] is not POISON)
        cases = op.integers("cases")
        return self.region(op.regions[cases.index(signed(args[0])) + 1 if signed(args[0]) in cases else 0], [])

    def scf_for(self, op, args):
        require(POISON not in args[:3])
        width, is_signed = width_of(op.operands[0].type), "unsignedCmp" not in op.attributes
        start, end, step = [signed(arg, width) if is_signed else arg for arg in args[:3]]
        require(step > 0)
        require(start >= end or start + ceiling(end - start, step) * step < 2 ** (width - is_signed))
        return self.loop(op, range(start, end, step), args[3:], width)

    def affine_for(self, op, args):
        lower, upper = [
            map_values(op.attributes[f"{s}BoundMap"], self.group(op, f"{s}BoundOperands")) for s in ("lower", "upper")
        ]
        return self.loop(op, range(max(lower), min(upper), op.integer("step")), self.group(op, "inits"), 64)

    def loop(self, op, indices, carried, width):
        for index in indices:
            carried = self.region(op.regions[0], [index % 2**width, *carried])
        return carried

    def scf_while(self, op, args):
        while True:
            condition, *args = self.region(op.regions[0], args)
            require(condition is not POISON)
            if not condition:
                return args
            args = self.region(op.regions[1], args)


def outcome(function, args):
    """What it observes and returns, in a form to compare; None if its behaviour is undefined."""
    evaluation = Evaluation()
    try:
        results = evaluation.region(function.regions[0], list(args))
    except Undefined:
        return None
    return [
        x.cells() if isinstance(x, View) else repr(x) if isinstance(x, float) else x
        for x in evaluation.effects + results
    ]


def refines(after, before):
    """Poison may become any value, and undefined behaviour anything at all."""
    if before is None or after is None:
        return before is None
    return len(after) == len(before) and all(
        old is POISON or old == new for old, new in zip(before, after, strict=True)
    )
