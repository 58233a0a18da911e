"""Small random edits of programs: of their text, and of their structure."""

import re

import pyasyncopt
from pyasyncopt.ir.attributes import ArrayAttr, DenseArrayAttr, DictionaryAttr, IntegerAttr
from pyasyncopt.ir.operation import Region, Value
from pyasyncopt.syntax.printing import PrintOptions, print_op

TOKEN = re.compile(r'"(?:[^"\\\n]|\\.)*"|[%^#!@]?[\w$.]+|->|\S')
NUMBER = re.compile(r"(?<![\w%^#.])\d+")
SCALAR = re.compile(r"(?<![a-wyz_%@.])(index|[if]\d+)\b")
NUMBERS = ["0", "1", "2", "3", "-1", "64", "255", "9223372036854775807", "-9223372036854775808"]
SCALARS = ["i0", "i1", "i8", "i64", "i128", "ui8", "index", "f16", "f80", "vector<2xi32>", "tensor<?xf32>", "!a.b"]

_ODDITIES = pyasyncopt.parse(
    """"a.b"() {values = [unit, "", 0, -1, 7 : i32, 1.0 : f32, true, [], [1], [[0]], {}, @a, @a::@b, i32, () -> (),
      #a.b, array<i32>, array<i64>, array<i64: -1, 5>, dense<1> : tensor<2xi32>, dense<> : tensor<0xi32>,
      affine_map<() -> ()>, affine_map<(d0)[s0] -> (d0, s0)>]}
      : () -> (i0, i1, i32, index, f32, none, !a.b, !async.token, !async.value<f32>, !gpu.async.token, () -> (),
      vector<f32>, vector<[2]xi1>, tensor<*xf32>, tensor<?xi32>, memref<f32>, memref<*xf32>, memref<0x?xi8>,
      memref<4xf32, affine_map<(d0) -> (d0 mod 2)>>, memref<2x2xf32, strided<[?, 0], offset: ?>, 1>)""",
    allow_unregistered=True,
).body.first


def generic(module):
    return print_op(module, PrintOptions(generic=True))


def mutate_text(random, text):
    """Drops, doubles or replaces one token, or changes a number, or a scalar type throughout."""
    choice = random.randrange(7)
    pattern = {0: NUMBER, 1: NUMBER, 2: SCALAR}.get(choice, TOKEN)
    found = list(pattern.finditer(text))
    if not found:
        return text
    token = random.choice(found)
    if pattern is SCALAR:
        scalar = random.choice(SCALARS)
        return SCALAR.sub(lambda other: scalar if other[0] == token[0] else other[0], text)
    alike = [other[0] for other in found if other[0][0] == token[0][0]]
    edits = ["", f"{token[0]} {token[0]}", random.choice(found)[0], random.choice(alike)]
    edit = random.choice(NUMBERS) if pattern is NUMBER else edits[choice - 3]
    return text[: token.start()] + edit + text[token.end() :]


def mutate_structure(random, module):
    """Changes one op of `module` with no regard for its rules, and gives the generic form."""
    ops = module.walk()
    op = random.choice(ops[1:] or ops)
    values = [value for other in ops for value in other.operands + other.results]
    edits = [_edit_results]
    edits += [_edit_operands] * 2 * bool(values) + [_edit_attributes] * 3 * bool(op.attributes)
    edits += [_edit_regions] * 2 * bool(op.regions) + [_move] * (op is not module)
    random.choice(edits)(random, op, ops, values)
    return generic(module)


def _edited(random, items, pool):
    items = list(items)
    choice = random.randrange(4) if items else 0
    at = random.randrange(len(items) or 1)
    if choice == 0:
        items.insert(at, random.choice(pool))
    elif choice == 1:
        items[at] = random.choice(pool)
    elif choice == 2:
        del items[at]
    else:
        random.shuffle(items)
    return items


def _some_type(random, values):
    return random.choice(random.choice([values or _ODDITIES.results, _ODDITIES.results])).type


def _edit_operands(random, op, ops, values):
    sizes = op.attributes.get("operandSegmentSizes")
    if sizes is not None and op.definition.operands:
        group = random.choice(op.definition.operands).name
        op.set_group(group, _edited(random, op.group(group), values))
    else:
        op.set_operands(_edited(random, op.operands, values))


def _edit_results(random, op, ops, values):
    if op.results and random.randrange(4):
        random.choice(op.results + op.operands).type = _some_type(random, values)
    elif op.results and not op.results[-1].is_used:
        op.results = op.results[:-1]
    else:
        op.results = [*op.results, Value(_some_type(random, values), op, len(op.results))]


def _edit_attributes(random, op, ops, values):
    name = random.choice(sorted(op.attributes))
    old = op.attributes.pop(name)
    pool = [*_ODDITIES.attributes["values"].values, *(each for other in ops for each in other.attributes.values())]
    if random.randrange(5) == 0:
        return
    if isinstance(old, DenseArrayAttr) and random.randrange(4):
        op.attributes[name] = DenseArrayAttr.get(old.element, _edited(random, old.values, [0, 1, 2, -1]))
    elif isinstance(old, ArrayAttr) and random.randrange(4):
        op.attributes[name] = ArrayAttr.get(_edited(random, old.values, [*pool, DictionaryAttr.get({})]))
    elif isinstance(old, IntegerAttr) and random.randrange(4):
        op.attributes[name] = IntegerAttr.get(old.type, random.choice([0, 1, -1]))
    else:
        op.attributes[name] = random.choice(pool)


def _edit_regions(random, op, ops, values):
    choice = random.randrange(5)
    region = random.choice(op.regions)
    if choice == 0 or region.is_empty:
        op.regions = op.regions[:-1] if random.randrange(2) else [*op.regions[::-1], Region()]
    elif choice == 1:
        op.regions = [Region() if other is region else other for other in op.regions]
    elif choice == 2:
        region.entry.add_argument(_some_type(random, values), op.location)
    elif choice == 3 and region.arguments:
        argument = random.choice(region.arguments)
        argument.type = _some_type(random, values)
        if not argument.is_used and random.randrange(2):
            region.entry.erase_arguments({argument.index})
    else:
        op.regions = op.regions[::-1]


def _move(random, op, ops, values):
    target = random.choice(ops[1:])
    if op.contains(target) or (not op.is_used and random.randrange(2)):
        op.erase()
    else:
        op.move_before(target)
