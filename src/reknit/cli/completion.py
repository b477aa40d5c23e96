"""`reknit completion SHELL`: a script that completes commands, options and file names."""

import shlex

from reknit.cli import options
from reknit.records.job import UsageError


def run(words: list[str]) -> int:
    commands = " ".join(sorted((*options.COMMANDS, *options.FACES)))
    flags = " ".join((*options.OPTIONS, "--help", "--version", "--last"))
    bash = f"""_reknit() {{
    local word=${{COMP_WORDS[COMP_CWORD]}}
    COMPREPLY=()
    if [[ $word == -* ]]; then
        COMPREPLY=($(compgen -W "{flags}" -- "$word"))
    elif ((COMP_CWORD == 1)) && ! compgen -f -- "$word" >/dev/null; then
        COMPREPLY=($(compgen -W "{commands}" -- "$word"))
    fi
}}
complete -o default -F _reknit reknit"""
    fish = [f"complete -c reknit -n __fish_is_first_arg -a '{commands}'"] + [
        f"complete -c reknit -l {name[2:]}{' -r' * bool(value)} -d {shlex.quote(text)}"
        for name, (value, text) in options.OPTIONS.items()
    ]
    scripts = {
        "bash": bash,
        "zsh": f"autoload -U +X compinit bashcompinit && compinit && bashcompinit\n{bash}",
        "fish": "\n".join(fish),
    }
    if len(words) != 1 or words[0] not in scripts:
        raise UsageError(f"usage: reknit completion {'|'.join(scripts)}")
    print(scripts[words[0]])
    return 0
