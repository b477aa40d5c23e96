"""`reknit completion SHELL`: a script that completes commands, options and file names."""

import shlex
from collections.abc import Iterator

from reknit.cli import options
from reknit.records.job import UsageError
from reknit.settings import SANDBOXES

SHELLS = ("bash", "zsh", "fish")
NAMES = [name for name in options.HELP if name]
# After a script or an option that takes a value, it offers nothing, and so the shell offers files.
BASH = """_reknit() {{
    local word=${{COMP_WORDS[COMP_CWORD]}} command= offers= index
    COMPREPLY=()
    for ((index = 1; index < COMP_CWORD; index++)); do
        case $command:${{COMP_WORDS[index]}} in
            {valued}) ((index++)); [[ ${{COMP_WORDS[index]}} == = ]] && ((index++)) ;;
            *:-m | *:--) return ;;
            *:-* | batch:*) ;;
            {commands}) command=${{COMP_WORDS[index]}} ;;
            *) return ;;
        esac
    done
    if ((index > COMP_CWORD)); then
        [[ ${{COMP_WORDS[COMP_CWORD - 1]}} == --sandbox ]] && offers="{sandboxes}"
    else
        case $command:$word in
{flags}
            completion:*) offers="{shells}" ;;
            :?*) offers="{names}" ;;
        esac
    fi
    COMPREPLY=($(compgen -W "$offers" -- "$word"))
    if [[ $COMPREPLY && -z $command && $index == $COMP_CWORD ]]; then
        local IFS=$'\\n'
        COMPREPLY+=($(compgen -f -- "$word"))
        compopt -o filenames 2>/dev/null
    fi
}}
complete -o default -F _reknit reknit"""


def run(words: list[str]) -> int:
    options.Parser("completion").parse_known_args(words)
    if len(words) != 1 or words[0] not in SHELLS:
        raise UsageError(f"usage: reknit completion {'|'.join(SHELLS)}")
    if words == ["zsh"]:
        print("autoload -U +X compinit bashcompinit && compinit && bashcompinit")
    print("\n".join(_fish()) if words == ["fish"] else _bash())
    return 0


def _bash() -> str:
    taken = {name: options.options_of(name) for name in options.HELP}
    valued = {flag: None for each in taken.values() for flag, (value, _) in each.items() if value}
    flags = (
        f'            {name}:-*) offers="{" ".join([*each, "--help"])}" ;;'
        for name, each in taken.items()
    )
    return BASH.format(
        valued=" | ".join(f"*:{flag}" for flag in valued),
        commands=" | ".join(f":{name}" for name in NAMES),
        flags="\n".join(flags),
        names=" ".join(NAMES),
        sandboxes=" ".join(SANDBOXES),
        shells=" ".join(SHELLS),
    )


def _fish() -> Iterator[str]:
    start, seen = "complete -c reknit", "__fish_seen_subcommand_from"
    yield f"{start} -l help -d 'show the help'"
    yield f"{start} -n '{seen} completion' -f -a '{' '.join(SHELLS)}'"
    for name, command in options.HELP.items():
        if name:
            yield f"{start} -n __fish_use_subcommand -a {name} -d {shlex.quote(command.purpose)}"
        when = f"{seen} {name}" if name else f"not {seen} {' '.join(NAMES)}"
        for flag, (value, text) in options.options_of(name).items():
            takes = (
                f" -x -a '{' '.join(SANDBOXES)}'" if flag == "--sandbox" else " -r" * bool(value)
            )
            yield f"{start} -n '{when}' -l {flag[2:]}{takes} -d {shlex.quote(text)}"
