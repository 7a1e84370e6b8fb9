"""Rulewright: write a house rule, play it, print it. Only what `__all__` lists is public.

Each name is imported when it is first used, so that a program waits only for what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rulewright.api import load as load
    from rulewright.bots import Bot as Bot
    from rulewright.bots import Situation as Situation
    from rulewright.codegen.printing.errors import PrintError as PrintError
    from rulewright.dsl.diagnostics import Diagnostic as Diagnostic
    from rulewright.dsl.diagnostics import RulesError as RulesError
    from rulewright.interpreter.chance import ChanceError as ChanceError
    from rulewright.interpreter.chance import ChanceRequest as ChanceRequest
    from rulewright.interpreter.chance import ChanceSource as ChanceSource
    from rulewright.interpreter.chance import ScriptedChance as ScriptedChance
    from rulewright.interpreter.examples import ExampleResult as ExampleResult
    from rulewright.interpreter.examples import run_examples as run_examples
    from rulewright.interpreter.game import Decision as Decision
    from rulewright.interpreter.game import Game as Game
    from rulewright.interpreter.game import IllegalAnswer as IllegalAnswer
    from rulewright.interpreter.game import Reason as Reason
    from rulewright.interpreter.game import Rules as Rules
    from rulewright.interpreter.game_state import CannotUndo as CannotUndo
    from rulewright.interpreter.narrator import LogEntry as LogEntry
    from rulewright.interpreter.pictures import MarkView as MarkView
    from rulewright.interpreter.pictures import PictureView as PictureView
    from rulewright.interpreter.saves import SaveError as SaveError
    from rulewright.interpreter.views import PieceView as PieceView
    from rulewright.interpreter.views import PlayerView as PlayerView
    from rulewright.interpreter.views import Reading as Reading
    from rulewright.interpreter.views import View as View
    from rulewright.interpreter.views import ZoneView as ZoneView
    from rulewright.saved_games import resume as resume
    from rulewright.saved_games import save as save
    from rulewright.sheets import Sheet as Sheet
    from rulewright.sheets import draw_graph as draw_graph
    from rulewright.sheets import print_sheet as print_sheet
    from rulewright.simulation import Balance as Balance
    from rulewright.simulation import Comparison as Comparison
    from rulewright.simulation import Simulation as Simulation
    from rulewright.simulation import SimulationError as SimulationError
    from rulewright.simulation import Sweep as Sweep
    from rulewright.simulation import Tuning as Tuning
    from rulewright.simulation import balance as balance
    from rulewright.simulation import compare as compare
    from rulewright.simulation import simulate as simulate
    from rulewright.simulation import sweep as sweep
    from rulewright.simulation import tune as tune
else:
    _NAMES_BY_MODULE = {
        "api": "load",
        "bots": "Bot Situation",
        "codegen.printing.errors": "PrintError",
        "dsl.diagnostics": "Diagnostic RulesError",
        "interpreter.chance": "ChanceError ChanceRequest ChanceSource ScriptedChance",
        "interpreter.examples": "ExampleResult run_examples",
        "interpreter.game": "Decision Game IllegalAnswer Reason Rules",
        "interpreter.game_state": "CannotUndo",
        "interpreter.narrator": "LogEntry",
        "interpreter.pictures": "MarkView PictureView",
        "interpreter.saves": "SaveError",
        "interpreter.views": "PieceView PlayerView Reading View ZoneView",
        "saved_games": "resume save",
        "sheets": "Sheet draw_graph print_sheet",
        "simulation": "Balance Comparison Simulation SimulationError Sweep Tuning "
        "balance compare simulate sweep tune",
    }
    _HOMES = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names.split()}
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        found = globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
        return found

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
