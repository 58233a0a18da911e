"""What the parser holds of an op until it can be made."""

from __future__ import annotations

from typing import final

from pyasyncopt.ir.attributes import i32_array
from pyasyncopt.ir.definition import SEGMENT_SIZES, OpDef
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.locations import Location
from pyasyncopt.ir.operation import NO_BLOCKS, NO_REGIONS, Block, Region, Value
from pyasyncopt.native import mypyc_attr


@final
@mypyc_attr(acyclic=True)
class Operand:
    """`%name#number`, not yet looked up: that takes its type, which usually comes later."""

    def __init__(self, name: str, number: int, offset: int) -> None:
        self.name = name
        self.number = number
        self.offset = offset


@final
class Argument:
    """An argument of a region's entry block, named outside the region. In a declaration it has no name."""

    def __init__(self, name: str, offset: int, type: Type) -> None:
        self.name = name
        self.offset = offset
        self.type = type
        self.attributes: Attribute | None = None
        self.location: Location | None = None


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class OpState:
    """`offset` is that of the op's name, and `named_results` the number of results that the text gives names."""

    def __init__(self, definition: OpDef, location: Location, offset: int, named_results: int) -> None:
        self.definition = definition
        self.location = location
        self.offset = offset
        self.named_results = named_results
        self.operands: list[Value] = []
        self.result_types: list[Type] = []
        self.attributes: dict[str, Attribute] = {}
        self.regions = NO_REGIONS
        self.successors = NO_BLOCKS
        self.properties: Attribute | None = None  # the `<{...}>` of the generic form

    def add_region(self, region: Region) -> Region:
        self.regions = [*self.regions, region]
        return region

    def add_successors(self, blocks: list[Block]) -> None:
        self.successors = self.successors + blocks

    def set_segments(self, sizes: list[int]) -> None:
        self.attributes[SEGMENT_SIZES] = i32_array(sizes)
