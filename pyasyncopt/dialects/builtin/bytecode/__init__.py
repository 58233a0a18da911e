"""The binary forms of the builtin attributes and types."""

from pyasyncopt.bytecode.fields import Encodings
from pyasyncopt.dialects.builtin import DIALECT
from pyasyncopt.dialects.builtin.bytecode.attributes import ATTRIBUTES
from pyasyncopt.dialects.builtin.bytecode.types import TYPES

DIALECT.implements(Encodings(ATTRIBUTES, TYPES))
