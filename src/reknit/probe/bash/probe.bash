# Bash reads this, by BASH_ENV, before the script. A record is fields that end in NUL, then 036.

{ # with no stderr, so that `bash -x` shows none of it
    __reknit_last=$_
    __reknit_report=${REKNIT_ORDERS% * *}
    __reknit_wanted=${REKNIT_ORDERS##* }
    __reknit_seed=${REKNIT_ORDERS% *}
    __reknit_theirs=$REKNIT_BASH_ENV
    if [[ $__reknit_report == /* ]]; then # under a test command, each Bash reports to one file
        exec 64>>"$__reknit_report"
        __reknit_report=64
    else
        RANDOM=${__reknit_seed##* }
        if [[ $__reknit_wanted ]]; then # in a trial child shells report too, with their own seeds
            REKNIT_ORDERS="$__reknit_report $((${__reknit_seed##* } + 1)) $__reknit_wanted"
        else
            BASH_ENV=$__reknit_theirs
            [[ $BASH_ENV ]] || unset BASH_ENV
            unset REKNIT_ORDERS REKNIT_BASH_ENV
        fi
    fi

    # The command about to run, or that ended the script, with the stack of calls that led to it.
    __reknit_at() {
        local IFS=$'\037'
        builtin printf '%s\0%s\0%s\0%s\0%s\0%s\0%s\0\036' "$1" "$$ $BASH_SUBSHELL" "$BASH_COMMAND" \
            "$2" "${BASH_SOURCE[*]:1}" "${BASH_LINENO[*]:1}" "${FUNCNAME[*]:1}" \
            >&"$__reknit_report" || :
    } 2>/dev/null

    # Names in capitals are mostly the environment, so they count only where the command has them.
    __reknit_values() {
        local __reknit_name __reknit_all IFS=$'\n'
        for __reknit_name in $(builtin compgen -v); do
            [[ $__reknit_name == *[[:lower:]]* || $BASH_COMMAND == *"$__reknit_name"* ]] || continue
            __reknit_all="${__reknit_name}[@]"
            builtin printf 'value\0%s\0' "$__reknit_name"
            builtin printf '%.200s\0' "${!__reknit_all}"
            builtin printf '\036'
        done >&"$__reknit_report"
    }

    # A script that sets a trap of its own takes this one away, and loses nothing by that.
    trap '{ (($?)) && set +eux && __reknit_at exit 0 && __reknit_values || :; } 2>/dev/null' EXIT
    if [[ $__reknit_wanted ]]; then
        set -o functrace
        # The last word keeps `$_` as it was.
        trap '{ __reknit_at step "$LINENO" "$_"; } 2>/dev/null' DEBUG
    fi
} 2>/dev/null
if { [[ -r $__reknit_theirs ]]; } 2>/dev/null; then
    . "$__reknit_theirs"
fi
{ : "$__reknit_last"; } 2>/dev/null
