"""The types of `async`."""

from __future__ import annotations

from typing import Final

from pyasyncopt.ir.constraints import TypeConstraint, any_of, exactly, of_family
from pyasyncopt.ir.diagnostics import DiagnosticError
from pyasyncopt.ir.dialect import Dialect, DialectType, Parameters
from pyasyncopt.ir.interned import Spelling, Type
from pyasyncopt.syntax.attribute_parser import AttributeParser

DIALECT: Final = Dialect("async")


def _parse_payload(parser: AttributeParser) -> Parameters:
    start = parser.text.rfind("value", 0, parser.start)
    try:
        parser.expect("<")
        payload = parser.type()
        parser.expect(">")
    except DiagnosticError as failure:
        raise parser.also(failure, parser.custom_error("failed to parse async value type", start)) from None
    return (payload,)


def _spell_payload(parameters: Parameters, spelling: Spelling) -> str:
    return f"<{spelling.of_type(parameters[0])}>"


VALUE: Final = DIALECT.type("value", _parse_payload, _spell_payload)
TOKEN: Final = DIALECT.type("token").get()
GROUP: Final = DIALECT.type("group").get()
CORO_ID_TYPE: Final = DIALECT.type("coro.id").get()
CORO_HANDLE_TYPE: Final = DIALECT.type("coro.handle").get()
CORO_STATE_TYPE: Final = DIALECT.type("coro.state").get()


def value_of(payload: Type) -> Type:
    """`!async.value<payload>`"""
    return VALUE.get(payload)


def payload_of(value: Type) -> Type:
    assert isinstance(value, DialectType)
    payload: Type = value.parameters[0]
    return payload


def is_value(type: Type) -> bool:
    return VALUE.matches(type)


def is_ref_counted(type: Type) -> bool:
    return type is TOKEN or type is GROUP or is_value(type)


def _only(type: DialectType, summary: str) -> TypeConstraint:
    return exactly(type, summary, of_family(type.definition, summary).kind)


ANY_VALUE: Final = of_family(VALUE, "async value type")
ANY_TOKEN: Final = _only(TOKEN, "async token type")
ANY_GROUP: Final = _only(GROUP, "async group type")
ANY_CORO_ID: Final = _only(CORO_ID_TYPE, "switched-resume coroutine identifier")
ANY_CORO_HANDLE: Final = _only(CORO_HANDLE_TYPE, "coroutine handle")
ANY_CORO_STATE: Final = _only(CORO_STATE_TYPE, "saved coroutine state")
VALUE_OR_TOKEN: Final = any_of([ANY_VALUE, ANY_TOKEN])
VALUE_TOKEN_OR_GROUP: Final = any_of([ANY_VALUE, ANY_TOKEN, ANY_GROUP])
