"""The race detector agrees with plain reachability on random programs, and its clocks with dictionaries."""

from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

import pyasyncopt
from pyasyncopt.hazards.clocks import ZERO, join

times = st.dictionaries(st.integers(0, 40) | st.integers(0, 70_000), st.integers(1, 5))


def clock_of(entries):
    clock = ZERO
    for strand, time in entries.items():
        clock = clock.with_time(strand, time)
    return clock


@given(times, times)
def test_join_takes_the_later_time(one, other):
    joined = join(clock_of(one), clock_of(other))
    for strand in [*one, *other, 17, 1 << 20]:
        assert joined.time_of(strand) == max(one.get(strand, 0), other.get(strand, 0))
    assert join(joined, clock_of(other)) is joined


def access(verb, cell, name):
    place = f"%cells[%c{cell}]"
    return {
        "read": f"%{name} = memref.load {place} : memref<3xi32>",
        "write": f"memref.store %one, {place} : memref<3xi32>",
        "update": f"%{name} = memref.atomic_rmw addi %one, {place} : (i32, memref<3xi32>) -> i32",
    }[verb]


def conflict(one, other):
    return one[1] == other[1] and (one[0] != other[0] or one[0] == "write")


def finds_race(lines, seed):
    constants = [f"%c{number} = arith.constant {number} : index" for number in range(7)]
    start = ["%one = arith.constant 1 : i32", "%cells = memref.alloc() : memref<3xi32>"]
    module = pyasyncopt.parse("\n".join(["func.func @main() {", *constants, *start, *lines, "return }"]))
    try:
        result = pyasyncopt.run(module, schedule_seed=seed)
    except pyasyncopt.DiagnosticError as error:
        assert error.diagnostics[0].message.startswith("data race")
        return True
    return bool(result.warnings)  # of stores that race, but are equal


seeds = st.none() | st.integers(0, 100)


@settings(max_examples=150)
@given(st.randoms(use_true_random=True), seeds)
def test_tasks_race_exactly_when_no_path_joins_them(random, seed):
    lines, accesses, ancestors, is_racy = [], [], [], False
    usual = random.choice(["read", "update"])
    for task in range(random.choice([3, 6, 45])):
        made = (usual if random.random() < 0.9 else random.choice(["read", "write", "update"]), random.randrange(2))
        rivals = [other for other in range(task) if conflict(made, accesses[other])]
        # Nearly always enough dependencies, so that a race hangs on one missing edge.
        chosen = [other for other in rivals if random.random() < 0.97] + random.sample(range(task), task // 20)
        ancestors.append(set(chosen).union(*[ancestors[other] for other in chosen]))
        accesses.append(made)
        is_racy |= not ancestors[task].issuperset(rivals)
        tokens = ", ".join(f"%t{other}" for other in chosen)
        lines += [f"%t{task} = async.execute [{tokens}] {{", access(*made, "x"), "async.yield }"]
    assert finds_race(lines, seed) == is_racy


@settings(max_examples=150)
@given(st.randoms(use_true_random=True), seeds)
def test_threads_race_exactly_when_no_barrier_parts_them(random, seed):
    lines = [
        "gpu.launch blocks(%bx, %by, %bz) in (%gx = %c2, %gy = %c1, %gz = %c1)",
        "threads(%tx, %ty, %tz) in (%sx = %c3, %sy = %c1, %sz = %c1) {",
        "%id = gpu.global_id x",
    ]
    accesses = []
    for phase in range(3):
        for thread in random.sample(range(6), random.randint(0, 4)):
            made = (random.choice(["read"] * 6 + ["write", "update"]), random.randrange(2))
            accesses.append((made, phase, thread))
            name = f"%is{phase}{thread}"
            lines += [f"{name} = arith.cmpi eq, %id, %c{thread} : index", f"scf.if {name} {{", access(*made, "x"), "}"]
        lines.append("gpu.barrier")
    is_racy = any(
        conflict(one, other) and thread != other_thread and (phase == other_phase or thread // 3 != other_thread // 3)
        for (one, phase, thread), (other, other_phase, other_thread) in combinations(accesses, 2)
    )
    assert finds_race([*lines, "gpu.terminator }"], seed) == is_racy
