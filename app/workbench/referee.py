"""Playing at a table, in a worker. Each change takes a `StoredTable` and gives the next one.

A worker holds nothing that the table does not, so it can be killed at any moment.
"""

import secrets
import time
from functools import cached_property

from rulewright.bots import UnknownBot, maker_of, seating_of, strategies_of
from rulewright.dsl.diagnostics import RulesError
from rulewright.interpreter import saves
from rulewright.interpreter.game import Game, IllegalAnswer
from rulewright.interpreter.game_state import CannotUndo
from rulewright.play.game_in_progress import GameInProgress
from rulewright.play.outcome import verdict
from rulewright.play.seats import DEFAULT_BOT, PERSON, seat_names
from rulewright.titles import title_of
from rulewright.workbench.guards import new_token
from rulewright.workbench.messages import Json, Refusal
from rulewright.workbench.notes import Notes
from rulewright.workbench.stored_table import Opening, Seat, StoredTable
from rulewright.workbench.writing import seated

_REMEMBERED_GAMES = 12
_SECONDS_A_SLICE = 0.25
_INSTANT_BOT = "random"
_NO_DECISION = "There is nothing for you to decide just now."


class CachedGame(GameInProgress):
    """A game as some `StoredTable.saved` has it."""

    @cached_property
    def notes(self) -> Notes:
        return Notes(self.game.rules, self.game.players)


_games: dict[str, CachedGame] = {}


def game_at(table: StoredTable) -> CachedGame:
    """The table's game, to look at but not to change."""
    return _remember(table.saved, _taken(table))


def begin(opening: Opening) -> StoredTable:
    if opening.selection:
        game, seating = _dealt(opening), [seat.player for seat in opening.seats]
    else:
        game, noted = saves.loads(opening.saved, opening.file)
        seating = [who if _can_sit(who, game) else DEFAULT_BOT for who in noted]
    seating = seating_of(game.rules, game.players, [*seating, *[PERSON] * game.players])
    for player in set(seating) - {PERSON}:
        maker_of(player, game.rules, python=False)  # a request must never name code to import
    current = CachedGame(game, seating)
    table = StoredTable(
        title=title_of(game.rules),
        names=list(game.names),
        seating=seating,
        tokens={seat: new_token() for seat in current.people if opening.links},
        tickets={seat: _ticket() for seat in current.people},
    )
    return _settled(table, current, thinking=False)


def answer(table: StoredTable, seat: int, option: str) -> StoredTable:
    current = _taken(table)
    number = len(current.game.answers)
    try:
        if not current.decision_of(seat):
            raise Refusal(409, _NO_DECISION)
        current.game.choose(option, seat)
    except (Refusal, IllegalAnswer, RulesError) as error:
        _remember(table.saved, current)
        raise Refusal(422, str(error)) if isinstance(error, IllegalAnswer) else error from None
    table.by_hand.append(number)
    table.tickets[seat] = _ticket()
    return _settled(table, current, thinking=False)


def advance(table: StoredTable) -> StoredTable:
    """Let the bots play for a moment, so that people see their moves as they are made."""
    return _settled(table, _taken(table), thinking=True)


def undo(table: StoredTable, seat: int) -> StoredTable:
    """People with links are not at one screen to agree, so none can undo another's answer."""
    before = game_at(table)
    after = CachedGame(before.game.copy(), table.seating)
    try:
        after.undo(seat)
    except CannotUndo as refusal:
        raise Refusal(422, str(refusal)) from None
    answers, kept = before.game.answers, len(after.game.answers)
    if table.tokens and any(answers[n][0] != seat for n in table.by_hand if n >= kept):
        raise Refusal(422, "That cannot be taken back: someone else has answered since.")
    table.by_hand = [number for number in table.by_hand if number < kept]
    for person in after.people:
        was, now = before.decision_of(person), after.decision_of(person)
        if person == seat or not (was and was.sealed and was == now):
            table.tickets[person] = _ticket()
    return _settled(table, after, thinking=False)


def hint(table: StoredTable, seat: int) -> Json:
    current = game_at(table)
    if not (decision := current.decision_of(seat)):
        raise Refusal(409, _NO_DECISION)
    return {"option": current.hint(decision)}


def _dealt(opening: Opening) -> Game:
    assert opening.selection
    rules = seated(opening.selection)
    players = opening.selection.players or rules.players[0]
    if len(opening.seats) > players:
        raise Refusal(422, f"There are {len(opening.seats)} seats for {players} players.")
    usual_names = seat_names(rules, players, ())
    seats = zip([*opening.seats, *[Seat()] * players], usual_names, strict=False)
    names = [" ".join(seat.name.split()) or usual for seat, usual in seats]
    # A seat could find a 32-bit seed by trying each against its own hand.
    seed = secrets.randbits(63) if opening.seed is None else opening.seed
    return rules.new_game(players, seed, names=seat_names(rules, players, names))


def _settled(table: StoredTable, current: CachedGame, *, thinking: bool) -> StoredTable:
    """Give the answers that need no person. Unless `thinking`, only those that take no time."""
    game, deadline = current.game, time.monotonic() + _SECONDS_A_SLICE
    table.fault, table.bots_due = "", False
    instant = {_INSTANT_BOT, *strategies_of(game.rules)}
    try:
        while decision := next(filter(current.is_automatic, game.pending), None):
            player = table.seating[decision.player - 1]
            quick = player in instant or len(decision.options) == 1
            if time.monotonic() > deadline or not (quick or thinking):
                table.bots_due = True
                break
            game.choose(current.automatic_answer(decision), decision.player)
        table.status = verdict(game)
    except RulesError as error:
        table.fault, table.status = str(error), "A fault in the rules has stopped the game."
    table.over, table.saved = game.over, current.saved()
    _remember(table.saved, current)
    return table


def _can_sit(who: str, game: Game) -> bool:
    try:
        maker_of(who, game.rules, python=False)
    except UnknownBot:
        return who == PERSON
    return True


def _taken(table: StoredTable) -> CachedGame:
    cached = _games.pop(table.saved, None)
    return cached or CachedGame(saves.loads(table.saved, table.title)[0], table.seating)


def _remember(saved: str, current: CachedGame) -> CachedGame:
    _games[saved] = current
    if len(_games) > _REMEMBERED_GAMES:
        del _games[next(iter(_games))]
    return current


def _ticket() -> str:
    return secrets.token_hex(6)
