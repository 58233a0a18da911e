"""The attributes that describe compiled device code."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyasyncopt.dialects.gpu.dialect import DIALECT
from pyasyncopt.dialects.gpu.parameters import attribute_parameter, member_of, parameter, struct
from pyasyncopt.ir.attributes import ArrayAttr, DictionaryAttr, IntegerAttr, OpaqueAttr, StringAttr
from pyasyncopt.ir.dialect import DialectAttr, Parameters
from pyasyncopt.ir.interned import Attribute, Spelling
from pyasyncopt.ir.quoting import to_bytes

if TYPE_CHECKING:
    from pyasyncopt.syntax.attribute_parser import AttributeParser

_DEFAULT_FORMAT: Final = "fatbin"
_FORMATS: Final = ("offload", "assembly", "bin", _DEFAULT_FORMAT)


def may_be_target(attribute: Attribute) -> bool:
    """Targets are all of other dialects, such as `#nvvm.target`, so any foreign attribute may be one."""
    return isinstance(attribute, OpaqueAttr)


# kernel-metadata ::= `<` string `,` type (`,` struct(arg_attrs, metadata))? `>`
def _parse_kernel_metadata(parser: AttributeParser) -> Parameters:
    start, owner = parser.start, "GPU_KernelMetadataAttr"
    parser.expect("<")
    name = attribute_parameter(parser, StringAttr, owner, "name")
    parser.expect(",")
    type = parameter(parser, parser.type, owner, "function_type", "Type")
    found: dict[str, object] = {}
    if parser.accept(",") and parser.token != ">":
        found = struct(
            parser,
            {
                "arg_attrs": lambda: attribute_parameter(parser, ArrayAttr, owner, "arg_attrs"),
                "metadata": lambda: attribute_parameter(parser, DictionaryAttr, owner, "metadata"),
            },
            needs_all=False,
        )
    parser.expect(">")
    if not name.value:
        raise parser.custom_error("the kernel name can't be empty", start)
    arguments = found.get("arg_attrs")
    if isinstance(arguments, ArrayAttr) and not all(isinstance(each, DictionaryAttr) for each in arguments.values):
        raise parser.custom_error("all attributes in the array must be a dictionary attribute", start)
    return name, type, arguments, found.get("metadata")


def _spell_kernel_metadata(parameters: Parameters, spelling: Spelling) -> str:
    name, type, arguments, metadata = parameters
    parts = [spelling.of_attribute(name), spelling.of_type(type)]
    if arguments is not None:
        parts.append(f"arg_attrs = {spelling.of_attribute(arguments)}")
    if metadata is not None:
        parts.append(f"metadata = {spelling.of_attribute(metadata)}")
    return f"<{', '.join(parts)}>"


KERNEL_METADATA: Final = DIALECT.attribute("kernel_metadata", _parse_kernel_metadata, _spell_kernel_metadata)


# kernel-table ::= `<` (`[` kernel-metadata (`,` kernel-metadata)* `]`)? `>`
def _parse_kernel_table(parser: AttributeParser) -> Parameters:
    def read() -> list[DialectAttr]:
        return parser.separated(lambda: member_of(parser, KERNEL_METADATA))

    start = parser.start
    kernels: list[DialectAttr] = []
    parser.expect("<")
    if parser.accept("["):
        kernels = parameter(parser, read, "GPU_KernelTableAttr", "kernel_table", "::llvm::ArrayRef<KernelMetadataAttr>")
        parser.expect("]")
    parser.expect(">")
    by_name = {to_bytes(kernel.parameters[0].value): kernel for kernel in kernels}
    if len(by_name) < len(kernels):
        raise parser.custom_error("expected all kernels to be uniquely named", start)
    return tuple([by_name[name] for name in sorted(by_name)])


def _spell_kernel_table(kernels: Parameters, spelling: Spelling) -> str:
    return f"<[{', '.join([spelling.of_attribute(kernel) for kernel in kernels])}]>" if kernels else "<>"


KERNEL_TABLE: Final = DIALECT.attribute("kernel_table", _parse_kernel_table, _spell_kernel_table)


# object ::= `<` target `,` (`properties` `=` dictionary `,`)? (`kernels` `=` kernel-table `,`)?
#            (format `=`)? string `>`
def _parse_object(parser: AttributeParser) -> Parameters:
    start, owner = parser.start, "GPU_ObjectAttr"
    properties = kernels = None
    parser.expect("<")
    target = attribute_parameter(parser, Attribute, owner, "target")
    parser.expect(",")
    if parser.accept("properties"):
        parser.expect("=")
        properties = attribute_parameter(parser, DictionaryAttr, owner, "properties")
        parser.expect(",")
    if parser.accept("kernels"):
        parser.expect("=")
        kernels = parameter(parser, lambda: member_of(parser, KERNEL_TABLE), owner, "kernels", "KernelTableAttr")
        parser.expect(",")
    format = _parse_format(parser)
    code = attribute_parameter(parser, StringAttr, owner, "object")
    parser.expect(">")
    if not may_be_target(target):
        raise parser.custom_error(
            "the target attribute must implement or promise the `gpu::TargetAttrInterface`", start
        )
    return target, properties, kernels, format, code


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


def _spell_object(parameters: Parameters, spelling: Spelling) -> str:
    target, properties, kernels, format, code = parameters
    parts = [spelling.of_attribute(target)]
    if properties is not None:
        parts.append(f"properties = {spelling.of_attribute(properties)}")
    if kernels is not None:
        parts.append(f"kernels = {_spell_kernel_table(kernels.parameters, spelling)}")
    parts.append(("" if format == _DEFAULT_FORMAT else f"{format} = ") + spelling.of_attribute(code))
    return f"<{', '.join(parts)}>"


OBJECT: Final = DIALECT.attribute("object", _parse_object, _spell_object)


# select-object ::= (`<` (index | target) `>`)?
def _parse_select_object(parser: AttributeParser) -> Parameters:
    start = parser.start
    if not parser.accept("<"):
        return ()
    choice = attribute_parameter(parser, Attribute, "GPU_SelectObjectAttr", "target")
    parser.expect(">")
    if isinstance(choice, IntegerAttr):
        if choice.value < 0:
            raise parser.custom_error("the object index must be positive", start)
    elif not may_be_target(choice):
        raise parser.custom_error("the target attribute must be a GPU Target attribute", start)
    return (choice,)


def _spell_select_object(parameters: Parameters, spelling: Spelling) -> str:
    return f"<{spelling.of_attribute(parameters[0])}>" if parameters else ""


SELECT_OBJECT: Final = DIALECT.attribute("select_object", _parse_select_object, _spell_select_object)
