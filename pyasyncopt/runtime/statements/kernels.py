"""Launching kernels, and telling a thread where it is."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Final

from pyasyncopt.interfaces import kernels
from pyasyncopt.interfaces.kernels import SUBGROUP_SIZE, Coordinate, Kernel, Locates
from pyasyncopt.ir.operation import Operation, Value, types_of
from pyasyncopt.ir.types import INDEX, FunctionType
from pyasyncopt.runtime.arithmetic import conversion
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.code import Fault, Registers, Routine
from pyasyncopt.runtime.device import Launch
from pyasyncopt.runtime.statements.buffers import allocate_on_stack
from pyasyncopt.runtime.statements.calls import has_body, return_from, routine_of, signature_of, symbol_of
from pyasyncopt.runtime.statements.order import enqueue
from pyasyncopt.runtime.strands import SPINNING, Strand, as_thread
from pyasyncopt.runtime.values import spell_sizes

if TYPE_CHECKING:
    from pyasyncopt.runtime.lanes.groups import Group

# Of a thread, or of lanes, and an axis. Either has an `id`, a `block_id`, a `rank` in the block, and a `launch`.
Place = Callable[[Any, int], Any]

# What each coordinate is, and what it counts up to.
PLACES: Final[dict[Coordinate, tuple[Place, Callable[[Launch, int], int]]]] = {
    Coordinate.BLOCK_ID: (lambda at, axis: at.block_id[axis], lambda launch, axis: launch.grid[axis]),
    Coordinate.THREAD_ID: (lambda at, axis: at.id[axis], lambda launch, axis: launch.block[axis]),
    Coordinate.GRID_SIZE: (lambda at, axis: at.launch.grid[axis], lambda launch, axis: launch.grid[axis]),
    Coordinate.BLOCK_SIZE: (lambda at, axis: at.launch.block[axis], lambda launch, axis: launch.block[axis]),
    Coordinate.GLOBAL_ID: (
        lambda at, axis: at.block_id[axis] * at.launch.block[axis] + at.id[axis],
        lambda launch, axis: launch.grid[axis] * launch.block[axis],
    ),
    Coordinate.LANE_ID: (lambda at, _: at.rank % SUBGROUP_SIZE, lambda launch, _: min(launch.threads, SUBGROUP_SIZE)),
    Coordinate.SUBGROUP_ID: (lambda at, _: at.rank // SUBGROUP_SIZE, lambda launch, _: launch.subgroups),
}


def find_place(assembler: Assembler, place: Place, axis: int, value: Value) -> None:
    machine, result = assembler.machine, assembler.register(value)
    index = result if value.type is INDEX else assembler.temporary()
    assembler.compute(
        lambda: place(as_thread(machine.current), axis), [], index, lanes=lambda group: place(group.threads, axis)
    )
    if index != result:
        assembler.apply(conversion(INDEX, value.type), [index], [result])


def bounded(place: Place, extent: Callable[[Launch, int], int], bound: int | None) -> Place:
    def checked(at: Any, axis: int) -> Any:
        if bound is not None and extent(at.launch, axis) > bound:
            raise Fault(f"launch bounds: the upper bound is {bound}, but the launch has {extent(at.launch, axis)}")
        return place(at, axis)

    return place if bound is None else checked


def locate(assembler: Assembler, op: Operation, statement: Locates) -> None:
    coordinate, axis, bound = statement.of(op)
    find_place(assembler, bounded(*PLACES[coordinate], bound), axis, op.result)


def provide_buffers(assembler: Assembler, op: Operation, kernel: Kernel) -> list[Value]:
    """Allocates the workgroup and private memory of a launch or function. Gives the other arguments of its body."""
    shared, private = kernel.shared(op), kernel.private(op)
    for memref in shared:
        provide_shared(assembler, memref, memref, lambda launch: ())
    for memref in private:
        allocate_on_stack(assembler, memref, [])
    return [argument for argument in op.body.arguments if argument not in (*shared, *private)]


def provide_shared(assembler: Assembler, key: object, memref: Value, sizes: Callable[[Launch], Sequence[int]]) -> None:
    machine = assembler.machine

    def shared() -> Any:
        thread = as_thread(machine.current)
        return thread.workgroup.shared(key, memref, memref.type, sizes(thread.launch))

    def in_lanes(group: Group) -> Any:
        return group.shared(key, memref, memref.type, sizes(group.threads.launch))

    assembler.compute(shared, [], assembler.register(memref), lanes=in_lanes)


def launch(
    assembler: Assembler, op: Operation, cluster: Sequence[Value], shared_bytes: Value | None, places: Sequence[Place]
) -> None:
    """`places` are the arguments of the op's own body, for each axis in turn."""
    machine, statement = assembler.machine, op.definition.interface(kernels.Launch)
    assert statement is not None
    function = _kernel_function(assembler, op, statement) if statement.kernel else None
    arguments = op.regions[0].captured_values() if function is None else op.group(statement.arguments)
    body = _own_body(assembler, op, arguments, places) if function is None else None

    def begin(*values: Any) -> Launch:
        grid, block, clustered = values[0:3], values[3:6], values[7 : 7 + len(cluster)] or (1, 1, 1)
        if function is not None:
            _check_promises(function, {Coordinate.GRID_SIZE: grid, Coordinate.BLOCK_SIZE: block})
        routine = body or routine_of(machine, function or op)
        return Launch(
            machine, grid, block, clustered, values[6], function or op, routine, list(values[7 + len(cluster) :])
        )

    def work(device: Assembler) -> None:
        state = device.temporary()
        inputs = device.numbers([*statement.sizes(op), shared_bytes or 0, *cluster, *arguments])
        device.compute(begin, inputs, state)
        again = device.begin_code()

        def go_on(strand: Strand, r: Registers) -> None:
            if not r[state].run():
                strand.state, strand.code = SPINNING, again

        device.action(go_on)

    enqueue(assembler, op, work)


def _own_body(assembler: Assembler, op: Operation, captured: list[Value], places: Sequence[Place]) -> Routine:
    body, kernel = Assembler(assembler.machine, op, assembler), op.definition.interface(Kernel)
    for argument in op.body.arguments if kernel is None else provide_buffers(body, op, kernel):
        if argument.is_used:
            find_place(body, places[argument.index // 3], argument.index % 3, argument)
    body.jump(body.enter(op.regions[0], lambda terminator: return_from(body, terminator)))
    return body.routine(captured)


def _kernel_function(assembler: Assembler, op: Operation, statement: kernels.Launch) -> Operation:
    function, name = symbol_of(assembler, op, statement.kernel), op.attributes[statement.kernel]
    if not has_body(function):
        raise Fault(f"cannot run the kernel {name}: it has no body that the interpreter knows")
    type = signature_of(function)
    if type is not FunctionType.get(types_of(op.group(statement.arguments)), []):  # The verifier checks only some.
        raise Fault(f"cannot run the kernel {name}: the arguments do not fit its type '{type}'")
    return function


def _check_promises(function: Operation, sizes: dict[Coordinate, Sequence[int]]) -> None:
    kernel = function.definition.interface(Kernel)
    for coordinate, size in sizes.items():
        promised = None if kernel is None else kernel.promised(function, coordinate)
        if promised is not None and tuple(promised) != tuple(size):
            declared = f"the kernel is declared for the {coordinate.value} {spell_sizes(promised)}"
            raise Fault(f"launch bounds: {declared}, but is launched with {spell_sizes(size)}")
