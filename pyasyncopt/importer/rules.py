"""What an op's ODS traits come to: the plugin's traits, rules, effects and parents."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Final

from pyasyncopt.importer.cpp import built_type, plain
from pyasyncopt.importer.python import Expression, Sentence, call, literal
from pyasyncopt.importer.records import Record
from pyasyncopt.importer.translation import Translation
from pyasyncopt.ir.declarations import TypeLink
from pyasyncopt.ir.rules import SAME_OPERAND_TYPES, SAME_OPERANDS_AND_RESULT_TYPE, all_types_match

_TRAITS: Final = {
    "IsTerminator": "TERMINATOR",
    "ReturnLike": "RETURN_LIKE",
    "NoTerminator": "NO_TERMINATOR",
    "SingleBlock": "SINGLE_BLOCK",
    "NoRegionArguments": "NO_REGION_ARGUMENTS",
    "HasOnlyGraphRegion": "GRAPH_REGIONS",
    "IsIsolatedFromAbove": "ISOLATED",
    "SymbolOpInterface": "SYMBOL",
    "SymbolTable": "SYMBOL_TABLE",
    "IsCommutative": "COMMUTATIVE",
    "AlwaysSpeculatableImplTrait": "SPECULATABLE",
    "HasRecursiveMemoryEffects": "RECURSIVE_EFFECTS",
    "AffineScope": "AFFINE_SCOPE",
    "AutomaticAllocationScope": "ALLOCATION_SCOPE",
    "AttrSizedOperandSegments": "SEGMENTED",
    "AttrSizedResultSegments": "RESULT_SEGMENTED",
    "SameVariadicOperandSize": "SAME_VARIADIC_SIZE",
    "SameVariadicResultSize": "SAME_VARIADIC_SIZE",
}
_RULES: Final = {
    "SameOperandsAndResultType": "SAME_OPERANDS_AND_RESULT_TYPE",
    "SameTypeOperands": "SAME_OPERAND_TYPES",
    "SameOperandsAndResultShape": "SAME_OPERANDS_AND_RESULT_SHAPE",
    "SameOperandsAndResultElementType": "SAME_OPERANDS_AND_RESULT_ELEMENT_TYPE",
    "Elementwise": "ELEMENTWISE",
}
_LINKS: Final = {"SameOperandsAndResultType": SAME_OPERANDS_AND_RESULT_TYPE, "SameTypeOperands": SAME_OPERAND_TYPES}
_MATCHES: Final = {
    "AllShapesMatch": "shape",
    "AllElementTypesMatch": "element type",
    "AllRanksMatch": "rank",
    "AllElementCountsMatch": "element count",
}
_EFFECTS: Final = {"Read": "READ", "Write": "WRITE", "Allocate": "ALLOCATE", "Free": "FREE"}


@dataclass
class Traits:
    """`links` are those that the `rules` will have, and `unsaid` what is left to the user."""

    native: set[str] = field(default_factory=set)
    traits: list[str] = field(default_factory=list)
    rules: list[Expression] = field(default_factory=list)
    links: list[TypeLink] = field(default_factory=list)
    effects: list[Expression] | None = None
    parents: list[str] = field(default_factory=list)
    terminator: str = ""
    unsaid: list[str] = field(default_factory=list)

    def add_effects(self, effects: list[Record], target: str = "") -> None:
        self.effects = self.effects or []
        for effect in effects:
            kind = _EFFECTS.get(effect.text("effect").rpartition("::")[2])
            if kind is not None:
                self.effects.append(call("Effect", kind, *([literal(target)] if target else [])))


def _flattened(traits: list[Record], seen: dict[Record, None]) -> dict[Record, None]:
    for trait in traits:
        if trait not in seen:
            seen[trait] = None
            _flattened(trait.records("traits" if trait.is_a("TraitList") else "dependentTraits"), seen)
    return seen


def read_traits(translation: Translation, op: Record, names: set[str], has_result: bool) -> Traits:
    """`names` are those of the op's operands, results and properties."""
    found = Traits()
    for trait in _flattened(op.records("traits"), {}):
        name = (
            (trait.text("cppInterfaceName") or trait.text("trait")).removeprefix("::mlir::").removeprefix("OpTrait::")
        )
        found.native.add(name)
        if trait.is_a("PredTrait"):
            _add_predicate(translation, trait, names, found)
        elif trait.is_a("MemoryEffects"):
            found.add_effects(trait.records("effects"))
        elif name in _TRAITS:
            found.traits.append(_TRAITS[name])
        elif name in _RULES and (has_result or name == "SameTypeOperands"):
            found.rules.append(_RULES[name])
            found.links += _LINKS[name].links if name in _LINKS else []
        elif classes := re.fullmatch(r"(HasParent|SingleBlockImplicitTerminator)<(.*)>::Impl", name):
            ops = [_op_name(translation, each, op.text("cppNamespace")) for each in classes[2].split(",")]
            if not all(ops):
                found.unsaid.append("its parents" if classes[1] == "HasParent" else "its implicit terminator")
            elif classes[1] == "HasParent":
                found.parents = ops
            else:
                found.terminator = ops[0]
    if found.native >= {"RegionKindInterface", "SingleBlock"}:
        found.traits.append("GRAPH_REGIONS")  # only C++ says which kind, and this one accepts both
    return found


