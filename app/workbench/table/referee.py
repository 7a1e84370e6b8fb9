"""Playing at a table, in a worker. Each change takes a `StoredTable` and gives the next one.

A worker holds nothing that the table does not, so it can be killed at any moment.
"""

import secrets
import time
from contextlib import suppress

from rulewright.bots import UnknownBot, maker_of, seating_of, strategies_of
from rulewright.dsl.diagnostics import RulesError
from rulewright.interpreter import saves
from rulewright.interpreter.game import Game, IllegalAnswer, compiled_game, game_state
from rulewright.interpreter.game_state import CannotUndo
from rulewright.interpreter.replaying import Misfit, replayed_under
from rulewright.play.outcome import verdict
from rulewright.play.seats import DEFAULT_BOT, PERSON, seat_names
from rulewright.titles import title_of
from rulewright.workbench.guards import new_token
from rulewright.workbench.messages import Json, Refusal
from rulewright.workbench.selection import Draft, DraftLibrary, Selection
from rulewright.workbench.table.game_cache import CachedGame, game_at, remember, shared_rules, take
from rulewright.workbench.table.stored_table import Opening, Seat, StoredTable

_SECONDS_A_SLICE = 0.25
_INSTANT_BOT = "random"
_NO_DECISION = "There is nothing for you to decide just now."


def begin(opening: Opening) -> StoredTable:
    """A saved game that was played by links is again."""
    links = opening.links
    if opening.selection:
        game, seating = _dealt(opening), [seat.player for seat in opening.seats]
    else:
        game, noted = saves.loads(opening.saved, opening.file, shared_rules)
        seating = [who if _can_sit(who, game) else DEFAULT_BOT for who in noted]
        links |= saves.record_in(opening.saved, opening.file).apart
    seating = seating_of(game.rules, game.players, [*seating, *[PERSON] * game.players])
    for player in set(seating) - {PERSON}:
        maker_of(player, game.rules, python=False)  # a request must never name code to import
    current = CachedGame(game, seating)
    table = StoredTable(
        title=title_of(game.rules),
        names=list(game.names),
        seating=seating,
        tokens={seat: new_token() for seat in current.people if links},
        tickets={seat: _ticket() for seat in current.people},
    )
    return _settled(table, current, thinking=False)


def answer(table: StoredTable, seat: int, option: str) -> StoredTable:
    current = take(table)
    number = len(current.game.answers)
    try:
        if not current.decision_of(seat):
            raise Refusal(409, _NO_DECISION)
        current.game.choose(option, seat)
    except (Refusal, IllegalAnswer, RulesError) as error:
        remember(table.saved, current)
        raise Refusal(422, str(error)) if isinstance(error, IllegalAnswer) else error from None
    table.by_hand.append(number)
    table.tickets[seat] = _ticket()
    return _settled(table, current, thinking=False)


def advance(table: StoredTable) -> StoredTable:
    """Let the bots play for a moment, so that people see their moves as they are made."""
    return _settled(table, take(table), thinking=True)


def undo(table: StoredTable, seat: int, *, anyones: bool = False) -> StoredTable:
    """People at an open screen may take back `anyones` last answer. People with links are not
    together to agree, so none can undo another's."""
    current = take(table)
    before, asked = current.game, {person: current.decision_of(person) for person in current.people}
    is_open = anyones and not table.tokens and not current.has_secrets()
    current.game = before.copy()
    try:
        current.undo_last() if is_open else current.undo(seat)
        answers, kept = before.answers, len(current.game.answers)
        if table.tokens and any(answers[n][0] != seat for n in table.by_hand if n >= kept):
            raise CannotUndo("That cannot be taken back: someone else has answered since.")
    except CannotUndo as refusal:
        current.game = before
        remember(table.saved, current)
        raise Refusal(422, str(refusal)) from None
    table.by_hand = [number for number in table.by_hand if number < kept]
    for person, was in asked.items():
        if person == seat or not (was and was.sealed and was == current.decision_of(person)):
            table.tickets[person] = _ticket()
    return _settled(table, current, thinking=False)


def add_note(table: StoredTable, text: str) -> StoredTable:
    current = take(table)
    game_state(current.game).notes += ((len(current.game.log()), text),)
    return _settled(table, current, thinking=False)


def as_begun(table: StoredTable) -> Selection:
    """The names of the table's rules."""
    compiled = compiled_game(game_at(table).game.rules)
    return Selection(
        game=compiled.game, variants=list(compiled.variants), settings=compiled.settings
    )


def outdated(table: StoredTable, drafts: list[Draft]) -> list[str]:
    """The files that now differ from the table's copies. One that has gone does not count."""
    compiled, library, changed = compiled_game(game_at(table).game.rules), DraftLibrary(*drafts), []
    archive, named = compiled.archive, {compiled.game, *compiled.variants}
    for request, name in archive.found.items():
        if not request.beside and request.wanted not in named:
            continue  # only a doctored save has such a line
        with suppress(RulesError, KeyError):
            changed += [name] * (library.fetch(request).text != archive.texts[name])
    return list(dict.fromkeys(changed))


def update(table: StoredTable, selection: Selection, drafts: list[Draft]) -> StoredTable:
    """Go on under other rules, if all that has happened could have happened under them."""
    was = game_at(table).game
    rules = selection.load(*drafts, make=shared_rules)
    try:
        current = CachedGame(replayed_under(rules, was), table.seating)
    except Misfit as misfit:
        message = f"The game does not fit the new rules {misfit.stage}, so it keeps the old ones."
        raise Refusal(422, f"{message}\n{misfit}") from None
    for player in set(table.seating) - {PERSON}:
        maker_of(player, rules, python=False)
    table.title, table.tickets = title_of(rules), {seat: _ticket() for seat in current.people}
    return _settled(table, current, thinking=False)


def hint(table: StoredTable, seat: int) -> Json:
    current = game_at(table)
    if not (decision := current.decision_of(seat)):
        raise Refusal(409, _NO_DECISION)
    return {"option": current.hint(decision)}


def _dealt(opening: Opening) -> Game:
    assert opening.selection
    rules = opening.selection.load_for_players(shared_rules)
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
    game_state(game).tracer()  # so that no later undo has far to catch up
    table.over, table.saved = game.over, current.saved_at(table)
    remember(table.saved, current)
    return table


def _can_sit(who: str, game: Game) -> bool:
    try:
        maker_of(who, game.rules, python=False)
    except UnknownBot:
        return who == PERSON
    return True


def _ticket() -> str:
    return secrets.token_hex(6)
