"""What the lanes of a warp do together, against the formulas of the PTX manual. One lane at a time, and all at once."""

import numpy as np
import pytest

import pyasyncopt
from pyasyncopt.runtime import lanes

LANES = np.arange(32)


@pytest.fixture(autouse=True, params=[1, 1 << 62], ids=["lanes", "plain"])
def path(request, monkeypatch):
    monkeypatch.setattr(lanes, "FEWEST", request.param)


def in_a_warp(parameters, body, *arrays):
    constants = [f"%c{number} = arith.constant {number} : index" for number in (0, 1, 2, 4, 8, 16, 32)]
    text = f"""
    func.func @main({parameters}) {{
      {" ".join(constants)}
      gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
          threads(%lane, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {{
        {body}
        gpu.terminator
      }}
      return
    }}"""
    pyasyncopt.run(pyasyncopt.parse(text), arguments=arrays)


def of_each_lane(body):
    """The `%result` of a body that has `%id`, the mask `%all` and the memref `%out`."""
    results = np.zeros(32, np.int32)
    start = "%id = nvvm.read.ptx.sreg.tid.x : i32  %all = arith.constant -1 : i32"
    in_a_warp("%out: memref<32xi32>", f"{start} {body} memref.store %result, %out[%lane] : memref<32xi32>", results)
    return results.tolist()


@pytest.mark.parametrize(
    ("kind", "control", "expected"),
    [
        ("bfly", 31, LANES ^ 3),
        ("down", 31, np.where(LANES < 29, LANES + 3, LANES)),
        ("down", 0x181F, np.where(LANES % 8 < 5, LANES + 3, LANES)),
        ("up", 0x1800, np.where(LANES % 8 >= 3, LANES - 3, LANES)),
        ("idx", 0x181F, LANES // 8 * 8 + 3),
    ],
)
def test_shuffles_keep_to_their_segments(kind, control, expected):
    body = f"""%offset = arith.constant 3 : i32  %control = arith.constant {control} : i32
        %result = nvvm.shfl.sync {kind} %all, %id, %offset, %control : i32 -> i32"""
    assert of_each_lane(body) == expected.tolist()


def test_a_ballot_and_a_lane_mask_give_a_prefix_sum():
    body = """%odd = llvm.trunc %id : i32 to i1
        %votes = nvvm.vote.sync ballot %all, %odd -> i32
        %lower = nvvm.read.ptx.sreg.lanemask.lt : i32
        %before = llvm.and %votes, %lower : i32
        %result = llvm.intr.ctpop(%before) : (i32) -> i32"""
    assert of_each_lane(body) == (LANES // 2).tolist()
    assert of_each_lane("%result = nvvm.read.ptx.sreg.lanemask.ge : i32") == (-1 << LANES).tolist()


def test_reductions():
    assert of_each_lane("%result = nvvm.redux.sync add %id, %all : i32 -> i32") == [496] * 32
    assert of_each_lane("%one = nvvm.elect.sync -> i1  %result = llvm.zext %one : i1 to i32") == [1] + [0] * 31
    assert of_each_lane("%result = nvvm.barrier #nvvm.reduction<popc> %id -> i32") == [31] * 32


@pytest.mark.parametrize("barrier", ["nvvm.barrier0", "nvvm.barrier", "nvvm.bar.warp.sync %all : i32"])
def test_barriers_order_memory(barrier):
    body = """%other = arith.xori %lane, %c1 : index
        memref.store %id, %out[%lane] : memref<32xi32>  {0}
        %result = memref.load %out[%other] : memref<32xi32>  {0}"""
    assert of_each_lane(body.format(barrier)) == (LANES ^ 1).tolist()
    with pytest.raises(pyasyncopt.DiagnosticError, match="data race"):
        of_each_lane(body.format(""))


def test_loaded_fragments_multiply_as_matrices():
    random = np.random.RandomState(0)
    a, b = [random.randint(-4, 5, shape).astype(np.float16) for shape in ((16, 16), (16, 8))]
    c = np.zeros((16, 8), np.float32)
    body = """
        %row = arith.remui %lane, %c16 : index
        %half = arith.divui %lane, %c16 : index
        %column = arith.muli %half, %c8 : index
        %left = nvgpu.ldmatrix %a[%row, %column] {numTiles = 4 : i32, transpose = false}
            : memref<16x16xf16, 3> -> vector<4x2xf16>
        %right = nvgpu.ldmatrix %b[%lane, %c0] {numTiles = 2 : i32, transpose = true}
            : memref<16x8xf16, 3> -> vector<2x2xf16>
        %ones = arith.constant dense<1.0> : vector<2x2xf32>
        %sum = nvgpu.mma.sync(%left, %right, %ones) {mmaShape = [16, 8, 16]}
            : (vector<4x2xf16>, vector<2x2xf16>, vector<2x2xf32>) -> vector<2x2xf32>
        %upper = arith.divui %lane, %c4 : index
        %lower = arith.addi %upper, %c8 : index
        %place = arith.remui %lane, %c4 : index
        %first = arith.muli %place, %c2 : index
        %top = vector.extract %sum[0] : vector<2xf32> from vector<2x2xf32>
        %bottom = vector.extract %sum[1] : vector<2xf32> from vector<2x2xf32>
        vector.store %top, %c[%upper, %first] : memref<16x8xf32>, vector<2xf32>
        vector.store %bottom, %c[%lower, %first] : memref<16x8xf32>, vector<2xf32>"""
    in_a_warp("%a: memref<16x16xf16, 3>, %b: memref<16x8xf16, 3>, %c: memref<16x8xf32>", body, a, b, c)
    assert c.tolist() == (a @ b + 1).tolist()
