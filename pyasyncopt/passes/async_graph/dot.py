"""Writes a diagram in Graphviz's DOT language."""

from __future__ import annotations

from typing import Final

from pyasyncopt.analysis.dependencies import only_waits
from pyasyncopt.analysis.program import implements
from pyasyncopt.hazards.reports import DEVICE, HOST, TASK, on_line
from pyasyncopt.interfaces.kernels import Launch
from pyasyncopt.interfaces.memory import accesses_of
from pyasyncopt.interfaces.order import Asynchronous, Waits
from pyasyncopt.ir.declarations import READ, WRITE
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import is_memref
from pyasyncopt.ir.symbols import symbol_name
from pyasyncopt.passes.async_graph.diagram import (
    CARRIED,
    END,
    FOLLOWS,
    HAZARD,
    TOKEN,
    WAIT,
    Cluster,
    Diagram,
    Edge,
    Node,
)

_RED: Final = "#d1242f"
_INK: Final = "#24292f"
_GREY: Final = "#8c959f"
_BLUE: Final = "#0969da"
# For each lane: its title, its own colour and that of its nodes.
_LANES: Final = {
    HOST: ("host", "#f6f8fa", "#ffffff"),
    TASK: ("tasks", "#fffbeb", "#fde9b5"),
    DEVICE: ("device", "#f1faf3", "#cdeed6"),
}
_KERNEL_COLOUR: Final = "#d8d2f7"
_LONGEST_NAME: Final = 60
_MOST_NAMES: Final = 4

# A backslash would start one of DOT's escapes, and an ampersand an HTML entity.
_ESCAPES: Final = {ord("\\"): "\\\\", ord('"'): '\\"', ord("&"): "&amp;", **dict.fromkeys([*range(32), 127], "\ufffd")}


def to_dot(diagram: Diagram) -> str:
    lines = [
        "digraph tokens {",
        f'  graph [fontname="Helvetica", fontsize=12, fontcolor="{_INK}", labeljust=l, newrank=true, ranksep=0.3];',
        f'  node [fontname="Helvetica", fontsize=11, fontcolor="{_INK}", shape=box, margin="0.14,0.06", height=0.3];',
        f'  edge [fontname="Helvetica", fontsize=10, color="{_INK}", arrowsize=0.7];',
    ]
    for function in diagram.root.children.values():
        _write_cluster(lines, function, "  ")
    lines.append(f"  graph [label={_quoted(_legend(diagram))}, fontsize=10];")
    for edge in diagram.edges:
        # An edge to the next iteration is laid out downwards like the others, and points back.
        upper, lower = (edge.target, edge.source) if edge.kind == CARRIED else (edge.source, edge.target)
        lines.append(f"  n{upper.number} -> n{lower.number}{_list(_edge_style(edge))};")
    return "\n".join([*lines, "}", ""])


def _legend(diagram: Diagram) -> str:
    keys = {
        "bold: the longest chain": any(edge.is_on_longest_chain for edge in diagram.edges),
        "dashed: implied by the others": any(edge.is_redundant for edge in diagram.edges),
        "grey: program order": any(edge.kind == FOLLOWS for edge in diagram.edges),
        "red: a hazard": any(node.hazards for node in diagram.nodes),
    }
    return "     ".join([key for key, is_used in keys.items() if is_used])


def _quoted(*lines: str) -> str:
    return '"' + "\\n".join([line.translate(_ESCAPES) for line in lines if line]) + '"'


def _list(attributes: dict[str, str]) -> str:
    return f" [{', '.join([f'{name}={value}' for name, value in attributes.items()])}]" if attributes else ""


def _short(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[:_LONGEST_NAME]}..."


