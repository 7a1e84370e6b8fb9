"""What a set of rules is called: for people, in a file's name, and on a command line."""

from rulewright.dsl.diagnostics import series
from rulewright.interpreter.game import Rules, compiled_game
from rulewright.text import pasteable


def title_of(rules: Rules) -> str:
    game, *variants = (unit.title for unit in compiled_game(rules).ruleset.units)
    return f"{game} with {series(variants)}" if variants else game


def heading(rules: Rules) -> list[str]:
    """The title, then any notices."""
    units = compiled_game(rules).ruleset.units
    return [title_of(rules), *(notice for unit in units for notice in unit.remarks("notice"))]


def name_of(rules: Rules) -> str:
    """A variant that was asked for by name, as an expansion is, counts as the game itself."""
    asked_for = compiled_game(rules).game
    return asked_for if asked_for in rules.variants else rules.name


def command_line(command: str, rules: Rules, *more: object) -> str:
    """The command that loads these rules again, ready to paste."""
    compiled = compiled_game(rules)
    words = [word for variant in compiled.variants for word in ("--with", variant)]
    words += [word for pair in compiled.settings.items() for word in ("--set", "=".join(pair))]
    return pasteable(command, compiled.game, *words, *more)
