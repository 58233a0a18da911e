"""TableGen's records, read from JSON. Each accessor checks the shape of what it gives."""

from __future__ import annotations

import re
from typing import Any, TypeVar

T = TypeVar("T")


class BadRecords(Exception):
    pass


class Records:
    def __init__(self, content: object) -> None:
        if not isinstance(content, dict) or not isinstance(content.get("!instanceof"), dict):
            raise BadRecords("they are not the output of `llvm-tblgen --dump-json`")
        self._content: dict[str, Any] = content
        self._records: dict[str, Record] = {}

    def named(self, name: object) -> Record:
        if not isinstance(name, str) or not isinstance(self._content.get(name), dict):
            raise BadRecords(f"there is no record {name!r}")
        if name not in self._records:
            self._records[name] = Record(self, name, self._content[name])
        return self._records[name]

    def instances(self, class_name: str) -> list[Record]:
        names = self._content["!instanceof"].get(class_name, [])
        if not isinstance(names, list):
            raise BadRecords(f"the instances of {class_name!r} are not a list")
        return list(dict.fromkeys([self.named(name) for name in names]))


class Record:
    """A field that is missing or unset reads as empty."""

    def __init__(self, records: Records, name: str, fields: dict[str, Any]) -> None:
        self.name = name
        self._records = records
        self._fields = fields
        self._classes = frozenset(self.texts("!superclasses"))

    @property
    def is_anonymous(self) -> bool:
        return bool(self._fields.get("!anonymous"))

    def is_a(self, *class_names: str) -> bool:
        return not self._classes.isdisjoint(class_names)

    def _checked(self, field: str, value: object, kind: type[T]) -> T:
        if not isinstance(value, kind):
            raise BadRecords(f"field {field!r} of {self.name!r} is not of the kind that ODS gives it")
        if isinstance(value, str) and re.search("[\\ud800-\\udfff]", value):
            raise BadRecords(f"field {field!r} of {self.name!r} is not Unicode")
        return value

    def _field(self, field: str, kind: type[T]) -> T:
        value = self._fields.get(field)
        return kind() if value is None else self._checked(field, value, kind)

    def text(self, field: str) -> str:
        return self._field(field, str).strip()

    def raw_text(self, field: str) -> str:
        return self._field(field, str)

    def integer(self, field: str) -> int:
        return int(self._field(field, int))

    def texts(self, field: str) -> list[str]:
        return [self._checked(field, each, str) for each in self._field(field, list)]

    def _referred(self, field: str, reference: object) -> Record:
        return self._records.named(self._checked(field, reference, dict).get("def"))

    def optional_record(self, field: str) -> Record | None:
        return None if self._fields.get(field) is None else self.record(field)

    def record(self, field: str) -> Record:
        return self._referred(field, self._fields.get(field))

    def records(self, field: str) -> list[Record]:
        return [self._referred(field, each) for each in self._field(field, list)]

    def dag(self, field: str) -> list[tuple[str, Record | str]]:
        """The name and value of each argument."""
        arguments: list[tuple[str, Record | str]] = []
        for argument in self._checked(field, self._field(field, dict).get("args", []), list):
            if len(self._checked(field, argument, list)) != 2:
                raise BadRecords(f"field {field!r} of {self.name!r} has a malformed argument")
            value, name = argument
            value = value if isinstance(value, str) else self._referred(field, value)
            arguments.append((self._checked(field, name or "", str), value))
        return arguments

    def dag_of_records(self, field: str) -> list[tuple[str, Record]]:
        return [(name, self._checked(field, value, Record)) for name, value in self.dag(field)]
