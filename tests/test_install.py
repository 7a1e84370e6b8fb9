"""Installed outside the checkout, from a wheel and from a git URL, the main job works."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SHIPPED = (
    "app",
    "codegen",
    "dsl",
    "interpreter",
    "rulesets",
    "pyproject.toml",
    "build_backend.py",
    "package.json",
    "package-lock.json",
    ".vendored",
    "README.md",
    "LICENSE",
)
PIP = (sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check")
OFFLINE = ("--no-deps", "--no-build-isolation", "--no-index")


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def as_wheel(source):
    run(*PIP, "wheel", *OFFLINE, "--wheel-dir", source / "dist", source)
    return next((source / "dist").glob("*.whl"))


def as_git_url(source):
    run("git", "init", "--quiet", cwd=source)
    run("git", "add", ".", cwd=source)
    run(
        "git",
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@localhost",
        "commit",
        "-qm",
        "All",
        cwd=source,
    )
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [as_wheel, as_git_url])
def test_the_main_job(package, tmp_path):
    source, site, home = (tmp_path / name for name in ("source", "site", "home"))
    source.mkdir()
    home.mkdir()
    for name in SHIPPED:
        if (ROOT / name).is_dir():
            shutil.copytree(
                ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__")
            )
        elif (ROOT / name).exists():
            shutil.copy(ROOT / name, source)
    run(*PIP, "install", *OFFLINE, "--no-compile", "--target", site, package(source))
    assert {path.name.split("-")[0] for path in site.iterdir()} == {"bin", "rulewright"}

    # `-S` leaves out the editable install of this checkout, and the path brings back the libraries.
    path = os.pathsep.join([str(site), sysconfig.get_path("purelib")])
    options = {"cwd": home, "env": {**os.environ, "PYTHONPATH": path}}
    rulewright = (sys.executable, "-S", site / "bin" / "rulewright")
    game = ("brethren", "--with", "crossfire.rules")
    assert "Red" in run(*rulewright, "run", *game, "--players", "4", "--seed", "7", **options)
    run(*rulewright, "print", *game, "-o", "rules.html", **options)
    assert "Crossfire" in (home / "rules.html").read_text(encoding="utf-8")
