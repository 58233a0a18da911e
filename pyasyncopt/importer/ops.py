"""The plugin's ops."""

from __future__ import annotations

import re
from typing import Final

from pyasyncopt import extend
from pyasyncopt.importer import constraints
from pyasyncopt.importer.cpp import plain
from pyasyncopt.importer.formats import TOKEN, VALUES, OpFormat, op_format_fault, read_op_format
from pyasyncopt.importer.python import (
    FAMILIES,
    OPS,
    Expression,
    Sentence,
    call,
    flat,
    listed,
    listed_if_any,
    literal,
    table,
)
from pyasyncopt.importer.records import BadRecords, Record
from pyasyncopt.importer.rules import Traits, read_traits
from pyasyncopt.importer.translation import Translation
from pyasyncopt.ir.constraints import TypeConstraint, exactly
from pyasyncopt.ir.declarations import NESTED_VARIADIC, OPTIONAL, SINGLE, VARIADIC, Arity
from pyasyncopt.ir.definition import MANY_BLOCKS, OpDef
from pyasyncopt.ir.types import NONE

_WRAPPERS: Final = {OPTIONAL: "Optional", VARIADIC: "Variadic", NESTED_VARIADIC: "NestedVariadic"}
_FUNCTION_PARTS: Final = {"sym_name", "function_type"}


class _Group:
    """An operand or result group. `only` is the text of its one type, if it has just one."""

    def __init__(self, translation: Translation, record: Record) -> None:
        kinds = {"VariadicOfVariadic": NESTED_VARIADIC, "Variadic": VARIADIC, "Optional": OPTIONAL}
        self.arity = next((arity for name, arity in kinds.items() if record.is_a(name)), SINGLE)
        self.sizes_property = record.text("segmentAttrName")
        base = record if self.arity == SINGLE else record.record("baseType")
        self.only = constraints.only_type(translation, base)
        self.expression = constraints.type_constraint(translation, base)
        if self.arity != SINGLE:
            sizes = [literal(self.sizes_property)] if self.arity == NESTED_VARIADIC else []
            self.expression = call(_WRAPPERS[self.arity], self.expression, *sizes)

    def outline(self) -> TypeConstraint | Arity:
        return Arity(self.arity, exactly(NONE, "") if self.only else extend.ANY_TYPE, self.sizes_property)


