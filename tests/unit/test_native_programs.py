"""Programs that LLVM's own chain refuses, hangs on or crashes on print the right thing after `-lower-to-llvm`."""

import pytest
from native import native_output, needs_runner

import pyasyncopt

pytestmark = needs_runner

CONSTANTS = "\n".join(f"%c{number} = arith.constant {number} : index" for number in (0, 1, 2, 3, 100000))
BUSY = """%cell = memref.alloca() : memref<index>
scf.for %i = %c0 to %c100000 step %c1 { memref.store %i, %cell[] : memref<index> }"""
MATRIX = """%m = memref.alloca() : memref<2x3xf32>
%numbers = arith.constant dense<[[0.5, 1.0, 7.0], [3.0, 4.0, 5.0]]> : vector<2x3xf32>
vector.store %numbers, %m[%c0, %c0] : memref<2x3xf32>, vector<2x3xf32>"""
PRINT_MATRIX = """%all = vector.load %m[%c0, %c0] : memref<2x3xf32>, vector<2x3xf32>
vector.print %all : vector<2x3xf32>"""

PROGRAMS = {
    "an implied dependency": f"""
        %a = async.execute {{ {BUSY} async.yield }}
        %b = async.execute [%a] {{ async.yield }}
        %c = async.execute [%b, %a] {{ vector.print %c1 : index async.yield }}
        async.await %c : !async.token""",
    "a task that nothing awaits": f"""
        %a = async.execute {{ {BUSY} async.yield }}
        %b = async.execute [%a] {{ vector.print %c2 : index async.yield }}""",
    "a softmax along each dimension": f"""{MATRIX}
        %out = memref.alloca() : memref<2x3xf32>
        linalg.softmax dimension(0) ins(%m : memref<2x3xf32>) outs(%out : memref<2x3xf32>)
        linalg.softmax dimension(1) ins(%out : memref<2x3xf32>) outs(%m : memref<2x3xf32>)
        {PRINT_MATRIX}""",
    "strided transfers in a task": f"""{MATRIX}
        %copied = async.execute {{
          %fast = memref.alloc() : memref<2xf32, 1>
          %tag = memref.alloca() : memref<i32>
          memref.dma_start %m[%c0, %c1], %fast[%c0], %c2, %tag[], %c3, %c1
            : memref<2x3xf32>, memref<2xf32, 1>, memref<i32>
          memref.dma_wait %tag[], %c2 : memref<i32>
          affine.dma_start %fast[0], %m[1, 0], %tag[], %c2, %c2, %c1 : memref<2xf32, 1>, memref<2x3xf32>, memref<i32>
          affine.dma_wait %tag[], %c2 : memref<i32>
          memref.dealloc %fast : memref<2xf32, 1>
          async.yield
        }}
        async.await %copied : !async.token
        {PRINT_MATRIX}""",
    "a gather and a scatter along columns": f"""{MATRIX}
        %t = memref.transpose %m (i, j) -> (j, i) : memref<2x3xf32> to memref<3x2xf32, strided<[1, 3]>>
        %at = arith.constant dense<[0, -1]> : vector<2xi8>
        %both = arith.constant dense<true> : vector<2xi1>
        %other = arith.constant dense<-1.0> : vector<2xf32>
        %column = vector.gather %t[%c2, %c1] [%at], %both, %other
          : memref<3x2xf32, strided<[1, 3]>>, vector<2xi8>, vector<2xi1>, vector<2xf32> into vector<2xf32>
        vector.scatter %t[%c0, %c1] [%at], %both, %column
          : memref<3x2xf32, strided<[1, 3]>>, vector<2xi8>, vector<2xi1>, vector<2xf32>
        {PRINT_MATRIX}""",
    "a failed value in a group": """
        %false = arith.constant false
        %t, %v = async.execute -> !async.value<index> { cf.assert %false, "no" async.yield %c1 : index }
        %g = async.create_group %c1 : !async.group
        %rank = async.add_to_group %v, %g : !async.value<index>
        async.runtime.await %g : !async.group
        %failed = async.runtime.is_error %g : !async.group
        vector.print %failed : i1""",
    "stack memory across an await": f"""
        %a = async.execute {{ {BUSY} async.yield }}
        %n = func.call @hide(%c3) : (index) -> index
        %b = async.execute {{
          memref.alloca_scope {{
            %m = memref.alloca(%n) : memref<?xindex>
            memref.store %c2, %m[%c1] : memref<?xindex>
            async.await %a : !async.token
            %x = memref.load %m[%c1] : memref<?xindex>
            vector.print %x : index
          }}
          async.yield
        }}
        async.await %b : !async.token""",
    "an unranked memref and a long vector as payloads": """
        %t, %v, %u = async.execute -> (!async.value<vector<16xf64>>, !async.value<memref<*xindex>>) {
          %long = arith.constant dense<2.5> : vector<16xf64>
          %m = memref.alloc() : memref<3xindex>
          %any = memref.cast %m : memref<3xindex> to memref<*xindex>
          async.yield %long, %any : vector<16xf64>, memref<*xindex>
        }
        %long = async.await %v : !async.value<vector<16xf64>>
        %any = async.await %u : !async.value<memref<*xindex>>
        vector.print %long : vector<16xf64>
        %size = memref.dim %any, %c0 : memref<*xindex>
        vector.print %size : index""",
    "an unranked result across an await": """
        %a = async.execute { async.yield }
        %b = async.execute {
          %m = memref.alloc() : memref<3xindex>
          %any = func.call @unranked(%m) : (memref<3xindex>) -> memref<*xindex>
          async.await %a : !async.token
          %size = memref.dim %any, %c0 : memref<*xindex>
          vector.print %size : index
          async.yield
        }
        async.await %b : !async.token""",
    "a declared library function": """
        vector.print %c1 : index
        func.call @printNewline() : () -> ()""",
    "views": """
        %n = func.call @hide(%c3) : (index) -> index
        %size = arith.muli %n, %c2 : index
        %small = memref.alloc() : memref<2xindex>
        %m = memref.realloc %small(%size) : memref<2xindex> to memref<?xindex>
        scf.for %i = %c0 to %size step %c1 { memref.store %i, %m[%i] : memref<?xindex> }
        %grid = memref.expand_shape %m [[0, 1]] output_shape [%c2, %n] : memref<?xindex> into memref<?x?xindex>
        %column = memref.subview %grid[0, 2] [2, 1] [1, 1]
          : memref<?x?xindex> to memref<2xindex, strided<[?], offset: 2>>
        %x = memref.load %column[%c1] : memref<2xindex, strided<[?], offset: 2>>
        vector.print %x : index
        memref.dealloc %m : memref<?xindex>""",
    "powers and products": """
        %n = func.call @hide(%c3) : (index) -> index
        %three = arith.index_cast %n : index to i64
        %minus_one = arith.constant -1 : i64
        %negative = arith.muli %three, %minus_one : i64
        %a = math.ipowi %negative, %three : i64
        %b = math.ipowi %minus_one, %negative : i64
        %c = math.ipowi %three, %negative : i64
        %x = arith.sitofp %negative : i64 to f32
        %y = math.fpowi %x, %three : f32, i64
        %m = memref.alloca() : memref<f32>
        memref.store %y, %m[] : memref<f32>
        %old = memref.atomic_rmw mulf %x, %m[] : (f32, memref<f32>) -> f32
        %new = memref.load %m[] : memref<f32>
        %clamped = math.clampf %new to [%y, %x] : f32
        %tiny = arith.constant 1.0e-20 : f32
        %small = arith.mulf %tiny, %x : f32
        %log = math.log1p %small : f32
        vector.print %a : i64 vector.print %b : i64 vector.print %c : i64
        vector.print %new : f32 vector.print %clamped : f32 vector.print %log : f32""",
    "a buffer with a layout": """
        %n = func.call @hide(%c3) : (index) -> index
        %m = memref.alloc(%n) : memref<?x2xindex, strided<[1, 100], offset: 5>>
        memref.store %c3, %m[%c2, %c1] : memref<?x2xindex, strided<[1, 100], offset: 5>>
        %x = memref.load %m[%c2, %c1] : memref<?x2xindex, strided<[1, 100], offset: 5>>
        vector.print %x : index
        memref.dealloc %m : memref<?x2xindex, strided<[1, 100], offset: 5>>""",
    "a wrapper with the C library's name": """
        %half = arith.constant 0.5 : f32
        %x = func.call @erff(%half) : (f32) -> f32
        vector.print %x : f32""",
    "an assertion beside a declared puts": """
        %n = func.call @hide(%c3) : (index) -> index
        %ok = arith.cmpi eq, %n, %c3 : index
        cf.assert %ok, "no"
        vector.print %n : index""",
    "the bits of a complex number": """
        %n = func.call @hide(%c3) : (index) -> index
        %bits = arith.index_cast %n : index to i64
        %z = complex.bitcast %bits : i64 to complex<f32>
        %w = complex.conj %z : complex<f32>
        %back = complex.bitcast %w : complex<f32> to i64
        vector.print %back : i64""",
    "masked reductions": """
        %n = func.call @hide(%c2) : (index) -> index
        %mask = vector.create_mask %n : vector<4xi1>
        %v = arith.constant dense<[-3.0, -2.0, 8.0, -9.0]> : vector<4xf32>
        %a = vector.mask %mask { vector.reduction <maximumf>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
        %b = vector.mask %mask { vector.reduction <minnumf>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
        %c = vector.mask %mask { vector.reduction <add>, %v, %a : vector<4xf32> into f32 } : vector<4xi1> -> f32
        %steps = vector.step : vector<4xindex>
        %d = vector.mask %mask { vector.reduction <maxui>, %steps : vector<4xindex> into index } : vector<4xi1> -> index
        vector.print %a : f32 vector.print %b : f32 vector.print %c : f32 vector.print %d : index""",
    "every quarter as four bits": """
        %count = arith.constant 60 : index
        %quarter = arith.constant 0.25 : f32
        %start = arith.constant -7.25 : f32
        %end = scf.for %i = %c0 to %count step %c1 iter_args(%x = %start) -> f32 {
          %narrow = arith.truncf %x : f32 to f4E2M1FN
          %wide = arith.extf %narrow : f4E2M1FN to f32
          vector.print %wide : f32
          %next = arith.addf %x, %quarter : f32
          scf.yield %next : f32
        }""",
}


