"""`-import-dialect`: writes a plugin from the records that `llvm-tblgen --dump-json` gives for a dialect.

Names, constraints and grammar carry over. C++ is matched against the forms that ODS's own classes generate, and what
matches none is marked TODO in the plugin.
"""

from __future__ import annotations

import json

from pyasyncopt.importer.families import declare_families
from pyasyncopt.importer.ops import declare_op, declare_tokens
from pyasyncopt.importer.records import BadRecords, Records
from pyasyncopt.importer.translation import Translation
from pyasyncopt.ir.diagnostics import error_at
from pyasyncopt.ir.locations import FileLocation, Source


def import_dialects(source: Source) -> str:
    """The text of a plugin for the dialects in `source` that are not built in."""
    start = FileLocation.get(source.name, 1, 1)
    try:
        return _plugin(Translation(Records(json.loads(source.text))))
    except json.JSONDecodeError as error:
        place = FileLocation.get(source.name, error.lineno, error.colno)
        raise error_at(place, f"expected the output of `llvm-tblgen --dump-json`: {error.msg}") from None
    except (BadRecords, ValueError) as error:
        raise error_at(start, f"cannot import these records: {error}") from None
    except RecursionError:
        raise error_at(start, "cannot import these records: they nest too deeply, or in a circle") from None


def _plugin(translation: Translation) -> str:
    if not translation.dialects:
        raise BadRecords("they define no dialect that is not built in")
    declare_families(translation)
    ops = [op for op in translation.records.instances("Op") if translation.is_imported(op.record("opDialect"))]
    for op in ops:
        declare_tokens(translation, op)
    for op in ops:
        declare_op(translation, op)
    return translation.plugin.text()
