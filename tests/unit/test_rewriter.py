"""The rewriter on its own, and what it tells a worklist."""

import pytest

import pyasyncopt
from pyasyncopt.dialects import arith
from pyasyncopt.ir.verifier import verify
from pyasyncopt.rewrite.rewriter import Rewriter
from pyasyncopt.rewrite.worklist import Worklist

PROGRAM = """
func.func @f(%x: i32, %flag: i1) -> i32 {
  %a = arith.addi %x, %x : i32
  %b = arith.muli %a, %a : i32
  %r = scf.if %flag -> i32 {
    %c = arith.subi %b, %x : i32
    scf.yield %c : i32
  } else {
    scf.yield %b : i32
  }
  return %r : i32
}
"""


class Subject:
    def __init__(self):
        self.module = pyasyncopt.parse(PROGRAM)
        self.function = self.module.body.first
        self.x = self.function.body.arguments[0]
        self.worklist = Worklist(self.function.regions[0])
        self.rewriter = Rewriter(worklist=self.worklist)

    def op(self, name):
        return next(op for op in self.module.walk() if op.name == name)

    def waiting(self):
        return [op.name for op in iter(self.worklist.pop, None)]

    def body(self):
        return [op.name for op in self.function.body.ops]


@pytest.fixture
def subject():
    return Subject()


def test_a_change_wakes_the_ops_around_it_up_to_the_scope(subject):
    subject.rewriter.modified(subject.op("arith.subi"))
    subject.rewriter.modified(subject.function)
    assert subject.waiting() == ["scf.if", "arith.subi"]


def test_replacing_wakes_the_users_and_then_the_producers(subject):
    subject.rewriter.replace(subject.op("arith.muli"), [subject.x])
    assert subject.waiting() == ["arith.addi", "arith.subi", "scf.if", "scf.yield"]
    verify(subject.module)


def test_erasing_an_op_forgets_all_inside_it(subject):
    subject.rewriter.modified(subject.op("arith.subi"))
    subject.rewriter.replace(subject.op("scf.if"), [subject.x])
    assert sorted(subject.waiting()) == ["arith.muli", "func.return"]


def test_the_insertion_point_outlives_its_op(subject):
    subject.rewriter.stand_at(subject.op("scf.if"))
    subject.rewriter.replace(subject.op("scf.if"), [subject.x])
    subject.rewriter.create(arith.XORI, [subject.x, subject.x])
    assert subject.body() == ["arith.addi", "arith.muli", "arith.xori", "func.return"]


def test_inlining_a_block_keeps_the_order_of_its_ops(subject):
    branch = subject.op("scf.if")
    terminator = branch.body.terminator
    subject.rewriter.inline_block_before(branch.body, branch)
    subject.rewriter.replace(branch, terminator.operands)
    subject.rewriter.erase(terminator)
    assert subject.body() == ["arith.addi", "arith.muli", "arith.subi", "func.return"]
    verify(subject.module)


def test_create_or_fold_leaves_only_what_is_needed(subject):
    rewriter = Rewriter()
    rewriter.stand_at(subject.op("arith.addi"))
    zero, two = (arith.constant_int(rewriter, subject.x.type, n) for n in (0, 2))
    assert rewriter.create_or_fold(arith.ADDI, [zero, subject.x]) == [subject.x]
    assert rewriter.create_or_fold(arith.MULI, [two, two])[0].constant_int == 4
    assert rewriter.create_or_fold(arith.MULI, [two, subject.x])[0].op.operands == [subject.x, two]
    assert subject.body()[:5] == ["arith.constant"] * 3 + ["arith.muli", "arith.addi"]
