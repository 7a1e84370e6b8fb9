"""The words for each way in which a game can end."""

from collections.abc import Sequence
from dataclasses import replace

from rulewright.codegen.english.callees import title_of
from rulewright.codegen.english.figures import Figures
from rulewright.codegen.english.generator import English
from rulewright.codegen.english.options import option_title
from rulewright.codegen.english.punctuation import quoted
from rulewright.codegen.english.speaker import Speaker
from rulewright.dsl.endings import Ending, Endings
from rulewright.interpreter.game import Rules, compiled_game
from rulewright.simulation.figures import Figure


def with_endings_worded(figures: Sequence[Figure], rules: Rules, players: int) -> list[Figure]:
    """Each ending's label then follows "the game ends"."""
    game = compiled_game(rules)
    voice, endings = English(Figures(game, players)), Endings(game.program)

    def words(ending: Ending) -> str:
        if ending is endings.played_out:
            return "when its last phase is played out"
        if ending.option:
            return f"after a player chooses {quoted(option_title(voice, ending.option))}"
        if ending.when is None and ending.is_out_of_rounds:
            return "after the last round"
        if ending.when is None:
            return f"in {quoted(title_of(voice, voice.usage.holders[ending.holder]))}"
        claim = Speaker().say(voice.claim(ending.when))
        return f"when every turn is skipped because {claim}" if ending.for_all else f"when {claim}"

    labels = {ending.path: words(ending) for ending in endings}
    return [replace(f, label=labels[f.label]) if f.group == "ending" else f for f in figures]
