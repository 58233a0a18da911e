"""The table of the command's flags, apart from passes. It drives the reading of arguments, help and completion."""

from __future__ import annotations

from typing import Final

from pyasyncopt.passes.options import INTEGER, REAL, UNSIGNED, Option

SPLIT_MARKER: Final = "// -----"

# Besides strings, these kinds say what to complete.
FILE: Final = "file"
PASS_NAMES: Final = "passes"

SECTIONS: Final = {
    "Input and output": [
        Option("o", "-", "Write here rather than to standard output", kind=FILE),
        Option("split-input-file", "", f"Cut the input at each `{SPLIT_MARKER}`, or at the marker given"),
        Option("output-split-marker", SPLIT_MARKER, "The line between the outputs of two chunks"),
        Option("allow-unregistered-dialect", False, "Admit generic ops, types and attributes of unknown dialects"),
        Option("no-implicit-module", False, "Take the input's one op as the root, rather than wrap it in a module"),
        Option("load-plugin", "", "Load dialects, patterns and passes from a Python file; repeatable", kind=FILE),
        Option("emit-bytecode", False, "Write MLIR bytecode rather than text; an input may be either"),
        Option("emit-bytecode-version", "", "Write this version of it, from 0 to 6, for older tools", kind=UNSIGNED),
        Option("elide-resource-data-from-bytecode", False, "Leave the blobs of `dense_resource` out of it"),
        Option(
            "import-dialect",
            "",
            "Write a plugin for the dialects in this output of `llvm-tblgen --dump-json`",
            kind=FILE,
        ),
        Option("mlir-print-op-generic", False, "Print every op in generic form"),
        Option("mlir-print-debuginfo", False, "Print locations"),
        Option("mlir-print-local-scope", False, "Print maps, sets and locations in place, without aliases"),
    ],
    "Printing to debug": [
        Option("mlir-elide-elementsattrs-if-larger", "", "Leave out constants of more elements", kind=UNSIGNED),
        Option("mlir-elide-resource-strings-if-larger", "", "Leave out resources of more characters", kind=UNSIGNED),
        Option(
            "mlir-print-elementsattrs-with-hex-if-larger", "", "Write larger ones in hex; -1 for none", kind=INTEGER
        ),
        Option("mlir-print-skip-regions", False, "Print each region as `{...}`"),
        Option("mlir-print-value-users", False, "Add comments that list the users of each value"),
        Option("mlir-print-unique-ssa-ids", False, "Give no two values the same number"),
        Option("mlir-use-nameloc-as-prefix", False, "Name values after their named locations"),
    ],
    "Checks and diagnostics": [
        Option(
            "verify-diagnostics",
            "",
            "Check the diagnostics against the input's `expected-*` comments",
            choices=("all", "only-expected"),
        ),
        Option("verify-each", True, "Verify the IR after each pass"),
        Option("verify-roundtrip", False, "Check that the input survives printing and parsing"),
        Option("mlir-print-op-on-diagnostic", True, "Show the op at fault in a note"),
        Option("mlir-disable-diagnostic-notes", False, "Show no notes"),
        Option(
            "mlir-diagnostic-verbosity-level",
            "remarks",
            "The least severe diagnostics to show",
            choices=("errors", "warnings", "remarks"),
        ),
    ],
    "Pipelines": [
        Option("pass-pipeline", "", "Passes to run, as in `builtin.module(func.func(cse),symbol-dce)`; short: -p"),
        Option("dump-pass-pipeline", False, "Show the pipeline before running it"),
        Option("mlir-print-ir-before", "", "Dump the IR before these passes", kind=PASS_NAMES),
        Option("mlir-print-ir-after", "", "Dump the IR after these passes", kind=PASS_NAMES),
        Option("mlir-print-ir-before-all", False, "Dump the IR before each pass"),
        Option("mlir-print-ir-after-all", False, "Dump the IR after each pass"),
        Option("mlir-print-ir-after-change", False, "Drop the dumps after passes that changed nothing"),
        Option("mlir-print-ir-after-failure", False, "Dump the IR after a pass only if it failed"),
        Option("mlir-print-ir-module-scope", False, "Dump the whole module; needs -mlir-disable-threading"),
        Option("mlir-print-ir-tree-dir", "", "Write each dump to a file of its own under this folder", kind=FILE),
        Option("mlir-disable-threading", False, "Accepted for mlir-opt's sake; there is only one thread"),
        Option("mlir-timing", False, "Report the time that each stage and pass took"),
        Option("mlir-pass-statistics", False, "Report what each pass counted"),
        Option("mlir-pass-statistics-display", "pipeline", "How to arrange that report", choices=("pipeline", "list")),
    ],
    "Finding a faulty pass": [
        Option("mlir-pass-pipeline-crash-reproducer", "", "If a pass fails, write a reproducer here", kind=FILE),
        Option("mlir-pass-pipeline-local-reproducer", False, "Put only the failing pass and its input in it"),
        Option("mlir-generate-reproducer", "", "Write a reproducer here, whether or not a pass fails", kind=FILE),
        Option("run-reproducer", False, "Run the pipeline that is stored in the input, ahead of any other passes"),
        Option("verify-execution", False, "Run the program after each pass, and name the first that changes it"),
        Option("compare-with", "", "With -run, also run this file, and report the first difference", kind=FILE),
        Option("rtol", 0, "The relative difference that those two allow between floats", kind=REAL),
        Option("atol", 0, "The absolute difference that they allow", kind=REAL),
        Option("reduce", False, "Print the smallest version of the input on which the other flags still fail alike"),
    ],
    "Running": [
        Option("run", False, "Run the program after the passes, and print its output rather than the IR"),
        Option("entry", "main", "The function to run"),
        Option("arg", "", "Its next argument: a number, a .npy file, or a shape such as 64x64 to fill"),
        Option("results", "", "Save its arguments and results in a .npz file", kind=FILE),
        Option("checks", "", "More checks: any of uninitialized,memory-space,leak"),
        Option("keep-going", False, "Report each distinct race once, and finish the run"),
        Option("schedules", 0, "Try this many random schedules", kind=UNSIGNED),
        Option("schedule-seed", "", "Replay the random schedule with this seed", kind=UNSIGNED),
        Option("trace", "", "Write a timeline in Chrome's trace format", kind=FILE),
        Option("max-steps", "", "Fail after this many steps", kind=UNSIGNED),
    ],
    "Information": [
        Option("help", False, "Show the flags and passes; short: -h"),
        Option("version", False, "Show the version, and whether the core is compiled"),
        Option("show-dialects", False, "List the dialects"),
        Option("list-passes", False, "List the passes and their options"),
    ],
}

FLAGS: Final = {flag.name: flag for section in SECTIONS.values() for flag in section}
SHORT_NAMES: Final = {"p": "pass-pipeline", "h": "help"}

# Flags that have no effect without one of some others.
NEEDS: Final[dict[str, tuple[str, ...]]] = {
    **dict.fromkeys([flag.name for flag in SECTIONS["Running"]], ("run", "verify-execution")),
    **dict.fromkeys(["compare-with", "results", "trace"], ("run",)),
    **dict.fromkeys(["rtol", "atol"], ("verify-execution", "compare-with")),
    **dict.fromkeys(["emit-bytecode-version", "elide-resource-data-from-bytecode"], ("emit-bytecode",)),
}

# What these mean without a value. Like booleans, they take one only after `=`.
IMPLIED_VALUES: Final = {"split-input-file": SPLIT_MARKER, "verify-diagnostics": "all"}
