"""What the parts of the importer share: the records, the plugin so far, and which record each C++ class stands for."""

from __future__ import annotations

import re
from typing import Final

from pyasyncopt.importer.cpp import plain
from pyasyncopt.importer.python import DIALECTS, Expression, Plugin, call, literal
from pyasyncopt.importer.records import BadRecords, Record, Records
from pyasyncopt.ir.dialect import foreign_dialects, is_built_in

# Classes of mlir-opt's that records often name without including their definitions.
_COMMON_CLASSES: Final = {
    "LLVM::LLVMPointerType": "!llvm.ptr",
    "LLVM::LLVMStructType": "!llvm.struct",
    "LLVM::LLVMArrayType": "!llvm.array",
    "gpu::AsyncTokenType": "!gpu.async.token",
    "gpu::MMAMatrixType": "!gpu.mma_matrix",
    "async::TokenType": "!async.token",
    "async::ValueType": "!async.value",
    "async::GroupType": "!async.group",
}


class Translation:
    def __init__(self, records: Records) -> None:
        self.records = records
        self.plugin = Plugin()
        self.done: dict[tuple[str, Record], Expression] = {}  # what each record became, by the role it had
        self.families: dict[Record, str] = {}  # the variable of each type and attribute, or "" while it is under way
        self.place = ""  # the op or family, and its part, that is being translated
        self.kept_as_text: set[Record] = set()
        self.type_variables: dict[str, str] = {}  # of the plugin's types without parameters, by their text
        self.tokens: dict[str, str] = {"!gpu.async.token": "DEVICE", "!async.token": "TASK"}  # with their executors
        self._classes: dict[str, list[tuple[str, Record]]] = {}
        self._index_classes()
        self.dialects: dict[str, str] = {}  # the variable of each
        with_ops = {op.record("opDialect") for op in records.instances("Op")}
        in_cpp = [
            each
            for each in records.instances("DialectType") + records.instances("DialectAttr")
            if not each.is_a("AttrOrTypeDef")
        ]
        with_hidden = {each.optional_record("dialect") for each in in_cpp}
        for dialect in records.instances("Dialect"):
            self._declare_dialect(dialect, dialect in with_ops, dialect in with_hidden)

    def _index_classes(self) -> None:
        for record in self.records.instances("AttrOrTypeDef"):
            namespace = record.text("cppNamespace") or record.record("dialect").text("cppNamespace")
            self._add_class(record.text("cppType") or f"{namespace}::{record.text('cppClassName')}", record)
        for record in self.records.instances("EnumInfo") + self.records.instances("EnumAttrInfo"):
            self._add_class(f"{record.text('cppNamespace')}::{record.text('className')}", record)
        for record in self.records.instances("Op"):
            self._add_class(f"{record.text('cppNamespace')}::{record.name.partition('_')[2] or record.name}", record)

    def _add_class(self, cpp: str, record: Record) -> None:
        self._classes.setdefault(cpp.rpartition("::")[2], []).append((plain(cpp), record))

    def _declare_dialect(self, dialect: Record, has_ops: bool, has_hidden: bool) -> None:
        name = dialect.text("name")
        if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_$]*", name):
            raise BadRecords(f"{name!r} is no name for a dialect")
        if is_built_in(name) or name in self.dialects:
            return
        is_partial = name in foreign_dialects or has_hidden or not has_ops
        self.dialects[name] = self.plugin.new_name(name, is_constant=False)
        todo = "declare the types and attributes that only C++ defines; they are kept as text." if has_hidden else ""
        declaration = call("Dialect", literal(name), partial="True" if is_partial else None)
        self.plugin.add(DIALECTS, declaration, self.dialects[name], todo)

    def is_imported(self, dialect: Record) -> bool:
        return dialect.text("name") in self.dialects

    def hint(self, dialect: Record, name: str) -> str:
        """For the variable of something that is called `name` in its `dialect`."""
        return name if len(self.dialects) == 1 else f"{dialect.text('name')}_{name}"

    def record_of_class(self, cpp: str, *kinds: str, near: str = "") -> Record | None:
        """The record, of one of the `kinds`, that generates a class. `cpp` may leave out the namespace `near`."""
        name = plain(cpp)
        candidates = [
            (full, each) for full, each in self._classes.get(name.rpartition("::")[2], []) if each.is_a(*kinds)
        ]
        for wanted in (f"{plain(near)}::{name}", name):
            for full, record in candidates:
                if full == wanted:
                    return record
        return next((record for full, record in candidates if full.endswith(f"::{name}")), None)

    def spelling_of_class(self, cpp: str) -> str:
        """As `!llvm.ptr` for the class of a dialect's type or attribute, or nothing."""
        record = self.record_of_class(cpp, "AttrOrTypeDef")
        if record is None or not record.text("mnemonic") or record.record("dialect").text("name") == "builtin":
            return _COMMON_CLASSES.get(plain(cpp), "")
        sigil = "!" if record.is_a("TypeDef") else "#"
        return f"{sigil}{record.record('dialect').text('name')}.{record.text('mnemonic')}"
