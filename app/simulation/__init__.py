"""Many games between bots, and what they say about the rules."""

from rulewright.simulation.balancing.experiment import Balance, balance
from rulewright.simulation.errors import SimulationError
from rulewright.simulation.experiments import compare, simulate, sweep
from rulewright.simulation.public_results import Comparison, Report, Simulation, Sweep
from rulewright.simulation.tuning.experiment import Tuning, tune
