"""Each `complex` op in terms of real arithmetic, stated once for running and for lowering.

The steps are those of LLVM's lowering, so that the results round alike and agree on infinities and NaNs.
"""

from __future__ import annotations

from collections.abc import Callable
from math import inf, nan
from typing import Any, Final, NamedTuple, Protocol, final

from pyasyncopt.dialects import complex as ops
from pyasyncopt.ir.definition import OpDef


class Arithmetic(Protocol):
    """Works on an engine's own kind of value. A `step` is a mnemonic of `arith` or `math`, or a predicate of floats."""

    def constant(self, number: float) -> Any: ...
    def apply(self, step: str, *operands: Any) -> Any: ...


@final
class Real:
    """A real number or a truth value."""

    def __init__(self, arithmetic: Arithmetic, value: Any) -> None:
        self.arithmetic = arithmetic
        self.value = value

    def like(self, other: Real | float) -> Real:
        return other if isinstance(other, Real) else Real(self.arithmetic, self.arithmetic.constant(other))

    def do(self, step: str, *others: Real | float) -> Real:
        operands = [self.like(other).value for other in others]
        return Real(self.arithmetic, self.arithmetic.apply(step, self.value, *operands))

    def __add__(self, other: Real | float) -> Real:
        return self.do("addf", other)

    def __sub__(self, other: Real | float) -> Real:
        return self.do("subf", other)

    def __mul__(self, other: Real | float) -> Real:
        return self.do("mulf", other)

    def __truediv__(self, other: Real | float) -> Real:
        return self.do("divf", other)

    def __neg__(self) -> Real:
        return self.do("negf")

    def __abs__(self) -> Real:
        return self.do("absf")

    def __and__(self, other: Real) -> Real:
        return self.do("andi", other)

    def __or__(self, other: Real) -> Real:
        return self.do("ori", other)

    def equals(self, other: Real | float) -> Real:
        return self.do("oeq", other)

    def is_nan(self) -> Real:
        return self.do("uno", self)

    def picks(self, if_true: Real | float, if_false: Real | float) -> Real:
        return self.do("select", if_true, if_false)

    def signs(self, magnitude: Real | float) -> Real:
        return self.like(magnitude).do("copysign", self)


class Complex(NamedTuple):
    re: Real
    im: Real

    def unless(self, condition: Real, re: Real | float, im: Real | float) -> Complex:
        return Complex(condition.picks(re, self.re), condition.picks(im, self.im))

    def is_zero(self) -> Real:
        return self.re.equals(0) & self.im.equals(0)

    def angle(self) -> Real:
        return self.im.do("atan2", self.re)


def _add(x: Complex, y: Complex) -> Complex:
    return Complex(x.re + y.re, x.im + y.im)


def _multiply(x: Complex, y: Complex) -> Complex:
    return Complex(x.re * y.re - x.im * y.im, x.im * y.re + x.re * y.im)


def _divide(x: Complex, y: Complex) -> Complex:
    """Smith's method, which does not overflow early. Where it gives two NaNs, C's rules for infinities apply."""
    (a, b), (c, d) = x, y
    steep, flat = c / d, d / c
    by_d, by_c = d + steep * c, c + flat * d
    usual = Complex((a + b * flat) / by_c, (b - a * flat) / by_c)
    usual = usual.unless(abs(c).do("olt", abs(d)), (a * steep + b) / by_d, (b * steep - a) / by_d)

    def is_finite(z: Complex) -> Real:
        return abs(z.re).do("one", inf) & abs(z.im).do("one", inf)

    def is_infinite(z: Complex) -> Real:
        return abs(z.re).equals(inf) | abs(z.im).equals(inf)

    a1, b1, c1, d1 = [part.signs(abs(part).equals(inf).picks(1, 0)) for part in (a, b, c, d)]
    special = usual.unless(is_finite(x) & is_infinite(y), (a * c1 + b * d1) * 0, (b * c1 - a * d1) * 0)
    special = special.unless(is_infinite(x) & is_finite(y), (a1 * c + b1 * d) * inf, (b1 * c - a1 * d) * inf)
    special = special.unless(y.is_zero() & (a.do("ord", 0) | b.do("ord", 0)), c.signs(inf) * a, c.signs(inf) * b)
    return usual.unless(usual.re.is_nan() & usual.im.is_nan(), *special)


def _magnitude(z: Complex, root: str = "") -> Real:
    """The absolute value, or its `sqrt` or `rsqrt`, without squaring anything large."""
    most, least = abs(z.re).do("maximumf", abs(z.im)), abs(z.re).do("minimumf", abs(z.im))
    ratio = least / most
    scale = ratio * ratio + 1
    if root == "rsqrt":
        scale, least, most = scale.do(root), least.do(root), most.do(root)
    result = most.do(root) * scale.do("powf", 0.25) if root == "sqrt" else most * scale.do("sqrt")
    return result.is_nan().picks(least, result)


def _exp(z: Complex) -> Complex:
    whole, half = z.re.do("exp"), (z.re * 0.5).do("exp")
    re, im = [whole.equals(inf).picks(half * turn * half, whole * turn) for turn in (z.im.do("cos"), z.im.do("sin"))]
    return Complex(re, z.im.equals(0).picks(0, im))


def _expm1(z: Complex) -> Complex:
    growth, half_sine = z.re.do("expm1"), (z.im * 0.5).do("sin")
    cosine_less_one = half_sine * half_sine * -2
    im = z.im.equals(0).picks(0, (growth + 1) * z.im.do("sin"))
    return Complex(growth * (cosine_less_one + 1) + cosine_less_one, im)


def _log(z: Complex) -> Complex:
    return Complex(_magnitude(z).do("log"), z.angle())


