"""Playing at a table, in a worker. Each change takes a `Table` and gives the next one.

A worker holds nothing that the table does not, so it can be killed at any moment.
"""

import secrets
import time
from collections import OrderedDict
from dataclasses import dataclass
from functools import cached_property

from rulewright import bots
from rulewright.dsl.diagnostics import RulesError
from rulewright.interpreter import saves
from rulewright.interpreter.game import Decision, Game, IllegalAnswer, compiled_game
from rulewright.interpreter.game_state import CannotUndo
from rulewright.play.seats import PERSON, seat_names
from rulewright.terminal.results import verdict
from rulewright.titles import title_of
from rulewright.workbench.bots import built_in, is_built_in
from rulewright.workbench.guards import new_token
from rulewright.workbench.messages import Json, Refusal
from rulewright.workbench.notes import Notes
from rulewright.workbench.record import Opening, Seat, Table
from rulewright.workbench.writing import seated

_REMEMBERED_GAMES = 12
_SECONDS_A_SLICE = 0.25
_INSTANT_BOT, _ADVISER = "random", "search"
_NO_DECISION = "There is nothing for you to decide just now."


@dataclass
class Live:
    """A game as some `Table.saved` has it."""

    game: Game

    @cached_property
    def notes(self) -> Notes:
        return Notes(self.game.rules, self.game.players)

    @cached_property
    def abilities(self) -> dict[str, list[tuple[str, str]]]:
        return self.notes.abilities()

    def decision(self, seat: int | None) -> Decision | None:
        return next((decision for decision in self.game.pending if decision.player == seat), None)


_games: OrderedDict[str, Live] = OrderedDict()


def live(table: Table) -> Live:
    """The table's game, to look at but not to change."""
    return _remember(table.saved, _taken(table))


def begin(opening: Opening) -> Table:
    if opening.selection:
        game, seating = _dealt(opening), [seat.player for seat in opening.seats]
    else:
        game, noted = saves.loads(opening.saved, opening.file)
        seating = [who if who == PERSON or is_built_in(who) else _ADVISER for who in noted]
    seating = [*seating, *[PERSON] * game.players][: game.players]
    for player in set(seating) - {PERSON}:
        built_in(player)
    table = Table(
        title=title_of(game.rules), names=list(game.names), seating=seating, tokens={}, tickets={}
    )
    table.tickets = {seat: _ticket() for seat in table.people}
    table.tokens = {seat: new_token() for seat in table.people if opening.links}
    return _settled(table, Live(game), thinking=False)


def answer(table: Table, seat: int, option: str) -> Table:
    current = _taken(table)
    number = len(current.game.answers)
    try:
        if not current.decision(seat):
            raise Refusal(409, _NO_DECISION)
        current.game.choose(option, seat)
    except (Refusal, IllegalAnswer, RulesError) as error:
        _remember(table.saved, current)
        raise Refusal(422, str(error)) if isinstance(error, IllegalAnswer) else error from None
    table.by_hand.append(number)
    table.tickets[seat] = _ticket()
    return _settled(table, current, thinking=False)


def advance(table: Table) -> Table:
    """Let the bots play for a moment, so that people see their moves as they are made."""
    return _settled(table, _taken(table), thinking=True)


def undo(table: Table, seat: int) -> Table:
    """People with links are not at one screen to agree, so none can undo another's answer."""
    before = live(table)
    after = Live(before.game.copy())
    try:
        after.game.undo(seat)
    except CannotUndo as refusal:
        raise Refusal(422, str(refusal)) from None
    answers, kept = before.game.answers, len(after.game.answers)
    if table.tokens and any(answers[n][0] != seat for n in table.by_hand if n >= kept):
        raise Refusal(422, "That cannot be taken back: someone else has answered since.")
    table.by_hand = [number for number in table.by_hand if number < kept]
    for person in table.people:
        was, now = before.decision(person), after.decision(person)
        if person == seat or not (was and was.sealed and was == now):
            table.tickets[person] = _ticket()
    return _settled(table, after, thinking=False)


def hint(table: Table, seat: int) -> Json:
    """What a bot would do in the seat, knowing only what the seat knows."""
    current = live(table)
    if not (decision := current.decision(seat)):
        raise Refusal(409, _NO_DECISION)
    return {"option": _ask(_ADVISER, current.game, decision)}


def _dealt(opening: Opening) -> Game:
    assert opening.selection
    rules = seated(opening.selection)
    players = opening.selection.players or rules.players[0]
    if len(opening.seats) > players:
        raise Refusal(422, f"There are {len(opening.seats)} seats for {players} players.")
    seats = zip(
        [*opening.seats, *[Seat()] * players],
        compiled_game(rules).graph(players).seats,
        strict=False,
    )
    names = [" ".join(seat.name.split()) or usual for seat, usual in seats]
    # A seat could find a 32-bit seed by trying each against its own hand.
    seed = secrets.randbits(63) if opening.seed is None else opening.seed
    return rules.new_game(players, seed, names=seat_names(rules, players, names))


def _settled(table: Table, current: Live, *, thinking: bool) -> Table:
    """Give the answers that need no person. Unless `thinking`, only those that take no time."""
    game, deadline = current.game, time.monotonic() + _SECONDS_A_SLICE
    table.fault, table.bots_due = "", False
    try:
        while decision := next((d for d in game.pending if _is_automatic(table, d)), None):
            player = table.seating[decision.player - 1]
            quick = player == _INSTANT_BOT or len(decision.options) == 1
            if time.monotonic() > deadline or not (quick or thinking):
                table.bots_due = True
                break
            only = decision.options[0] if len(decision.options) == 1 else None
            game.choose(only or _ask(player, game, decision), decision.player)
        table.status = verdict(game)
    except RulesError as error:
        table.fault, table.status = str(error), "A fault in the rules has stopped the game."
    table.over, table.saved = game.over, saves.dumps(game, table.seating)
    _remember(table.saved, current)
    return table


def _is_automatic(table: Table, decision: Decision) -> bool:
    return table.seating[decision.player - 1] != PERSON or decision.forced


def _ask(bot: str, game: Game, decision: Decision) -> str:
    return bots.ask(built_in(bot)(bots.stream_for(game, decision.player)), game, decision)


def _taken(table: Table) -> Live:
    return _games.pop(table.saved, None) or Live(saves.loads(table.saved, table.title)[0])


def _remember(saved: str, current: Live) -> Live:
    _games[saved] = current
    if len(_games) > _REMEMBERED_GAMES:
        _games.popitem(last=False)
    return current


def _ticket() -> str:
    return secrets.token_hex(6)
