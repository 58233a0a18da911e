"""The options of `-run`, and programs that are too large to write out."""

import json

import pytest

import pyasyncopt

TWO_PRINTERS = """
func.func @main() {
  %a = async.execute {
    vector.print str "a\\n"
    async.yield
  }
  %b = async.execute {
    vector.print str "b\\n"
    async.yield
  }
  return
}
"""

# The host divides by zero if the task's update comes second.
LATE_UPDATE = """
func.func @main() {
  %one = arith.constant 1 : i32
  %cell = memref.alloc() : memref<i32>
  %task = async.execute {
    %old = memref.atomic_rmw addi %one, %cell[] : (i32, memref<i32>) -> i32
    async.yield
  }
  %seen = memref.atomic_rmw addi %one, %cell[] : (i32, memref<i32>) -> i32
  %quotient = arith.divsi %one, %seen : i32
  return
}
"""


def run(text, **options):
    return pyasyncopt.run(pyasyncopt.parse(text), **options).output


def fault(text, **options):
    with pytest.raises(pyasyncopt.DiagnosticError) as caught:
        run(text, **options)
    return caught.value.diagnostics[0].message


def seed_in(message):
    return int(message.partition("-schedule-seed=")[2].split()[0])


def test_by_default_a_task_runs_where_it_is_started():
    assert run(TWO_PRINTERS) == "a\nb\n"


def test_output_that_differs_is_replayed_by_its_seed():
    message = fault(TWO_PRINTERS, schedules=30)
    assert message.startswith("output differs between schedules: line 1 is 'a', but 'b'")
    assert run(TWO_PRINTERS, schedule_seed=seed_in(message)) == "b\na\n"


def test_a_fault_of_some_schedules_is_replayed_by_its_seed():
    assert run(LATE_UPDATE) == ""
    assert fault(LATE_UPDATE, schedule_seed=seed_in(fault(LATE_UPDATE, schedules=30))) == "division by zero"


def test_entry_chooses_the_function():
    assert run(TWO_PRINTERS.replace("@main", "@other"), entry="other") == "a\nb\n"
    assert fault(TWO_PRINTERS, entry="other").startswith("there is no function @other to run")


@pytest.mark.parametrize("limit", [0, 1000])
def test_max_steps_ends_an_endless_loop(limit):
    endless = "func.func @main() { cf.br ^again\n^again: cf.br ^again }"
    assert fault(endless, max_steps=limit) == f"the run is longer than -max-steps={limit} allows"


def test_the_trace_overlaps_only_what_is_unordered(tmp_path):
    program = """
    func.func @main() {
      %zero = arith.constant 0 : i8
      %left = gpu.alloc () : memref<100xi8>
      %right = gpu.alloc () : memref<100xi8>
      %a = gpu.memset async %left, %zero : memref<100xi8>, i8
      %b = gpu.memset async %right, %zero : memref<100xi8>, i8
      %c = gpu.memcpy async [%a, %b] %left, %right : memref<100xi8>, memref<100xi8>
      gpu.wait [%c]
      return
    }
    """
    run(program, trace=str(tmp_path / "trace.json"))
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    spans = {event["name"]: event for event in events if event["ph"] == "X"}
    a, b, c = spans["gpu.memset %a"], spans["gpu.memset %b"], spans["gpu.memcpy %c"]
    assert a["tid"] != b["tid"] and b["ts"] < a["ts"] + a["dur"]
    assert c["ts"] >= b["ts"] + b["dur"]


def test_a_trace_that_cannot_be_written_is_an_error(tmp_path):
    assert fault(TWO_PRINTERS, trace=str(tmp_path)).startswith("cannot write the trace")


