"""The words that an op's declaration is written in, apart from constraints."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Final, final

from pyasyncopt.ir.interned import Type

if TYPE_CHECKING:
    from pyasyncopt.ir.constraints import TypeConstraint
    from pyasyncopt.ir.operation import Operation

SINGLE: Final = 0
OPTIONAL: Final = 1
VARIADIC: Final = 2
NESTED_VARIADIC: Final = 3


class Arity:
    """How many values of one constraint an operand or result group holds."""

    def __init__(self, kind: int, constraint: TypeConstraint, sizes_property: str) -> None:
        self.kind = kind
        self.constraint = constraint
        self.sizes_property = sizes_property


@final
class Optional(Arity):
    def __init__(self, constraint: TypeConstraint) -> None:
        super().__init__(OPTIONAL, constraint, "")


@final
class Variadic(Arity):
    def __init__(self, constraint: TypeConstraint) -> None:
        super().__init__(VARIADIC, constraint, "")


@final
class NestedVariadic(Arity):
    """Any number of lists, whose lengths are in the property `sizes_property`."""

    def __init__(self, constraint: TypeConstraint, sizes_property: str) -> None:
        super().__init__(NESTED_VARIADIC, constraint, sizes_property)


@final
class Group:
    """A named run of an op's operands or results; `position` counts among the groups of its kind."""

    def __init__(self, name: str, declared: TypeConstraint | Arity, position: int, is_result: bool) -> None:
        arity = declared if isinstance(declared, Arity) else Arity(SINGLE, declared, "")
        self.name = name
        self.arity = arity.kind
        self.constraint = arity.constraint
        self.sizes_property = arity.sizes_property
        self.position = position
        self.is_result = is_result
        self.is_list = arity.kind >= VARIADIC
        self.variadics_before = 0  # how many groups ahead of it are not single
        self.is_fixed = False  # it is the one value at `position` in every op


READ: Final = 1
WRITE: Final = 2
ALLOCATE: Final = 4
FREE: Final = 8


@final
class Effect:
    """A memory effect on the values of the group `target`, or on any memory if there is none.

    With `memrefs_only`, it is on those of the values that are memrefs, and on a tensor the op has no effect.
    With `when`, only the ops that pass this test have it.
    """

    def __init__(
        self,
        kind: int,
        target: str = "",
        *,
        memrefs_only: bool = False,
        when: Callable[[Operation], bool] | None = None,
    ) -> None:
        self.when = when
        self.memrefs_only = memrefs_only
        self.kind = kind
        self.target = target


# When a rule is checked. The order decides which of several errors a user sees, and is mlir-opt's.
WITH_CONSTRAINTS: Final = 0
AFTER_CONSTRAINTS: Final = 1
AFTER_REGIONS: Final = 2


@final
class TypeLink:
    """The type of the group `target` follows from that of the group or property `source`.

    "operands" and "results" stand for every group of that kind. Without `derive`, the types are equal.
    """

    def __init__(self, source: str, target: str, derive: Callable[[Type], Type] | None = None) -> None:
        self.source = source
        self.target = target
        self.derive = derive


@final
class Rule:
    """An invariant that several ops share. Its `links` let the parser and the builder work out types.

    For `is_local`, see `OpDef.local_verifier`.
    """

    def __init__(
        self,
        verify: Callable[[Operation], None],
        stage: int = AFTER_CONSTRAINTS,
        links: list[TypeLink] | None = None,
        *,
        is_local: bool = False,
    ) -> None:
        self.is_local = is_local
        self.verify = verify
        self.stage = stage
        self.links = links or []
