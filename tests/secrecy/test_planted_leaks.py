"""The secrecy properties fail when a leak is put in on purpose."""

from dataclasses import replace

import pytest
from secrecy.properties import (
    CASES,
    SAMPLERS,
    bots_move_alike,
    samples_keep_the_seen,
    samples_tell_nothing,
    samples_vary_the_unseen,
    twins_look_alike,
)
from secrecy.twins import for_pairs, opening_pairs, spread_pairs
from support import rules_from

import rulewright
from rulewright import Game
from rulewright.interpreter import game_state, narrator, tabletop, views
from rulewright.interpreter.worlds import mixing, repair, retracing


def views_show_all(patch):
    piece = views.Viewer._piece

    def with_face(self, number):
        return replace(piece(self, number), label=str(self.m[self.table.rows + number]))

    patch.setattr(views.Viewer, "_piece", with_face)


def logs_show_all(patch):
    def as_host(self, machine):
        return narrator.wording_for(machine, None, self.names)

    patch.setattr(narrator.Narrator, "_wording", as_host)


def moves_mark_all(patch):
    move = tabletop.Tabletop.move

    def shown(self, m, piece, zone, _shown, traceable):
        move(self, m, piece, zone, self.seats, traceable)

    patch.setattr(tabletop.Tabletop, "move", shown)


def bots_get_the_real_game(patch):
    patch.setattr(Game, "sample", lambda self, player, seed=None: self.copy())


def samples_start_from_the_truth(patch):
    def truth(course, evidence):
        course.become(evidence.real_course())
        return True

    patch.setattr(repair, "catch_up", truth)


def samples_keep_the_deal(patch):
    samples_start_from_the_truth(patch)
    patch.setattr(mixing.Mixer, "_try", lambda self, change: False)


def samples_keep_sealed_answers(patch):
    patch.setattr(game_state, "has_secrets", lambda graph: False)


def samples_keep_the_generator(patch):
    patch.setattr(game_state, "seed_generator", lambda m, seed: None)


def samples_ignore_what_was_seen(patch):
    patch.setattr(retracing._Actor, "_digest", lambda self: 0)
    patch.setattr(rulewright.interpreter.game, "QUICK_RETRACERS", [])


@pytest.mark.parametrize(
    ("leak", "name", "check", "noticed"),
    [
        (views_show_all, "hearts", twins_look_alike, "twins differ in: view"),
        (logs_show_all, "hearts", twins_look_alike, "twins differ in: log"),
        (moves_mark_all, "hearts", twins_look_alike, "twins differ in: view"),
        (bots_get_the_real_game, "goofspiel", bots_move_alike, "gambler bot moves differently"),
        (samples_keep_the_deal, "hearts", bots_move_alike, "bot moves differently"),
        (samples_start_from_the_truth, "hearts", samples_tell_nothing, "differ in: position"),
        (samples_keep_the_deal, "hearts", samples_tell_nothing, "differ in: position"),
        (samples_keep_the_deal, "hearts", samples_vary_the_unseen, "keep the unseen pieces"),
        (samples_keep_sealed_answers, "goofspiel", samples_tell_nothing, "differ in: .*future"),
        (samples_keep_the_generator, "pig", samples_tell_nothing, "differ in: future"),
        (
            samples_ignore_what_was_seen,
            "kuhn_poker",
            samples_keep_the_seen,
            "a sample changes: view",
        ),
    ],
)
def test_a_leak_in_the_engine_is_noticed(monkeypatch, leak, name, check, noticed):
    leak(monkeypatch)
    with pytest.raises(AssertionError, match=noticed):
        for_pairs(opening_pairs(rulewright.load(name), 100), check)


@pytest.mark.parametrize(
    ("leak", "name", "case", "noticed"),
    [
        (samples_keep_the_deal, *CASES[0], "just the passed cards"),
        (samples_keep_sealed_answers, *CASES[1], "the bid is still there"),
        (samples_keep_the_generator, *CASES[2], "foretell the roll"),
    ],
)
def test_a_leak_fails_its_case(monkeypatch, leak, name, case, noticed):
    leak(monkeypatch)
    with pytest.raises(AssertionError, match=noticed):
        case(rulewright.load(name), SAMPLERS["fast"])


@pytest.mark.parametrize(
    ("slip", "noticed"),
    [
        ('trigger tell after deal: say "Rank {first(deck).rank} is left."', "log"),
        ("forbid betting.action as tell when action is bet and first(deck) is king", "options"),
    ],
)
def test_a_leak_in_the_rules_is_noticed(slip, noticed):
    rules = rules_from("kuhn_poker", f"language 1\nvariant leaky of kuhn_poker\n{slip}\n")
    with pytest.raises(AssertionError, match=f"twins differ in: {noticed}"):
        for_pairs(opening_pairs(rules, 100), twins_look_alike)


def test_a_leak_that_shows_only_late_is_noticed():
    text = """
        variant leaky of plunder
        state turns: number = 0, quiet
        trigger tell after turn:
          add 1 to turns
          if turns > 60: say "The bottom card is a {first(deck).number}."
        """
    rules = rules_from("plunder", text)
    for_pairs(opening_pairs(rules), twins_look_alike)
    with pytest.raises(AssertionError, match="twins differ in: log"):
        for_pairs(spread_pairs(rules, 2), twins_look_alike)
