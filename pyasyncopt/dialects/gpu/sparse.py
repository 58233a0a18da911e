"""Calls to the device's library for sparse matrices."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.gpu.dialect import DIALECT, keyword_attribute
from pyasyncopt.dialects.gpu.tokens import (
    async_op,
)
from pyasyncopt.ir.constraints import ANY_MEMREF, INDEX_TYPE, TYPE_ATTR, exactly
from pyasyncopt.ir.declarations import Variadic
from pyasyncopt.ir.definition import RESULT_SEGMENT_SIZES, OpDef
from pyasyncopt.ir.operation import Operation

_DENSE: Final = exactly(DIALECT.type("sparse.dntensor_handle").get(), "dense tensor handle type")
_SPARSE: Final = exactly(DIALECT.type("sparse.spmat_handle").get(), "sparse matrix handle type")
_SPGEMM: Final = exactly(DIALECT.type("sparse.spgemmop_handle").get(), "SpGEMM operation handle type")

_PRUNING: Final = keyword_attribute(
    "prune_2to4_spmat_flag",
    ["NONE", "PRUNE_ONLY", "PRUNE_AND_CHECK"],
    "Prune2To4SpMatFlag",
    "pruning strategy for 2:4 sparse matrix",
)
_TRANSPOSITION: Final = keyword_attribute(
    "mat_transpose_mode",
    ["NON_TRANSPOSE", "TRANSPOSE", "CONJUGATE_TRANSPOSE"],
    "TransposeMode",
    "transpose mode of sparse matrix supported by sparse tensor ops",
)
_SPGEMM_STEP: Final = keyword_attribute(
    "spgemm_work_estimation_or_compute_kind",
    ["WORK_ESTIMATION", "COMPUTE"],
    "SpGEMMWorkEstimationOrComputeKind",
    "choose whether spgemm_work_estimation_or_compute does work estimation or compute",
)
_MODE: Final = _TRANSPOSITION.constraint.defaulting_to(_TRANSPOSITION.get("NON_TRANSPOSE"))
_ONE_MODE: Final = {"computeType": TYPE_ATTR, "modeA": _MODE}
_TWO_MODES: Final = {**_ONE_MODE, "modeB": _MODE}


def _create_matrix(format: str, summary: str, sizes: list[str], buffers: list[str]) -> OpDef:
    operands = " `,` ".join([f"${name}" for name in sizes + buffers])
    types = " `,` ".join([f"type(${name})" for name in buffers])
    return async_op(
        f"create_{format}",
        summary,
        f"{operands} attr-dict `:` {types}",
        operands={**dict.fromkeys(sizes, INDEX_TYPE), **dict.fromkeys(buffers, ANY_MEMREF)},
        results={"spmat": _SPARSE},
    )


_SIZES: Final = ["rows", "cols", "nnz"]
CREATE_COO: Final = _create_matrix(
    "coo", "A sparse matrix over separate row and column lists", _SIZES, ["rowIdxs", "colIdxs", "values"]
)
CREATE_COO_AOS: Final = _create_matrix(
    "coo_aos", "A sparse matrix over one list of row and column pairs", _SIZES, ["idxs", "values"]
)
CREATE_CSR: Final = _create_matrix("csr", "A sparse matrix in compressed rows", _SIZES, ["rowPos", "colIdxs", "values"])
CREATE_CSC: Final = _create_matrix(
    "csc", "A sparse matrix in compressed columns", _SIZES, ["colPos", "rowIdxs", "values"]
)
CREATE_BSR: Final = _create_matrix(
    "bsr",
    "A sparse matrix in compressed rows of blocks",
    ["brows", "bcols", "bnnz", "rBlockSize", "cBlockSize"],
    ["bRowPos", "bColIdxs", "values"],
)
CREATE_2TO4_SPMAT: Final = async_op(
    "create_2to4_spmat",
    "A sparse matrix that keeps two of each four elements",
    "`{` $pruneFlag `}` $rows `,` $cols `,` $memref attr-dict `:` type($memref)",
    operands={"rows": INDEX_TYPE, "cols": INDEX_TYPE, "memref": ANY_MEMREF},
    results={"spMat": _SPARSE},
    properties={"pruneFlag": _PRUNING.constraint.defaulting_to(_PRUNING.get("PRUNE_AND_CHECK"))},
)
DESTROY_SP_MAT: Final = async_op(
    "destroy_sp_mat", "Frees the handle of a sparse matrix", "$spmat attr-dict", operands={"spmat": _SPARSE}
)
SPMAT_GET_SIZE: Final = async_op(
    "spmat_get_size",
    "The rows, columns and stored elements of a sparse matrix",
    "$spmat attr-dict",
    operands={"spmat": _SPARSE},
    results=dict.fromkeys(_SIZES, INDEX_TYPE),
)
SET_CSR_POINTERS: Final = async_op(
    "set_csr_pointers",
    "Gives a matrix in compressed rows other buffers",
    "$spmat `,` $positions `,` $coordinates `,` $values attr-dict "
    "`:` type($positions) `,` type($coordinates) `,` type($values)",
    operands={"spmat": _SPARSE, "positions": ANY_MEMREF, "coordinates": ANY_MEMREF, "values": ANY_MEMREF},
)

CREATE_DN_TENSOR: Final = async_op(
    "create_dn_tensor",
    "The handle of a dense tensor",
    "$memref `,` $dims attr-dict `:` type($dims) `into` type($memref)",
    operands={"memref": ANY_MEMREF, "dims": Variadic(INDEX_TYPE)},
    results={"dnTensor": _DENSE},
)
DESTROY_DN_TENSOR: Final = async_op(
    "destroy_dn_tensor", "Frees the handle of a dense tensor", "$dnTensor attr-dict", operands={"dnTensor": _DENSE}
)

_SPMV_OPERANDS: Final = {"spmatA": _SPARSE, "dnX": _DENSE, "dnY": _DENSE}
_SPMV_SYNTAX: Final = "$spmatA (`{` $modeA^ `}`)? `,` $dnX `,` $dnY"
_SIZE_SUFFIX: Final = " attr-dict `into` $computeType"
_BUFFER_SUFFIX: Final = " `,` $buffer attr-dict `:` type($buffer) `into` $computeType"
SPMV_BUFFER_SIZE: Final = async_op(
    "spmv_buffer_size",
    "The scratch space that `gpu.spmv` needs",
    _SPMV_SYNTAX + _SIZE_SUFFIX,
    {**_SPMV_OPERANDS},
    {"bufferSz": INDEX_TYPE},
    _ONE_MODE,
)
SPMV: Final = async_op(
    "spmv",
    "A sparse matrix times a vector",
    _SPMV_SYNTAX + _BUFFER_SUFFIX,
    {**_SPMV_OPERANDS, "buffer": ANY_MEMREF},
    properties=_ONE_MODE,
)


def _product_syntax(a: str, b: str, c: str) -> str:
    return f"${a} (`{{` $modeA^ `}}`)? `,` ${b} (`{{` $modeB^ `}}`)? `,` ${c}"


_SDDMM_OPERANDS: Final = {"dnmatA": _DENSE, "dnmatB": _DENSE, "spmatC": _SPARSE}
_SDDMM_SYNTAX: Final = _product_syntax(*_SDDMM_OPERANDS)
SDDMM_BUFFER_SIZE: Final = async_op(
    "sddmm_buffer_size",
    "The scratch space that `gpu.sddmm` needs",
    _SDDMM_SYNTAX + _SIZE_SUFFIX,
    {**_SDDMM_OPERANDS},
    {"bufferSz": INDEX_TYPE},
    _TWO_MODES,
)
SDDMM: Final = async_op(
    "sddmm",
    "A product of dense matrices, where a sparse one has elements",
    _SDDMM_SYNTAX + _BUFFER_SUFFIX,
    {**_SDDMM_OPERANDS, "buffer": ANY_MEMREF},
    properties=_TWO_MODES,
)

_SPGEMM_OPERANDS: Final = {"desc": _SPGEMM, "spmatA": _SPARSE, "spmatB": _SPARSE, "spmatC": _SPARSE}
_SPGEMM_SYNTAX: Final = _product_syntax("spmatA", "spmatB", "spmatC") + " `,` $desc"
SPGEMM_CREATE_DESCR: Final = async_op(
    "spgemm_create_descr", "Makes the state for a product of sparse matrices", "attr-dict", results={"desc": _SPGEMM}
)
SPGEMM_DESTROY_DESCR: Final = async_op(
    "spgemm_destroy_descr",
    "Frees the state for a product of sparse matrices",
    "$desc attr-dict",
    operands={"desc": _SPGEMM},
)
SPGEMM_WORK_ESTIMATION_OR_COMPUTE: Final = async_op(
    "spgemm_work_estimation_or_compute",
    "Sizes or computes a product of sparse matrices",
    "`{` $kind `}` " + _SPGEMM_SYNTAX + " `,` $bufferSz `,` $buffer attr-dict `:` $computeType `into` type($buffer)",
    operands={**_SPGEMM_OPERANDS, "bufferSz": INDEX_TYPE, "buffer": ANY_MEMREF},
    results={"bufferSzNew": INDEX_TYPE},
    properties={**_TWO_MODES, "kind": _SPGEMM_STEP.constraint},
)
SPGEMM_COPY: Final = async_op(
    "spgemm_copy",
    "Copies out a product of sparse matrices",
    _SPGEMM_SYNTAX + " attr-dict `:` $computeType",
    {**_SPGEMM_OPERANDS},
    properties=_TWO_MODES,
)

_SPMM_OPERANDS: Final = {"spmatA": _SPARSE, "dnmatB": _DENSE, "dnmatC": _DENSE}
_SPMM_SYNTAX: Final = _product_syntax(*_SPMM_OPERANDS)
SPMM: Final = async_op(
    "spmm",
    "A sparse matrix times a dense one",
    _SPMM_SYNTAX + " `,` $buffers attr-dict `:` type($buffers) `into` $computeType",
    operands={**_SPMM_OPERANDS, "buffers": Variadic(ANY_MEMREF)},
    properties=_TWO_MODES,
)


SPMM_BUFFER_SIZE: Final = async_op(
    "spmm_buffer_size",
    "The scratch space that `gpu.spmm` needs",
    f"{_SPMM_SYNTAX} attr-dict `:` type($bufferSzs) `into` $computeType",
    {**_SPMM_OPERANDS},
    {"bufferSzs": Variadic(INDEX_TYPE)},
    _TWO_MODES,
)


@SPMM_BUFFER_SIZE.result_names
def name_spmm_buffer_size(op: Operation) -> list[str]:
    sizes, tokens = op.integers(RESULT_SEGMENT_SIZES)
    return ["" if index else "bufferSzs" for index in range(sizes)] + ["asyncToken"] * tokens
