"""Installed outside the checkout, from a wheel and from a git URL, it plays, serves and exports."""

import os
import shutil
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

import httpx
import pytest
from shell import PROGRAM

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
    ".npmrc",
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


def as_wheel(source, *how):
    run(*PIP, "wheel", *how, "--wheel-dir", source / "dist", source)
    return next((source / "dist").glob("*.whl"))


def as_git_url(source, *_):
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
        elif (ROOT / name).exists() and name not in left_out:
            shutil.copy(ROOT / name, source)
    return source


def play_and_print(rulewright, **options):
    home, game = options["cwd"], ("brethren", "--with", "crossfire.rules")
    assert "Red" in run(*rulewright, "run", *game, "--players", "4", "--seed", "7", **options)
    run(*rulewright, "print", *game, "-o", "rules.html", **options)
    assert "Crossfire" in (home / "rules.html").read_text(encoding="utf-8")
    run(*rulewright, "print", *game, "--sheet", "summary", "-o", "aid.html", **options)
    assert "game-icons.net" in (home / "aid.html").read_text(encoding="utf-8")


def use_the_workbench(rulewright, **options):
    serve = [*rulewright, "serve", "--port", "0"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True, **options) as server:
        try:
            address, key = server.stdout.readline().strip().split("#key=")
            headers = {"authorization": f"Bearer {key}"}
            with httpx.Client(
                base_url=address, headers=headers, timeout=90, trust_env=False
            ) as web:
                assert "/static/main.js" in web.get("/").text
                assert web.get("/static/vendor/codemirror.js").is_success
                table = web.post("/api/tables", json={"selection": {"game": "pig"}}).json()["id"]
                state = web.get(f"/api/tables/{table}/state?seat=1").json()
                assert not state["fault"]
        finally:
            server.send_signal(signal.SIGINT)


def files_in(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.mark.parametrize("package", [as_wheel, as_git_url])
def test_the_main_job(package, tmp_path):
    source, site, home = copy_of_source(tmp_path), tmp_path / "site", tmp_path / "home"
    home.mkdir()
    run(*PIP, "install", *OFFLINE, "--no-compile", "--target", site, package(source, *OFFLINE))
    assert {path.name.split("-")[0] for path in site.iterdir()} == {"bin", "rulewright"}
    for shipped in ("docs/cookbook.md", "workbench/static/vendor/codemirror.js"):
        assert (site / "rulewright" / shipped).is_file()

    # `-S` leaves out the editable install of this checkout, and the path brings back the libraries.
    path = os.pathsep.join([str(site), sysconfig.get_path("purelib")])
    rulewright = (sys.executable, "-S", site / "bin" / "rulewright")
    play_and_print(rulewright, cwd=home, env=os.environ | {"PYTHONPATH": path})


@pytest.mark.long
@pytest.mark.parametrize("package", [as_wheel, as_git_url])
def test_everything_in_a_new_environment(package, tmp_path):
    """As a user does it, with every download. The browsers' tests use the checkout's export."""
    source, home = copy_of_source(tmp_path, "vendor", ".vendored"), tmp_path / "home"
    run(sys.executable, "-m", "venv", home / "venv")
    run(home / "venv/bin/pip", "install", package(source, "--no-deps"))
    shutil.rmtree(source)
    rulewright = [home / "venv/bin/rulewright"]
    options = {"cwd": home, "env": os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache")}}
    play_and_print(rulewright, **options)
    run(*rulewright, "print", "pig", "-o", "rules.pdf", **options)
    assert (home / "rules.pdf").read_bytes().startswith(b"%PDF")
    use_the_workbench(rulewright, **options)
    run(*rulewright, "export", "-o", "installed", **options)
    run(*PROGRAM, "export", "-o", "checkout", **options)
    installed, checkout = files_in(home / "installed"), files_in(home / "checkout")
    assert Path("python/packages.bin") in installed
    assert [
        place for place in installed | checkout if installed.get(place) != checkout.get(place)
    ] == []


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
