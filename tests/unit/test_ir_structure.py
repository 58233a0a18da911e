"""Uses, the order of ops, blocks, cloning, building and symbol tables."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pyasyncopt
from pyasyncopt.dialects import arith, async_, cf, func
from pyasyncopt.ir.attributes import IntegerAttr, SymbolRefAttr
from pyasyncopt.ir.builder import Builder, make_op
from pyasyncopt.ir.cloning import clone_op, clone_region
from pyasyncopt.ir.dialect import foreign_op
from pyasyncopt.ir.locations import UNKNOWN
from pyasyncopt.ir.operation import Block, Operation, Region
from pyasyncopt.ir.symbols import SymbolTables, symbol_references
from pyasyncopt.ir.types import I1, I32, I64
from pyasyncopt.ir.verifier import verify

PROGRAM = """
func.func @f(%x: i32, %flag: i1) -> i32 {
  %sum = arith.addi %x, %x : i32
  cf.cond_br %flag, ^define, ^exit(%sum : i32)
^use:
  cf.br ^exit(%late : i32)
^define:
  %late = scf.if %flag -> i32 {
    %product = arith.muli %sum, %x : i32
    scf.yield %product : i32
  } else {
    scf.yield %x : i32
  }
  cf.br ^use
^exit(%result: i32):
  return %result : i32
}
"""


@pytest.fixture
def function():
    return pyasyncopt.parse(PROGRAM).body.first


def find(root, name):
    return next(op for op in root.walk() if op.name == name)


def names(ops):
    return [op.name for op in ops]


def blank():
    return Operation(foreign_op("a.b"), UNKNOWN, [], [], {})


def test_uses_are_listed_newest_first(function):
    x = function.body.arguments[0]
    assert [(use.owner.name, use.index) for use in x.uses()] == [
        ("scf.yield", 0),
        ("arith.muli", 1),
        ("arith.addi", 1),
        ("arith.addi", 0),
    ]


def test_replacing_an_op_moves_its_uses_and_drops_its_own(function):
    x, add = function.body.arguments[0], find(function, "arith.addi")
    add.replace_with([x])
    assert find(function, "arith.muli").operands == [x, x]
    assert sorted(names(x.users())) == ["arith.muli", "arith.muli", "cf.cond_br", "scf.yield"]
    verify(function)


def test_erasing_an_op_drops_the_uses_inside_it(function):
    x = function.body.arguments[0]
    find(function, "scf.if").replace_with([x])
    assert sorted(names(x.users())) == ["arith.addi", "arith.addi", "cf.br"]


def test_setting_a_group_keeps_segments_and_use_indices(function):
    x, branch = function.body.arguments[0], find(function, "cf.cond_br")
    passed = branch.operands[1]
    branch.set_group("trueDestOperands", [x, x])
    assert branch.integers("operandSegmentSizes") == [1, 2, 1]
    assert branch.group("falseDestOperands") == [passed]
    assert [use.index for use in passed.uses() if use.owner is branch] == [3]


@given(st.integers(0, 5), st.lists(st.tuples(st.integers(0, 9), st.integers(0, 2), st.integers(0, 2)), max_size=6))
def test_uses_follow_any_changes_of_operands(count, changes):
    values = Region().add_block([I32] * 3).arguments
    expected = [values[0]] * count
    op = Operation(foreign_op("a.b"), UNKNOWN, expected.copy(), [], {})
    for position, removed, added in changes:
        start = position % (len(expected) + 1)
        end, new = min(start + removed, len(expected)), [values[position % 3]] * added
        if end - start == added == 1:
            op.set_operand(start, new[0])
        else:
            op.replace_operands(start, end, new)
        expected[start:end] = new
    assert op.operands == expected
    for value in values:
        assert sorted(use.index for use in value.uses()) == [i for i, each in enumerate(expected) if each is value]
    op.erase()
    assert not any(value.is_used for value in values)


def test_predecessors_follow_the_branches(function):
    entry, use, define, exit = function.regions[0].blocks
    assert set(exit.predecessors) == {entry, use}
    entry.terminator.set_successor(1, define)
    assert exit.predecessors == [use]
    assert define.predecessors == [entry, entry]


def test_splitting_a_block_moves_its_tail(function):
    entry = function.body
    tail = entry.split_before(entry.terminator)
    assert (names(entry.ops), names(tail.ops)) == (["arith.addi"], ["cf.cond_br"])
    assert tail.successors[0].predecessors == [tail]
    Builder.at_end(entry, UNKNOWN).create(cf.BR, [], successors=[tail])
    verify(function)


def test_walks_and_captures(function):
    branch = find(function, "scf.if")
    assert names(branch.walk()) == ["scf.if", "arith.muli", "scf.yield", "scf.yield"]
    assert names(branch.walk(post_order=True)) == ["arith.muli", "scf.yield", "scf.yield", "scf.if"]
    assert [value.name for value in branch.regions[0].captured_values()] == ["%sum", "%x"]


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 3)), max_size=120))
def test_order_survives_any_insertions_and_removals(edits):
    block, model = Block(), []
    for is_removal, position in edits:
        if is_removal and position == 0 and model:
            model.pop(len(model) // 2).detach()
        else:
            model.insert(position, blank())
            following = model[position + 1 : position + 2]
            block.insert(model[min(position, len(model) - 1)], following[0] if following else None)
    assert block.ops == model
    assert all(model[at].is_before(model[at + 1]) for at in range(len(model) - 1))


def test_order_survives_running_out_of_room_between_two_ops():
    block, last = Block(), blank()
    block.append(blank())
    block.append(last)
    for _ in range(100):
        op = blank()
        block.insert(op, last)
        assert op.previous.is_before(op) and op.is_before(last) and not last.is_before(op)


def test_a_clone_is_equal_and_shares_nothing(function):
    copy = clone_op(function, {})
    verify(copy)
    assert str(copy).strip() == str(function).strip()
    assert not any(copy.contains(user) for op in function.walk() for value in op.operands for user in value.users())
    assert all(block.parent is copy.regions[0] for op in copy.walk() for block in op.successors)


def test_a_clone_takes_outer_values_from_the_mapping(function):
    x, add = function.body.arguments[0], find(function, "arith.addi")
    branch = find(function, "scf.if")
    mapping = {add.result: x}
    copy = clone_op(branch, mapping)
    assert find(copy, "arith.muli").operands == [x, x]
    assert mapping[branch.result] is copy.result


def test_cloning_a_region_leaves_out_mapped_arguments(function):
    x, _ = function.body.arguments
    target = Region()
    clone_region(function.regions[0], target, {x: x})
    assert target.entry.argument_types == [I1]
    assert target.entry.first.operands == [x, x]


def test_a_builder_works_out_result_types_and_keeps_its_place(function):
    x, add = function.body.arguments[0], find(function, "arith.addi")
    builder = Builder.behind(add)
    product = builder.create(arith.MULI, [x, add.result])
    equal = builder.create(arith.CMPI, [x, product.result], attributes={"predicate": IntegerAttr.get(I64, 0)})
    assert (product.result_types, equal.result_types) == ([I32], [I1])
    assert function.body.ops[:3] == [add, product, equal]
    assert equal.location is add.location
    verify(function)


def test_a_built_op_has_its_segments_and_regions():
    token = Block().add_argument(async_.TOKEN, UNKNOWN)
    task = make_op(async_.EXECUTE, UNKNOWN, [[token, token]])
    assert task.integers("operandSegmentSizes") == [2, 0]
    assert task.result_types == [async_.TOKEN]
    assert [region.is_empty for region in task.regions] == [True]


def test_a_result_type_that_follows_from_nothing_must_be_given(function):
    with pytest.raises(TypeError, match=r"result types of 'arith\.extsi' must be given"):
        make_op(arith.EXTSI, UNKNOWN, [function.body.arguments[0]])


def test_symbols_are_found_by_path_and_renamed_when_taken():
    module = pyasyncopt.parse("module { module @inner { func.func private @f() } func.func private @f_0() }")
    inner, outer = module.body.ops
    tables = SymbolTables()
    found = tables.lookup(outer, SymbolRefAttr.get("inner", ["f"]))
    assert found is inner.body.first and found.definition is func.FUNC
    assert tables.lookup(found, SymbolRefAttr.get("f_0")) is None
    assert [tables.insert(module, clone_op(found, {})) for _ in range(2)] == ["f", "f_1"]
    verify(module)


def test_symbol_references_are_found_at_any_depth():
    module = pyasyncopt.parse(
        '"a.b"() <{p = @a}> {q = [{r = @b}, distinct[0]<@c>]} : () -> ()', allow_unregistered=True
    )
    assert [reference.root for reference in symbol_references(module.body.first)] == ["a", "b", "c"]
