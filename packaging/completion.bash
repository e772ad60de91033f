# Bash completion for wgtune. Commands, options and their values come from the program's own help.
# shellcheck shell=bash

# Prints the choices in "quick, normal (default) or exhaustive"; nothing for other descriptions.
_wgtune_choices() {
    local words=${1// (default)/}
    words=${words/ or /, }

    [[ $words =~ ^[a-z0-9]+(,\ [a-z0-9]+)+$ ]] && echo "${words//,/}"
}

_wgtune() {
    local program=${1/#\~\//$HOME/} current=$2 previous=$3 words='' help name value description

    # Bash splits --format=csv into three words.
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}

    if ((COMP_CWORD == 1)); then
        words=$("$program" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')
        words+=" --help --version"
    elif [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " != *" -- "* ]]; then
        help=$("$program" help "${COMP_WORDS[1]}" 2>/dev/null | sed -n '/^Options:/,/^$/p')

        while read -r name value description; do
            [[ $name == --* ]] || continue
            [[ $current == -* ]] && words+=" $name"
            [[ $name == "$previous" && $value == [A-Z]* ]] && words+=" $(_wgtune_choices "$description")"
        done <<<"$help"
    fi

    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

# Where it offers nothing, Bash completes file names.
complete -o default -F _wgtune wgtune
