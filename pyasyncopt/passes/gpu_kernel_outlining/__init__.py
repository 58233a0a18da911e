"""`-gpu-kernel-outlining`: turns each `gpu.launch` into a `gpu.launch_func` of a kernel in a `gpu.module`.

A kernel module is self-contained: it gets its own copy of each symbol that its kernels reach.
"""

from __future__ import annotations

from pyasyncopt.dialects import gpu
from pyasyncopt.ir.attributes import UNIT, StringAttr, SymbolRefAttr
from pyasyncopt.ir.builder import Builder, make_op
from pyasyncopt.ir.cloning import clone_op
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.symbols import SYMBOL_NAME, SymbolTables, ops_in_scope, symbol_name, symbol_references
from pyasyncopt.ir.traits import SYMBOL
from pyasyncopt.passes.context import PassContext
from pyasyncopt.passes.gpu_kernel_outlining.data_layout import parse_data_layout
from pyasyncopt.passes.gpu_kernel_outlining.kernels import extract_kernel


def run(op: Operation, context: PassContext) -> None:
    layout = context.text("data-layout-str")
    outliner = _Outliner(op, parse_data_layout(layout) if layout else None)
    kernels: list[Operation] = []
    for symbol in op.body.ops:
        if _name_of(symbol) is not None:
            following = symbol.next
            launches = [inner for inner in symbol.walk(post_order=True) if inner.definition is gpu.LAUNCH]
            kernels += [outliner.outline(launch, following) for launch in launches]
    # Only now, so that no copy holds a launch that is still to be outlined.
    for kernel in kernels:
        outliner.copy_symbols_for(kernel)
    if kernels:
        op.attributes[gpu.CONTAINER_MODULE] = UNIT


def _name_of(op: Operation) -> str | None:
    """A foreign op with a name among its properties is taken for a symbol."""
    return symbol_name(op) if op.has(SYMBOL) or op.foreign_properties is not None else None


def _kernel_name(launch: Operation) -> str:
    if "function" in launch.attributes:
        return launch.attribute("function", SymbolRefAttr).root
    outer = launch.parent_op
    while outer is not None and _name_of(outer) is None:
        outer = outer.parent_op
    assert outer is not None
    return f"{_name_of(outer)}_kernel"


class _Outliner:
    def __init__(self, host: Operation, data_layout: Attribute | None) -> None:
        self._host = host
        self._data_layout = data_layout
        self._tables = SymbolTables()
        self._outlined: set[SymbolRefAttr] = set()
        self._next_suffix: dict[tuple[Operation, str], int] = {}

    def outline(self, launch: Operation, following: Operation | None) -> Operation:
        """Replaces `launch` and gives its kernel. A new module goes ahead of `following`."""
        wanted = _kernel_name(launch)
        module = self._module_for(launch, wanted, following)
        name = self._free_name(module, wanted)
        arguments = launch.regions[0].captured_values()
        kernel = extract_kernel(launch, name, arguments)
        self._tables.insert(module, kernel)
        reference = SymbolRefAttr.get(module.string(SYMBOL_NAME), [name])
        self._outlined.add(reference)
        _replace_launch(launch, reference, arguments)
        return kernel

    def _module_for(self, launch: Operation, name: str, following: Operation | None) -> Operation:
        module: Operation | None = None
        if "module" in launch.attributes:
            name = launch.attribute("module", SymbolRefAttr).root
            module = self._tables.symbols(self._host).get(name)
        if module is None or module.definition is not gpu.MODULE:
            module = make_op(gpu.MODULE, launch.location, [], [], {SYMBOL_NAME: StringAttr.get(name)})
            module.regions[0].add_block()
            self._tables.insert(self._host, module, following)
        if self._data_layout is not None:
            module.attributes["dlti.dl_spec"] = self._data_layout
        return module

    def _free_name(self, module: Operation, wanted: str) -> str:
        """Unlike modules, kernels are numbered from 0 for each name."""
        name = wanted
        while name in self._tables.symbols(module):
            suffix = self._next_suffix.get((module, wanted), 0)
            self._next_suffix[module, wanted] = suffix + 1
            name = f"{wanted}_{suffix}"
        return name

    def copy_symbols_for(self, kernel: Operation) -> None:
        module, following = kernel.parent_op, kernel.next
        assert module is not None
        inside, outside = self._tables.symbols(module), self._tables.symbols(self._host)
        pending = [kernel]
        while pending:
            for name in self._names_used_in(pending.pop()):
                if name not in inside and name in outside:
                    pending.append(clone_op(outside[name], {}))
                    self._tables.insert(module, pending[-1], following)

    def _names_used_in(self, symbol: Operation) -> list[str]:
        """A nested reference leads into another module, which a kernel can neither copy nor reach.

        Only those of nested launches are let through, as in mlir-opt.
        """
        names: list[str] = []
        for op in ops_in_scope(symbol):
            for reference in symbol_references(op):
                if len(reference.path) == 1:
                    names.append(reference.root)
                elif reference.root in self._tables.symbols(self._host) and reference not in self._outlined:
                    raise op.error(f"refers to {reference}, which an outlined kernel cannot reach")
        return names


def _replace_launch(launch: Operation, kernel: SymbolRefAttr, arguments: list[Value]) -> None:
    shared_groups = [launch.values_of(group) for group in launch.definition.operands]
    call = Builder.ahead_of(launch).create(
        gpu.LAUNCH_FUNC, [*shared_groups, arguments], launch.result_types, {"kernel": kernel}
    )
    for result in launch.results:
        call.result.name = result.name
        result.replace_uses(call.result)
    launch.erase()
