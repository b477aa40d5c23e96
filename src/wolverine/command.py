"""`wolverine` and `wlvr`: the old command line, turned into a job."""

import os
import sys
from typing import NoReturn

from reknit import languages, settings
from reknit.cli import main as cli
from reknit.cli import options, wolverine_settings
from reknit.records.job import UsageError

VALUED = ("--model", "--max-iter")
SWITCHES = ("--confirm", "--ci", "--revert")
HELP = f"""usage: wolverine [flags] SCRIPT [ARGS...] [flags] [-- ARGS...]

Run a script. If it fails, repair it where the evidence supports that.

  --model A,B    models to ask, cheapest first (default: {wolverine_settings.DEFAULT_MODEL})
  --max-iter N   the most model rounds (default: 10)
  --confirm      show the diff and ask before writing it
  --ci           never ask; any status but 0 becomes 1
  --revert       take back the script's last repair, or restore SCRIPT.bak

example:
  wolverine report.py sales.csv --confirm

Before the script, the options of `reknit --help` work too. Other flags, and everything after --,
go to the script. Settings also come from wolverine.toml, the environment and .env;
`reknit doctor` shows them."""


def main() -> NoReturn:
    cli.main(run)


def run(words: list[str]) -> int:
    own, script, arguments = split(words)
    if "--help" in own:
        print(HELP)
        return 0
    if "--version" in own:
        return cli.run(["--version"])
    if not script:
        raise UsageError("name a script to run; see wolverine --help")
    switches = dict(word.split("=", 1) for word in own if word.startswith(SWITCHES))
    flags = options.parse([word for word in own if not word.startswith(SWITCHES)])
    flags |= {name[2:]: _truth(name, value) for name, value in switches.items()}
    if flags.pop("revert", False):
        if flags.get("dry_run"):
            raise UsageError("--revert has no dry run; `reknit show ID` shows a repair")
        from wolverine.revert import revert

        return revert(script)
    job, project = cli.job_of(["--", script, *arguments], flags)
    # Wolverine gave such a file to node, so it must not be run, and then repaired, as Python.
    if not (os.path.isdir(script) or languages.of_file(script)):
        suffixes = ", ".join(languages.SUFFIXES)
        raise UsageError(f"{script} needs one of the suffixes {suffixes}, or a #! line for one")
    dialect, complaints = wolverine_settings.dialect(job.cwd)
    chosen = settings.load(flags, job.cwd, project.root, dialect)
    for complaint in complaints:
        print(f"reknit: warning: {complaint}", file=sys.stderr)
    return cli.start(job._replace(settings=chosen), project)


def split(words: list[str]) -> tuple[list[str], str | None, list[str]]:
    """Our flags, each as one word; the script; and its arguments, as they were typed."""
    own: list[str] = []
    arguments: list[str] = []
    script, rest = None, list(words)
    while rest and (word := rest.pop(0)) != "--":
        name, equals, value = word.partition("=")
        name = "--max-iter" if name == "--max_iter" else name
        if name in SWITCHES:
            if not equals:
                value = rest.pop(0) if rest[:1] in (["True"], ["False"]) else "True"
            own.append(f"{name}={value}")
        elif word.replace("--no", "--", 1) in SWITCHES:
            own.append(word.replace("--no", "--", 1) + "=False")
        elif name in VALUED or (not script and options.OPTIONS.get(name, (None,))[0]):
            if not equals and (not rest or rest[0].startswith("--")):
                raise UsageError(f"{word} needs a value; see wolverine --help")
            own.append(f"{name}={value if equals else rest.pop(0)}")
        elif not script and word in (*options.OPTIONS, "--version", "--help", "-h"):
            own.append("--help" if word == "-h" else word)
        elif not script and _is_script(word, arguments):
            script = word
        else:
            arguments.append(word)
    if not script and rest:
        script = rest.pop(0)
    return own, script, arguments + rest


def _is_script(word: str, before: list[str]) -> bool:
    """The first word that is neither a flag nor an unknown flag's value."""
    may_be_value = before and before[-1].startswith("-") and "=" not in before[-1]
    return not word.startswith("-") and (not may_be_value or bool(languages.of_file(word)))


def _truth(name: str, value: str) -> bool:
    if value.lower() not in settings.YES + settings.NO:
        raise UsageError(f"the command line: {name} must be true or false, not {value!r}")
    return value.lower() in settings.YES
