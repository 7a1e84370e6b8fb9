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
    "docs",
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


def copy_of_source(folder, *left_out):
    (source := folder / "source").mkdir()
    ignore = shutil.ignore_patterns("__pycache__", *left_out)
    for name in SHIPPED:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, source / name, ignore=ignore)
        elif (ROOT / name).exists():
            shutil.copy(ROOT / name, source)
    return source


@pytest.mark.parametrize("package", [as_wheel, as_git_url])
def test_the_main_job(package, tmp_path):
    source, site, home = copy_of_source(tmp_path), tmp_path / "site", tmp_path / "home"
    home.mkdir()
    run(*PIP, "install", *OFFLINE, "--no-compile", "--target", site, package(source))
    assert {path.name.split("-")[0] for path in site.iterdir()} == {"bin", "rulewright"}
    for shipped in ("docs/cookbook.md", "workbench/static/vendor/codemirror.js"):
        assert (site / "rulewright" / shipped).is_file()

    # `-S` leaves out the editable install of this checkout, and the path brings back the libraries.
    path = os.pathsep.join([str(site), sysconfig.get_path("purelib")])
    options = {"cwd": home, "env": {**os.environ, "PYTHONPATH": path}}
    rulewright = (sys.executable, "-S", site / "bin" / "rulewright")
    game = ("brethren", "--with", "crossfire.rules")
    assert "Red" in run(*rulewright, "run", *game, "--players", "4", "--seed", "7", **options)
    run(*rulewright, "print", *game, "-o", "rules.html", **options)
    assert "Crossfire" in (home / "rules.html").read_text(encoding="utf-8")
    run(*rulewright, "print", *game, "--sheet", "summary", "-o", "aid.html", **options)
    assert "game-icons.net" in (home / "aid.html").read_text(encoding="utf-8")


def test_without_npm_it_installs_and_says_what_is_missing(tmp_path):
    source, site = copy_of_source(tmp_path, "vendor"), tmp_path / "site"
    no_npm = {"npm_config_offline": "true", "npm_config_cache": str(tmp_path / "empty")}
    run(
        *PIP, "install", *OFFLINE, "--no-compile", "--target", site, source, env=os.environ | no_npm
    )
    path = os.pathsep.join([str(site), sysconfig.get_path("purelib")])
    command = (sys.executable, "-S", site / "bin" / "rulewright", "print", "brethren")
    command += ("--sheet", "summary", "--format", "html")
    done = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONPATH": path})
    assert done.returncode == 0 and b"Galleon" in done.stdout and b"<svg" not in done.stdout
    assert b"@iconify-json/game-icons" in done.stderr
