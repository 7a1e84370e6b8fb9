"""Playing a game again from its answers and chance: from a save, or under other rules."""

from collections.abc import Iterable, Sequence

from rulewright.dsl.diagnostics import RulesError
from rulewright.interpreter.chance import Outcome, ScriptedChance
from rulewright.interpreter.game import Game, Rules, game_state


class Misfit(ValueError):
    """`stage` says where the game and the rules part, and the message says how."""

    def __init__(self, stage: str, cause: Exception) -> None:
        super().__init__(str(cause))
        self.stage = stage


def replayed(
    rules: Rules,
    players: int,
    seed: int | None,
    names: Sequence[str],
    answers: Iterable[tuple[int, str, str]],
    chance: Iterable[Outcome],
) -> Game:
    """After the last answer, chance comes from the seed again."""
    stage = "at the start"
    try:
        game = rules.new_game(players, seed, names=names, chance=ScriptedChance(chance))
        called = dict(enumerate(game.names, 1))
        for number, (seat, decision, option) in enumerate(answers, 1):
            stage = f"at answer {number}, where {called.get(seat, 'nobody')} chose the `{decision}`"
            asked = next((d.name for d in game.pending if d.player == seat), None)
            if asked is None:
                raise ValueError("These rules do not ask that.")
            if asked != decision:
                raise ValueError(f"The rules ask for `{asked}`, and the record has `{decision}`.")
            game.choose(option, seat)
    except (ValueError, RulesError) as error:
        raise Misfit(stage, error) from None
    game_state(game).machine.source = None
    return game


def replayed_under(rules: Rules, game: Game) -> Game:
    """The same chance and the same answers."""
    chance = (outcome for entry in game_state(game).history for outcome in entry.outcomes)
    again = replayed(rules, game.players, game.seed, game.names, game.answers, chance)
    game_state(again).notes = game_state(game).notes
    return again
