"""What "Show me" asks of a worker."""

from dataclasses import asdict

from rulewright.dsl.diagnostics import RulesError
from rulewright.interpreter.game import Rules, compiled_game
from rulewright.workbench.builder import blocks, moments
from rulewright.workbench.builder.building import Work
from rulewright.workbench.builder.forms import Scope
from rulewright.workbench.builder.keepsakes import example_of
from rulewright.workbench.messages import Json, Refusal


class Showing(Work):
    """The block is the rule to show. Games are tried from the `seed` on."""

    seed: int = 1

    def usual_text(self) -> str:
        """The file without the rule. If the rest needs that, it is without all its blocks."""
        text = self.draft.text
        try:
            if self.block:
                self.with_text(usual := blocks.without(text, self.block))
                return usual
        except RulesError:
            pass
        for block in reversed(blocks.blocks_of(text)):
            text = blocks.without(text, block)
        return text

    def both(self) -> tuple[Rules, Rules, int]:
        rules, usual = self.with_text(self.draft.text), self.with_text(self.usual_text())
        counts = [count for count in rules.players if count in usual.players]
        if not counts:
            raise Refusal(422, "No number of players can play both with and without this rule.")
        return (
            rules,
            usual,
            self.selection.players if self.selection.players in counts else counts[0],
        )


def show(asked: Showing) -> Json:
    rules, usual, players = asked.both()
    try:
        moment, games = moments.search(rules, usual, players, asked.seed)
    except RulesError as error:
        return {"fault": str(error)}
    return {"games": games, "players": players, "moment": moment and asdict(moment)}


def keep(asked: Showing) -> Json:
    """The file with the moment of that seed as an example."""
    rules, usual, players = asked.both()
    name = Scope(taken=frozenset(compiled_game(rules).program.examples)).fresh("moment")
    text, usual_text = asked.draft.text.rstrip(), asked.usual_text().rstrip()
    moment = moments.moment_in(rules, usual, players, asked.seed)
    example = moment and example_of(
        moment,
        players,
        name,
        lambda more: asked.with_text(f"{text}\n\n{more}\n"),
        lambda more: asked.with_text(f"{usual_text}\n\n{more}\n"),
    )
    if not example:
        raise Refusal(422, "This moment cannot be set up as a short example. Try another one.")
    return {"text": f"{text}\n\n{example}\n", "code": example}
