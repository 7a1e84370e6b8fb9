"""What must hold for every bundled game and variant, at every player count.

`RECORD=1 pytest tests/test_conformance.py -k NAME` writes the recorded playthroughs again.
"""

import csv
import hashlib
import os
import random
import re
from functools import cache
from pathlib import Path

import pytest
from support import load, play_randomly, rules_from

import rulewright
from rulewright.dsl.syntax import tree
from rulewright.dsl.variants.bodies import named_parts
from rulewright.interpreter import saves
from rulewright.interpreter.coverage import unreached
from rulewright.interpreter.game import compiled_game, game_state
from rulewright.interpreter.tabletop import read_list
from rulewright.library import bundled

ROOT = Path(__file__).parent.parent
PLAYTHROUGH_LINES = 120
SEEDS = {"clean_sheet": 2, "gold_rush": 2, "rich_port": 5, "spend_it_all": 24}
SEEDS |= {"stick_the_dealer": 442, "no_stacking": 5, "right_of_way": 5}
"""A playthrough has seed 1, unless the variant would then make no difference to the game."""

examples_of = cache(lambda name: rulewright.run_examples(load(name)))
every_ruleset = pytest.mark.parametrize("name", bundled())


def assert_pieces_conserved(game):
    machine = game_state(game).machine
    table, m = machine.table, machine.memory
    found = [(piece, address) for address in table.zones for piece in read_list(m, address)]
    assert sorted(found) == [(p, m[table.places + p]) for p in range(len(table.kinds))]
    rows = [m[table.rows + piece] for piece, _ in found]
    assert [rows.count(n) for n in range(len(table.graph.rows))] == [
        row.copies for row in table.graph.rows
    ]


def has_own_secrets(name):
    """A sample is dear, so a variant that only has its game's secrets is not sampled again."""
    words = r"(?m)^game |hidden|seen by|secretly|face down|shuffle|reveal|at once"
    return re.search(words, bundled()[name].read_text(encoding="utf-8"))


def assert_sample_keeps_view(game, seat):
    sample = game.sample(seat, seed=1)
    assert sample.view(seat) == game.view(seat)
    assert sample.log(seat) == game.log(seat)
    own, sampled = ([d for d in g.pending if d.player == seat] for g in (game, sample))
    assert sampled == own
    assert_pieces_conserved(sample)
    play_randomly(sample, decisions=10)


@every_ruleset
def test_loads_without_warnings(name):
    assert "\n".join(map(str, load(name).warnings)) == ""


@every_ruleset
def test_examples_pass(name):
    results = examples_of(name)
    own = [r for r in results if r.variant == (name if load(name).variants else None)]
    assert own, "it has no example of its own"
    assert "\n\n".join(str(problem) for result in results for problem in result.problems) == ""


@every_ruleset
def test_every_part_is_reached(name):
    rules = load(name)
    missed = unreached(rules, examples_of(name))
    # A variant may well cut off a part of its game, but all of its own parts must run.
    assert [part.path for part in missed if part.variant == name or not rules.variants] == []


def seatings():
    """Every count of every ruleset. The quick run has one, which variants take in turn."""
    for place, name in enumerate(bundled()):
        counts = load(name).players
        quick = counts[place % len(counts)] if load(name).variants else counts[-1]
        yield from (pytest.param(name, n, marks=[pytest.mark.long] * (n != quick)) for n in counts)


@pytest.mark.parametrize(("name", "players"), list(seatings()))
def test_a_random_game_conforms(name, players):
    rules = load(name)
    game, rng = rules.new_game(players, seed=players), random.Random(players)
    checkpoints = {0, *rng.sample(range(1, 150), 1 if rules.variants else 2)}
    while not game.over:
        decision = rng.choice(game.pending)
        assert len(set(decision.options)) == len(decision.options)
        if len(game.answers) in checkpoints:
            assert_pieces_conserved(game)
            if game.answers and has_own_secrets(name):
                assert_sample_keeps_view(game, 1 + players // 2)
            assert len(decision.labels) == len(decision.options)
            assert decision.prompt
        game.choose(rng.choice(decision.options), decision.player)
    assert game.finished
    assert len(game.scores) == players
    assert set(game.winners) <= set(range(1, players + 1))
    assert_pieces_conserved(game)
    replayed, _ = saves.loads(saves.dumps(game), "saved")
    assert game_state(replayed).machine.image() == game_state(game).machine.image()


@pytest.mark.parametrize("name", [name for name in bundled() if not load(name).variants])
def test_a_game_starts_at_every_count(name):
    for players in load(name).players:
        assert play_randomly(load(name).new_game(players, seed=1), decisions=10).answers


@every_ruleset
def test_no_braces_are_shown_as_typed(name):
    program = compiled_game(load(name)).program
    texts = (n for n in tree.walk(*program.each(tree.Declaration)) if isinstance(n, tree.Text))
    shown = [part for text in texts for part in text.parts if isinstance(part, str)]
    game, rng, met = load(name).new_game(seed=1), random.Random(1), set()
    while not game.over and len(game.answers) < 200:
        if (decision := game.decision).path not in met:
            met.add(decision.path)
            shown += [decision.prompt, *decision.labels]
        game.choose(rng.choice(decision.options))
    shown += [entry.text for entry in playthrough(load(name), *players_and_seed(name))[0].log()]
    assert [text for text in shown if re.search("[{}]", text)] == []


def digest(lines):
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:16]


