"""The named ops whose maps and body follow from the name alone.

An op's loops and indices are written as in `"mnk: mk kn mn"`: a letter for each loop, outermost first, and then the
indices of each operand, with `-` for a scalar. Loops that the output lacks are reductions. A capital is a window's
loop: with `H` among the loops, `h` in the first operand stands for `h * stride + H * dilation`.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Final

from pyasyncopt.dialects.linalg import bodies
from pyasyncopt.dialects.linalg.dialect import CAST_PROPERTY, MAPS_ATTR, MEMOIZED_MAPS, UNARY_FUNCTIONS
from pyasyncopt.dialects.linalg.kinds import declare_contraction, verify_convolution, verify_fill
from pyasyncopt.dialects.linalg.structured import (
    Loops,
    maps_attr,
    maps_in,
    outputs_of,
    projection,
    shape_of,
    structured_op,
)
from pyasyncopt.dialects.linalg.syntax import parse_named, print_named
from pyasyncopt.ir.affine import AffineMap
from pyasyncopt.ir.affine_expr import ADD, AffineExpr
from pyasyncopt.ir.attributes import ArrayAttr
from pyasyncopt.ir.constraints import AttrConstraint
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.elements import DenseElementsAttr, scalar_type
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.types import I64, FloatType

_CONTRACTIONS: Final = {
    "dot": ("The sum of the products of two vectors' elements", "k: k k -"),
    "matvec": ("A matrix times a vector", "mk: mk k m"),
    "vecmat": ("A vector times a matrix", "nk: k kn n"),
    "batch_matvec": ("A batch of matrices times a batch of vectors", "bmk: bmk bk bm"),
    "batch_vecmat": ("A batch of vectors times a batch of matrices", "bnk: bk bkn bn"),
    "mmt4d": ("A tiled matrix times the transpose of another", "mnkxyz: mkxz nkyz mnxy"),
    "batch_mmt4d": ("A batch of `linalg.mmt4d`", "bmnkxyz: bmkxz bnkyz bmnxy"),
}
_PLAIN_CONVOLUTIONS: Final = {"conv_1d": "wW: w W w", "conv_2d": "hwHW: hw HW hw", "conv_3d": "dhwDHW: dhw DHW dhw"}
_CONVOLUTIONS: Final = {
    "conv_1d_nwc_wcf": "nwfWc: nwc Wcf nwf",
    "conv_1d_ncw_fcw": "nfwcW: ncw fcW nfw",
    "conv_2d_nhwc_hwcf": "nhwfHWc: nhwc HWcf nhwf",
    "conv_2d_nhwc_hwcf_q": "nhwfHWc: nhwc HWcf - - nhwf",
    "conv_2d_nhwc_fhwc": "nhwfHWc: nhwc fHWc nhwf",
    "conv_2d_nhwc_fhwc_q": "nhwfHWc: nhwc fHWc - - nhwf",
    "conv_2d_nchw_fchw": "nfhwcHW: nchw fcHW nfhw",
    "conv_2d_nchw_fchw_q": "nfhwcHW: nchw fcHW - - nfhw",
    "conv_2d_ngchw_fgchw": "ngfhwcHW: ngchw fgcHW ngfhw",
    "conv_2d_ngchw_gfchw": "ngfhwcHW: ngchw gfcHW ngfhw",
    "conv_2d_ngchw_gfchw_q": "ngfhwcHW: ngchw gfcHW - - ngfhw",
    "conv_2d_nhwgc_gfhwc": "nhwgfHWc: nhwgc gfHWc nhwgf",
    "conv_2d_nhwgc_gfhwc_q": "nhwgfHWc: nhwgc gfHWc - - nhwgf",
    "conv_3d_ndhwc_dhwcf": "ndhwfDHWc: ndhwc DHWcf ndhwf",
    "conv_3d_ndhwc_dhwcf_q": "ndhwfDHWc: ndhwc DHWcf - - ndhwf",
    "conv_3d_ncdhw_fcdhw": "nfdhwcDHW: ncdhw fcDHW nfdhw",
    "depthwise_conv_1d_nwc_wc": "nwcW: nwc Wc nwc",
    "depthwise_conv_1d_ncw_cw": "nwcW: ncw cW ncw",
    "depthwise_conv_1d_nwc_wcm": "nwcmW: nwc Wcm nwcm",
    "depthwise_conv_2d_nhwc_hwc": "nhwcHW: nhwc HWc nhwc",
    "depthwise_conv_2d_nhwc_hwc_q": "nhwcHW: nhwc HWc - - nhwc",
    "depthwise_conv_2d_nchw_chw": "nhwcHW: nchw cHW nchw",
    "depthwise_conv_2d_nhwc_hwcm": "nhwcmHW: nhwc HWcm nhwcm",
    "depthwise_conv_2d_nhwc_hwcm_q": "nhwcmHW: nhwc HWcm - - nhwcm",
    "depthwise_conv_3d_ndhwc_dhwc": "ndhwDHWc: ndhwc DHWc ndhwc",
    "depthwise_conv_3d_ncdhw_cdhw": "ndhwDHWc: ncdhw cDHW ncdhw",
    "depthwise_conv_3d_ndhwc_dhwcm": "ndhwmDHWc: ndhwc DHWcm ndhwcm",
}
_POOLINGS: Final = {
    "nwc": ("sum", "max", "min", "max_unsigned", "min_unsigned"),
    "ncw": ("sum", "max"),
    "nhwc": ("sum", "max", "min", "max_unsigned", "min_unsigned"),
    "nchw": ("sum", "max"),
    "ndhwc": ("sum", "max", "min"),
}
_FUNCTIONS: Final = {"sum": "add", "max": "max_signed", "min": "min_signed"}  # where the op has another name
_ARITIES: Final = {
    **dict.fromkeys(UNARY_FUNCTIONS, 1),
    **dict.fromkeys(("add", "sub", "mul", "div", "div_unsigned", "max", "min", "powf"), 2),
    "select": 3,
}


@lru_cache(maxsize=256)
def maps_from_letters(letters: str, strides: tuple[int, ...] = (), dilations: tuple[int, ...] = ()) -> ArrayAttr:
    loops, _, operands = letters.partition(": ")
    plain = {letter: AffineExpr.dim(position) for position, letter in enumerate(loops)}
    sliding = plain.copy()
    for position, window in enumerate(filter(str.isupper, loops)):
        start = plain[window.lower()].scaled(strides[position] if strides else 1)
        step = plain[window].scaled(dilations[position] if dilations else 1)
        sliding[window.lower()] = AffineExpr.binary(ADD, start, step)
    return maps_attr(
        [
            AffineMap.get(len(loops), 0, tuple([(plain if position else sliding)[each] for each in word.strip("-")]))
            for position, word in enumerate(operands.split())
        ]
    )


def reductions_in(letters: str) -> list[bool]:
    return [loop not in letters.split()[-1] for loop in letters.partition(":")[0]]


def _factors(attribute: Attribute | None) -> tuple[int, ...]:
    if not isinstance(attribute, DenseElementsAttr):
        return ()
    return attribute.values * attribute.type.element_count if attribute.is_splat else attribute.values


def _own_maps(op: Operation, letters: str) -> ArrayAttr:
    return maps_from_letters(letters, *[_factors(op.attributes.get(name)) for name in op.definition.properties])


def _lettered_loops(letters: str) -> Callable[[Operation], Loops]:
    def loops(op: Operation) -> Loops:
        maps = op.attributes.get(MEMOIZED_MAPS)
        if maps is None or not MAPS_ATTR.accepts(maps):
            maps = op.attributes[MEMOIZED_MAPS] = _own_maps(op, letters)
        return Loops(maps_in(maps), reductions_in(letters))

    return loops


def _pointwise_loops(op: Operation) -> Loops:
    rank = max([len(shape_of(output)) for output in outputs_of(op)[:1]], default=0)
    maps = [projection(rank, range(rank if shape_of(operand) else 0)) for operand in op.operands]
    return Loops(maps, [False] * rank)


def _named(
    mnemonic: str,
    summary: str,
    letters_or_arity: str | int,
    formula: bodies.Formula,
    properties: dict[str, AttrConstraint] | None = None,
) -> OpDef:
    if isinstance(letters_or_arity, int):
        definition = structured_op(mnemonic, summary, _pointwise_loops, properties or {})
        count = letters_or_arity + 1
    else:
        definition = structured_op(mnemonic, summary, _lettered_loops(letters_or_arity), properties or {})
        count = letters_or_arity.count(" ")
    definition.parser(lambda parser, state: parse_named(parser, state, count, formula))
    definition.printer(print_named)

    @definition.custom_form_test
    def is_as_named(op: Operation) -> bool:
        maps = op.attributes.get(MEMOIZED_MAPS)
        has_own_maps = maps is None or isinstance(letters_or_arity, int) or maps is _own_maps(op, letters_or_arity)
        return has_own_maps and len(op.operands) == count and bodies.has_body(op, formula)

    return definition


def _window_factors(count: int) -> dict[str, AttrConstraint]:
    constraint = AttrConstraint(
        f"64-bit signless int elements attribute of shape [{count}]",
        lambda found: isinstance(found, DenseElementsAttr) and not isinstance(scalar_type(found.type), FloatType),
        lambda found: (
            isinstance(found, DenseElementsAttr) and found.type.element is I64 and found.type.shape == (count,)
        ),
    ).optional()
    return {"strides": constraint, "dilations": constraint}


def _define_table() -> None:
    factors = {count: _window_factors(count) for count in (1, 2, 3)}
    for name, arity in _ARITIES.items():
        _named(name, f"Applies `{name}` elementwise", arity, bodies.function_of_inputs(_FUNCTIONS.get(name, name)))
    for name, (summary, letters) in _CONTRACTIONS.items():
        declare_contraction(_named(name, summary, letters, bodies.multiply_add))
    for name, letters in _PLAIN_CONVOLUTIONS.items():
        _named(name, "A convolution without channels", letters, bodies.multiply_add).verifier(verify_convolution)
    for name, letters in _CONVOLUTIONS.items():
        image, window, *zeros, output = letters.lower().split()[1:]
        summary = f"Convolves {image} with {window} into {output}" + (", given zero points" if zeros else "")
        formula = bodies.quantized_multiply_add if zeros else bodies.multiply_add
        count = len([loop for loop in letters.split()[2] if loop.isupper()])
        _named(name, summary, letters, formula, factors[count]).verifier(verify_convolution)
    for layout, kinds in _POOLINGS.items():
        window = layout.replace("n", "").replace("c", "").upper()
        for kind in kinds:
            _named(
                f"pooling_{layout}_{kind}",
                f"The `{kind}` of each window of an {layout} image",
                f"{layout}{window}: {layout} {window} {layout}",
                bodies.pooled_by(_FUNCTIONS.get(kind, kind)),
                factors[len(window)],
            ).verifier(verify_convolution)


COPY: Final = _named("copy", "Copies elements, converting their type", 1, bodies.converted_input, CAST_PROPERTY)
FILL: Final = _named("fill", "Sets every element to one value", 1, bodies.first_input)
FILL.verifier(verify_fill)
_named("fill_rng_2d", "Fills a matrix with pseudo-random numbers", "mn: - - - mn", bodies.random_number)
_named("quantized_matmul", "A matrix product, given zero points", "mnk: mk kn - - mn", bodies.quantized_multiply_add)
_named(
    "quantized_batch_matmul",
    "A batch of matrix products, given zero points",
    "bmnk: bmk bkn - - bmn",
    bodies.quantized_multiply_add,
)
_define_table()
