"""The dialect object, which the other modules of this package add to."""

from typing import Final

from pyasyncopt.ir.dialect import Dialect
from pyasyncopt.ir.enums import DialectEnum

DIALECT: Final = Dialect("gpu")
DIALECT.unknown_type = "unknown gpu type: {}"


def keyword_attribute(mnemonic: str, keywords: list[str], name: str, summary: str) -> DialectEnum:
    """An attribute such as `#gpu<dim x>`. `name` is what mlir-opt's errors call the enumeration."""
    return DialectEnum(
        DIALECT,
        mnemonic,
        {keyword: index for index, keyword in enumerate(keywords)},
        summary=summary,
        enum_name=f"::mlir::gpu::{name}",
        attribute_name=f"GPU_{name}Attr",
    )
