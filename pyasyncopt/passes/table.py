"""Every pass, with its options. The code of each is imported when it first runs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Final, final

from pyasyncopt.ir import entry_points
from pyasyncopt.ir.operation import Operation
from pyasyncopt.passes.context import PassContext
from pyasyncopt.passes.options import LIST, UNSIGNED, Option

PassFunction = Callable[[Operation, PassContext], None]

ANY: Final = "any"
MODULE: Final = "builtin.module"


@final
class PassDef:
    """`title` names the pass in IR dumps and timing reports, and `anchor` is the op that it runs on.

    Without a `function` it is `run` of the module named after the pass. The value of the `bare_option` can be given
    without the option's name, as in `-async-graph=FILE`.
    """

    def __init__(
        self,
        name: str,
        title: str,
        summary: str,
        options: Sequence[Option] = (),
        *,
        anchor: str = ANY,
        bare_option: str = "",
        function: PassFunction | None = None,
    ) -> None:
        self.name = name
        self.title = title
        self.summary = summary
        self.options = {option.name: option for option in sorted(options, key=lambda option: option.name)}
        self.anchor = anchor
        self.bare_option = bare_option
        self.is_built_in = function is None
        self._function = function

    def load(self) -> PassFunction:
        if self._function is None:
            self._function = import_module(f"pyasyncopt.passes.{self.name.replace('-', '_')}").run
        return self._function


_INDEX_WIDTH: Final = Option(
    "index-bitwidth", 0, "Bits of an index; 0 for those of the data layout, or 64", kind=UNSIGNED
)
_BY_ROWS: Final = "Has no effect: it is always done row by row"
_UNITS: Final = ("amx", "arm-bf16", "arm-i8mm", "arm-neon", "arm-sve", "x86vector")

_BUILT_IN: Final = [
    PassDef(
        "canonicalize",
        "Canonicalizer",
        "Fold constants, simplify ops and regions, and remove dead code",
        [
            Option("top-down", True, "Visit ops first to last, outer before inner"),
            Option(
                "region-simplify",
                "normal",
                "Whether to drop dead blocks and arguments; aggressive also merges equal blocks",
                choices=("disabled", "normal", "aggressive"),
            ),
            Option("max-iterations", 10, "Most sweeps over the IR; -1 for no limit"),
            Option("max-num-rewrites", -1, "Most rewrites in one sweep; -1 for no limit"),
            Option("test-convergence", False, "Fail if the last sweep still changed something"),
            Option("disable-patterns", "", "Names of patterns to leave out", kind=LIST),
            Option("enable-patterns", "", "Names of the only patterns to apply", kind=LIST),
        ],
    ),
    PassDef("cse", "CSE", "Merge ops that compute the same value"),
    PassDef(
        "inline",
        "Inliner",
        "Replace calls by the bodies of their callees",
        [
            Option("default-pipeline", "canonicalize", "Passes that simplify each function between rounds"),
            Option("op-pipelines", "", "Such passes for particular ops, as in func.func(cse)", kind=LIST),
            Option("max-iterations", 4, "Most rounds for one cycle of the call graph", kind=UNSIGNED),
            Option(
                "inlining-threshold",
                2**32 - 1,
                "Largest callee to inline, in percent of its caller's size",
                kind=UNSIGNED,
            ),
        ],
    ),
    PassDef("symbol-dce", "SymbolDCE", "Remove private symbols that nothing refers to"),
    PassDef(
        "convert-scf-to-cf",
        "SCFToControlFlowPass",
        "Turn structured loops and conditionals into branches",
        [Option("allow-pattern-rollback", True, "Accepted for mlir-opt's sake; the result is the same")],
    ),
    PassDef("convert-linalg-to-loops", "ConvertLinalgToLoopsPass", "Turn linalg ops on memrefs into nests of scf.for"),
    PassDef(
        "convert-linalg-to-parallel-loops",
        "ConvertLinalgToParallelLoopsPass",
        "Turn linalg ops on memrefs into nests of scf.parallel, and of scf.for where they reduce",
    ),
    PassDef("lower-affine", "LowerAffinePass", "Turn affine ops into those of arith, memref, scf and vector"),
    PassDef(
        "arith-expand",
        "ArithExpandOpsPass",
        "Spell out rounding divisions, minima, maxima and scaling casts",
        [
            Option("include-bf16", False, "Also casts between bf16 and f32"),
            Option("include-f4e2m1", False, "Also casts to and from f4E2M1FN"),
            Option("include-f8e8m0", False, "Also casts to and from f8E8M0FNU"),
        ],
    ),
    PassDef("memref-expand", "ExpandOpsPass", "Turn each memref.reshape to a known rank into a reinterpret_cast"),
    PassDef(
        "expand-realloc",
        "ExpandReallocPass",
        "Turn each memref.realloc into an allocation and a copy",
        [Option("emit-deallocs", True, "Free the buffer that was outgrown")],
    ),
    PassDef(
        "expand-strided-metadata",
        "ExpandStridedMetadataPass",
        "Turn subviews and regroupings into reinterpret_casts with computed offsets and strides",
    ),
    PassDef("convert-arith-to-llvm", "ArithToLLVMConversionPass", "Lower arith ops to llvm", [_INDEX_WIDTH]),
    PassDef(
        "convert-async-to-llvm",
        "ConvertAsyncToLLVMPass",
        "Lower coroutines to LLVM's, and the runtime's ops to calls of its library",
        anchor=MODULE,
    ),
    PassDef(
        "convert-cf-to-llvm",
        "ConvertControlFlowToLLVMPass",
        "Lower branches and assertions to llvm",
        [_INDEX_WIDTH],
        anchor=MODULE,
    ),
    PassDef(
        "convert-func-to-llvm",
        "ConvertFuncToLLVMPass",
        "Lower functions, calls and returns to llvm",
        [_INDEX_WIDTH, Option("use-bare-ptr-memref-call-conv", False, "Pass each memref, all static, as one pointer")],
        anchor=MODULE,
    ),
    PassDef("convert-index-to-llvm", "ConvertIndexToLLVMPass", "Lower index ops to llvm", [_INDEX_WIDTH]),
    PassDef("convert-math-to-libm", "ConvertMathToLibmPass", "Lower math ops to calls of the C library", anchor=MODULE),
    PassDef(
        "convert-math-to-llvm",
        "ConvertMathToLLVMPass",
        "Lower math ops to LLVM's intrinsics",
        [Option("approximate-log1p", True, "Compute log1p(x) as log(1 + x)")],
    ),
    PassDef("convert-ub-to-llvm", "UBToLLVMConversionPass", "Lower ub ops to llvm", [_INDEX_WIDTH]),
    PassDef(
        "convert-vector-to-scf",
        "ConvertVectorToSCF",
        "Print vectors in loops, and split transfers into contiguous rows",
        [
            Option("full-unroll", False, "Has no effect: the rows of a transfer are always unrolled"),
            Option("target-rank", 1, "Has no effect: transfers are always split into rows", kind=UNSIGNED),
            Option("lower-scalable", False, "Has no effect: only the last dimension may be scalable"),
            Option("lower-tensors", False, "Has no effect: transfers on tensors stay"),
        ],
    ),
    PassDef(
        "convert-vector-to-llvm",
        "ConvertVectorToLLVMPass",
        "Lower vector ops to llvm",
        [
            Option("reassociate-fp-reductions", False, "Let LLVM reorder the reductions of float vectors"),
            Option("force-32bit-vector-indices", True, "Take the bounds of masks to fit in 32 bits"),
            Option("use-vector-alignment", False, "Take loads and stores to be aligned to their whole vector"),
            Option(
                "vector-contract-lowering",
                "dot",
                _BY_ROWS,
                choices=("dot", "llvmintr", "outerproduct", "parallelarith"),
            ),
            Option(
                "vector-transpose-lowering",
                "eltwise",
                _BY_ROWS,
                choices=("eltwise", "llvmintr", "shuffle1d", "shuffle16x16"),
            ),
            *[Option(f"enable-{unit}", False, "Has no effect: no op is made for one processor") for unit in _UNITS],
        ],
    ),
    PassDef(
        "finalize-memref-to-llvm",
        "FinalizeMemRefToLLVMConversionPass",
        "Lower memref ops to llvm, apart from subviews and regroupings",
        [
            _INDEX_WIDTH,
            Option("use-aligned-alloc", False, "Allocate with aligned_alloc, not malloc"),
            Option("use-generic-functions", False, "Call _mlir_memref_to_llvm_alloc and its like, not the C library"),
        ],
        anchor=MODULE,
    ),
    PassDef(
        "convert-to-llvm",
        "ConvertToLLVMPass",
        "Apply every dialect's lowering to llvm at once",
        [
            Option("filter-dialects", "", "The only dialects to lower", kind=LIST),
            Option("allow-pattern-rollback", True, "Accepted for mlir-opt's sake; the result is the same"),
            Option("dynamic", False, "Accepted for mlir-opt's sake; the result is the same"),
        ],
    ),
    PassDef("lower-to-llvm", "LowerToLLVMPass", "Lower a CPU program all the way, for mlir-runner", anchor=MODULE),
    PassDef(
        "test-lower-to-llvm",
        "LowerToLLVMPass",
        "The same as -lower-to-llvm, by the name that LLVM's tests use",
        [Option("reassociate-fp-reductions", False, "Accepted for mlir-opt's sake; reductions keep their order")],
        anchor=MODULE,
    ),
    PassDef(
        "reconcile-unrealized-casts",
        "ReconcileUnrealizedCastsPass",
        "Remove conversion casts that cancel out",
    ),
    PassDef("strip-debuginfo", "StripDebugInfo", "Make every location unknown"),
    PassDef(
        "async-parallel-for",
        "AsyncParallelForPass",
        "Split each scf.parallel into blocks that run as async tasks",
        [
            Option("async-dispatch", True, "Start the tasks by recursive halving rather than from one loop"),
            Option("num-workers", 8, "Threads to plan for; -1 asks the runtime"),
            Option("min-task-size", 1000, "Fewest iterations worth a task"),
        ],
        anchor=MODULE,
    ),
    PassDef(
        "async-func-to-async-runtime",
        "AsyncFuncToAsyncRuntimePass",
        "Turn each async.func into a coroutine",
        anchor=MODULE,
    ),
    PassDef(
        "async-to-async-runtime",
        "AsyncToAsyncRuntimePass",
        "Turn tasks, awaits and groups into coroutines and runtime ops",
        anchor=MODULE,
    ),
    PassDef(
        "async-runtime-ref-counting",
        "AsyncRuntimeRefCountingPass",
        "Count references to tokens, values and groups, by liveness",
    ),
    PassDef(
        "async-runtime-ref-counting-opt",
        "AsyncRuntimeRefCountingOptPass",
        "Remove add_ref and drop_ref pairs that cancel out",
    ),
    PassDef(
        "async-runtime-policy-based-ref-counting",
        "AsyncRuntimePolicyBasedRefCountingPass",
        "Count references by fixed rules, for values that are awaited once",
    ),
    PassDef(
        "gpu-assign-streams",
        "GpuAssignStreamsPass",
        "Lay token graphs out on streams, in the form that LLVM's -gpu-to-llvm takes",
    ),
    PassDef(
        "gpu-to-llvm",
        "GpuToLLVMConversionPass",
        "Lower the host's GPU ops to calls of LLVM's GPU runtime, for any token graph",
        [
            Option("use-bare-pointers-for-host", False, "Pass static memrefs to host functions as plain pointers"),
            Option("use-bare-pointers-for-kernels", False, "Pass static memrefs to kernels as plain pointers"),
            Option("intersperse-sizes-for-kernels", False, "Follow each such pointer with its buffer's size in bytes"),
        ],
        anchor=MODULE,
    ),
    PassDef("gpu-async-region", "GpuAsyncRegionPass", "Chain blocking GPU ops with tokens", anchor="func.func"),
    PassDef(
        "gpu-kernel-outlining",
        "GpuKernelOutliningPass",
        "Move the body of each gpu.launch into a kernel of its own module",
        [Option("data-layout-str", "", "Data layout attribute for the kernel modules")],
        anchor=MODULE,
    ),
    PassDef(
        "gpu-launch-sink-index-computations",
        "GpuLaunchSinkIndexComputationsPass",
        "Copy cheap index computations into the gpu.launch that uses them",
    ),
    PassDef(
        "async-check",
        "AsyncCheckPass",
        "Report races, deadlocks and uses after free without running",
        [Option("explain", False, "Add a remark at each place where the check loses sight")],
    ),
    PassDef(
        "async-insert-deps",
        "AsyncInsertDepsPass",
        "Add the dependencies and waits that make a program behave as if it ran in order",
        [Option("distinct-arguments", False, "Take callers outside the module to pass memrefs that do not overlap")],
    ),
    PassDef("async-simplify-deps", "AsyncSimplifyDepsPass", "Remove dependencies and waits that others imply"),
    PassDef(
        "async-graph",
        "AsyncGraphPass",
        "Draw what waits for what",
        [Option("file", "", "Where to write: DOT, or a picture for a name that ends in .svg or .png")],
        anchor=MODULE,
        bare_option="file",
    ),
]

PASSES: Final = {definition.name: definition for definition in _BUILT_IN}  # plugins add theirs


def find_pass(name: str) -> PassDef | None:
    if name not in PASSES:
        entry_points.load_offered(entry_points.PASSES, name)
    return PASSES.get(name)


def all_passes() -> list[PassDef]:
    """Sorted by name, with those of installed plugins."""
    for name in entry_points.offered(entry_points.PASSES):
        find_pass(name)
    return [PASSES[name] for name in sorted(PASSES)]
