"""What differs on Windows and macOS, as far as any system can imitate it."""

import os
import re
import subprocess
import sys
from pathlib import Path

import platformdirs
import pytest
from shell import PROGRAM

from rulewright import text
from rulewright.cli import main
from rulewright.dsl import cache

README = (Path(__file__).parents[2] / "README.md").read_text(encoding="utf-8")


def test_the_powershell_commands_are_the_readme_s_two():
    posix = re.findall(r"(?m)^    (python3 -m venv .*)", README)
    translated = [
        line.replace("python3", "py -3").replace(" &&", ";").replace("/bin/", "\\Scripts\\")
        for line in posix
    ]
    assert len(posix) == 2 and re.findall(r"(?m)^py -3 .*", README) == translated


def test_redirected_output_is_utf_8_whatever_the_code_page():
    legacy = "import sys; sys.stdout.reconfigure(encoding='cp1252'); "
    command = [*PROGRAM[:2], legacy + PROGRAM[2], "print", "brethren", "--with", "crossfire"]
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONIOENCODING"}
    assert "◆" in subprocess.check_output(command, env=environment).decode()


@pytest.mark.parametrize(
    ("word", "powershell", "cmd"),
    [
        (r"games\pig.rules", r"games\pig.rules", None),
        ("--with", "--with", None),
        ("goal=50", "goal=50", None),
        (r"C:\My Games\Ann's.rules", r'''"C:\My Games\Ann's.rules"''', None),
        ("you,search:5", '"you,search:5"', None),
        ("", '""', None),
        ("my games\\", '"my games\\\\"', None),
        ("Ann's $5.save", "'Ann''s $5.save'", '''"Ann's $5.save"'''),
        ('cry="ho"', """'cry="ho"'""", '"cry=""ho"""'),
    ],
)
def test_commands_are_quoted_for_the_user_s_shell(word, powershell, cmd, monkeypatch):
    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        windows.setattr(os, "environ", {})
        quoted = [text.pasteable(word)]
        os.environ["PROMPT"] = "$P$G"
        quoted.append(text.pasteable(word))
        os.environ["MSYSTEM"] = "MINGW64"
        in_git_bash = text.pasteable("a b")
    assert quoted == [f"rulewright {powershell}", f"rulewright {cmd or powershell}"]
    assert in_git_bash == "rulewright 'a b'"


def test_fmt_expands_wildcards_itself_and_only_to_rules(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.rules", "b.rules", "c.csv"):
        Path(name).write_bytes(b"setting  a=1\n")
    assert (main(["fmt", "--check", "*.rules"]), main(["fmt", "*"])) == (1, 0)
    assert [Path(name).read_text() for name in ("a.rules", "b.rules", "c.csv")] == [
        *["setting a = 1\n"] * 2,
        "setting  a=1\n",
    ]
    assert main(["fmt", "z*.rules"]) == 2


def test_the_cache_goes_where_the_system_keeps_it(tmp_path, monkeypatch):
    from platformdirs.macos import MacOS

    monkeypatch.delenv("XDG_CACHE_HOME")
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    monkeypatch.setattr(platformdirs, "PlatformDirs", MacOS)
    assert cache.cache_folder() == tmp_path / "Library" / "Caches" / "rulewright"
