"""`-async-graph=FILE`: draws what waits for what, as DOT or, through Graphviz, as a picture."""

from __future__ import annotations

import os
from typing import Final

from pyasyncopt.files import write_file
from pyasyncopt.ir.diagnostics import error_at
from pyasyncopt.ir.locations import UNKNOWN
from pyasyncopt.ir.operation import Operation
from pyasyncopt.passes.async_graph.diagram import make_diagram
from pyasyncopt.passes.async_graph.dot import to_dot
from pyasyncopt.passes.context import PassContext

_MOST_NODES_RENDERED: Final = 2000  # Graphviz takes minutes to lay out more.


def run(op: Operation, context: PassContext) -> None:
    context.changed = False
    path = context.text("file")
    if not path:
        raise error_at(UNKNOWN, "-async-graph needs a file to write, as in -async-graph=graph.svg")
    diagram = make_diagram(op)
    content = to_dot(diagram).encode(errors="replace")
    extension = os.path.splitext(path)[1].lower()
    if extension in (".svg", ".png"):
        content = _render(content, extension[1:], path, len(diagram.nodes))
    try:
        write_file(path, content)
    except OSError as error:
        raise error_at(UNKNOWN, f"cannot write the graph to '{path}': {error.strerror}") from None


def _render(dot: bytes, format: str, path: str, node_count: int) -> bytes:
    if node_count > _MOST_NODES_RENDERED:
        problem = f"it has {node_count} nodes, and the limit for a picture is {_MOST_NODES_RENDERED}"
    else:
        try:
            import graphviz

            return bytes(graphviz.pipe("dot", format, dot, quiet=True))
        except ImportError:
            problem = "that needs the graphviz package (pip install 'pyasyncopt[graph]')"
        except graphviz.ExecutableNotFound:
            problem = "that needs Graphviz's 'dot' on the PATH (https://graphviz.org/download)"
        except graphviz.CalledProcessError as error:
            problem = f"'dot' failed: {error.stderr.decode(errors='replace').strip()}"
    raise error_at(UNKNOWN, f"cannot draw '{path}': {problem}; a name that ends in .dot gives the graph as text")