def _write_cluster(lines: list[str], cluster: Cluster, indent: str) -> None:
    if cluster.kind == "body" and len(cluster.nodes) == 1:  # A task that is one node needs no frame.
        lines.append(f"{indent}n{cluster.nodes[0].number}{_list(_node_style(cluster.nodes[0]))};")
    elif cluster.nodes or cluster.children:
        lines += [f"{indent}subgraph cluster_{len(lines)} {{", f"{indent}  graph{_list(_cluster_style(cluster))};"]
        lines += [f"{indent}  n{node.number}{_list(_node_style(node))};" for node in cluster.nodes]
        for child in cluster.children.values():
            _write_cluster(lines, child, indent + "  ")
        lines.append(f"{indent}}}")


def _cluster_style(cluster: Cluster) -> dict[str, str]:
    op = cluster.op
    if cluster.kind in _LANES:
        title, colour, _ = _LANES[cluster.kind]
        return {"label": _quoted(title), "style": '"rounded,filled"', "fillcolor": f'"{colour}"', "color": '"#d0d7de"'}
    title = {"function": f"@{_short(symbol_name(op) or '')}", "loop": f"{op.name}{on_line(op)}"}.get(cluster.kind, "")
    return {"label": _quoted(title), "style": "rounded", "color": f'"{_BLUE if cluster.kind == "loop" else _GREY}"'}


def _node_style(node: Node) -> dict[str, str]:
    is_kernel = isinstance(node.subject, Operation) and implements(node.subject, Launch)
    colour = "#ffe3e3" if node.hazards else _KERNEL_COLOUR if is_kernel else _LANES[node.lane][2]
    style = ["filled", *["rounded"] * (node.kind != WAIT), *["dashed"] * node.is_redundant]
    attributes = {"label": _quoted(*_label(node), *node.hazards), "style": f'"{",".join(style)}"'}
    attributes.update(fillcolor=f'"{colour}"', color=f'"{_RED if node.hazards else _INK}"')
    if node.kind in (TOKEN, END):
        attributes["shape"] = "ellipse"
    if node.is_on_longest_chain:
        attributes["penwidth"] = "2"
    return attributes


def _label(node: Node) -> list[str]:
    op = node.subject
    if isinstance(op, Value):
        return [_name(op)]
    names = ", ".join([_short(result.name) for result in op.results[:_MOST_NAMES] if result.name])
    if node.kind == END:
        return [f"end of {names or op.name}"]
    line = on_line(op).removeprefix(" on ")
    return [f"{names} = {op.name}" if names else op.name, ", ".join(filter(None, [_detail(op), line]))]


def _name(value: Value) -> str:
    return _short(value.name or str(value.type))


def _detail(op: Operation) -> str:
    """What the op works on."""
    accesses = accesses_of(op) or ()
    if [access.kind for access in accesses] == [READ, WRITE]:
        return " \u2192 ".join([_name(access.memref) for access in accesses])
    if implements(op, Waits) or (implements(op, Asynchronous) and only_waits(op)):
        return " ".join([_short(value.name) for value in op.operands[:_MOST_NAMES]]).strip()
    symbol = op.attributes.get("kernel") or op.attributes.get("callee")
    used = [*op.operands, *(op.regions[0].captured_values() if op.regions else ())]
    buffers = [_short(value.name) for value in dict.fromkeys(used) if is_memref(value.type) and value.name]
    return " ".join([*([] if symbol is None else [_short(str(symbol))]), *buffers[:_MOST_NAMES]])


def _edge_style(edge: Edge) -> dict[str, str]:
    attributes: dict[str, str] = {}
    if edge.kind == HAZARD:
        attributes.update(color=f'"{_RED}"', dir="both", constraint="false", tooltip=_quoted(edge.label))
    elif edge.kind == CARRIED:
        attributes.update(color=f'"{_BLUE}"', fontcolor=f'"{_BLUE}"', label=_quoted(f" {edge.label}"), dir="back")
    elif edge.kind == FOLLOWS:
        attributes.update(color=f'"{_GREY}"', arrowhead="open")
    elif edge.source.column == edge.target.column and not edge.is_redundant:
        attributes["weight"] = "20"
    if edge.is_redundant:
        attributes["style"] = "dashed"
    if edge.is_on_longest_chain:
        attributes.update(style="bold", penwidth="2.5")
    return attributes
