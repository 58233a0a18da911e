"""The sparse-matrix ops, as calls of the runtime's wrappers of cuSPARSE and, for 2:4 sparsity, of cuSPARSELt."""

from __future__ import annotations

from typing import Final, final

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.dialects import gpu, llvm
from pyasyncopt.dialects.gpu.lowering.host import by_group, finish
from pyasyncopt.dialects.gpu.lowering.library import invoke
from pyasyncopt.dialects.gpu.tokens import token_of
from pyasyncopt.dialects.llvm.lowering import building, descriptors
from pyasyncopt.dialects.llvm.lowering.type_converter import HasLLVMType
from pyasyncopt.dialects.llvm.types import PTR
from pyasyncopt.ir.attributes import IntegerAttr, TypeAttr
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.families import DialectAttr
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import element_type, is_memref
from pyasyncopt.ir.types import I8, I32, I64

SPARSE: Final = Patterns()

# The library's numbers for types.
_INDEX_KINDS: Final = {"i16": 1, "i32": 2, "i64": 3, "index": 3}
_DATA_KINDS: Final = {
    "f32": 0,
    "f64": 1,
    "f16": 2,
    "i8": 3,
    "i32": 10,
    "bf16": 14,
    "i16": 20,
    "complex<f32>": 4,
    "complex<f64>": 5,
    "complex<f16>": 6,
    "complex<i8>": 7,
    "complex<i32>": 11,
    "complex<bf16>": 15,
    "complex<i16>": 21,
}
_STRUCTURED_KINDS: Final = {"f16": 0, "i32": 1}
_STRUCTURED_MATRIX_BYTES: Final = 44104  # cuSPARSELt's handles are allocated by the caller
_STRUCTURED_DENSE_BYTES: Final = 11032

# The function, and its arguments ahead of the stream. `#x` is the kind of the indices in x, and `@x` that of its data.
_PRODUCT: Final = "modeA modeB spmatA spmatB spmatC computeType"
_CALLS: Final[dict[OpDef, str]] = {
    gpu.CREATE_COO: "CreateCoo rows cols nnz rowIdxs colIdxs values #colIdxs @values",
    gpu.CREATE_COO_AOS: "CreateCooAoS rows cols nnz idxs values #idxs @values",
    gpu.CREATE_CSR: "CreateCsr rows cols nnz rowPos colIdxs values #rowPos #colIdxs @values",
    gpu.CREATE_CSC: "CreateCsc rows cols nnz colPos rowIdxs values #colPos #rowIdxs @values",
    gpu.CREATE_BSR: (
        "CreateBsr brows bcols bnnz rBlockSize cBlockSize bRowPos bColIdxs values #bRowPos #bColIdxs @values"
    ),
    gpu.SET_CSR_POINTERS: "SetCsrPointers spmat positions coordinates values",
    gpu.SPMV_BUFFER_SIZE: "SpMVBufferSize modeA spmatA dnX dnY computeType",
    gpu.SPMV: "SpMV modeA spmatA dnX dnY computeType buffer",
    gpu.SDDMM_BUFFER_SIZE: "SDDMMBufferSize modeA modeB dnmatA dnmatB spmatC computeType",
    gpu.SDDMM: "SDDMM modeA modeB dnmatA dnmatB spmatC computeType buffer",
    gpu.SPGEMM_CREATE_DESCR: "SpGEMMCreateDescr",
    gpu.SPGEMM_DESTROY_DESCR: "SpGEMMDestroyDescr desc",
    gpu.SPGEMM_COPY: f"SpGEMMCopy desc {_PRODUCT}",
}

for _mnemonic, _family in gpu.DIALECT.types.items():
    if _mnemonic.startswith("sparse."):
        _family.implements(HasLLVMType(lambda type: PTR))


def _is_structured(matrix: Value) -> bool:
    return matrix.defined_by(gpu.CREATE_2TO4_SPMAT) is not None


def _meets_structured(dense: Value) -> bool:
    return any(user.definition is gpu.SPMM and _is_structured(user.value("spmatA")) for user in dense.users())


@final
class _Site:
    """An op that is being lowered."""

    def __init__(self, op: Operation, operands: list[Value], converter: Converter) -> None:
        self.op = op
        self.converter = converter
        self._stream = operands[0]
        self._given = by_group(op, operands)

    def kind(self, type: Type, kinds: dict[str, int]) -> Value:
        if str(type) not in kinds:
            raise self.op.error(f"works on '{type}', which LLVM's sparse runtime does not have here")
        return building.integer(self.converter, I32, kinds[str(type)])

    def _arguments(self, word: str) -> list[Value]:
        op, converter = self.op, self.converter
        if word[0] in "#@":
            return [self.kind(element_type(op.value(word[1:]).type), _INDEX_KINDS if word[0] == "#" else _DATA_KINDS)]
        if word == "computeType":
            return [self.kind(op.attribute(word, TypeAttr).value, _DATA_KINDS)]
        if word not in self._given:
            return [building.integer(converter, I32, op.attribute(word, DialectAttr).parameters[0])]
        return [
            descriptors.field(converter, new, descriptors.ALLOCATED) if is_memref(old.type) else new
            for old, new in zip(op.group(word), self._given[word], strict=True)
        ]

    def arguments(self, words: str) -> list[Value]:
        return [value for word in words.split() for value in self._arguments(word)]

    def call(self, name: str, arguments: list[Value], gives_results: bool = True) -> list[Value]:
        results = [building.lowered_type(self.converter, type) for type in self.op.result_types[:-1]]
        return invoke(self.converter, name, [*arguments, self._stream], results if gives_results else []).results

    def call_listed(self, listed: str) -> list[Value]:
        name, _, words = listed.partition(" ")
        return self.call(name, self.arguments(words))

    def reserve(self, element: Type, count: int) -> Value:
        properties: dict[str, Attribute] = {"elem_type": TypeAttr.get(element), "alignment": IntegerAttr.get(I64, 16)}
        size = building.index(self.converter, building.index_type(self.converter), count)
        return self.converter.emit(llvm.ALLOCA, [size], PTR, properties)

    def fill_handle(self, name: str, words: str, size: int) -> list[Value]:
        arguments, handle = self.arguments(words), self.reserve(I8, size)
        self.call(name, [handle, *arguments], gives_results=False)
        return [handle]

    def three_sizes(self) -> list[Value]:
        """The addresses of three numbers for the library to write."""
        first = self.reserve(I64, 3)
        return [building.advance(self.converter, first, I64, [index]) if index else first for index in range(3)]

    def load(self, addresses: list[Value]) -> list[Value]:
        return [building.load(self.converter, address, I64) for address in addresses]


