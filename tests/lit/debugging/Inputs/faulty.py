import sys

from pyasyncopt.extend import Dialect, define_pass


@define_pass("choke", "Raise on a multiplication")
def choke(root, context):
    for op in root.walk():
        if op.name == "arith.muli":
            raise KeyError("muli")
        if op.name == "arith.xori":
            sys.exit(0)
        if op.name == "arith.ori":
            op.attributes["rounds"] = 3


@define_pass("skip-stores", "Wrongly erase the last store")
def skip_stores(root, context):
    for op in [op for op in root.walk() if op.name.endswith(".store")][-1:]:
        op.erase()


@define_pass("skip-awaits", "Wrongly erase every await")
def skip_awaits(root, context):
    for op in root.walk():
        if op.name == "async.await":
            op.erase()


FAULTY = Dialect("faulty")


@FAULTY.op("checked", syntax="attr-dict").verifier
def verify(op):
    return 1 / 0


@FAULTY.op("rewritten", syntax="attr-dict").canonicalization
def rewrite(op, rewriter):
    return op.operands[3]


class Speechless(BaseException):
    def __str__(self):
        return None


@Dialect("mute").op("op", summary="Raises what is no `Exception`, and has no text").verifier
def refuse_silently(op):
    raise Speechless
