"""The GPU passes keep what a program prints and add no hazard, and cope with long chains."""

from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from optimizing import optimized

import pyasyncopt

BUFFER = "memref<4xi32>"
VALUE = f"!async.value<{BUFFER}>"
OUTLINE = "gpu-launch-sink-index-computations,gpu-kernel-outlining"
MAKE_ASYNC = f"{OUTLINE},func.func(gpu-async-region)"
LONG = 3000  # well past Python's recursion limit


class Writer:
    """Writes programs without races: each step is ordered after the one before, by one means or another."""

    def __init__(self, draw):
        self.draw = draw
        self.numbers = count()

    def pick(self, *options):
        return self.draw(st.sampled_from(options))

    def name(self):
        return f"%v{next(self.numbers)}"

    def buffer(self):
        return self.pick("%a", "%b")

    def steps(self, depth):
        kinds = [self.show, self.fill, self.copy, self.launch, self.launch_async]
        kinds += [self.tasks, self.tasks, self.loop] if depth else []
        return "\n".join(self.pick(*kinds)(depth - 1) for _ in range(self.draw(st.integers(0, 3))))

    def show(self, depth):
        x = self.name()
        return f"{x} = memref.load {self.buffer()}[%c1] : {BUFFER}\nvector.print {x} : i32"

    def fill(self, depth):
        x = self.name()
        return f"{x} = arith.constant {next(self.numbers)} : i32\ngpu.memset {self.buffer()}, {x} : {BUFFER}, i32"

    def copy(self, depth):
        return f"gpu.memcpy {self.pick('%a, %b', '%b, %a')} : {BUFFER}, {BUFFER}"

    def launch(self, depth, keyword=""):
        target = self.buffer()
        return f"""gpu.launch {keyword} blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
                       threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {{
          %old = memref.load {self.buffer()}[%tx] : {BUFFER}
          %new = arith.addi %old, %one : i32
          memref.store %new, {target}[%tx] : {BUFFER}
          gpu.terminator
        }}"""

    def launch_async(self, depth):
        token = self.name()
        return f"{token} = {self.launch(depth, 'async')}\ngpu.wait [{token}]"

    def loop(self, depth):
        return f"scf.for {self.name()} = %c1 to %c4 step %c1 {{\n{self.steps(depth)}\n}}"

    def tasks(self, depth):
        """A chain of tasks, each of which follows the last by its token or by its value, and then the host does."""
        lines, tokens, token, value = [], [], "", ""
        for _ in range(self.draw(st.integers(1, 3))):
            follows = self.pick(f"[{token}]", f"({value} as {self.name()}: {VALUE})") if token else ""
            token, value = self.name(), self.name()
            body = f"{self.steps(depth)}\n{self.pick(self.fill, self.launch, self.show)(depth)}"
            lines.append(f"{token}, {value} = async.execute {follows} -> {VALUE} {{\n{body}")
            lines.append(f"async.yield %a : {BUFFER}\n}}")
            tokens.append(token)
        lines.append(self.pick(f"async.await {token} : !async.token", f"{self.name()} = async.await {value} : {VALUE}"))
        lines.append(self.steps(0))
        return "\n".join(lines + [f"async.await {token} : !async.token" for token in tokens if self.pick(True, False)])


@st.composite
def programs(draw):
    writer = Writer(draw)
    return f"""func.func @main() {{
      %c1 = arith.constant 1 : index
      %c4 = arith.constant 4 : index
      %one = arith.constant 1 : i32
      %a = gpu.alloc host_shared () : {BUFFER}
      %b = gpu.alloc host_shared () : {BUFFER}
      gpu.memset %a, %one : {BUFFER}, i32
      gpu.memset %b, %one : {BUFFER}, i32
      {writer.tasks(1)}
      {writer.steps(2)}
      {writer.show(0)}
      gpu.dealloc %a : {BUFFER}
      gpu.dealloc %b : {BUFFER}
      return
    }}"""


@pytest.mark.parametrize("passes", [OUTLINE, MAKE_ASYNC, f"{MAKE_ASYNC},canonicalize"])
@settings(max_examples=40)
@given(programs())
def test_output_is_kept_and_no_hazard_added(passes, text):
    wanted = pyasyncopt.run(pyasyncopt.parse(text)).output
    assert pyasyncopt.run(optimized(text, passes), schedules=2).output == wanted


@pytest.mark.parametrize("top_down", ["true", "false"])
def test_a_long_chain_of_waits_collapses(top_down):
    waits = "".join(f"%t{n + 1} = gpu.wait async [%t{n}]\ngpu.wait [%t{n + 1}]\n" for n in range(LONG))
    text = f"func.func @f(%t0: !gpu.async.token) {{\n{waits} return }}"
    module = optimized(text, f"canonicalize{{top-down={top_down} test-convergence}}")
    assert [line.strip() for line in str(module).splitlines() if "gpu.wait" in line] == ["gpu.wait [%arg0]"] * LONG


def test_a_long_chain_of_index_computations_sinks():
    selects = "".join(f"%i{n + 1} = arith.select %p, %i{n}, %i0 : index\n" for n in range(LONG))
    text = f"""func.func @f(%n: index) {{
      %p = arith.constant true
      %i0 = arith.constant 0 : index
      {selects}
      gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) {{
        gpu.printf "%d", %i{LONG} : index
        gpu.terminator
      }}
      return
    }}"""
    kernel = next(op for op in optimized(text, OUTLINE).walk() if op.name == "gpu.func")
    assert not kernel.body.arguments
    assert sum(op.name == "arith.select" for op in kernel.walk()) == LONG
