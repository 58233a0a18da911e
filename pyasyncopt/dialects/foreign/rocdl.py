"""The target of AMD's devices."""

from pyasyncopt.dialects.foreign import OPTIONAL_STRUCT, declared
from pyasyncopt.ir.constraints import ARRAY_ATTR, DICTIONARY_ATTR
from pyasyncopt.ir.parameters import INT32, TEXT

declared(
    "rocdl.target",
    OPTIONAL_STRUCT,
    O=INT32.optional(2),
    triple=TEXT.optional("amdgcn-amd-amdhsa"),
    chip=TEXT.optional("gfx900"),
    features=TEXT.optional(""),
    abi=TEXT.optional("600"),
    flags=DICTIONARY_ATTR.optional(),
    link=ARRAY_ATTR.optional(),
)
