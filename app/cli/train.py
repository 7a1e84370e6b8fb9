"""`rulewright train`."""

from rulewright.cli.loading import load_rules
from rulewright.cli.options import GameName, Players, Set, With
from rulewright.cli.progress import training_bar
from rulewright.cli.seats import seats_wanted
from rulewright.terminal.streams import say
from rulewright.text import counted
from rulewright.titles import title_of


def train(
    game: GameName, variants: With = None, settings: Set = None, players: Players = None
) -> None:
    """Let the bots learn a game now, so that they are at their best when you play it."""
    from rulewright.bots import networks
    from rulewright.bots.mind import Mind

    rules = load_rules(game, variants, settings, players)
    players = seats_wanted(rules, players, ())
    with training_bar() as progress:
        Mind(rules, players).engine(networks.LAST, progress)
    say(f"The bots have learned {title_of(rules)} for {counted(players, 'player')}.")
