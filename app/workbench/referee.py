"""Playing at a table, in a worker. Each change takes a `StoredTable` and gives the next one.

A worker holds nothing that the table does not, so it can be killed at any moment.
"""

import gc
import hashlib
import json
import secrets
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from rulewright.bots import UnknownBot, maker_of, seating_of, strategies_of
from rulewright.dsl.diagnostics import RulesError
from rulewright.interpreter import saves
from rulewright.interpreter.game import Game, IllegalAnswer, compiled_game, game_state
from rulewright.interpreter.game_state import CannotUndo
from rulewright.interpreter.history import Trail
from rulewright.interpreter.narrator import Narration
from rulewright.play.commentary import Commentator
from rulewright.play.game_in_progress import GameInProgress
from rulewright.play.outcome import verdict
from rulewright.play.reloading import Misfit, replayed_under
from rulewright.play.seats import DEFAULT_BOT, PERSON, seat_names
from rulewright.titles import title_of
from rulewright.workbench.guards import new_token
from rulewright.workbench.messages import Json, Refusal
from rulewright.workbench.notes import Notes
from rulewright.workbench.selection import Draft, DraftLibrary, Selection
from rulewright.workbench.stored_table import Opening, Seat, StoredTable
from rulewright.workbench.writing import seated

_REMEMBERED_GAMES = 12
_SECONDS_A_SLICE = 0.25
_INSTANT_BOT = "random"
_NO_DECISION = "There is nothing for you to decide just now."


class CachedGame(GameInProgress):
    """A game as some `StoredTable.saved` has it."""

    def __init__(self, game: Game, seating: Sequence[str]) -> None:
        super().__init__(game, seating)
        # Were the collector to scan the compiled rules again, some click would wait for that.
        gc.unfreeze()
        gc.collect()
        gc.freeze()

    @cached_property
    def notes(self) -> Notes:
        return Notes(self.game.rules, self.game.players)

    @cached_property
    def edition(self) -> str:
        """It changes with the rules, so that a page knows when to ask for their `lore` again."""
        compiled = compiled_game(self.game.rules)
        texts = json.dumps([compiled.archive.texts, compiled.settings], sort_keys=True)
        return hashlib.sha256(texts.encode()).hexdigest()[:12]

    @cached_property
    def _commentaries(self) -> dict[int | None, Trail[Narration[Commentator]]]:
        return {}

    def commentary(self, seat: int | None) -> Trail[Narration[Commentator]]:
        if seat not in self._commentaries:
            start, notes = game_state(self.game).start, self.notes
            commentator = Commentator(seat, start.names, notes.scored, notes.between_rounds)
            narration = Narration(start.executable, start.words, commentator)
            self._commentaries[seat] = Trail(narration)
        return self._commentaries[seat]

    def commentator(self, seat: int | None) -> Commentator:
        """At the present."""
        return self.commentary(seat).at(game_state(self.game).latest).narrator


_games: dict[str, CachedGame] = {}


def game_at(table: StoredTable) -> CachedGame:
    """The table's game, to look at but not to change."""
    return _remember(table.saved, _taken(table))


def begin(opening: Opening) -> StoredTable:
    """A saved game that was played by links is again."""
    links = opening.links
    if opening.selection:
        game, seating = _dealt(opening), [seat.player for seat in opening.seats]
    else:
        game, noted = saves.loads(opening.saved, opening.file)
        seating = [who if _can_sit(who, game) else DEFAULT_BOT for who in noted]
        links |= saves.is_played_apart(opening.saved)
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


def undo(table: StoredTable, seat: int, *, anyones: bool = False) -> StoredTable:
    """People at an open screen may take back `anyones` last answer. People with links are not
    together to agree, so none can undo another's."""
    current = _taken(table)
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
        _remember(table.saved, current)
        raise Refusal(422, str(refusal)) from None
    table.by_hand = [number for number in table.by_hand if number < kept]
    for person, was in asked.items():
        if person == seat or not (was and was.sealed and was == current.decision_of(person)):
            table.tickets[person] = _ticket()
    return _settled(table, current, thinking=False)


def add_note(table: StoredTable, text: str) -> StoredTable:
    current = _taken(table)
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
    rules = selection.load(*drafts)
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
    game_state(game).tracer()  # so that no later undo has far to catch up
    table.over, table.saved = game.over, saves.dumps(game, table.seating, apart=bool(table.tokens))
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
