"""Generates the benchmark's programs. Each takes a size and gives MLIR text; the same size gives the same text."""

from __future__ import annotations

import random


def streams(functions: int) -> str:
    """Copies and tasks tied together by tokens, with waits that canonicalization removes."""
    return "".join(_stream(index, random.Random(index)) for index in range(functions))


def _stream(index: int, rng: random.Random) -> str:
    buffer = f"memref<{rng.choice([64, 128, 512])}x{rng.choice(['f32', 'f16', 'i32'])}>"
    lines = [
        f"func.func @stream{index}(%input: {buffer}, %output: {buffer}, %count: index) {{",
        "  %start = gpu.wait async",
        f"  %device, %t0 = gpu.alloc async [%start] () : {buffer}",
    ]
    steps = rng.randint(4, 10)
    for step in range(1, steps + 1):
        target, source = ("%device", "%input") if step % 2 else ("%output", "%device")
        copy = f"gpu.memcpy async [%t{step - 1}] {target}, {source} : {buffer}, {buffer}"
        lines.append(f"  %t{step} = {f'gpu.wait async [%t{step - 1}]' if rng.random() < 0.3 else copy}")
    lines += [
        f"  %freed = gpu.dealloc async [%t{steps}] %device : {buffer}",
        "  %done, %size = async.execute -> !async.value<index> {",
        "    gpu.wait [%start, %freed]",
        f"    %scale = arith.constant {index} : index",
        "    %scaled = arith.muli %count, %scale : index",
        "    async.yield %scaled : index",
        "  }",
        "  %after = async.execute [%done] (%size as %members: !async.value<index>) {",
        f"    memref.copy %output, %input : {buffer} to {buffer}",
        "    async.yield",
        "  }",
        "  async.await %after : !async.token",
        "  return",
        "}\n",
    ]
    return "\n".join(lines)


def stencils(functions: int) -> str:
    """Loop nests with arithmetic to fold and subexpressions to merge."""
    return "".join(
        f"""func.func @stencil{index}(%grid: memref<?x?xf32>, %rows: index, %limit: f32) {{
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %half = arith.constant {index + 2} : index
  %columns = arith.addi %half, %half : index
  scf.for %row = %zero to %rows step %one {{
    scf.for %column = %one to %columns step %one {{
      %left = arith.subi %column, %one : index
      %again = arith.subi %column, %one : index
      %here = arith.muli %column, %one : index
      %a = memref.load %grid[%row, %left] : memref<?x?xf32>
      %b = memref.load %grid[%row, %here] : memref<?x?xf32>
      %sum = arith.addf %a, %b : f32
      %is_small = arith.cmpf olt, %sum, %limit : f32
      scf.if %is_small {{
        memref.store %sum, %grid[%row, %again] : memref<?x?xf32>
      }}
    }}
  }}
  return
}}
"""
        for index in range(functions)
    )


def chunks(count: int) -> str:
    """Many small cases, as in a lit suite's files."""
    cases = [stencils(1) if index % 2 else _stream(index, random.Random(index)) for index in range(count)]
    return "// -----\n".join(cases)


def task_chain(tasks: int) -> str:
    """One function of tasks that each wait for the two before."""
    lines = ["func.func @chain(%cell: memref<i32>, %x: i32) {", "%t0 = async.execute { async.yield }"]
    for task in range(1, tasks):
        lines.append(f"%t{task} = async.execute [%t{task - 1}, %t{max(task - 2, 0)}] {{")
        lines += ["memref.store %x, %cell[] : memref<i32>", "async.yield", "}"]
    return "\n".join([*lines, f"async.await %t{tasks - 1} : !async.token", "return", "}\n"])


def _main(size: int, body: str) -> str:
    return f"""func.func @main() {{
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %size = arith.constant {size} : index
{body}
  return
}}
"""


def float_loop(size: int) -> str:
    grid = f"memref<{size}x{size}xf32>"
    return _main(
        size,
        f"""  %factor = arith.constant 1.5 : f32
  %grid = memref.alloc() : {grid}
  scf.for %row = %zero to %size step %one {{
    scf.for %column = %zero to %size step %one {{
      %old = memref.load %grid[%row, %column] : {grid}
      %sum = arith.addf %old, %factor : f32
      %new = arith.mulf %sum, %factor : f32
      memref.store %new, %grid[%row, %column] : {grid}
    }}
  }}""",
    )


def parallel_stencil(size: int) -> str:
    """Ten sweeps that each average the neighbours in a row of `size` cells."""
    row = f"memref<{size + 2}xf32>"
    return _main(
        size,
        f"""  %half = arith.constant 0.5 : f32
  %old = memref.alloc() : {row}
  %new = memref.alloc() : {row}
  linalg.fill ins(%half : f32) outs(%old : {row})
  linalg.fill ins(%half : f32) outs(%new : {row})
  affine.for %sweep = 0 to 10 {{
    scf.parallel (%left) = (%zero) to (%size) step (%one) {{
      %here = arith.addi %left, %one : index
      %right = arith.addi %here, %one : index
      %a = memref.load %old[%left] : {row}
      %b = memref.load %old[%right] : {row}
      %sum = arith.addf %a, %b : f32
      %mean = arith.mulf %sum, %half : f32
      memref.store %mean, %new[%here] : {row}
    }}
    memref.copy %new, %old : {row} to {row}
  }}
  %first = memref.load %old[%one] : {row}
  vector.print %first : f32""",
    )


def matrix_product(size: int) -> str:
    matrix = f"memref<{size}x{size}xf32>"
    return _main(
        size,
        f"""  %half = arith.constant 0.5 : f32
  %a = memref.alloc() : {matrix}
  %c = memref.alloc() : {matrix}
  linalg.fill ins(%half : f32) outs(%a : {matrix})
  linalg.fill ins(%half : f32) outs(%c : {matrix})
  linalg.matmul ins(%a, %a : {matrix}, {matrix}) outs(%c : {matrix})
  %corner = memref.load %c[%one, %one] : {matrix}
  vector.print %corner : f32""",
    )


def task_group(tasks: int) -> str:
    return _main(
        tasks,
        """  %cells = memref.alloc(%size) : memref<?xindex>
  %group = async.create_group %size : !async.group
  scf.for %index = %zero to %size step %one {
    %task = async.execute {
      memref.store %index, %cells[%index] : memref<?xindex>
      async.yield
    }
    %rank = async.add_to_group %task, %group : !async.token
  }
  async.await_all %group""",
    )


def kernel(threads: int) -> str:
    return _main(
        threads,
        """  %cells = memref.alloc(%size) : memref<?xindex>
  %width = arith.constant 128 : index
  %blocks = arith.divui %size, %width : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %blocks, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %width, %sy = %one, %sz = %one) {
    %index = gpu.global_id x
    memref.store %index, %cells[%index] : memref<?xindex>
    gpu.barrier
    %neighbour = arith.xori %index, %one : index
    %seen = memref.load %cells[%neighbour] : memref<?xindex>
    gpu.terminator
  }""",
    )
