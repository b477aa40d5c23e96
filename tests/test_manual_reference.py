"""What the manual lists is exactly what the product has."""

import ast
import dataclasses
import functools
import inspect
import re
import shlex
import subprocess
import tomllib
import typing

import pytest
from manual import PAGES, ROOT, anchors, blocks, code_in, first_column, links, rows, tokens

import reknit
from reknit import settings
from reknit.cli import options
from reknit.records import events, repair
from reknit.records.job import Settings
from reknit.server.app import application

COMMANDS = sorted((*options.COMMANDS, *options.FACES))
FLAG = r"(?<![\w-])--[a-z][\w-]*"
# The page that has each command's own options. The options of them all are in settings.md.
GUIDES = {"pal": "docs/debugger.md", "serve": "docs/web.md", "batch": "docs/pipelines.md"}


def flags_in(page):
    """Those of Reknit's: another program's come after its name."""
    spans = [each for each in code_in(tokens(page)) if re.match(r"--|reknit |wolverine ", each)]
    return set(re.findall(FLAG, " ".join(spans)))


def offered(command=""):
    return set(options.options_of(command))


@functools.cache
def texts_in_the_source():
    """Each string, and each fixed part of an f-string."""
    paths = [*ROOT.glob("src/**/*.py"), ROOT / "tests/test_page.py"]
    nodes = (node for path in paths for node in ast.walk(ast.parse(path.read_bytes())))
    return "\n".join(str(node.value) for node in nodes if isinstance(node, ast.Constant))


@pytest.mark.parametrize("page", PAGES)
def test_links_resolve(page):
    for link in (each for each in links(page) if "://" not in each):
        name, _, anchor = link.partition("#")
        target = ((ROOT / page).parent / name).resolve() if name else ROOT / page
        assert target.exists(), link
        assert not anchor or anchor in anchors(str(target.relative_to(ROOT))), link


def test_the_readme_leads_to_every_page():
    assert set(PAGES) - set(links("README.md")) == {"README.md"}


def test_the_settings_are_the_real_ones_with_their_flags_and_defaults():
    table = rows("docs/settings.md", "Key")
    assert sorted(key for row in table for key in row[0]) == sorted(settings.READERS)
    assert {flag.split()[0] for row in table for flag in row[1]} == set(options.OPTIONS)
    for [key], flags, defaults, _ in (row for row in table if row[0]):
        assert [flag.split()[0] for flag in flags] in ([], [settings.flag(key)])
        if defaults:
            written = tomllib.loads(f"value = {defaults[0]}")["value"]
            assert settings.READERS[key](written, "") == getattr(Settings(), key), key
        else:
            assert not getattr(Settings(), key), key


def test_the_personal_settings_are_marked():
    marked = re.findall(r"(?m)^\| `(\w+)`.*\| Personal\.", (ROOT / "docs/settings.md").read_text())
    assert sorted(marked) == sorted(settings.PERSONAL)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_commands_own_options_are_in_its_guide(command):
    assert offered(command) - offered() <= flags_in(GUIDES.get(command, "docs/usage.md"))


def test_no_page_names_a_command_option_or_variable_that_is_not_there():
    real = offered().union(*map(offered, COMMANDS), ["--help"])
    for page in PAGES:
        wolverines = (
            {"--max_iter", "--revert"} if page in ("docs/wolverine.md", "CHANGELOG.md") else set()
        )
        assert flags_in(page) <= real | wolverines, page
        spans = "\n".join(code_in(tokens(page)))
        assert set(re.findall(r"(?m)^reknit ([a-z]+)(?: |$)", spans)) <= {*COMMANDS}, page
        for name in re.findall(r"REKNIT_[A-Z_]+", spans):
            assert name in settings.VARIABLES or name in texts_in_the_source(), page


def test_each_command_and_verdict_is_listed():
    assert sorted(code.split()[1] for code in first_column("docs/usage.md", "Command")) == COMMANDS
    assert set(first_column("docs/usage.md", "Verdict")) == set(typing.get_args(repair.Verdict))


def test_each_message_is_in_the_source():
    messages = first_column("docs/messages.md", "Message", "Reason")
    # Capitals stand for what varies, and a colon may join two messages.
    parts = {part.strip() for each in messages for part in re.split(r"\b[A-Z]+\b|: ", each)}
    assert [part for part in sorted(parts) if part not in texts_in_the_source()] == []


def test_the_events_are_the_real_ones_with_their_fields():
    documented = {name: fields for [name], fields, _ in rows("docs/events.md", "`event`")}
    real = {event.__name__.lower(): event for event in typing.get_args(events.Event)}
    assert documented.keys() == real.keys()
    for name, event in real.items():
        assert {field.name for field in dataclasses.fields(event)} <= set(documented[name]), name


def test_the_librarys_options_and_filters_are_the_real_ones():
    def named(function):
        return inspect.signature(function).parameters.keys() - {"function"}

    assert set(first_column("docs/library.md", "Option")) == named(reknit.heal)
    assert {*first_column("docs/library.md", "Filter"), "retries", "delay"} == named(
        reknit.on_error
    )


def test_the_apis_calls_are_the_real_ones():
    paths = application("token").openapi()["paths"]
    real = {
        f"{verb.upper()} {path.replace('{id}', 'ID')}" for path in paths for verb in paths[path]
    }
    assert {call.partition("?")[0] for call in first_column("docs/web.md", "Call")} == real


def test_the_map_of_the_code_has_each_folder_and_nothing_that_is_gone():
    package, named = ROOT / "src/reknit", first_column("docs/how-it-works.md", "In `src/reknit`")
    assert [name for name in named if not (package / name).exists()] == []
    assert {f"{path.parent.name}/" for path in package.glob("*/__init__.py")} <= set(named)


def test_the_readmes_figures_are_the_benchmarks():
    [figures] = [each for each in tokens("README.md") if "[benchmarks]" in each.content]
    measured = re.findall(r"\d+(?:\.\d+)?", (ROOT / "docs/benchmarks.md").read_text())
    assert set(re.findall(r"\d+(?:\.\d+)?", figures.content)) <= set(measured)


def shell_lines():
    found = [each for page in PAGES for each in blocks(page) if each[:2] == ("sh", "")]
    helps = "\n".join(command.example for command in options.HELP.values())
    examples = re.findall(r"(?m)^ *(reknit .*?)(?:  |$)", helps)
    return [line for block in found for line in block.text.splitlines()] + examples


@pytest.mark.parametrize("line", shell_lines())
def test_a_command_that_is_not_run_here_parses(line):
    program, *words = shlex.split(re.sub(r"^\w+=\S+ ", "", line), comments=True)
    if program == "reknit":
        command = words.pop(0) if words[0] in COMMANDS else ""
        flags, rest = options.Parser(command).parse_known_args(words)
        assert not re.search(FLAG, " ".join(rest))
        for key in vars(flags).keys() & settings.READERS:
            settings.READERS[key](getattr(flags, key), "")
    elif program == "make":
        subprocess.run(["make", "--dry-run", *words], cwd=ROOT, check=True, capture_output=True)
    elif program == "pip":
        extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
        here = [".", *(f".[{name}]" for name in extras["optional-dependencies"])]
        assert words in [["uninstall", "wolverine-x"], *(["install", each] for each in here)]
    else:
        assert (program, words[0]) in (("dask", "scheduler"), ("dask", "worker"))
