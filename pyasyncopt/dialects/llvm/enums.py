"""The keywords and flags that the dialect's ops carry."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from pyasyncopt.dialects.llvm.dialect import DIALECT
from pyasyncopt.ir.attributes import IntegerAttr
from pyasyncopt.ir.constraints import I32_ATTR, integer_where
from pyasyncopt.ir.enums import DialectEnum, Enumeration, Keywords
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.types import I32
from pyasyncopt.syntax.format import define_directive

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer
    from pyasyncopt.syntax.state import OpState


def numbered(text: str) -> dict[str, int]:
    """Keywords that count up from 0, or from the last `keyword=number`."""
    cases: dict[str, int] = {}
    number = -1
    for word in text.split():
        keyword, _, given = word.partition("=")
        cases[keyword] = number = int(given) if given else number + 1
    return cases


ICMP_PREDICATE: Final = Enumeration(
    numbered("eq ne slt sle sgt sge ult ule ugt uge"), summary="llvm.icmp comparison predicate"
)
FCMP_PREDICATE: Final = Enumeration(
    numbered("_false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno _true"),
    summary="llvm.fcmp comparison predicate",
)
ORDERING: Final = Enumeration(
    numbered("not_atomic unordered monotonic acquire=4 release acq_rel seq_cst"),
    summary="Atomic ordering for LLVM's memory model",
)
NOT_ATOMIC: Final = ORDERING.get("not_atomic")
ATOMIC_OPERATION: Final = Enumeration(
    numbered("""xchg add sub _and nand _or _xor max min umax umin fadd fsub fmax fmin uinc_wrap udec_wrap usub_cond
        usub_sat fmaximum fminimum"""),
    summary="llvm.atomicrmw binary operations",
)
ASSEMBLY_DIALECT: Final = Enumeration(["att", "intel"], summary="ATT (0) or Intel (1) asm dialect")
COMDAT_KIND: Final = Enumeration(numbered("any exactmatch largest nodeduplicate samesize"), summary="LLVM Comdat Types")
UNNAMED_ADDRESS: Final = Enumeration(["", "local_unnamed_addr", "unnamed_addr"], summary="LLVM GlobalValue UnnamedAddr")
VISIBILITY: Final = Enumeration(["", "hidden", "protected"], summary="LLVM GlobalValue Visibility")


def _keyword_attribute(mnemonic: str, names: str, summary: str, cases: str, constraint: str = "") -> DialectEnum:
    """`names` are those of the attribute, its parameter and the enumeration, for errors."""
    attribute, parameter, enumeration = names.split()
    enum = DialectEnum(
        DIALECT,
        mnemonic,
        numbered(cases),
        summary=constraint,
        enum_name=enumeration,
        attribute_name=attribute,
        parameter=parameter,
        in_brackets=mnemonic != "comdat",
    )
    enum.keywords.summary = summary
    return enum


LINKAGE: Final = _keyword_attribute(
    "linkage",
    "LinkageAttr linkage linkage::Linkage",
    "LLVM linkage types",
    "external available_externally linkonce linkonce_odr weak weak_odr appending internal private extern_weak common",
    "LLVM Linkage specification",
)
CONVENTION: Final = _keyword_attribute(
    "cconv",
    "CConvAttr CallingConv CConv",
    "Calling Conventions",
    """ccc fastcc=8 coldcc cc_10 cc_11 anyregcc=13 preserve_mostcc preserve_allcc swiftcc cxx_fast_tlscc tailcc
    cfguard_checkcc swifttailcc x86_stdcallcc=64 x86_fastcallcc arm_apcscc arm_aapcscc arm_aapcs_vfpcc msp430_intrcc
    x86_thiscallcc ptx_kernelcc ptx_devicecc spir_funccc=75 spir_kernelcc intel_ocl_bicc x86_64_sysvcc win64cc
    x86_vectorcallcc hhvmcc hhvm_ccc x86_intrcc avr_intrcc avr_builtincc=86 amdgpu_vscc amdgpu_gscc amdgpu_cscc=90
    amdgpu_kernelcc x86_regcallcc amdgpu_hscc msp430_builtincc amdgpu_lscc amdgpu_escc aarch64_vectorcallcc
    aarch64_sve_vectorcallcc wasm_emscripten_invokecc amdgpu_gfxcc m68k_intrcc""",
    "LLVM Calling Convention specification",
)
TAIL_CALL: Final = _keyword_attribute(
    "tailcallkind",
    "TailCallKindAttr tailCallKind TailCallKind",
    "Tail Call Kind",
    "none notail=3 musttail=2 tail=1",
    "LLVM Calling Convention specification",
)
FRAME_POINTER: Final = _keyword_attribute(
    "framePointerKind",
    "FramePointerKindAttr framePointerKind framePointerKind::FramePointerKind",
    "LLVM FramePointerKind",
    "none non-leaf all reserved non-leaf-no-reserve",
)
UNWIND_TABLE: Final = _keyword_attribute(
    "uwtableKind", "UWTableKindAttr uwtableKind uwtable::UWTableKind", "LLVM Unwind Behavior", "none sync async"
)
_keyword_attribute("comdat", "ComdatAttr comdat comdat::Comdat", "LLVM Comdat Types", " ".join(COMDAT_KIND.attributes))

FASTMATH: Final = DialectEnum(
    DIALECT,
    "fastmath",
    {"fast": 127, "none": 0, "nnan": 1, "ninf": 2, "nsz": 4, "arcp": 8, "contract": 16, "afn": 32, "reassoc": 64},
    summary="LLVM fastmath flags",
    enum_name="::mlir::LLVM::FastmathFlags",
    attribute_name="LLVM_FastmathFlagsAttr",
    in_brackets=True,
    flags=True,
    separator=", ",
)
OVERFLOW: Final = DialectEnum(
    DIALECT,
    "overflow",
    ["none", "nsw", "nuw"],
    summary="LLVM integer overflow flags",
    enum_name="::mlir::LLVM::IntegerOverflowFlags",
    attribute_name="LLVM_IntegerOverflowFlagsAttr",
    in_brackets=True,
    flags=True,
    separator=", ",
)
OVERFLOW.keywords.summary = OVERFLOW.constraint.summary

EXTERNAL: Final = LINKAGE.get("external")
EXACT_MATH: Final = FASTMATH.get("none")
FAST: Final = {"fastmathFlags": FASTMATH.constraint.defaulting_to(EXACT_MATH)}
CALLING: Final = {"CConv": CONVENTION.constraint.defaulting_to(CONVENTION.get("ccc"))}


@final
class IntegerFlags:
    """Flags that an op holds as a plain `i32`, written with `custom<directive>`."""

    def __init__(self, directive: str, summary: str, cases: dict[str, int], separator: str) -> None:
        self._keywords = Keywords(summary, cases, flags=True, separator=separator)
        self._keywords.summary = summary
        self.cases = cases
        constraint = integer_where(I32_ATTR, "", self._keywords.has).where(summary, lambda attribute: True)
        self.constraint = constraint.defaulting_to(IntegerAttr.get(I32, 0))
        define_directive(f"llvm.{directive}", self._parse, self._print)

    def get(self, *keywords: str) -> IntegerAttr:
        bits = 0
        for keyword in keywords:
            bits |= self.cases[keyword]
        return IntegerAttr.get(I32, bits)

    def _parse(self, parser: Parser, state: OpState) -> tuple[object, ...] | None:
        if parser.token.startswith("%"):
            return None
        return (IntegerAttr.get(I32, self._keywords.read(parser)),)

    def _print(self, printer: Printer, op: Operation, flags: IntegerAttr) -> None:
        printer.write(self._keywords.keywords(flags.value))


OVERFLOW_FLAGS: Final = IntegerFlags("Overflow", "LLVM integer overflow flags", OVERFLOW.cases, ", ")
NO_WRAP: Final = IntegerFlags(
    "NoWrap", "::mlir::LLVM::GEPNoWrapFlags", {"inbounds": 3, "none": 0, "inbounds_flag": 1, "nusw": 2, "nuw": 4}, "|"
)
MAY_OVERFLOW: Final = {"overflowFlags": OVERFLOW_FLAGS.constraint}
OVERFLOW_SYNTAX: Final = "(`overflow` `<` custom<Overflow>($overflowFlags)^ `>`)?"


def optional_keyword(parser: Parser, enum: DialectEnum, default: str) -> Attribute:
    return enum.get(parser.take() if parser.token in enum.cases else default)


def spell_keyword(op: Operation, name: str, enum: DialectEnum, unwritten: str) -> str:
    """The keyword for the property `name` after a space, or nothing."""
    keyword = enum.keyword(op.attribute_view[name])
    return "" if keyword == unwritten else " " + keyword


def print_attributes(printer: Printer, op: Operation, shown: list[str]) -> None:
    """The attribute dictionary, without fast-math flags that allow nothing."""
    is_exact = op.attribute_view.get("fastmathFlags") is EXACT_MATH
    printer.optional_attribute_dict(op, [*shown, "fastmathFlags"] if is_exact else shown)
