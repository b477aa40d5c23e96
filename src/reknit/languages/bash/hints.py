"""What Bash's terse messages mean, for a model."""

CAUSES = {
    "unbound variable": "Under `set -u` a variable must be set before it is read. One that is set"
    " in a pipeline, in `$(...)` or with `local` is lost outside it.",
    "command not found": "An assignment has no spaces round `=`, `[` needs spaces inside it, and"
    " a function must be defined above its first call.",
    "operator expected|too many arguments|ambiguous redirect": "An unquoted variable is split at"
    ' spaces, and vanishes when empty. Write "$name".',
    "integer (expression )?expected": "-eq, -lt and -gt compare whole numbers. = compares text.",
    "invalid arithmetic operator": "Bash has only whole numbers. awk can work with decimals.",
    "too great for base|invalid octal": "A number with a leading zero is octal. Write 10#$name.",
    "bad substitution": "${...} takes a variable's name, $(...) a command, and $((...)) a sum.",
    "unexpected (end of file|EOF|token)": "Each if needs then and fi, each loop do and done, and"
    " each quote its partner. The indentation shows where a block was meant to end.",
    r"^`(\(\(|let |.*expr )": "Arithmetic whose value is 0 has status 1, which ends the script"
    " under `set -e`. An assignment such as n=$((n + 1)) does not.",
    "ended with status": "Under `set -e` a command that fails ends the script. A function has the"
    " status of its last command.",
}
