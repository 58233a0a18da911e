"""`arith.select` passes on values of any type."""

from pyasyncopt.dialects.arith.select import SELECT
from pyasyncopt.interfaces.control import Selects

SELECT.implements(Selects())