def _log1p(z: Complex) -> Complex:
    shifted, height = z.re + 1, abs(z.im)
    most, least = abs(shifted).do("maximumf", height), abs(shifted).do("minimumf", height)
    ratio = least / most
    re = (ratio * ratio).do("log1p") * 0.5 + shifted.do("ogt", height).picks(z.re, most - 1).do("log1p")
    return Complex(re.is_nan().picks(least, re), z.im.do("atan2", shifted))


def _half_exponentials(x: Real) -> tuple[Real, Real]:
    power = x.do("exp")
    return power * 0.5, x.like(0.5) / power


def _sin(z: Complex) -> Complex:
    rising, falling = _half_exponentials(z.im)
    return Complex((rising + falling) * z.re.do("sin"), (rising - falling) * z.re.do("cos"))


def _cos(z: Complex) -> Complex:
    rising, falling = _half_exponentials(z.im)
    return Complex((falling + rising) * z.re.do("cos"), (falling - rising) * z.re.do("sin"))


def _tanh(z: Complex) -> Complex:
    twice, cosine = z.re + z.re, z.im.do("cos")
    rising, falling = twice.do("expm1"), (twice * -1).do("expm1")
    wave, divisor = cosine * z.im.do("sin") * 4, rising + falling + cosine * cosine * 4
    re = (rising + falling).equals(inf).picks(z.re.signs(1), (rising - falling) / divisor)
    is_flat = z.im.equals(0) | (abs(z.re).equals(inf) & wave.is_nan())
    return Complex((wave.is_nan() & abs(z.re).do("une", inf)).picks(nan, re), is_flat.picks(0, wave / divisor))


def _tan(z: Complex) -> Complex:
    turned = _tanh(Complex(z.im * -1, z.re))
    return Complex(turned.im, turned.re * -1)


def _sqrt(z: Complex) -> Complex:
    radius, angle = _magnitude(z, "sqrt"), z.angle() * 0.5
    sine, is_tall, is_far_left = angle.do("sin"), abs(z.im).equals(inf), z.re.equals(-inf)
    re = (is_far_left & abs(z.im).do("one", inf)).picks(0, radius * angle.do("cos"))
    im = radius.is_nan().picks(nan, sine.equals(0).picks(0, radius * sine))
    root = Complex((is_tall | z.re.equals(inf)).picks(inf, re), (is_tall | is_far_left).picks(z.im.signs(inf), im))
    return root.unless(radius.equals(0), 0, 0)


def _rsqrt(z: Complex) -> Complex:
    radius, angle = _magnitude(z, "rsqrt"), z.angle() * -0.5
    vanishes = (abs(z.im).equals(inf) & z.re.is_nan()) | abs(z.re).equals(inf)
    root = Complex(radius * angle.do("cos"), radius * angle.do("sin"))
    return root.unless(vanishes, z.re.signs(0), z.im.signs(0) * -1).unless(z.is_zero(), inf, nan)


def _sign(z: Complex) -> Complex:
    radius = _magnitude(z)
    return Complex(z.re / radius, z.im / radius).unless(z.is_zero(), *z)


def _pow(x: Complex, y: Complex) -> Complex:
    radius, angle, is_real = _magnitude(x), x.angle(), y.im.equals(0)
    scale = radius.do("powf", y.re) * (-y.im * angle).do("exp")
    turn = y.re * angle + y.im * radius.do("log")
    power = Complex(scale * turn.do("cos"), scale * turn.do("sin"))
    power = power.unless(radius.equals(0) & is_real & y.re.do("oge", 0), 0, 0)
    power = power.unless(y.is_zero() | (x.re.equals(1) & x.im.equals(0)), 1, 0)
    of_infinity = x.re.equals(inf) & x.im.equals(0) & is_real
    return power.unless(of_infinity & y.re.do("ogt", 0), inf, 0).unless(of_infinity & y.re.do("olt", 0), 0, 0)


def _atan2(y: Complex, x: Complex) -> Complex:
    """-i log((x + iy) / sqrt(x * x + y * y))"""
    zero, one = x.re.like(0), x.re.like(1)
    radius = _sqrt(_add(_multiply(x, x), _multiply(y, y)))
    direction = _divide(_add(x, _multiply(Complex(zero, one), y)), radius)
    return _multiply(Complex(zero, one.like(-1)), _log(direction))


# Each takes a `Complex` for each complex operand, and a `Real` for any other.
FORMULAS: Final[dict[OpDef, Callable[..., Complex | Real]]] = {
    ops.ABS: _magnitude,
    ops.ADD: _add,
    ops.ANGLE: Complex.angle,
    ops.ATAN2: _atan2,
    ops.CONJ: lambda z: Complex(z.re, -z.im),
    ops.COS: _cos,
    ops.DIV: _divide,
    ops.EQ: lambda x, y: x.re.equals(y.re) & x.im.equals(y.im),
    ops.EXP: _exp,
    ops.EXPM1: _expm1,
    ops.LOG: _log,
    ops.LOG1P: _log1p,
    ops.MUL: _multiply,
    ops.NEG: lambda z: Complex(-z.re, -z.im),
    ops.NEQ: lambda x, y: x.re.do("une", y.re) | x.im.do("une", y.im),
    ops.POW: _pow,
    ops.POWI: lambda z, count: _pow(z, Complex(count.do("sitofp"), z.re.like(0))),
    ops.RSQRT: _rsqrt,
    ops.SIGN: _sign,
    ops.SIN: _sin,
    ops.SQRT: _sqrt,
    ops.SUB: lambda x, y: Complex(x.re - y.re, x.im - y.im),
    ops.TAN: _tan,
    ops.TANH: _tanh,
}
