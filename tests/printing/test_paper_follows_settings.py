"""The paper cannot lie: every setting of every bundled game shows where the rules use it.

Several settings change at once, since a large game is slow to load. Each gets a value that is
nowhere else on the page, so no change can be taken for another's. `ONE_BY_ONE=1` loads each alone.
"""

import math
import os
import re
from itertools import count

import pytest
from printed import EXPANSIONS, GAMES, section_text, text_of
from support import load, long_for

import rulewright
from rulewright.codegen.printing.book import Book
from rulewright.dsl.syntax import tree
from rulewright.interpreter.game import compiled_game

AT_ONCE = 1 if os.environ.get("ONE_BY_ONE") else 5

# For settings that are not numbers: the new value, and what the page must then say.
OTHER_VALUES = {
    "side": ("large", "large"),
    "steal_new_types": ("yes", "any type"),
    "cursed_fleet": ("[squalo, nightmare]", "Squalo and Nightmare"),
}


def settings_of(name):
    """Those that the top layer declares, and not those that it merely sets."""
    rules = load(name)
    beneath = Book(rules).beneath(len(rules.variants) - 1).rules if rules.variants else None
    return [s for s in rules.settings() if not (beneath and s in beneath.settings())]


def names_used(node):
    """The names in a declaration's logic and prose. What it says to the log does not count."""
    if isinstance(node, tree.Name):
        yield node.name
    elif isinstance(node, tree.Cell):
        yield from re.findall(r"\w+", node.text)
    elif isinstance(node, tree.Note) and not node.assumed:
        yield from re.findall(r"\{(\w+)\}", node.text)
    if not isinstance(node, tree.Say | tree.Text):
        for child in tree.children(node):
            yield from names_used(child)


def users_of(setting, ruleset):
    """The declarations that name a setting, and those that use it through formulas and calls."""
    unprinted = tree.Example | tree.Measure | tree.Picture | tree.Requirement | tree.Limit
    declarations = [d for d in ruleset.each(tree.Declaration) if not isinstance(d, unprinted)]
    uses = [(d, set(names_used(d))) for d in declarations]
    direct = [d for d, names in uses if setting in names]
    found = direct
    while True:
        formulas = {
            d.name for d in found if isinstance(d, tree.Define | tree.Setting | tree.Routine)
        }
        formulas |= {d.target.name for d in found if isinstance(d, tree.Modifier)}
        wider = [d for d, names in uses if names & {setting, *formulas}]
        if len(wider) == len(found):
            return direct, found
        found = wider


class Page:
    """A rulebook's text by the declaration that it tells of, without the table of settings."""

    def __init__(self, rules, players):
        self.book = book = Book(rules, players)
        self.routines = {s.anchor.partition("-")[2]: section_text(s) for s in book.phases}
        self.routines |= {name: section_text(s) for name, s in book.routines.items()}
        self.abilities = {row: text_of(lines) for row, lines in book.abilities.items()}
        self.terms = {name: text_of(lines) for name, lines in book.explanations.items()}
        self.components = section_text(*book.components.kinds()) + "\n".join(
            text_of(book.members.places(holder)) for holder in ("", "Player")
        )

    def about(self, user):
        writer = self.book.writer
        if isinstance(user, tree.Trigger | tree.Restriction):
            return self.about(writer.usage.holder_of(user.target.name))
        if isinstance(user, tree.Modifier):
            return self.about(writer.declared["define"][user.target.name])
        if isinstance(user, tree.Define):
            is_scoring = user.name in ("score", "winners")
            scoring = text_of(self.book.terms.scoring())
            return scoring if is_scoring else self.terms.get(user.name, "")
        if isinstance(user, tree.Routine) and user.role == "ability":
            return self.abilities.get(user.name.partition(".")[0], "")
        if isinstance(user, tree.Routine):
            return self.routines.get(user.name, "")
        return "" if isinstance(user, tree.Setting) else self.components


def new_values(settings, page):
    """For each setting, a value a little above its own, and what the page must then say."""
    text = " ".join([*page.routines.values(), *page.terms.values(), page.components])
    taken, usual, values = set(re.findall(r"\d+", text)), page.book.rules.settings(), {}
    for setting in settings:
        if setting in OTHER_VALUES:
            values[setting] = OTHER_VALUES[setting]
        else:
            number = next(n for n in map(str, count(usual[setting] + 1)) if n not in taken)
            taken.add(number)
            values[setting] = (number, number)
    return values


@pytest.mark.parametrize("name", long_for([*GAMES, *EXPANSIONS], "sealed_deck", "pirates"))
def test_each_setting_shows_in_the_procedure_that_uses_it(name):
    players, settings = load(name).players[0], settings_of(name)
    before, lies = Page(load(name), players), []
    batches = math.ceil(len(settings) / AT_ONCE)
    for batch in (settings[start::batches] for start in range(batches)):
        values = new_values(batch, before)
        rules = rulewright.load(name, settings={s: value for s, (value, _) in values.items()})
        after = Page(rules, players)
        for setting, (_, shown) in values.items():
            direct, dependent = users_of(setting, compiled_game(rules).ruleset)
            telling = [
                user
                for user in dependent
                if re.search(rf"\b{shown}(?!\d)", after.about(user))
                and after.about(user) != before.about(user)
            ]
            procedures = [user for user in direct if isinstance(user, tree.Routine | tree.Trigger)]
            printed = [user for user in procedures if after.about(user)]
            lies += [f"{setting} in {user.name}" for user in printed if user not in telling]
            lies += [] if telling else [f"{setting} anywhere"]
    assert not lies, "\n".join(lies)
