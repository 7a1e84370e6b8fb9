"""Computer players. They know no game, and see only what their seat may see."""

from rulewright.bots.registry import BOTS, UnknownBot, is_python, maker_of, strategies_of
from rulewright.bots.seating import ask, play_out, seating_of, stream_for
from rulewright.bots.situation import Bot, BotError, BotMaker, Situation
