"""Taking a game on under other rules."""

from rulewright.dsl.diagnostics import RulesError
from rulewright.interpreter.chance import ScriptedChance
from rulewright.interpreter.game import Game, Rules, game_state


class Misfit(ValueError):
    """`stage` says where the game and the rules part, and the message says how."""

    def __init__(self, stage: str, cause: Exception) -> None:
        super().__init__(str(cause))
        self.stage = stage


def replayed_under(rules: Rules, game: Game) -> Game:
    """The same chance and the same answers."""
    chance = ScriptedChance(o for entry in game_state(game).history for o in entry.outcomes)
    stage = "at the start"
    try:
        again = rules.new_game(game.players, game.seed, names=game.names, chance=chance)
        for number, (seat, decision, option) in enumerate(game.answers, 1):
            stage = f"at answer {number}, where {game.names[seat - 1]} chose the `{decision}`"
            if (seat, decision) not in [(d.player, d.name) for d in again.pending]:
                raise ValueError("These rules do not ask that.")
            again.choose(option, seat)
    except (ValueError, RulesError) as error:
        raise Misfit(stage, error) from None
    game_state(again).machine.source = None
    game_state(again).notes = game_state(game).notes
    return again
