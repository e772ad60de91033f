#!/bin/sh
# Usage: embed.sh TABLE FILE...
# Prints C that defines TABLE, an array of `embedded_file` (tuner/core/file.h).
set -eu

table=$1
shift
echo '#include "core/file.h"'

number=0
for file; do
    echo "static const unsigned char file_${number}[] = {"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0};'
    number=$((number + 1))
done

number=0
echo "const embedded_file ${table}[] = {"
for file; do
    echo "{\"$file\", (const char *)file_$number, sizeof file_$number - 1},"
    number=$((number + 1))
done
echo '{0}};'
