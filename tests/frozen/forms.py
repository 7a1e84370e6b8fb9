"""Which forms of the language some rules use, as seen by the real parser.

A form is a part of a grammar rule, such as `move with FACE_DOWN`; the absence of an optional part;
one spelling of a comparison; a built-in; a property, such as `seen by team`; a line of a look; or
an edit of one sort of thing, such as `remove part`.
"""

from collections import defaultdict
from contextlib import contextmanager
from unittest import mock

from rulewright.dsl.builtins import FIELDS, FUNCTIONS, NAMES
from rulewright.dsl.checking.audiences import FLAGS
from rulewright.dsl.looks import TRAITS
from rulewright.dsl.syntax import parser, tree
from rulewright.dsl.variants.ruleset import CATEGORIES

COMPARISONS = ("<", "<=", ">", ">=", "==", "!=", "<>")
SORTS = (*CATEGORIES, "step", "option", "part", "priorities")
# These have no name by which to remove them, and a file with nothing in it is refused.
NO_USE = {"remove seats", "remove requirement", "file without __file_star_0"}


def every_form():
    return {
        *(form for forms in _forms_by_production().values() for form in forms),
        *(f"sign {sign}" for sign in COMPARISONS),
        *(f"built-in {name}" for name in FUNCTIONS),
        *(f"name {name}" for name in NAMES),
        *(f"field {name}" for name in FIELDS),
        *(f"property {name}" for name in FLAGS),
        *(f"look {name}" for name in TRAITS),
        *(f"{verb} {sort}" for verb in ("add", "replace", "remove") for sort in SORTS),
        *("move phase", "move step", "move option", "remove choice"),
    } - NO_USE


@contextmanager
def forms_used():
    """A set that gains the forms of whatever is parsed meanwhile."""
    used, by_production = set(), _forms_by_production()
    parser._kept_parse.cache_clear()
    callbacks, items = parser.grammar()._callbacks, parser._items

    def noting(production, build):
        def reduce(children):
            used.update(by_production[production])
            signs = (child for child in children if isinstance(child, str))
            used.update(f"sign {sign}" for sign in signs if sign in COMPARISONS)
            return build(children)

        return reduce

    def noting_items(*arguments):
        for item in (parsed := items(*arguments)):
            used.update(form for node in tree.walk(item) for form in _forms_of(node))
        return parsed

    watched = {
        production: noting(production, callbacks[production]) for production in by_production
    }
    with mock.patch.dict(callbacks, watched), mock.patch.object(parser, "_items", noting_items):
        yield used


def _forms_of(node):
    match node:
        case tree.Call():
            yield f"built-in {node.function.name.lower()}"
        case tree.Name():
            yield f"name {node.name}"
        case tree.Field():
            yield f"field {node.name.name}"
        case tree.Member():
            yield from (f"property {flag.name}" for flag in node.flags)
        case tree.Look():
            yield from (f"look {cell.column}" for cell in node.cells)
        case tree.Edit():
            yield f"{node.verb} {node.category}"


def _forms_by_production():
    """Lark spells out each mix of optional parts as a production of its own."""
    rules = defaultdict(dict)
    for production in parser.grammar().rules:
        symbols = {str(symbol.name) for symbol in production.expansion}
        rules[str(production.alias or production.origin.name)][production] = symbols
    forms = {}
    for name, productions in rules.items():
        possible = set().union(*productions.values())
        for production, symbols in productions.items():
            forms[production] = {f"{name} with {symbol}" for symbol in symbols - {name}}
            if not name.startswith("__"):  # Lark's own rule for a `*` or a `+`
                forms[production] |= {f"{name} without {symbol}" for symbol in possible - symbols}
    return forms
