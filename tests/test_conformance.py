"""What must hold for every bundled game and variant, at every player count.

`RECORD=1 pytest tests/test_conformance.py -k NAME` writes the recorded playthroughs again.
"""

import hashlib
import os
import random
import re
from functools import cache
from pathlib import Path

import pytest
from support import load, play_randomly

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

examples_of = cache(lambda name: rulewright.run_examples(load(name)))
every_ruleset = pytest.mark.parametrize("name", bundled())


def assert_pieces_conserved(game):
    table, m = game_state(game).machine.table, game_state(game).machine.memory
    found = [(piece, address) for address in table.zones for piece in read_list(m, address)]
    assert sorted(found) == [(p, m[table.places + p]) for p in range(len(table.kinds))]
    rows = [m[table.rows + piece] for piece, _ in found]
    assert [rows.count(n) for n in range(len(table.graph.rows))] == [
        row.copies for row in table.graph.rows
    ]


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


@every_ruleset
def test_random_games_conform(name, monkeypatch):
    rules = load(name)
    for players in rules.players:
        game, rng = rules.new_game(players, seed=players), random.Random(players)
        checkpoints, made = {0, *rng.sample(range(1, 150), 1 if rules.variants else 2)}, 0
        while not game.over:
            decision = rng.choice(game.pending)
            assert len(set(decision.options)) == len(decision.options)
            if made in checkpoints:
                assert_pieces_conserved(game)
                assert_sample_keeps_view(game, 1 + players // 2)
                assert len(decision.labels) == len(decision.options)
                assert decision.prompt
            game.choose(rng.choice(decision.options), decision.player)
            made += 1
        assert game.finished
        assert len(game.scores) == players
        assert set(game.winners) <= set(range(1, players + 1))
        assert_pieces_conserved(game)
        replayed, _ = saves.loads(saves.dumps(game), "saved")
        assert game_state(replayed).machine.image() == game_state(game).machine.image()
        # Every save holds the same texts, so they are compiled only from the first.
        monkeypatch.setattr(saves, "Rules", lambda *_: rules)


@every_ruleset
def test_recorded_playthrough_matches(name):
    rules = load(name)
    players = rules.players[len(rules.players) // 2]
    game = play_randomly(rules.new_game(players, seed=1), seed=1)
    log = [entry.text for entry in game.log()]
    assert [line for line in log if ".rules:" in line] == [], "a text has a fault in it"
    rest = "\n".join(log[PLAYTHROUGH_LINES:]).encode()
    lines = [
        f"{name}, {players} players, seed 1, {len(game.answers)} decisions",
        *log[:PLAYTHROUGH_LINES],
        f"... {len(log)} lines in all; the rest hash to {hashlib.sha256(rest).hexdigest()[:16]}",
        f"scores {game.scores}, winners {game.winners}",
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
    "page", sorted(ROOT.glob("docs/games/[a-z]*.md")), ids=lambda page: page.stem
)
def test_clause_tables_name_real_rules_and_examples(page):
    game = load(page.stem).name
    family = [name for name, path in bundled().items() if bundled()[game].parent in path.parents]
    names = set().union(*(declared_names(load(name)) for name in family))
    examples = {
        e.name for name in family for e in compiled_game(load(name)).ruleset.each(tree.Example)
    }
    columns, cited = [], []
    for line in page.read_text(encoding="utf-8").splitlines():
        cells = [cell.strip() for cell in line.split("|")[1:-1]]
        columns = (columns or [cell.lower().rstrip("s") for cell in cells]) if cells else []
        for column, cell in zip(columns, cells, strict=True):
            known = {"rule": names, "example": examples}.get(column)
            cited += [(word, known) for word in re.findall(r"`([\w.]+)`", cell) if known]
    assert cited
    assert [word for word, known in cited if word not in known] == []
