"""The spellings of MLIR 12 to 15, read as today's.

The parser calls a hook only where today's reading has failed or is about to. A hook gives None where it knows no
old form either, and today's error stands.
"""

from typing import Final

from pyasyncopt.dialects.legacy import custom, generic, structure, types

HOOKS: Final = {
    "type-alias": types.read_type_alias,
    "memref-layout": types.read_strides,
    "attribute-body": types.read_quoted_attribute,
    "custom-op": custom.read_op,
    "stray-operands": custom.read_printf_arguments,
    "generic-name": generic.find_renamed,
    "generic-op": generic.upgrade_attributes,
    "terminator": structure.note_old_terminator,
    "file": structure.upgrade_file,
}