def _op_name(translation: Translation, cpp: str, namespace: str) -> str:
    if plain(cpp) in ("ModuleOp", "func::FuncOp"):
        return "builtin.module" if plain(cpp) == "ModuleOp" else "func.func"
    op = translation.record_of_class(cpp, "Op", near=namespace)
    return "" if op is None else f"{op.record('opDialect').text('name')}.{op.text('opName')}"


def _add_predicate(translation: Translation, trait: Record, names: set[str], found: Traits) -> None:
    compared = [aspect for class_name, aspect in _MATCHES.items() if trait.is_a(class_name)]
    if (compared or trait.is_a("AllTypesMatch")) and names.issuperset(trait.texts("values")):
        values = [literal(name) for name in trait.texts("values")]
        found.rules.append(
            call("all_match", literal(compared[0]), *values) if compared else call("all_types_match", *values)
        )
        found.links += [] if compared else all_types_match(*trait.texts("values")).links
        return
    if trait.is_a("TypesMatchWith") and not trait.is_a("RangedTypesMatchWith"):
        source, target = trait.text("lhs"), trait.text("rhs")
        derived = _derived(translation, plain(trait.text("transformer")))
        if derived and names.issuperset([source, target]):
            summary = Sentence(trait.text("summary"))
            function = re.sub(r"^lambda type: (\w+)\(type\)$", r"\1", f"lambda type: {derived}")
            found.rules.append(call("type_follows", summary, literal(source), literal(target), function))
            found.links.append(TypeLink(source, target))
            return
    found.unsaid.append(f"the rule that {trait.text('summary') or 'it has'}")


def _derived(translation: Translation, cpp: str) -> str:
    """Python for a C++ expression of `$_self`, or nothing."""
    if cpp == "$_self":
        return "type"
    if found := re.fullmatch(r"(?:\w+::)*(getI1SameShape|getElementTypeOrSelf)\((.*)\)", cpp):
        inner = _derived(translation, found[2])
        return inner and (f"with_element_type({inner}, I1)" if "I1" in found[1] else f"element_type({inner})")
    if cpp == "$_self.getElementType()":
        return "element_type(type)"
    if found := re.fullmatch(r"\$_self\.(?:clone\(|cloneWith\((?:\{\}|std::nullopt),)(.*)\)", cpp):
        element = built_type(found[1], lambda name: "")
        return (
            f"with_element_type(type, parse_type({literal(element)}))" if re.fullmatch(r"i\d\d?|f32", element) else ""
        )
    if found := re.fullmatch(r"IntegerType::get\([^,]*,(.*)\)", cpp):
        return _size(found[1]) and f"IntegerType.get({_size(found[1])})"
    if found := re.fullmatch(r"VectorType::get\(\{([^,]*)\},(.*)\)", cpp):
        element = built_type(found[2], lambda name: "")
        is_known = _size(found[1]) and re.fullmatch(r"i\d\d?|b?f16|f32", element)
        return f"VectorType.get([{_size(found[1])}], parse_type({literal(element)}))" if is_known else ""
    if found := re.fullmatch(r"\$_self\.get(\w)(\w*)\(\)", cpp):
        name = found[1].lower() + found[2]
        for record, variable in translation.families.items():
            if variable and record not in translation.kept_as_text and (name, "Type") in _parameter_classes(record):
                return f"part_of(type, {literal(name)})"
    if found := re.fullmatch(r"([\w:]+)::get\((.*)\)", cpp):
        owner, inner = translation.record_of_class(found[1], "TypeDef"), _derived(translation, found[2])
        if owner is not None and owner in translation.families and owner not in translation.kept_as_text:
            is_wrapper = [cpp for _, cpp in _parameter_classes(owner)] == ["Type"]
            return f"{translation.families[owner]}.get({inner})" if inner and is_wrapper else ""
    return ""


def _size(cpp: str) -> str:
    """Python for a multiple or a fraction of the first size of `$_self`, or nothing."""
    found = re.fullmatch(r"\(?\$_self\.(?:getShape\(\)\[0\]|getDimSize\(0\))(?:([*/])([1-9]\d?))?\)?", cpp)
    if found is None:
        return ""
    return "type.shape[0]" + (f" {found[1].replace('/', '//')} {found[2]}" if found[1] else "")


def _parameter_classes(family: Record) -> list[tuple[str, str]]:
    return [
        (name, plain(kind if isinstance(kind, str) else kind.text("cppType")))
        for name, kind in family.dag("parameters")
    ]
