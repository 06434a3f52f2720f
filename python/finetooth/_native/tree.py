"""What happens to an item: a tree with one path for each way through the functions' branches."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from finetooth._native.nodes import Node, Type


@dataclass(frozen=True)
class Path:
    #: Python has computed these since the last fork, and might have raised.
    checks: tuple[Node, ...] = ()
    #: The truth of the conditions that lead here.
    facts: Mapping[Node, bool] = field(default_factory=dict)

    def checking(self, value: object) -> Path:
        if not isinstance(value, Node) or not value.may_raise or value in self.checks:
            return self
        return replace(self, checks=(*self.checks, value))


@dataclass(frozen=True)
class Drop:
    path: Path


@dataclass(frozen=True)
class Emit:
    path: Path
    node: Node


@dataclass(frozen=True)
class Branch:
    path: Path
    node: Node
    yes: Tree
    no: Tree


@dataclass(frozen=True)
class Each:
    path: Path
    node: Node
    variable: Node
    body: Tree


Tree = Drop | Emit | Branch | Each
Rest = Callable[[Path], Tree]


def branch(path: Path, condition: Node, yes: Rest, no: Rest) -> Tree:
    while condition.operation == "not" or (
        condition.operation == "is_none" and condition.operands[0].type is Type.MATCH
    ):
        condition, yes, no = condition.operands[0], no, yes
    truth = bool(condition.value) if condition.is_constant else path.facts.get(condition)
    if truth is not None:
        return yes(path) if truth else no(path)
    return Branch(
        path,
        condition,
        yes(Path(facts={**path.facts, condition: True})),
        no(Path(facts={**path.facts, condition: False})),
    )


def extend(tree: Tree, then: Callable[[Path, Node], Tree]) -> Tree:
    """Goes on from each item that the tree emits."""
    match tree:
        case Emit():
            return then(tree.path, tree.node)
        case Branch():
            return replace(tree, yes=extend(tree.yes, then), no=extend(tree.no, then))
        case Each():
            return replace(tree, body=extend(tree.body, then))
    return tree


def parts_of(tree: Tree) -> Iterator[Tree]:
    yield tree
    if isinstance(tree, Branch):
        yield from parts_of(tree.yes)
        yield from parts_of(tree.no)
    elif isinstance(tree, Each):
        yield from parts_of(tree.body)


def emitted_by(tree: Tree) -> list[Node]:
    return [part.node for part in parts_of(tree) if isinstance(part, Emit)]