class _Op:
    def __init__(self, translation: Translation, record: Record) -> None:
        self.translation = translation
        self.record = record
        # A base class may promise a parser for all its ops, and a format then takes its place.
        self.has_cpp_parser = bool(record.integer("hasCustomAssemblyFormat")) and not record.text("assemblyFormat")
        self.operands: dict[str, _Group] = {}
        self.results: dict[str, _Group] = {}
        self.properties: dict[str, Record] = {}
        effects: list[tuple[list[Record], str]] = []
        for field, noun in (("arguments", "operand"), ("results", "result")):
            for index, (name, declared) in enumerate(record.dag_of_records(field)):
                name = name or f"{noun}{index}"
                constraint = declared.record("constraint") if declared.is_a("OpVariable") else declared
                if name in self.names:
                    raise BadRecords(f"{record.name!r} has two things named {name!r}")
                translation.place = f"{record.text('opName')}_{name}"
                if constraint.is_a("Attr", "Property"):
                    self.properties[name] = constraint
                    constraints.attribute_constraint(translation, constraint)
                else:
                    (self.operands if noun == "operand" else self.results)[name] = _Group(translation, constraint)
                decorators = [each for each in declared.records("decorators") if each.is_a("MemoryEffect")]
                effects += [(decorators, "" if name in self.properties else name)] if decorators else []
        self.regions = {name or f"region{i}": each for i, (name, each) in enumerate(record.dag_of_records("regions"))}
        self.successors = {
            name or f"successor{index}": MANY_BLOCKS if each.is_a("VariadicSuccessor") else ""
            for index, (name, each) in enumerate(record.dag_of_records("successors"))
        }
        has_result = any(group.arity == SINGLE for group in self.results.values())
        self.traits: Traits = read_traits(translation, record, self.names, has_result)
        for decorators, target in effects:
            self.traits.add_effects(decorators, target)

    @property
    def names(self) -> set[str]:
        return {*self.operands, *self.results, *self.properties}

    @property
    def is_function(self) -> bool:
        """Whether the syntax of `func.func` says all that it needs."""
        needed = {name for name, each in self.properties.items() if not each.integer("isOptional")}
        needed -= {name for name, each in self.properties.items() if each.text("defaultValue")}
        has_only_a_body = len(self.regions) == 1 and not self.operands and not self.results
        return "FunctionOpInterface" in self.traits.native and needed == _FUNCTION_PARTS and has_only_a_body

    def format_fault(self, format: OpFormat) -> str:
        """Why the op can be read in generic form only, or nothing."""
        if self.has_cpp_parser:
            return "" if self.is_function else "its parser is written in C++"
        if not format.syntax:
            return ""
        for name, record in self.properties.items():
            is_opaque = record.is_a("Property") and constraints.native_property(self.translation, record) is None
            if is_opaque and re.search(rf"\${re.escape(name)}\b", format.syntax):
                return f"only C++ has the syntax of its property '{name}'"
        if "its implicit terminator" in self.traits.unsaid:
            return "only C++ names its implicit terminator"
        if format.token and not self._is(format.token, TOKEN):
            return "only C++ names the type of its token"
        if not all(self._is(name, kind) for name, kind in format.arguments):
            return "its directives have arguments of kinds that only C++ knows"
        outline = OpDef("outline.op", None, 0)
        outline.declare(
            {name: group.outline() for name, group in self.operands.items()},
            {name: group.outline() for name, group in self.results.items()},
            {
                name: extend.UNIT_ATTR if self._constraint(name) == "UNIT_ATTR" else extend.ANY_ATTR
                for name in self.properties
            },
            dict.fromkeys(self.regions, extend.ANY_REGION),
            self.successors,
        )
        outline.type_links = self.traits.links
        return op_format_fault(outline, format)

    def _constraint(self, name: str) -> str:
        return flat(constraints.attribute_constraint(self.translation, self.properties[name]))

    def _is(self, name: str, kind: str) -> bool:
        """Whether it can be an argument of that `kind` to a known directive."""
        if kind == VALUES:
            return name in self.operands and self.operands[name].arity == VARIADIC
        if kind == TOKEN:
            return name in self.results and self.results[name].only != ""
        declared = self.properties.get(name)
        if declared is None or (kind == "IntegerAttr" and declared.integer("isOptional")):
            return False
        return plain(declared.text("storageType")) == kind

    def trait_names(self) -> str:
        names = dict.fromkeys(self.traits.traits)
        if self.traits.effects == []:
            names["NO_EFFECTS"] = None
        if "sym_name" not in self.properties or self.properties["sym_name"].integer("isOptional"):
            names.pop("SYMBOL", None)
        if len(self.regions) != 1:
            names.pop("SYMBOL_TABLE", None)
        for trait, groups in (("SEGMENTED", self.operands), ("RESULT_SEGMENTED", self.results)):
            if sum(group.arity != SINGLE for group in groups.values()) > 1 and "SAME_VARIADIC_SIZE" not in names:
                names.pop(trait, None)  # it goes without saying
        if "NO_EFFECTS" in names and "SPECULATABLE" in names:
            names = dict.fromkeys(["PURE", *[name for name in names if name not in ("NO_EFFECTS", "SPECULATABLE")]])
        return " | ".join(names)

    def todo(self, fault: str) -> str:
        unsaid = ["its verifier"] * (self.record.integer("hasVerifier") or self.record.integer("hasRegionVerifier"))
        if self.traits.effects is None and "MemoryEffectOpInterface" in self.traits.native:
            unsaid.append("its effects")
        if self.has_cpp_parser and not fault:
            unsaid.append("its syntax, which is taken to be that of func.func")
        unsaid += self.traits.unsaid + ["its syntax"] * bool(fault)
        return f"only C++ has {'; '.join(unsaid)}." if unsaid else ""


