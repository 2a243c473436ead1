"""Copies a game's rules into one program that needs only the standard library, for kits and the editor.

It takes the definitions that the rules and `lookahead.py` use, and no others, so a game's house bots stay out.
Running the program defines `Lookahead` and `RULES`.
"""

import ast
import inspect
import sys
from collections.abc import Iterator
from functools import cache
from importlib.util import resolve_name

from games.contract import Game
from games.lookahead import HAS_SECRETS

# The real module needs Python 3.11, and a kit does not.
ERRORS = "class BadMove(Exception): pass\nclass IllegalMove(BadMove): pass\nclass BrokenGame(Exception): pass"
LOADER = """import sys, types
for name, source in {modules!a}:
    module = sys.modules[name] = types.ModuleType(name)
    exec(compile(source, "<rules>", "exec"), vars(module))
from {lookahead} import GameRules, Lookahead
from {module} import {rules}
RULES = GameRules({rules}, {chance}, {moves!a})
"""
REFUSAL = """RULES = None
def Lookahead(rules, briefing):
    raise Exception({!a})
"""


@cache
def rules_source(game: Game) -> str:
    if game.has_secrets:
        return REFUSAL.format(HAS_SECRETS)
    module, rules = game.rules.__module__, game.rules.__name__
    modules = _Modules({"games", module.partition(".")[0]})
    try:
        modules.need("games.lookahead", {"GameRules", "Lookahead"})
        modules.need(module, {rules})
    except (OSError, TypeError):
        return REFUSAL.format("A bot cannot look ahead in this game: its rules have no source file.")
    sources = {_copy_of("games.errors"): ERRORS}
    for name in ("games.lookahead", module):
        modules.write(name, sources)
    return LOADER.format(
        modules=list(sources.items()),
        lookahead=_copy_of("games.lookahead"),
        module=_copy_of(module),
        rules=rules,
        chance=game.chance,
        moves=tuple(game.for_lookahead.moves),
    )


class _Modules:
    """The top-level statements that are needed from the modules of some packages."""

    def __init__(self, packages: set[str]) -> None:
        self._packages = packages
        self._statements: dict[str, list[ast.stmt]] = {"games.errors": []}
        self._needed: set[ast.stmt] = set()

    def need(self, module: str, names: set[str]) -> None:
        if module not in self._statements:
            self._statements[module] = list(_statements_of(module))
        for statement in self._statements[module]:
            if statement not in self._needed and names & _defined_by(statement):
                self._needed.add(statement)
                if self._is_own_import(statement):
                    self.need(*_imported_by(statement))
                self.need(module, _names_in(statement))

    def write(self, module: str, sources: dict[str, str]) -> None:
        """Adds the module's copy to `sources`, after those that it imports."""
        if _copy_of(module) in sources:
            return
        lines = []
        for statement in filter(self._needed.__contains__, self._statements[module]):
            line = ast.unparse(statement)
            if self._is_own_import(statement):
                origin, _ = _imported_by(statement)
                self.write(origin, sources)
                line = line.replace(f" {origin} ", f" {_copy_of(origin)} ", 1)
            lines.append(line)
        sources[_copy_of(module)] = "\n".join(lines)

    def _is_own_import(self, statement: ast.stmt) -> bool:
        is_import = isinstance(statement, ast.Import | ast.ImportFrom)
        return is_import and _imported_by(statement)[0].partition(".")[0] in self._packages


class _Simplify(ast.NodeTransformer):
    """Removes docstrings, annotations and `zip(strict=...)`, which cost time to load or need a recent Python."""

    def visit_arg(self, node: ast.arg) -> ast.arg:
        return ast.arg(node.arg)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        return self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        if "ClassVar" not in ast.unparse(node.annotation):
            node.annotation = ast.Name("object")  # It may be a field of a named tuple or a dataclass.
            return self.generic_visit(node)
        return ast.Assign([node.target], node.value, lineno=0) if node.value else ast.Pass()

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        return ast.Pass() if isinstance(node.value, ast.Constant) else self.generic_visit(node)

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        """As a call of `format`: Python 3.12 writes f-strings back in a form that earlier versions cannot read."""
        pattern, values = "", []
        for part in node.values:
            if isinstance(part, ast.FormattedValue):
                pattern += "{!%c:{}}" % part.conversion if part.conversion > 0 else "{:{}}"  # noqa: UP031
                values += [self.visit(part.value), self.visit(part.format_spec or ast.Constant(""))]
            else:
                pattern += ast.literal_eval(part).replace("{", "{{").replace("}", "}}")
        return ast.Call(ast.Attribute(ast.Constant(pattern), "format"), values, [])

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if isinstance(node.func, ast.Name) and node.func.id == "zip":
            node.keywords = []
        return self.generic_visit(node)


def _statements_of(name: str) -> Iterator[ast.stmt]:
    """Those at the module's top level, with each import made absolute and of one name."""
    module = sys.modules[name]
    for statement in _Simplify().visit(ast.parse(inspect.getsource(module))).body:
        if isinstance(statement, ast.ImportFrom):
            origin = resolve_name("." * statement.level + (statement.module or ""), module.__package__)
            for alias in statement.names:
                bound = alias.asname or alias.name
                if inspect.ismodule(value := getattr(module, bound, None)):
                    yield ast.Import([ast.alias(value.__name__, bound)])
                else:
                    yield ast.ImportFrom(origin, [alias], 0)
        elif isinstance(statement, ast.Import):
            yield from (ast.Import([alias]) for alias in statement.names)
        elif "__name__" not in _names_in(statement):
            yield statement


def _imported_by(statement: ast.stmt) -> tuple[str, set[str]]:
    """The module, and the names that may be used from it."""
    assert isinstance(statement, ast.Import | ast.ImportFrom)
    name = statement.names[0].name
    return (
        (name, set(dir(sys.modules[name])))
        if isinstance(statement, ast.Import)
        else (statement.module or "", {name})
    )


def _defined_by(statement: ast.stmt) -> set[str]:
    """The names that a statement defines, or may change."""
    match statement:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return {name}
        case ast.Import(names=[alias]) | ast.ImportFrom(names=[alias]):
            return {alias.asname or alias.name.partition(".")[0]}
        case ast.Assign(targets=targets):
            return set().union(*map(_names_in, targets))
        case ast.AnnAssign(target=target):
            return _names_in(target)
    return _names_in(statement)


def _names_in(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def _copy_of(module: str) -> str:
    """A name that hides no real module."""
    return "_rules_" + module.replace(".", "_")