def program(body):
    return f"""func.func private @printNewline()
    func.func private @puts(!llvm.ptr) -> i32
    func.func private @erff(%x: f32) -> f32 {{ %y = math.erf %x : f32 return %y : f32 }}
    func.func @unranked(%m: memref<3xindex>) -> memref<*xindex> {{
      %any = memref.cast %m : memref<3xindex> to memref<*xindex>
      return %any : memref<*xindex>
    }}
    func.func @hide(%n: index) -> index {{ return %n : index }}
    func.func @main() {{ {CONSTANTS} {body} \n return }}"""


@pytest.mark.parametrize("name", PROGRAMS)
def test_prints_what_a_run_prints(name):
    text = program(PROGRAMS[name])
    wanted = pyasyncopt.run(pyasyncopt.parse(text.replace("constant 100000", "constant 1"))).output
    assert wanted and native_output(text) == wanted


def test_a_long_chain_of_tasks_keeps_off_the_stack():
    body = """
        %gate = async.runtime.create : !async.token
        %last = scf.for %i = %c0 to %c100000 step %c1 iter_args(%before = %gate) -> !async.token {
          %next = async.execute [%before] { async.yield }
          scf.yield %next : !async.token
        }
        async.runtime.set_available %gate : !async.token
        async.await %last : !async.token
        vector.print %c1 : index"""
    assert native_output(program(body)) == "1\n"
