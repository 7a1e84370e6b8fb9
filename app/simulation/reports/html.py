"""A report as one web page that needs nothing else."""

from importlib.resources import files

import jinja2

from rulewright.simulation.reports import charts
from rulewright.simulation.reports.page import Page
from rulewright.text import harmless


def as_html(page: Page) -> str:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    source = files(__package__).joinpath("report.html.j2").read_text(encoding="utf-8")
    return harmless(environment.from_string(source).render(page=page, frame=charts))
