"""What the manual and the notebooks show keeps working. A name or an argument may be added, never taken."""

import ast
import inspect
import pkgutil
from pathlib import Path

import pytest

from lecturetools.cli import main

LINES = Path(__file__).with_name("public.txt").read_text(encoding="utf-8").splitlines()
NAMES = [line for line in LINES if line.startswith("lecturelib.")]
COMMANDS = [line for line in LINES if line.startswith("lecturelib ")]


def found(name):
    """What `from lecturelib import display` and then `display.plots.bars` would give."""
    module = name.split(".")[1]
    try:
        return pkgutil.resolve_name(f"lecturelib.{module}:{name.split('.', 2)[2]}")
    except (ImportError, IndexError):
        return pkgutil.resolve_name(name.replace(".", ":", 1))


def broken_promises(function, frozen):
    """Each way in which a call that fits the frozen signature would now fail, or mean something else."""
    old = ast.parse(f"def f{frozen}: pass").body[0].args
    now = inspect.signature(function).parameters
    positional = [name for name, p in now.items() if p.kind == p.POSITIONAL_OR_KEYWORD]
    if positional[: len(old.args)] != [a.arg for a in old.args]:
        yield "the positional arguments changed"
    defaults = [None] * (len(old.args) - len(old.defaults)) + old.defaults + old.kw_defaults
    promised = dict(zip([a.arg for a in old.args + old.kwonlyargs], defaults, strict=True))
    for name, default in promised.items():
        if name not in now:
            yield f"{name} is gone"
        elif default is not None and now[name].default is now[name].empty:
            yield f"{name} is newly required"
        elif default is not None and ast.literal_eval(default) not in (..., now[name].default):
            yield f"the default of {name} changed"
    for star, kind in [(old.vararg, "VAR_POSITIONAL"), (old.kwarg, "VAR_KEYWORD")]:
        if star and kind not in [p.kind.name for p in now.values()]:
            yield f"{star.arg} is gone"
    for name, p in now.items():
        if name not in promised and p.default is p.empty and not p.kind.name.startswith("VAR"):
            yield f"{name} is newly required"


@pytest.mark.parametrize("line", NAMES, ids=lambda line: line.partition("(")[0])
def test_a_public_name_keeps_its_signature(line):
    name, bracket, rest = line.partition("(")
    value = found(name)
    assert value is not None
    if bracket:
        assert list(broken_promises(value, bracket + rest)) == []


@pytest.mark.parametrize(
    "changed",
    [
        lambda b, a, *, k=5: 0,
        lambda a, b: 0,
        lambda a, b, *, k=6: 0,
        lambda a, b, *, k: 0,
        lambda a, b, c, *, k=5: 0,
    ],
)
def test_a_changed_signature_is_noticed(changed):
    assert list(broken_promises(changed, "(a, b, *, k=5)"))
    assert not list(broken_promises(lambda a, b=1, *, k=5, new=0: 0, "(a, b, *, k=5)"))


@pytest.mark.parametrize("line", COMMANDS, ids=lambda line: line.partition(" --")[0])
def test_a_command_keeps_its_flags(line, capsys):
    words = line.split()[1:]
    flags = {word for word in words if word.startswith("--")}
    with pytest.raises(SystemExit) as stop:
        main([word for word in words if word not in flags] + ["--help"])
    assert stop.value.code == 0
    assert flags <= set(capsys.readouterr().out.replace("[", " ").replace("]", " ").split())
