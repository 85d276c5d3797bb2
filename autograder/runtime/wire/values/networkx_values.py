"""NetworkX's graphs, with the order of each node's neighbours, on which a traversal depends."""

import sys
from typing import Any

from autograder.runtime.wire.bounds import require

_CLASSES = ("Graph", "DiGraph", "MultiGraph", "MultiDiGraph")


def split(graph: Any) -> tuple[Any, ...] | None:
    name = type(graph).__name__
    if name not in _CLASSES or getattr(sys.modules.get("networkx"), name, None) is not type(graph):
        return None
    return "networkx.graph", name, *_parts(graph)


def _parts(graph: Any) -> tuple[Any, ...]:
    edges = graph.edges(data=True, **({"keys": True} if graph.is_multigraph() else {}))
    incoming = graph.pred if graph.is_directed() else graph.adj
    return dict(graph.graph), dict(graph.nodes(data=True)), list(edges), [tuple(incoming[node]) for node in graph]


def _fill(graph: Any, attributes: dict[Any, Any], nodes: dict[Any, Any], edges: list[Any], orders: list[Any]) -> Any:
    require(all(type(edge) is tuple and edge[0] in nodes and edge[1] in nodes for edge in edges))
    graph.clear()
    graph.graph.update(attributes)
    graph.add_nodes_from(nodes.items())
    graph.add_edges_from(edges)
    # Edges come in the order of their first node, which leaves that of the other end to be restored.
    incoming = graph._pred if graph.is_directed() else graph._adj
    for neighbours, order in zip(incoming.values(), orders, strict=True):
        require(type(order) is tuple)
        for node in order:
            neighbours[node] = neighbours.pop(node)
    return graph


def _graph(name: str, *parts: Any) -> Any:
    import networkx

    require(name in _CLASSES)
    return _fill(getattr(networkx, name)(), *parts)


OVERWRITERS = {"networkx.graph": lambda graph, changed: _fill(graph, *_parts(changed))}


def builders() -> dict[str, tuple[Any, ...]]:
    return {"networkx.graph": (_graph, str, dict, dict, list, list)}
