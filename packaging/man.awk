# Turns one --help text into roff: the program's if `command` is empty, else that command's.

function escaped(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    while (sub(/`/, "\\fB", text))
        sub(/`/, "\\fR", text)
    return "\\&" text
}

function end_example() {
    if (in_example)
        print ".EE\n.RE"
    in_example = 0
}

/^Usage: / {
    print command ? ".SS " command : ".SH SYNOPSIS"
    print ".B " escaped(substr($0, 8))
    if (!command)
        print ".SH DESCRIPTION"
    after_heading = !command
    next
}

/^$/ {
    end_example()
    in_table = 0
    new_paragraph = !after_heading
    next
}

/^[A-Z][a-z ]*:$/ {
    end_example()
    in_table = /^(Commands|Options):/
    print command ? ".PP\n" $0 : ".SH " toupper(substr($0, 1, length($0) - 1))
    new_paragraph = 0
    next
}

# A row is a name, perhaps a value in capitals, and what it does.
in_table && match($0, /^ +[^ ]+( [A-Z][A-Z=.]+)? +/) {
    term = substr($0, 1, RLENGTH)
    gsub(/^ +| +$/, "", term)
    print ".TP\n.B " escaped(term) "\n" escaped(substr($0, RLENGTH + 1))
    next
}

{
    if (new_paragraph)
        print ".PP"
    new_paragraph = after_heading = 0

    if (!sub(/^  /, ""))
        end_example()
    else if (!in_example++)
        print ".RS\n.EX"
    print escaped($0)
}

END {
    end_example()
}
