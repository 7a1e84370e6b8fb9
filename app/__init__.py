"""Rulewright: write a house rule, play it, print it. Only what `__all__` lists is public."""

from rulewright.api import load
from rulewright.bots import Bot, Situation
from rulewright.codegen.printing.errors import PrintError
from rulewright.dsl.diagnostics import Diagnostic, RulesError
from rulewright.interpreter.chance import ChanceError, ChanceRequest, ChanceSource, ScriptedChance
from rulewright.interpreter.examples import ExampleResult, run_examples
from rulewright.interpreter.game import Decision, Game, IllegalAnswer, Reason, Rules
from rulewright.interpreter.game_state import CannotUndo
from rulewright.interpreter.narrator import LogEntry
from rulewright.interpreter.saves import SaveError
from rulewright.interpreter.views import (
    MarkView,
    PictureView,
    PieceView,
    PlayerView,
    Reading,
    View,
    ZoneView,
)
from rulewright.sheets import Sheet, draw_graph, print_sheet
from rulewright.simulation import (
    Comparison,
    Simulation,
    SimulationError,
    Sweep,
    compare,
    simulate,
    sweep,
)
from rulewright.storage import resume, save

__all__ = [
    "Bot",
    "CannotUndo",
    "ChanceError",
    "ChanceRequest",
    "ChanceSource",
    "Comparison",
    "Decision",
    "Diagnostic",
    "ExampleResult",
    "Game",
    "IllegalAnswer",
    "LogEntry",
    "MarkView",
    "PictureView",
    "PieceView",
    "PlayerView",
    "PrintError",
    "Reading",
    "Reason",
    "Rules",
    "RulesError",
    "SaveError",
    "ScriptedChance",
    "Sheet",
    "Simulation",
    "SimulationError",
    "Situation",
    "Sweep",
    "View",
    "ZoneView",
    "compare",
    "draw_graph",
    "load",
    "print_sheet",
    "resume",
    "run_examples",
    "save",
    "simulate",
    "sweep",
]