@cache
def playthrough(rules, players, seed):
    """A whole random game, and its facts: lines that no title, label or sentence can alter."""
    game = rules.new_game(players, seed)
    kinds = compiled_game(rules).graph(players).kinds
    unseen = sum(game.evaluate(f"count({kind} where not p1 knows it)") for kind in kinds)
    play_randomly(game, seed)
    return game, [
        f"seat 1 starts with {unseen} pieces unseen",
        f"the answers hash to {digest(f'{seat} {option}' for seat, _, option in game.answers)}",
        f"scores {game.scores}, winners {game.winners}",
    ]


def players_and_seed(name):
    counts = load(name).players
    return counts[len(counts) // 2], SEEDS.get(name, 1)


def assert_plays_unlike_its_base(rules, players, seed):
    base = load(compiled_game(rules).ruleset.variants[-1].header.base.name)
    own, usual = (playthrough(each, players, seed)[1] for each in (rules, base))
    assert own != usual, "the variant makes no difference to this game: give it a seed in `SEEDS`"


@pytest.mark.parametrize("name", [name for name in bundled() if load(name).variants])
def test_recorded_playthrough_shows_the_variant(name):
    assert_plays_unlike_its_base(load(name), *players_and_seed(name))


def test_new_words_alone_do_not_show_a_variant():
    text = """
        variant talkative "Talkative" of hearts
        trigger announce before trick: say "Here comes trick {round}."
        add part score.idle "Idle" = 0
        """
    with pytest.raises(AssertionError, match="makes no difference"):
        assert_plays_unlike_its_base(rules_from("hearts", text), 4, 1)


@every_ruleset
def test_recorded_playthrough_matches(name):
    players, seed = players_and_seed(name)
    game, facts = playthrough(load(name), players, seed)
    log = [entry.text for entry in game.log()]
    assert [line for line in log if ".rules:" in line] == [], "a text has a fault in it"
    lines = [
        f"{name}, {players} players, seed {seed}, {len(game.answers)} decisions",
        *log[:PLAYTHROUGH_LINES],
        f"... {len(log)} lines in all; the rest hash to {digest(log[PLAYTHROUGH_LINES:])}",
        *facts,
    ]
    path = ROOT / "tests" / "playthroughs" / f"{name}.txt"
    if os.environ.get("RECORD"):
        path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    assert lines == path.read_text(encoding="utf-8").splitlines()


def declared_names(rules):
    names = {*rules.variants}
    for declaration in compiled_game(rules).ruleset.each(tree.Declaration):
        names.add(declaration.name)
        names.update(f"{declaration.name}.{path}" for _, path, _, _ in named_parts(declaration))
        names.update(f"{declaration.name}.{p.name}" for p in getattr(declaration, "parts", ()))
    return names


@pytest.mark.parametrize(
    "table", sorted(ROOT.glob("tests/games/clauses/*.csv")), ids=lambda table: table.stem
)
def test_clause_tables_name_real_rules_and_examples(table):
    """Each leads from the clauses of a game's source to where they are played and tried."""
    game = load(table.stem).name
    family = [name for name, path in bundled().items() if bundled()[game].parent in path.parents]
    names = set().union(*(declared_names(load(name)) for name in family))
    examples = {
        e.name for name in family for e in compiled_game(load(name)).ruleset.each(tree.Example)
    }
    clauses = list(csv.DictReader(table.read_text(encoding="utf-8").splitlines()))
    assert {name for clause in clauses for name in clause["rules"].split()} - names == set()
    assert {name for clause in clauses for name in clause["examples"].split()} - examples == set()
    assert clauses and all(clause["examples"] for clause in clauses)
