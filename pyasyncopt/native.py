"""mypyc's class decorator, which means nothing at run time and so should not cost a dependency."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mypy_extensions import mypyc_attr as mypyc_attr
else:

    def mypyc_attr(**settings):
        return lambda decorated: decorated
