"""The fuzzing targets still fit the readers. `readers.py` makes the long run."""

import pytest
from fuzz.targets import TARGETS
from pydantic import ValidationError

import rulewright


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", TARGETS)
def test_a_target_reads_its_sample_and_refuses_rubbish(name):
    target = TARGETS[name]
    target.read(next(iter(target.samples())))
    with pytest.raises((rulewright.RulesError, rulewright.SaveError, ValidationError)):
        target.read(b"name\n| ? |\x00")
