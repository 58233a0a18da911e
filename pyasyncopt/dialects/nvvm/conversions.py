"""Conversions between floats of different widths, several at a time."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.nvvm.attributes import enum
from pyasyncopt.dialects.nvvm.table import F32, I8, I16, I32, SWITCH, Part, op, vector
from pyasyncopt.ir.constraints import TYPE_ATTR, TypeConstraint, any_of
from pyasyncopt.ir.declarations import Optional
from pyasyncopt.ir.traits import PURE

_TWO_BYTES: Final = vector("i8", 2)
_PACKED_PAIR: Final = any_of([I16, _TWO_BYTES])
_HALVES: Final = vector("f16", 2)
_BRAIN_HALVES: Final = vector("bf16", 2)
_ROUNDING: Final[dict[str, Part]] = {"rnd": enum("fp_rnd_mode", "none"), "sat": enum("sat_mode", "none")}
_RELU: Final[dict[str, Part]] = {"relu": SWITCH}
_NARROW: Final = "type($dst) `(` $dstTy `)`"


def _convert(source: str, target: str, syntax: str, result: TypeConstraint, traits: int = 0, /, **parts: Part) -> None:
    op(f"convert.{source}.to.{target}", f"Converts {source} to {target}", syntax, {"dst": result}, traits, **parts)


op("convert.float.to.tf32", "Rounds an f32 to tf32", "$src attr-dict", {"res": I32}, src=F32, **_ROUNDING, **_RELU)

for _name, _result, _options in (("f4x2", I8, {}), ("f6x2", _PACKED_PAIR, {}), ("f8x2", _PACKED_PAIR, _ROUNDING)):
    _convert(
        "f32x2",
        _name,
        f"$a `,` $b attr-dict `:` {_NARROW}",
        _result,
        a=F32,
        b=F32,
        dstTy=TYPE_ATTR,
        **_RELU,
        **_options,
    )
for _name, _result in (("f16x2", _HALVES), ("bf16x2", _BRAIN_HALVES)):
    _convert(
        "f32x2",
        _name,
        "$src_hi `,` $src_lo (`,` $random_bits^)? attr-dict `:` type($dst)",
        _result,
        PURE,
        src_hi=F32,
        src_lo=F32,
        random_bits=Optional(I32),
        **_ROUNDING,
        **_RELU,
    )
for _name, _result in (("f4x4", I16), ("f6x4", vector("i8", 4)), ("f8x4", vector("i8", 4))):
    _convert(
        "f32x4",
        _name,
        f"$src `,` $rbits attr-dict `:` type($src) `->` {_NARROW}",
        _result,
        PURE,
        src=vector("f32", 4),
        rbits=I32,
        dstTy=TYPE_ATTR,
        **_RELU,
    )
for _name, _source, _options in (("f16x2", _HALVES, _RELU), ("bf16x2", _BRAIN_HALVES, _ROUNDING)):
    _convert(
        _name, "f8x2", f"$a attr-dict `:` type($a) `->` {_NARROW}", _PACKED_PAIR, a=_source, dstTy=TYPE_ATTR, **_options
    )

_WIDEN: Final = "$src attr-dict `:` type($src) `(` $srcType `)` `->` type($dst)"
for _name, _source in (("f4x2", I8), ("f6x2", _TWO_BYTES), ("f8x2", _TWO_BYTES)):
    _convert(_name, "f16x2", _WIDEN, _HALVES, src=_source, srcType=TYPE_ATTR, **_RELU)
_convert("f8x2", "bf16x2", _WIDEN, _BRAIN_HALVES, src=_TWO_BYTES, srcType=TYPE_ATTR)
