"""What a worker keeps between calls, so that it need not compile or replay again.

Nothing here is needed: a table's saved game says all there is to know.
"""

import gc
import hashlib
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import NamedTuple

from rulewright.dsl.diagnostics import RulesError
from rulewright.dsl.variants.loading import Library
from rulewright.interpreter import saves
from rulewright.interpreter.game import IllegalAnswer, Rules, compiled_game, game_state
from rulewright.interpreter.history import Trail
from rulewright.interpreter.narrator import Narration
from rulewright.play.commentary import Commentator
from rulewright.play.game_in_progress import GameInProgress
from rulewright.workbench.table.guide import Guide
from rulewright.workbench.table.stored_table import StoredTable

_MOST_GAMES, _MOST_RULES = 24, 6
_guide_of = lru_cache(_MOST_RULES)(Guide)


class CachedGame(GameInProgress):
    """A game as some `StoredTable.saved` has it."""

    @cached_property
    def guide(self) -> Guide:
        return _guide_of(self.game.rules, self.game.players)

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
            start, guide = game_state(self.game).start, self.guide
            commentator = Commentator(seat, start.names, guide.scored, guide.between_rounds)
            narration = Narration(start.executable, start.words, commentator)
            self._commentaries[seat] = Trail(narration)
        return self._commentaries[seat]

    def commentator(self, seat: int | None) -> Commentator:
        """At the present."""
        return self.commentary(seat).at(game_state(self.game).latest).narrator

    def saved_at(self, table: StoredTable) -> str:
        return saves.dumps(self.game, table.seating, apart=bool(table.tokens))


class _Compiled(NamedTuple):
    asked: object
    rules: Rules


_games: dict[str, CachedGame] = {}
_compiled: list[_Compiled] = []


def game_at(table: StoredTable) -> CachedGame:
    """The table's game, to look at but not to change."""
    return remember(table.saved, take(table))


def take(table: StoredTable) -> CachedGame:
    """The table's game, to change. It is no longer kept, until it is remembered again."""
    if cached := _games.pop(table.saved, None) or _caught_up(table):
        return cached
    return CachedGame(saves.loads(table.saved, table.title, shared_rules)[0], table.seating)


def remember(saved: str, current: CachedGame) -> CachedGame:
    _games[saved] = current
    if len(_games) > _MOST_GAMES:
        del _games[next(iter(_games))]
    return current


def shared_rules(
    library: Library, game: str, variants: Sequence[str], settings: Mapping[str, str]
) -> Rules:
    """As `Rules`, but the same ones again while the library gives the same texts."""
    asked = (type(library), getattr(library, "literal", False), game, [*variants], {**settings})
    for known in _compiled:
        if known.asked == asked and _is_as_compiled(library, known.rules):
            return known.rules
    rules = Rules(library, game, variants, settings)
    _compiled.insert(0, _Compiled(asked, rules))
    if len(_compiled) > _MOST_RULES:
        _compiled.pop()
        gc.unfreeze()
    gc.collect()
    gc.freeze()  # were the collector to scan the rules again, some click would wait for that
    return rules


def _is_as_compiled(library: Library, rules: Rules) -> bool:
    archive = compiled_game(rules).archive
    try:
        sources = ((library.fetch(request), name) for request, name in archive.found.items())
        return all((now.name, now.text) == (name, archive.texts[name]) for now, name in sources)
    except RulesError:
        return False


def _caught_up(table: StoredTable) -> CachedGame | None:
    """An earlier position of the same game, with the answers that other workers have taken."""
    record = saves.record_in(table.saved, table.title)
    for saved, cached in _games.items():
        if cached.game.seed != record.seed or cached.seating != table.seating:
            continue
        if (known := cached.game.answers) == record.answers[: len(known)]:
            del _games[saved]
            with suppress(IllegalAnswer, RulesError):
                for seat, _, option in record.answers[len(known) :]:
                    cached.game.choose(option, seat)
                if cached.saved_at(table) == table.saved:  # else only the seed was the same
                    return cached
            break
    return None
