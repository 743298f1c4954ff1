"""The indices of finite sums and products: which names they are, and where they may stand."""

from dataclasses import replace

from ..errors import quoted
from .tree import Node, fault, fold, walk


def with_indices(tree: Node) -> Node:
    """Mark each use of an index, alone or as in x_i, so that it is not taken for a parameter."""
    indices = {node.word for node in walk(tree) if node.kind == "series"}

    def mark(node: Node, parts: list[tuple[Node, dict[str, Node]]]) -> tuple[Node, dict[str, Node]]:
        """Return the marked node, and the uses in it of indices that it does not bind."""
        stem, _, subscript = node.word.partition("_")
        index = subscript or stem
        if node.kind == "name" and index in indices:
            if subscript and stem not in ("x", "y"):
                raise fault(
                    f"{quoted(node.word)} would need a value for each {index}. Only x and y take "
                    f"an index; write the coefficient as a formula in {index}.",
                    node.span,
                )
            return replace(node, kind="index"), {index: node}
        if node.kind == "series":
            parts[-1][1].pop(node.word, None)
        free = {index: use for _, uses in parts for index, use in uses.items()}
        return replace(node, parts=tuple(part for part, _ in parts)), free

    if not indices:
        return tree
    marked, free = fold(tree, mark)
    for index, use in free.items():
        raise fault(
            f"{quoted(index)} is used outside its sum or product, which ends at the next + or -. "
            "Put the whole term in brackets.",
            use.span,
        )
    return marked
