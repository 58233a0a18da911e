"""The target of Intel's devices."""

from pyasyncopt.dialects.foreign import OPTIONAL_STRUCT, declared
from pyasyncopt.ir.constraints import ARRAY_ATTR, DICTIONARY_ATTR
from pyasyncopt.ir.parameters import INT32, TEXT

declared(
    "xevm.target",
    OPTIONAL_STRUCT,
    O=INT32.optional(2),
    triple=TEXT.optional("spirv64-unknown-unknown"),
    chip=TEXT.optional("bmg"),
    flags=DICTIONARY_ATTR.optional(),
    linkFiles=ARRAY_ATTR.optional(),
)