def declare_op(translation: Translation, record: Record) -> None:
    op, dialect, plugin = _Op(translation, record), record.record("opDialect"), translation.plugin
    format = read_op_format(record.text("assemblyFormat"))
    printer = record.text("extraClassDeclaration") + record.text("extraBaseClassDeclaration")
    if "printProperties" in printer and printer.count("elidedProps") == 1:  # its own, which heeds no elision
        format.syntax = format.syntax.replace("prop-dict", "prop-dict-with-defaults")
    fault, traits = op.format_fault(format), op.traits
    index_lists = (
        [] if fault else [call("index_list", literal(group), literal(static)) for group, static in format.index_lists]
    )
    default_dialect = re.search(r'getDefaultDialect\(\)\s*\{\s*return\s+"(\w+)"', record.text("extraClassDeclaration"))
    declaration = call(
        f"{translation.dialects[dialect.text('name')]}.op",
        literal(record.text("opName")),
        operands=table({name: group.expression for name, group in op.operands.items()}),
        results=table({name: group.expression for name, group in op.results.items()}),
        properties=table(
            {name: constraints.property_constraint(translation, each) for name, each in op.properties.items()}
        ),
        regions=table({name: constraints.region_constraint(each) for name, each in op.regions.items()}),
        successors=table({name: "MANY_BLOCKS" if kind else '""' for name, kind in op.successors.items()}),
        traits=op.trait_names(),
        rules=listed_if_any(traits.rules + index_lists),
        effects=listed_if_any(traits.effects or []),
        parents=listed([literal(parent) for parent in traits.parents]) if traits.parents else None,
        implicit_terminator=traits.terminator and literal(traits.terminator),
        syntax=Sentence(format.syntax) if format.syntax and not fault else None,
        default_dialect=default_dialect and literal(default_dialect[1]),
    )
    name = plugin.new_name(translation.hint(dialect, record.text("opName")))
    plugin.add(OPS, declaration, name, op.todo(fault))
    for statement in _additions(op, name, fault):
        plugin.add(OPS, statement)


def _additions(op: _Op, name: str, fault: str) -> list[Expression]:
    statements: list[Expression] = []
    if fault:
        statements.append(call("read_only_generic_form", name, Sentence(fault)))
    elif op.has_cpp_parser:
        statements.append(call("use_function_syntax", name))
    result_names = [each for each, _ in op.record.dag("results")]
    if len(result_names) > 1 and all(result_names) and "OpAsmOpInterface" not in op.traits.native:
        statements.append(call(f"{name}.result_names", "names_of_groups"))
    elif found := re.search(r'setNameFn\(getResult\(\), *"(\w+)"\)', op.record.text("extraClassDefinition")):
        statements.append(call(f"{name}.result_names", f"lambda op: [{literal(found[1])}]"))
    return statements + _asynchrony(op, name)


def declare_tokens(translation: Translation, op: Record) -> None:
    """One of the plugin's types is a token if its name says so, or if an op has it as its async dependencies."""
    format = read_op_format(op.text("assemblyFormat"))
    for name, declared in op.dag_of_records("arguments") + op.dag_of_records("results"):
        constraint = declared.record("constraint") if declared.is_a("OpVariable") else declared
        base = constraint.optional_record("baseType") or constraint
        type = constraints.only_type(translation, base) if base.is_a("TypeConstraint") else ""
        is_named_so = re.search(r"async.?(token|dependencies)", f"{name} {type}", re.IGNORECASE) is not None
        is_token = is_named_so or (name != "" and name in (format.token, format.dependencies))
        if is_token and type in translation.type_variables and type not in translation.tokens:
            translation.tokens[type] = "TASK"
            translation.plugin.add(FAMILIES, f"{translation.type_variables[type]}.implements(Awaitable(TASK))")


def _asynchrony(op: _Op, name: str) -> list[Expression]:
    """An op that gives a token does its work asynchronously, and one that only takes tokens waits for them."""
    tokens = op.translation.tokens
    after = next((each for each, group in op.operands.items() if group.only in tokens), "")
    token = next((each for each, group in op.results.items() if group.only in tokens and group.arity <= OPTIONAL), "")
    if not after and not token:
        return []
    groups = [*op.operands.values(), *op.results.values()]
    has_only_tokens = all(group.only in tokens for group in groups) and not op.regions and not op.properties
    interfaces: list[Expression] = [call("Waits", literal(after))]
    if token:
        interfaces = [
            call("Asynchronous", after=literal(after), token=literal(token), on=tokens[op.results[token].only])
        ]
    if has_only_tokens and op.traits.effects is None:
        interfaces.append("Accesses(lambda op: [])")
    statements: list[Expression] = [call(f"{name}.implements", *interfaces)]
    is_wait = after != "" and token != "" and [group.arity for group in groups] == [VARIADIC, OPTIONAL]
    if has_only_tokens and is_wait and groups[0].only == groups[1].only:
        statements += _token_maker(op.translation.type_variables.get(groups[0].only, ""), name)
    return statements


def _token_maker(family: str, op: str) -> list[Expression]:
    """An op like `gpu.wait` lets passes join and await the plugin's own tokens."""
    maker = call(
        "TokenMaker",
        f"{family}.get()",
        join=f"lambda builder, tokens: builder.create({op}, [tokens], [{family}.get()]).result",
        wait=f"lambda builder, tokens: builder.create({op}, [tokens], [])",
    )
    return [call(f"{family}.implements", maker)] if family else []
