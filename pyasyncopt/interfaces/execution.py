"""What an op does under `-run`, beyond what its `meaning` says. Importing this imports no NumPy."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, final

from pyasyncopt.ir.operation import Operation

if TYPE_CHECKING:
    from pyasyncopt.runtime.assembler import Assembler


@dataclass(frozen=True)
class Execution:
    """`prepare` is called once for each op, to emit its steps. `runtime.registry` has decorators that attach this."""

    prepare: Callable[[Assembler, Operation], None]
    aspect: ClassVar[str] = "execution"


@final
@dataclass(frozen=True)
class Computes:
    """The op is `function(op, *operands)`, which returns its result, a sequence of them, or None.

    Tokens are left out on both sides. Numbers are Python's; vectors, tensors and memrefs are NumPy arrays, of which
    only a memref that the op is declared to write can be changed. The declared accesses and tokens are checked.
    """

    function: Callable[..., Any]
    aspect: ClassVar[str] = "execution"