def _create_dense(site: _Site) -> list[Value]:
    rank = len(site.op.group("dims"))
    if rank not in (1, 2):
        raise site.op.error(f"has {rank} dimensions, but LLVM's sparse runtime has only vectors and matrices")
    if rank == 2 and _meets_structured(site.op.result):
        return site.fill_handle("CreateCuSparseLtDnMat", "dims memref @memref", _STRUCTURED_DENSE_BYTES)
    return site.call_listed(f"CreateDn{'Vec' if rank == 1 else 'Mat'} dims memref @memref")


def _destroy_dense(site: _Site) -> list[Value]:
    dense = site.op.value("dnTensor")
    creation = dense.defined_by(gpu.CREATE_DN_TENSOR)
    if creation is None:
        raise site.op.error("must be given the result of a 'gpu.create_dn_tensor', to tell a vector from a matrix")
    kind = "DnVec" if len(creation.group("dims")) == 1 else "CuSparseLtDnMat" if _meets_structured(dense) else "DnMat"
    return site.call_listed(f"Destroy{kind} dnTensor")


def _destroy_sparse(site: _Site) -> list[Value]:
    return site.call_listed(f"Destroy{'CuSparseLt' if _is_structured(site.op.value('spmat')) else ''}SpMat spmat")


def _sizes_of_matrix(site: _Site) -> list[Value]:
    sizes = site.three_sizes()
    site.call("SpMatGetSize", site.arguments("spmat") + sizes, gives_results=False)
    return site.load(sizes)


def _spmm_buffer_sizes(site: _Site) -> list[Value]:
    creation = site.op.value("spmatA").defined_by(gpu.CREATE_2TO4_SPMAT)
    wanted, count = 1 if creation is None else 3, len(site.op.group("bufferSzs"))
    if count != wanted:
        raise site.op.error(f"gives {count} sizes, but LLVM's sparse runtime gives {wanted} for this kind of matrix")
    if creation is None:
        return site.call_listed("SpMMBufferSize modeA modeB spmatA dnmatB dnmatC computeType")
    arguments = site.arguments("modeA modeB spmatA dnmatB dnmatC")
    pruning = building.integer(site.converter, I32, creation.attribute("pruneFlag", DialectAttr).parameters[0])
    kind, sizes = site.kind(site.op.attribute("computeType", TypeAttr).value, _STRUCTURED_KINDS), site.three_sizes()
    site.call("CuSparseLtSpMMBufferSize", [sizes[0], *arguments, kind, pruning], gives_results=False)
    return site.load(sizes)


def _spmm(site: _Site) -> list[Value]:
    if _is_structured(site.op.value("spmatA")):
        return site.call_listed("CuSparseLtSpMM spmatA dnmatB dnmatC buffers")
    return site.call_listed("SpMM modeA modeB spmatA dnmatB dnmatC computeType buffers")


def _spgemm_step(site: _Site) -> list[Value]:
    step = "Compute" if site.op.attribute("kind", DialectAttr).parameters[0] else "WorkEstimation"
    return site.call_listed(f"SpGEMM{step} desc {_PRODUCT} bufferSz buffer")


def _create_structured(site: _Site) -> list[Value]:
    return site.fill_handle("CusparseLtCreate2To4SpMat", "rows cols memref @memref", _STRUCTURED_MATRIX_BYTES)


_IRREGULAR: Final = {
    gpu.CREATE_DN_TENSOR: _create_dense,
    gpu.CREATE_2TO4_SPMAT: _create_structured,
    gpu.DESTROY_DN_TENSOR: _destroy_dense,
    gpu.DESTROY_SP_MAT: _destroy_sparse,
    gpu.SPMAT_GET_SIZE: _sizes_of_matrix,
    gpu.SPMM_BUFFER_SIZE: _spmm_buffer_sizes,
    gpu.SPMM: _spmm,
    gpu.SPGEMM_WORK_ESTIMATION_OR_COMPUTE: _spgemm_step,
}


@SPARSE.converts(*_CALLS, *_IRREGULAR)
def _lower(op: Operation, operands: list[Value], converter: Converter) -> bool:
    if token_of(op) is None:
        return False
    site, listed = _Site(op, operands, converter), _CALLS.get(op.definition)
    return finish(
        op, operands, converter, _IRREGULAR[op.definition](site) if listed is None else site.call_listed(listed)
    )
