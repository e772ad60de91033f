#!/bin/bash
# Tunes on a Slurm cluster. The one file has three parts: it submits the jobs, and Slurm runs a
# copy of it for each task (--as-task) and for the merge (--as-merge).
set -euo pipefail

usage() {
    cat <<'EOF'
Usage: wgtune-slurm [OPTION...] PROFILE... [-- TUNE-OPTION...]

Tunes every profile at every size on every type of node, as one Slurm task each.
A last job merges their databases and names the tasks that failed.

Options:
  --size SIZE            repeatable (default: each profile's own sizes)
  --node-type FEATURE    repeatable; as sbatch --constraint (default: any node)
  --db FILE              where to merge (default: wgtune's own default)
  --folder DIR           a new folder for databases and logs (default: ./wgtune-*)
  --sbatch OPTION        repeatable; for every job, such as --account=lab
  --task-sbatch OPTION   repeatable; for the tuning tasks, such as --gres=gpu:1
  --shared               share nodes with other jobs, which can spoil the times
  --wait                 wait, print the summary, and exit with 1 if a task failed

The nodes must see the folder, the profiles and wgtune ($WGTUNE) at the same paths.

Example:
  wgtune-slurm --node-type a100 --node-type h100 --task-sbatch --gres=gpu:1 \
      --size 1920x1080 --size 3840x2160 blur.json transpose -- --device gpu
EOF
}

fail() {
    echo "wgtune-slurm: $2" >&2
    exit "$1"
}

# An array's tasks share their constraint, so each node type has an array. A task is called
# TYPE-INDEX, and its index counts through the sizes of each profile in turn.
select_task() {
    task=$1-$2
    profile=${profiles[$2 / ${#sizes[@]}]}
    size=${sizes[$2 % ${#sizes[@]}]}
}

run_task() {
    local status=0
    select_task "$1" "$SLURM_ARRAY_TASK_ID"

    "$wgtune" tune "${tune_options[@]}" ${size:+--size "$size"} --db "$folder/$task.db" \
        -- "$profile" || status=$?

    echo "$status" >"$folder/$task.status"
    return "$status"
}

# Prints what went wrong, if anything. What a failed task finished is merged all the same.
merge_task() {
    local status=

    if [[ -s $folder/$task.db ]] && ! "$wgtune" merge ${db:+--db "$db"} "$folder/$task.db" >/dev/null; then
        echo "its database could not be merged"
    elif [[ ! -s $folder/$task.status ]]; then
        echo "cancelled, killed or out of time"
    elif read -r status <"$folder/$task.status" && [[ $status != 0 ]]; then
        echo "exit status $status"
    fi
}

run_merge() {
    local type index fault failed=0 total=$((${#node_types[@]} * task_count))

    for type in "${!node_types[@]}"; do
        for ((index = 0; index < task_count; index++)); do
            select_task "$type" "$index"
            fault=$(merge_task)
            [[ $fault ]] || continue

            failed=$((failed + 1))
            echo "FAILED $task: $profile${size:+ at $size}" \
                "on ${node_types[type]:-any node}: $fault; see $folder/$task.log"
        done
    done

    echo "$((total - failed)) of $total tasks succeeded and are in ${db:-the default database}."
    ((failed == 0))
}

parse_arguments() {
    profiles=() sizes=() node_types=() tune_options=() job_options=() task_options=()
    db='' folder='' exclusive=--exclusive wait=''

    while (($#)); do
        [[ $1 != --*=* ]] || set -- "${1%%=*}" "${1#*=}" "${@:2}"
        case $1 in
        --size | --node-type | --db | --folder | --sbatch | --task-sbatch)
            [[ ${2-} ]] || fail 2 "$1 needs a value"
            ;;&
        --size) sizes+=("$2") && shift ;;
        --node-type) node_types+=("$2") && shift ;;
        --db) db=$2 && shift ;;
        --folder) folder=$2 && shift ;;
        --sbatch) job_options+=("$2") && shift ;;
        --task-sbatch) task_options+=("$2") && shift ;;
        --shared) exclusive= ;;
        --wait) wait=--wait ;;
        --help | -h) usage && exit ;;
        --) tune_options=("${@:2}") && break ;;
        -*) fail 2 "unknown option $1; those of \`wgtune tune\` go after --" ;;
        *) profiles+=("$1") ;;
        esac
        shift
    done

    ((${#profiles[@]})) || fail 2 "name at least one profile; see --help"
    ((${#sizes[@]})) || sizes=("")
    ((${#node_types[@]})) || node_types=("")
    task_count=$((${#profiles[@]} * ${#sizes[@]}))
}

find_wgtune() {
    local here candidate
    here=$(dirname "$(realpath "$0")")

    for candidate in "${WGTUNE:-$here/wgtune}" "${WGTUNE:-$here/../build/wgtune}" "${WGTUNE:-wgtune}"; do
        candidate=$(type -P -- "$candidate") && realpath -- "$candidate" && return
    done
    fail 1 "cannot find ${WGTUNE:-wgtune}; build it, or name it in WGTUNE"
}

make_folder() {
    if [[ $folder ]]; then
        mkdir -- "$folder" || fail 2 "--folder must name a new folder"
    else
        folder=$(mktemp -d "wgtune-$(date +%Y%m%d)-XXXX")
    fi

    folder=$(realpath -- "$folder")
    declare -p wgtune db profiles sizes node_types tune_options task_count >"$folder/plan"
}

# Half a submission would never be merged, so it is taken back.
give_up() {
    ((${#arrays[@]} == 0)) || scancel "${arrays[@]}"
    fail 1 "Slurm refused $1; nothing is queued"
}

submit() {
    local type job status=0 logs=${folder//%/%%}
    arrays=()

    for type in "${!node_types[@]}"; do
        job=$(sbatch --parsable --job-name=wgtune --array="0-$((task_count - 1))" $exclusive \
            ${node_types[type]:+--constraint="${node_types[type]}"} --output="$logs/$type-%a.log" \
            "${job_options[@]}" "${task_options[@]}" "$0" --as-task "$folder" "$type") ||
            give_up "the tasks for ${node_types[type]:-any node}"
        arrays+=("${job%%;*}")
    done
    echo "Submitted $((${#arrays[@]} * task_count)) tasks. The summary will be in $folder/summary.log" >&2

    job=$(IFS=: && sbatch --parsable --job-name=wgtune-merge --dependency="afterany:${arrays[*]}" \
        --output="$logs/summary.log" $wait "${job_options[@]}" "$0" --as-merge "$folder") || status=1
    [[ $job ]] || give_up "the job that merges"

    if [[ $wait ]]; then
        cat "$folder/summary.log"
    else
        echo "${job%%;*}"
    fi
    return "$status"
}

if [[ ${1-} == --as-task || ${1-} == --as-merge ]]; then
    folder=$2
    # shellcheck source=/dev/null
    source "$folder/plan"
    "run_${1#--as-}" "${@:3}"
else
    parse_arguments "$@"
    command -v sbatch >/dev/null || fail 1 "sbatch is not on PATH; run this on a Slurm login node"
    wgtune=$(find_wgtune)
    make_folder
    submit
fi