def test_a_long_chain_of_waiting_tasks_needs_no_recursion():
    program = """
    func.func @main() {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %count = arith.constant 5000 : index
      %sum = memref.alloc() : memref<index>
      %gate = async.runtime.create : !async.token
      %last = scf.for %i = %c0 to %count step %c1 iter_args(%previous = %gate) -> !async.token {
        %next = async.execute [%previous] {
          %old = memref.load %sum[] : memref<index>
          %new = arith.addi %old, %i : index
          memref.store %new, %sum[] : memref<index>
          async.yield
        }
        scf.yield %next : !async.token
      }
      async.runtime.set_available %gate : !async.token
      async.await %last : !async.token
      %total = memref.load %sum[] : memref<index>
      vector.print %total : index
      return
    }
    """
    assert run(program) == f"{sum(range(5000))}\n"


def test_deeply_nested_tasks_run():
    depth = 190
    inside = "%t{} = async.execute {{\n" * depth + 'vector.print str "deep\\n"\n' + "async.yield }}\n" * depth
    assert run("func.func @main() {\n" + inside.format(*range(depth)) + "return }") == "deep\n"


@pytest.mark.parametrize(
    ("template", "arguments", "printed"),
    [
        ("%#o %#x %#X", ["8 : i32", "0 : i32", "255 : i32"], "010 0 0XFF"),
        ("[%.0d] [%05.3d] [%05d]", ["0 : i32", "7 : i32", "-7 : i32"], "[] [  007] [-0007]"),
        ("%+u %+d % d", ["1 : i32", "1 : i32", "1 : i32"], "1 +1  1"),
        ("[%*d] [%.*f]", ["-3 : i32", "1 : i32", "-1 : i32", "0.5 : f32"], "[1  ] [0.500000]"),
        ("[%05f] [%06.1f] %f", ["0x7F800000 : f32", "-1.5 : f32", "0xFFC00000 : f32"], "[  inf] [-001.5] -nan"),
        ("%a %A %G", ["0.0 : f64", "1.5 : f64", "1.0e-10 : f64"], "0x0p+0 0X1.8P+0 1E-10"),
    ],
)
def test_printf_formats_as_c_does(template, arguments, printed):
    constants = "\n".join(f"%v{at} = arith.constant {argument}" for at, argument in enumerate(arguments))
    values = ", ".join(f"%v{at}" for at in range(len(arguments)))
    types = ", ".join(argument.split()[-1] for argument in arguments)
    assert run(f'func.func @main() {{ {constants} gpu.printf "{template}", {values} : {types} return }}') == printed


def test_a_race_tells_two_calls_of_one_function_apart():
    text = """func.func @main() {
      %cell = memref.alloc() : memref<i1>
      call @spawn(%cell) : (memref<i1>) -> ()
      call @spawn(%cell) : (memref<i1>) -> ()
      return
    }
    func.func @spawn(%cell: memref<i1>) {
      %true = arith.constant true
      %task = async.execute {
        memref.store %true, %cell[] : memref<i1>
        async.yield
      }
      return
    }"""
    hint = "making task %task from the call on line 4 wait for the one from the call on line 3"
    with pytest.raises(pyasyncopt.DiagnosticError, match=hint):
        run(text)


def test_in_the_trace_threads_run_side_by_side_and_a_wait_starts_a_slice(tmp_path):
    program = """
    func.func @main() {
      %c1 = arith.constant 1 : index
      %threads = arith.constant THREADS : index
      %kernel = gpu.launch async blocks(%a, %b, %c) in (%d = %c1, %e = %c1, %f = %c1)
          threads(%g, %h, %i) in (%j = %threads, %k = %c1, %l = %c1) {
        affine.for %n = 0 to 10 {}
        gpu.terminator
      }
      %quick = gpu.wait async
      affine.for %n = 0 to 5 {}
      gpu.wait [%quick, %kernel]
      return
    }
    """
    durations = []
    for threads in ("2", "500"):
        run(program.replace("THREADS", threads), trace=tmp_path / "trace.json")
        events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
        slices = [event for event in events if event["ph"] == "X"]
        durations += [each["dur"] for each in slices if each["name"] == "gpu.launch %kernel"]
        starts = {(each["pid"], each["tid"], each["ts"]) for each in slices}
        ends = [(event["pid"], event["tid"], event["ts"]) for event in events if event["ph"] == "f"]
        assert len(ends) == 4 and starts.issuperset(ends)
    assert durations[0] == durations[1]
