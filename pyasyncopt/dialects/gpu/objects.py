"""The attributes that describe compiled device code."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyasyncopt.dialects.gpu.dialect import DIALECT
from pyasyncopt.ir.attributes import ArrayAttr, DictionaryAttr, IntegerAttr, StringAttr
from pyasyncopt.ir.constraints import ANY_ATTR, ANY_TYPE, ARRAY_ATTR, DICTIONARY_ATTR, STRING_ATTR, attr_of_family
from pyasyncopt.ir.dialect import is_unexplained
from pyasyncopt.ir.families import DialectAttr
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.parameters import TEXT, Parameter, list_of, parameter
from pyasyncopt.ir.quoting import to_bytes

if TYPE_CHECKING:
    from pyasyncopt.syntax.attribute_parser import AttributeParser

_DEFAULT_FORMAT: Final = "fatbin"
_FORMATS: Final = ("offload", "assembly", "bin", _DEFAULT_FORMAT)


def may_be_target(attribute: Attribute) -> bool:
    """Targets are all of other dialects, such as `#nvvm.target`."""
    return is_unexplained(attribute) or (
        isinstance(attribute, DialectAttr) and attribute.definition.mnemonic == "target"
    )


_STRING: Final = parameter(STRING_ATTR).named("StringAttr")
_DICTIONARY: Final = parameter(DICTIONARY_ATTR).named("DictionaryAttr")
_TARGET: Final = parameter(ANY_ATTR).named("Attribute")

KERNEL_METADATA: Final = DIALECT.attribute(
    "kernel_metadata",
    parameters={
        "name": _STRING,
        "function_type": parameter(ANY_TYPE).named("Type"),
        "arg_attrs": parameter(ARRAY_ATTR).named("ArrayAttr").optional(),
        "metadata": _DICTIONARY.optional(),
    },
    syntax="`<` $name `,` $function_type (`,` struct($arg_attrs, $metadata)^)? `>`",
    name="GPU_KernelMetadataAttr",
)


@KERNEL_METADATA.verifier
def _verify_metadata(name: StringAttr, type: Type, arguments: ArrayAttr | None, metadata: object) -> str | None:
    if not name.value:
        return "the kernel name can't be empty"
    if arguments is not None and not all(isinstance(each, DictionaryAttr) for each in arguments.values):
        return "all attributes in the array must be a dictionary attribute"
    return None


def _kernel_name(kernel: DialectAttr) -> bytes:
    return to_bytes(kernel.parameter("name").value)


_KERNELS: Final = list_of(attr_of_family(KERNEL_METADATA, "kernel metadata"))
_SORTED_KERNELS: Final = Parameter(
    "::llvm::ArrayRef<KernelMetadataAttr>",
    lambda parser: tuple(sorted(_KERNELS.read(parser), key=_kernel_name)),
    lambda kernels, spelling: ", ".join([spelling.of_attribute(kernel) for kernel in kernels]),
)
KERNEL_TABLE: Final = DIALECT.attribute(
    "kernel_table",
    parameters={"kernel_table": _SORTED_KERNELS.optional(())},
    syntax="`<` (`[` $kernel_table^ `]`)? `>`",
    name="GPU_KernelTableAttr",
)


@KERNEL_TABLE.verifier
def _verify_table(kernels: tuple[DialectAttr, ...]) -> str | None:
    is_unique = len({_kernel_name(kernel) for kernel in kernels}) == len(kernels)
    return None if is_unique else "expected all kernels to be uniquely named"


OBJECT: Final = DIALECT.attribute(
    "object",
    parameters={
        "target": _TARGET,
        "properties": _DICTIONARY.optional(),
        "kernels": parameter(attr_of_family(KERNEL_TABLE, "kernel table")).named("KernelTableAttr").optional(),
        "format": TEXT,
        "object": _STRING,
    },
    syntax="`<` $target `,` (`properties` `=` $properties^ `,`)? (`kernels` `=` $kernels^ `,`)? "
    "custom<Format>($format) `` $object `>`",
    name="GPU_ObjectAttr",
)


# format ::= (keyword `=`)?
def _parse_format(parser: AttributeParser) -> str:
    start = parser.start
    format = parser.optional_keyword()
    if format is None:
        return _DEFAULT_FORMAT
    if format not in _FORMATS:
        raise parser.custom_error("expected keyword for GPU object format", start)
    if not parser.accept("="):
        raise parser.also(parser.wrong_token("expected '='"), parser.custom_error("expected an equal sign", start))
    return format


OBJECT.directive(
    "Format",
    lambda parser: (_parse_format(parser),),
    lambda spelling, format: "" if format == _DEFAULT_FORMAT else f"{format} = ",
)


@OBJECT.verifier
def _verify_object(target: Attribute, *others: object) -> str | None:
    if may_be_target(target):
        return None
    return "the target attribute must implement or promise the `gpu::TargetAttrInterface`"


SELECT_OBJECT: Final = DIALECT.attribute(
    "select_object",
    parameters={"target": _TARGET.optional()},
    syntax="(`<` $target^ `>`)?",
    name="GPU_SelectObjectAttr",
)


@SELECT_OBJECT.verifier
def _verify_selection(choice: Attribute | None) -> str | None:
    if isinstance(choice, IntegerAttr):
        return "the object index must be positive" if choice.value < 0 else None
    return None if choice is None or may_be_target(choice) else "the target attribute must be a GPU Target attribute"
