"""The spellings of MLIR 12 to 15, read as today's.

The parser calls a hook only where today's reading has failed or is about to. A hook gives None where it knows no
old form either, and today's error stands.

A form that cannot be today's sets `parser.met_old_syntax`, and has the whole file read as old. Only then do the forms
that are also valid today, such as `"std.br"` where unregistered ops are allowed, take their old meaning.
"""

from typing import Final

from pyasyncopt.dialects.legacy import custom, generic, keywords, structure, types

HOOKS: Final = {
    "type-alias": types.read_type_alias,
    "memref-layout": types.read_strides,
    "attribute-body": types.read_quoted_attribute,
    "keyword": keywords.read_renamed,
    "custom-op": custom.read_op,
    "stray-operands": custom.read_printf_arguments,
    "generic-name": generic.find_renamed,
    "generic-op": generic.upgrade_attributes,
    "terminator": structure.note_old_terminator,
    "file": structure.upgrade_file,
}
