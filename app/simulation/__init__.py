"""Many games between bots, and what they say about the rules."""

from rulewright.simulation.errors import SimulationError
from rulewright.simulation.experiments import compare, simulate, sweep
from rulewright.simulation.public_results import Comparison, Report, Simulation, Sweep
