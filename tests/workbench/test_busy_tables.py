"""Many tables share a few workers, which compile and replay as seldom as they can."""

import asyncio
import os
import time
from unittest import mock

import pytest

from rulewright.interpreter import saves
from rulewright.workbench.messages import Refusal
from rulewright.workbench.selection import Selection
from rulewright.workbench.table import game_cache, referee
from rulewright.workbench.table.open_tables import Crew, Tables
from rulewright.workbench.table.snapshots import Reader
from rulewright.workbench.table.stored_table import Opening, Seat
from rulewright.workbench.workers import Queue


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(game_cache, "_games", {})
    monkeypatch.setattr(game_cache, "_compiled", [])
    return tmp_path


def opening(game, *seats, **settings):
    selection = Selection(game=game, settings=settings)
    return Opening(selection=selection, seats=[Seat(player=who) for who in seats], seed=1)


def rules_of(table):
    return game_cache.game_at(table).game.rules


def after(table, *options):
    """As a worker would, which is sent a copy."""
    for option in options:
        seat = game_cache.game_at(table).game.decision.player
        table = referee.answer(table.model_copy(deep=True), seat, option)
    return table


def test_tables_share_their_rules_until_a_file_or_setting_differs(folder):
    house = folder / "short.rules"
    house.write_text("variant short of pig\nset sides = 4\n")
    first, second = (rules_of(referee.begin(opening("short.rules"))) for _ in range(2))
    assert first is second
    assert rules_of(referee.begin(opening("short.rules", goal="7"))).settings()["goal"] == 7
    house.write_text("variant short of pig\nset sides = 5\n")
    assert rules_of(referee.begin(opening("short.rules"))).settings()["sides"] == 5


def test_a_worker_that_fell_behind_plays_only_the_answers_that_it_missed():
    early = referee.begin(opening("tic_tac_toe"))
    late = after(early, "a1", "b2")
    game_cache._games.clear()
    kept = game_cache.game_at(early)
    with mock.patch.object(saves, "loads", side_effect=AssertionError):
        assert game_cache.game_at(late) is kept
    assert len(kept.game.answers) == 2
    assert game_cache.game_at(early).game.answers == []


def test_a_game_of_other_rules_with_the_same_seed_is_not_taken_for_it():
    short = after(referee.begin(opening("pig", goal="50")), "hold")
    game_cache._games.clear()
    referee.begin(opening("pig"))
    assert rules_of(short).settings()["goal"] == 50


def in_a_queue(folder, longest_turn, use):
    queue = Queue(folder, patience=600, longest_turn=longest_turn)
    try:
        return asyncio.run(use(queue))
    finally:
        queue.pool.close()


def test_twenty_calls_at_once_start_one_worker(folder):
    async def use(queue):
        return await asyncio.gather(*(queue.call(os.getpid, topic=f"{n}") for n in range(20)))

    assert len(set(in_a_queue(folder, 600, use))) == 1


def test_a_call_that_goes_on_and_on_holds_up_no_other(folder):
    async def use(queue):
        endless = asyncio.create_task(queue.call(time.sleep, 600))
        await asyncio.sleep(0)
        assert await queue.call(abs, -3) == 3 and not endless.done()
        queue.pool.close()
        with pytest.raises(Refusal, match="stopping"):
            await endless

    in_a_queue(folder, 0.01, use)


class Here:
    """In place of `Workers`. Its calls end only while its `gate` is open."""

    def __init__(self):
        self.gate, self.called = asyncio.Event(), asyncio.Event()

    async def call(self, function, first, *arguments, topic):
        result = function(first.model_copy(deep=True), *arguments)
        self.called.set()
        await self.gate.wait()
        return result


def test_a_click_does_not_wait_for_a_bot_and_is_not_lost_to_it(folder):
    async def play():
        quick, slow, reader = Here(), Here(), Reader(1, host=False)
        quick.gate.set()
        tables = Tables(folder / "tables", [Crew(quick, slow)])
        table = tables[await tables.open(opening("goofspiel", "you", "search:5"))]
        state = await table.snapshot(reader)
        await table.glance(reader, state["stamp"])
        await slow.called.wait()
        card = state["decision"]["options"][0]["name"]
        await table.click(lambda *both: referee.answer(*both, card), 1, state["ticket"])
        slow.gate.set()
        while not (state := await table.watch(reader, state["stamp"]))["decision"]:
            pass
        return card, game_cache.game_at(table.stored).game.answers

    card, answers = asyncio.run(play())
    assert [seat for seat, _, _ in answers[:2]] == [1, 2] and answers[0][2] == card
