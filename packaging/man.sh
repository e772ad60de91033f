#!/bin/sh
# Usage: man.sh WGTUNE
# Prints the manual page, which is made from the program's own help.
set -eu

wgtune=$1
here=$(dirname "$0")
help=$("$wgtune" --help)

echo ".TH WGTUNE 1 \"\" \"$("$wgtune" --version)\" \"User Commands\""
echo '.SH NAME'
printf '%s\n' 'wgtune \- find the fastest correct OpenCL work-group size'
printf '%s\n' "$help" | awk -f "$here/man.awk"

echo '.SH COMMANDS IN DETAIL'
for command in $(printf '%s\n' "$help" | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'); do
    "$wgtune" "$command" --help | awk -v command="$command" -f "$here/man.awk"
done

cat "$here/man-end.roff"
