"""Whether one edit reaches the paper, judged from the syntax and the sheets alone.

PYTHONPATH=tests python -m mutations.trial 2000 [FIRST_SEED]
"""

import random
import sys
from collections import Counter
from functools import cache
from typing import NamedTuple

from mutations.edits import Edit, Editor, written
from printed import EXPANSIONS, GAMES
from support import load, play_randomly, rules_from

import rulewright
from rulewright.codegen.english.prose import paragraphs
from rulewright.codegen.printing import changes, summary
from rulewright.codegen.printing.book import Book
from rulewright.codegen.printing.document import every_section
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.bodies import body_of
from rulewright.interpreter.game import compiled_game

SEEDED_GAMES, DECISIONS = 4, 400
LOG_TEXTS = ("saying", "asking", "labelled", "declining", "label")


class Mutant(NamedTuple):
    game: str
    sort: str
    edit: Edit
    rules: rulewright.Rules
    players: int


def mutant(seed):
    """The seeds go through every game, and every sort of edit that it can take."""
    rng, games = random.Random(seed), [*GAMES, *EXPANSIONS]
    game = games[seed % len(games)]
    editor, players = Editor(load(game), rng), rng.choice(load(game).players)
    for attempt in range(200):
        sort = Editor.SORTS[(seed // len(games) + seed + attempt // 4) % len(Editor.SORTS)]
        sort = sort if attempt < 4 else rng.choice(Editor.SORTS)
        try:
            edit = getattr(editor, sort)()
            text = f'language 1\nvariant mutant "Mutant" of {game}\n{edit.text}\n'
            rules = rules_from(game, text)
            for count in rules.players:
                compiled_game(rules).graph(count)
        except (IndexError, rulewright.RulesError):
            continue
        return Mutant(game, sort, edit, rules, players)
    raise AssertionError(f"No edit of {game} compiles.")


def aid(rules, players):
    """Each text on the summary, with whether it bears the mutant's mark or lies right under one."""

    def texts(lines, is_under_mark):
        for line in lines:
            is_marked = line.house_rule == "Mutant"
            yield f"{line.title} {line.text}", is_marked or (is_under_mark and not line.title)
            yield from texts(line.lines, is_marked)

    found = []
    for section in every_section(summary.context(Book(rules, players))["sections"]):
        is_marked = section.house_rule == "Mutant"
        found += [(section.title, is_marked), *texts(section.lines, is_marked)]
        rows = (row for table in section.tables for row in table.rows)
        found += [(" ".join(row.cells), row.house_rule == "Mutant") for row in rows]
        found += [(picture.source, False) for picture in section.pictures]
    return found


@cache
def usual_aid(game, players):
    return aid(load(game), players)


def prose_at_stake(game, edit):
    """The paragraphs over the changed line, and over instructions that read the changed name."""
    for host, notes in compiled_game(load(game)).ruleset.prose():
        if isinstance(host, tree.Header | tree.Row | tree.Kind):
            continue
        apart = [n for n in tree.walk(host) if n is not host and _speaks_for_itself(n)]
        own = written(host).keys() - {number for part in apart for number in written(part)}
        is_over_it = edit.line and edit.line[0] is host.span.source and edit.line[1] in own
        read = {name.name for name in _logic(host) if name.span.line in own}
        read -= {host.target.name} if isinstance(host, tree.Modifier) else set()
        if is_over_it or edit.name in read:
            yield from paragraphs(notes)


def _speaks_for_itself(node):
    notes = [*getattr(node, "notes", ()), *body_of(node)]
    return isinstance(node, tree.Step) or bool(paragraphs(notes))


def _logic(node):
    """The names that it reads, but for those of attributes and those in texts for the screen."""
    unread = (*LOG_TEXTS, "name", "target" * isinstance(node, tree.Modifier))
    for field, value in () if isinstance(node, tree.Say) else node.content().items():
        for part in value if isinstance(value, tuple) else [value]:
            if isinstance(part, tree.Node) and field not in unread:
                yield from [part] * isinstance(part, tree.Name) + list(_logic(part))


def faults(mutant):
    """What is wrong with its sheets, supposing that the edit changes the game."""
    was, now = usual_aid(mutant.game, mutant.players), aid(mutant.rules, mutant.players)
    if [text for text, _ in was] == [text for text, _ in now]:
        yield "The summary's words are the same."
    if not any(is_marked for _, is_marked in now):
        yield "Nothing is marked."
    fill = Book(load(mutant.game), mutant.players).writer.figures.prose
    for prose in map(fill, prose_at_stake(mutant.game, mutant.edit)):
        usual = sum(prose in text for text, _ in was)
        if usual and sum(prose in text and not is_marked for text, is_marked in now) >= usual:
            yield f"This stands unmarked: {prose}"
    if not changes.context(Book(mutant.rules, mutant.players))["house_rules"][-1].differences:
        yield "The changes sheet is empty."


def course(rules, players, seed):
    try:
        game = play_randomly(rules.new_game(players, seed=seed), seed, DECISIONS)
        return game.answers, game.scores, game.winners, game.view(1)
    except rulewright.RulesError as error:
        return error.diagnostics[0].message


@cache
def usual_course(game, players, seed):
    return course(load(game), players, seed)


def changes_a_game(mutant):
    return any(
        usual_course(mutant.game, mutant.players, seed)
        != course(mutant.rules, mutant.players, seed)
        for seed in range(SEEDED_GAMES)
    )


def verdict(mutant):
    """The faults on paper of an edit that matters."""
    found = list(faults(mutant))
    return found if found and changes_a_game(mutant) else []


def main(edits, first=0):
    tally, sorts = Counter(), Counter()
    for seed in range(first, first + edits):
        made = mutant(seed)
        found, matters = list(faults(made)), changes_a_game(made)
        tally[matters, not found] += 1
        sorts[made.sort] += 1
        if found and matters:
            title = f"=== {seed}: {made.game}, {made.players} players"
            print(title, made.edit.text, *found, sep="\n", flush=True)
    mattering = tally[True, True] + tally[True, False]
    print(f"{edits} edits of {len(sorts)} sorts; {mattering} change a seeded game.")
    print(f"Of those, {tally[True, True]} are told and marked; of the rest, {tally[False, True]}.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
