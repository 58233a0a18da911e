"""Compiles the hot modules with mypyc when a wheel is built. All else about the package is in pyproject.toml.

The same source runs uncompiled: in an editable install, without a C compiler, or with PYASYNCOPT_COMPILE=0.
"""

import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from setuptools import Distribution, Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

# Patterns under pyasyncopt/. A thousand lines take 10 to 30 s to compile, so list only what profiles name.
COMPILED = """
    numerics/float*.py numerics/integers.py ir/*.py syntax/*.py rewrite/*.py conversion/*.py
    dialects/common/func*.py interfaces/region_flow.py dialects/common/loops.py dialects/common/async_syntax.py
    dialects/func/__init__.py dialects/cf/ops.py dialects/async_/__init__.py dialects/async_/t*.py
    dialects/async_/functions.py dialects/async_/lowered.py dialects/async_/rewrites.py
    dialects/arith/__init__.py dialects/arith/const*.py dialects/arith/evaluation.py dialects/arith/integer_*.py
    dialects/arith/matching.py dialects/gpu/tokens.py dialects/gpu/rewrites.py
    dialects/memref/accesses.py dialects/memref/cast_folding.py dialects/memref/layout.py
    dialects/arith/lowering.py dialects/cf/lowering.py dialects/scf/lowering.py dialects/func/lowering/__init__.py
    dialects/func/lowering/signatures.py dialects/llvm/lowering/building.py dialects/llvm/lowering/descriptors.py
    dialects/llvm/lowering/elementwise.py dialects/memref/lowering/accesses.py passes/convert_scf_to_cf.py
    dialects/scf/__init__.py dialects/scf/ops.py dialects/scf/syntax.py dialects/scf/flow_patterns.py
    dialects/scf/if_patterns.py dialects/scf/inlining.py dialects/scf/iteration.py
    hazards/clocks.py analysis/liveness.py analysis/token_graph.py
    passes/cse.py passes/references.py passes/coroutines/*.py passes/async_to_async_runtime.py
    passes/async_runtime_ref_counting/*.py passes/async_runtime_ref_counting_opt.py
""".split()  # noqa: SIM905
# Lets small methods and mypyc's list primitives be inlined across modules, which takes a tenth off a run. The limits
# are raised because mypyc's error paths make even a getter look large.
WHOLE_PROGRAM = ["-flto=auto", "-fvisibility=hidden", "-fno-plt"]
WHOLE_PROGRAM += ["--param=max-inline-insns-auto=60", "--param=inline-unit-growth=60"]


class ParallelBuild(build_ext):
    """setuptools would compile the files of one extension, which here is nearly all the work, one by one."""

    def build_extensions(self):
        compile_files = self.compiler.compile

        def compile_in_parallel(sources, **options):
            largest_first = sorted(sources, key=os.path.getsize, reverse=True)
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                return list(pool.map(lambda source: compile_files([source], **options)[0], largest_first))

        self.compiler.compile = compile_in_parallel
        super().build_extensions()


def can_compile(scratch, flags):
    source = Path(scratch, "probe.c")
    source.write_text("#include <Python.h>\nPyMODINIT_FUNC PyInit_probe(void) { return NULL; }\n")
    probe = Distribution(
        {"ext_modules": [Extension("probe", [str(source)], extra_compile_args=flags, extra_link_args=flags)]}
    )
    command = probe.get_command_obj("build_ext")
    command.build_lib = command.build_temp = os.path.join(scratch, "probe")
    try:
        probe.run_command("build_ext")
    except (BaseError, CCompilerError):
        return False
    return True


def spare_import_code(sources):
    """The code that runs once, at import, is a fifth of the C. Optimizing it would only lengthen the install."""
    for path in map(Path, sources):
        code = path.read_text(encoding="utf-8")
        code = re.sub(r"(?m)^(?=char CPyDef_\w+__top_level__\(void\) \{)", '__attribute__((optimize("O0"))) ', code)
        path.write_text(code, encoding="utf-8")


def extensions(scratch):
    # pip runs this file for metadata too, which should not cost a run of mypyc.
    if "bdist_wheel" not in sys.argv or os.environ.get("PYASYNCOPT_COMPILE") == "0":
        return []
    whole_program = WHOLE_PROGRAM if os.name == "posix" and can_compile(scratch, WHOLE_PROGRAM) else []
    if not whole_program and not can_compile(scratch, []):
        print("pyasyncopt: building uncompiled, for want of a C compiler or Python's headers")
        return []
    from mypyc.build import mypycify

    paths = sorted({str(path) for pattern in COMPILED for path in Path("pyasyncopt").glob(pattern)})
    # The run-time dependencies are not installed here, and only uncompiled modules use them.
    flags = ["--follow-imports=silent", "--ignore-missing-imports", f"--cache-dir={scratch}/mypy"]
    # mypyc checks its modules as one import cycle, in which some constants are used before their type is inferred.
    flags += [f"--disable-error-code={code}" for code in ("has-type", "untyped-decorator", "no-any-return")]
    modules = mypycify(
        flags + paths,
        opt_level="2",
        debug_level="0",
        multi_file=True,
        group_name="_pyasyncopt",
        target_dir=os.path.join(scratch, "c"),
    )
    for module in modules:
        # mypyc makes warnings fatal, and each compiler finds its own false ones in generated code.
        module.extra_compile_args = [flag for flag in module.extra_compile_args if flag != "-Werror"]
        if whole_program and len(module.sources) > 1:  # the others only hand over to this one
            module.extra_compile_args += whole_program
            module.extra_link_args += [*whole_program, "-O2"]
            spare_import_code(source for source in module.sources if source.startswith(scratch))
    if sys.platform == "linux":
        modules.append(Extension("pyasyncopt.cli._huge_pages", ["pyasyncopt/cli/_huge_pages.c"], optional=True))
    return modules


# Built out of the tree: a compiled module left from an earlier build would hide its source.
with TemporaryDirectory() as scratch:
    setup(
        ext_modules=extensions(scratch),
        cmdclass={"build_ext": ParallelBuild},
        options={"build": {"build_base": scratch}},
    )
