"""Small ops: where a thread is, barriers, printing, shared memory, and the host's set-up calls."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.gpu.dialect import DIALECT, keyword_attribute
from pyasyncopt.dialects.gpu.mappings import ADDRESS_SPACE
from pyasyncopt.ir.constraints import (
    ANY_FLOAT,
    ANY_INTEGER,
    ANY_UNRANKED_MEMREF,
    I32_TYPE,
    INDEX_ATTR,
    INDEX_TYPE,
    MEMREF_KIND,
    STRING_ATTR,
    TypeConstraint,
    any_of,
)
from pyasyncopt.ir.declarations import WRITE, Effect, Variadic
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.shaped import MemRefType
from pyasyncopt.ir.traits import PURE, SYMBOL_TABLE
from pyasyncopt.ir.types import I8

DIMENSION: Final = keyword_attribute("dim", ["x", "y", "z"], "Dimension", "a dimension, either 'x', 'y', or 'z'")
_UPPER_BOUND: Final = INDEX_ATTR.optional()


def _index_along_dimension(mnemonic: str, summary: str) -> OpDef:
    definition = DIALECT.op(
        mnemonic,
        summary=summary,
        results={"result": INDEX_TYPE},
        properties={"dimension": DIMENSION.constraint, "upper_bound": _UPPER_BOUND},
        traits=PURE,
        syntax="$dimension (`upper_bound` $upper_bound^)? attr-dict",
    )
    definition.result_names(lambda op: [f"{mnemonic}_{DIMENSION.keyword(op.attributes['dimension'])}"])
    return definition


def _subgroup_index(mnemonic: str, summary: str, suffix: str = "`:` type($result)") -> OpDef:
    return DIALECT.op(
        mnemonic,
        summary=summary,
        results={"result": INDEX_TYPE},
        properties={"upper_bound": _UPPER_BOUND},
        traits=PURE,
        syntax=f"(`upper_bound` $upper_bound^)? attr-dict {suffix}",
    )


CLUSTER_DIM: Final = _index_along_dimension("cluster_dim", "The size of the grid, in clusters")
CLUSTER_DIM_BLOCKS: Final = _index_along_dimension("cluster_dim_blocks", "The size of a cluster, in blocks")
CLUSTER_ID: Final = _index_along_dimension("cluster_id", "The cluster's place in the grid")
CLUSTER_BLOCK_ID: Final = _index_along_dimension("cluster_block_id", "The block's place in its cluster")
BLOCK_DIM: Final = _index_along_dimension("block_dim", "The size of a block")
BLOCK_ID: Final = _index_along_dimension("block_id", "The block's place in the grid")
GRID_DIM: Final = _index_along_dimension("grid_dim", "The size of the grid")
THREAD_ID: Final = _index_along_dimension("thread_id", "The thread's place in its block")
GLOBAL_ID: Final = _index_along_dimension("global_id", "The thread's place in the whole grid")
LANE_ID: Final = _subgroup_index("lane_id", "The thread's number in its subgroup", suffix="")
SUBGROUP_ID: Final = _subgroup_index("subgroup_id", "The subgroup's number in its block")
NUM_SUBGROUPS: Final = _subgroup_index("num_subgroups", "How many subgroups a block has")
SUBGROUP_SIZE: Final = _subgroup_index("subgroup_size", "How many lanes a subgroup has")

BARRIER: Final = DIALECT.op("barrier", summary="Waits for all the threads of the block", syntax="attr-dict")

PRINTF: Final = DIALECT.op(
    "printf",
    summary="Prints from a kernel",
    operands={"args": Variadic(any_of([ANY_INTEGER, INDEX_TYPE, ANY_FLOAT]))},
    properties={"format": STRING_ATTR},
    effects=[Effect(WRITE)],
    syntax="$format attr-dict (`,` $args^ `:` type($args))?",
)

_BYTES: Final = TypeConstraint(
    "1D memref of 8-bit signless integer values",
    lambda type: isinstance(type, MemRefType) and type.rank == 1 and type.element is I8,
    kind=MEMREF_KIND,
)

DYNAMIC_SHARED_MEMORY: Final = DIALECT.op(
    "dynamic_shared_memory",
    summary="The shared bytes that the launch asked for",
    results={"resultMemref": _BYTES},
    traits=PURE,
    syntax="attr-dict `:` type($resultMemref)",
)


@DYNAMIC_SHARED_MEMORY.verifier
def verify_dynamic_shared_memory(op: Operation) -> None:
    type = op.result.type
    assert isinstance(type, MemRefType)
    if op.enclosing(SYMBOL_TABLE) is None:
        raise op.error("must be inside an op with symbol table")
    if type.memory_space is not ADDRESS_SPACE.get("workgroup"):
        raise op.error("address space must be address_space<workgroup>")
    if type.has_static_shape:
        raise op.error("result memref type must be memref<?xi8, #gpu.address_space<workgroup>>")


def _registration(mnemonic: str, summary: str) -> OpDef:
    return DIALECT.op(
        mnemonic, summary=summary, operands={"value": ANY_UNRANKED_MEMREF}, syntax="$value attr-dict `:` type($value)"
    )


HOST_REGISTER: Final = _registration("host_register", "Lets the device reach a buffer of the host")
HOST_UNREGISTER: Final = _registration("host_unregister", "Undoes `gpu.host_register`")

SET_DEFAULT_DEVICE: Final = DIALECT.op(
    "set_default_device",
    summary="Picks the device for later ops",
    operands={"devIndex": I32_TYPE},
    effects=[Effect(WRITE)],
    syntax="attr-dict $devIndex",
)
