"""What can be said of an op with one bit."""

from typing import Final

FOREIGN: Final = 1 << 0  # nothing is known: it may have any other trait and any effect

TERMINATOR: Final = 1 << 1
RETURN_LIKE: Final = 1 << 2  # hands all its operands to the op around it
NO_TERMINATOR: Final = 1 << 3
SINGLE_BLOCK: Final = 1 << 4
NO_REGION_ARGUMENTS: Final = 1 << 5
GRAPH_REGIONS: Final = 1 << 6  # a use may come before its definition
ISOLATED: Final = 1 << 7  # its regions use no value from outside

SYMBOL: Final = 1 << 8
SYMBOL_TABLE: Final = 1 << 9
FUNCTION: Final = 1 << 10  # has a `function_type` and a body that may be empty
PUBLIC_DECLARATION: Final = 1 << 30  # a function that may be public without a body
CALL: Final = 1 << 11  # calls its `callee` property, or else its first operand

CONSTANT: Final = 1 << 12  # its one result is its `value` property, or what `OpDef.constant_value` gives
COMMUTATIVE: Final = 1 << 13
IDEMPOTENT: Final = 1 << 14
INVOLUTION: Final = 1 << 15

NO_EFFECTS: Final = 1 << 16
SPECULATABLE: Final = 1 << 17  # safe to run where it would not have run
PURE: Final = NO_EFFECTS | SPECULATABLE
RECURSIVE_EFFECTS: Final = 1 << 18  # has the effects of the ops inside it

AFFINE_SCOPE: Final = 1 << 19
ALLOCATION_SCOPE: Final = 1 << 20  # frees the stack allocations inside it
LOOP: Final = 1 << 21  # its regions may run more than once
VIEW: Final = 1 << 22  # its first result is a view of its first operand

# An op with several optional or variadic operand groups is SEGMENTED unless it says SAME_VARIADIC_SIZE.
SEGMENTED: Final = 1 << 23
SAME_VARIADIC_SIZE: Final = 1 << 24
RESULT_SEGMENTED: Final = 1 << 29  # likewise for its results
