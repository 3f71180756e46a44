"""What a student might do to a copied answer, for the similarity benchmark and its tests."""

import ast
import re
from random import Random

_TURNED: dict[type, type] = {ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE, ast.Eq: ast.Eq}
_NAMES = ["item", "value", "out", "found", "k", "place", "things", "acc", "each", "res", "data", "number"]


def renamed(source: str, rng: Random) -> str:
    """With other names for its variables, parameters and inner functions, and other comments and layout."""
    tree = ast.parse(source)
    nodes = list(ast.walk(tree))
    own = [node.arg for node in nodes if isinstance(node, ast.arg)]
    functions = [node for node in nodes if isinstance(node, ast.FunctionDef)]
    for node in (inner for function in functions for inner in ast.walk(function) if inner is not function):
        own += [node.id] if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) else []
        own += [node.name] if isinstance(node, ast.FunctionDef) else []
    names = {name: f"{rng.choice(_NAMES)}_{at}" for at, name in enumerate(own)}
    for node in nodes:
        for field in {ast.Name: ["id"], ast.arg: ["arg"], ast.FunctionDef: ["name"]}.get(type(node), []):
            setattr(node, field, names.get(getattr(node, field), getattr(node, field)))
    lines = [line + rng.choice(["", "", "\n", "  # my own note"]) for line in ast.unparse(tree).split("\n")]
    return "\n".join(re.sub(r"^( +return) ([^#\n]+)$", r"\1 (\n\2\n)", line) for line in lines)


def padded(source: str, rng: Random) -> str:
    """Renamed, with an unused statement, and two first values swapped."""
    tree = ast.parse(source)
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.FunctionDef):
            if all(re.fullmatch(r"\w+ = \W*\d*", ast.unparse(one)) for one in node.body[:2]):
                node.body[:2] = node.body[1::-1]
            node.body.insert(rng.randrange(len(node.body)), ast.parse("spare = 0").body[0])
    return renamed(ast.unparse(tree), rng)


def rewritten(source: str, rng: Random) -> str:
    """Padded, with comparisons turned round and `+=` spelt out."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Compare) and len(node.ops) == 1 and type(node.ops[0]) in _TURNED:
            node.left, node.ops, node.comparators = node.comparators[0], [_TURNED[type(node.ops[0])]()], [node.left]
    return padded(re.sub(r"(\w+) ([-+])= (.*)", r"\1 = \1 \2 (\3)", ast.unparse(tree)), rng)


def reworded(text: str, rng: Random) -> str:
    """With about one word in seven replaced or dropped."""
    words = [rng.choice(["thus", "really", "quite", ""]) if rng.random() < 1 / 7 else word for word in text.split()]
    return " ".join(["I think that", *filter(None, words)])
