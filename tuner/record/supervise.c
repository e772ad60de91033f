/* Starts the program, passes signals on to it, and waits for its end. */
#include "record/supervise.h"

#include "core/array.h"
#include "measure/process.h"
#include "record/companion.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FIRST_GLANCE_NS = 2000000, LONGEST_GLANCE_NS = 500000000, SIGNALLED_STATUS = 128 };

/* What the tool inherited, and the program must inherit in turn. */
typedef struct {
    sigset_t mask;
    struct sigaction on_child;
} signal_settings;

/* Job control stops and continues the whole process group, the tool included. */
static sigset_t awaited_signals(void)
{
    static const int left_alone[] = {SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT};
    sigset_t set;

    sigfillset(&set);
    for (size_t i = 0; i < COUNT_OF(left_alone); i++)
        sigdelset(&set, left_alone[i]);
    return set;
}

static void restore_signals(const signal_settings *settings)
{
    sigaction(SIGCHLD, &settings->on_child, NULL);
    sigprocmask(SIG_SETMASK, &settings->mask, NULL);
}

/* A signal for the whole process group, such as Ctrl-C, reaches the program by itself. Nothing in a
 * signal tells that, so a witness in the group is asked whether it got the signal too. */
static void bear_witness(int socket, const char *unused)
{
    (void)unused;

    for (int number; process_receive(&number, socket, sizeof number, 0) == MESSAGE_RECEIVED;) {
        sigset_t one;
        sigemptyset(&one);
        sigaddset(&one, number);

        bool seen = sigtimedwait(&one, NULL, &(struct timespec){0}) == number;
        process_send(socket, &seen, sizeof seen);
    }
}

static void pass_signal_on(pid_t pid, const siginfo_t *info, const companion *witness)
{
    bool for_group = false;
    if (witness->pid != 0 && process_send(witness->socket, &info->si_signo, sizeof info->si_signo))
        process_receive(&for_group, witness->socket, sizeof for_group, 1);

    /* The program may have left the group, and may signal its parent on purpose. */
    if ((for_group && getpgid(pid) == getpgrp()) || info->si_pid == pid)
        return;

    if (info->si_code == SI_QUEUE)
        sigqueue(pid, info->si_signo, info->si_value);
    else
        kill(pid, info->si_signo);
}

/* Returns only if that fails. */
static void become_program(const supervision *task, const signal_settings *settings, pid_t parent)
{
    /* SIGKILL cannot be passed on, but is meant for the program as well. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(EXIT_FAILURE);

    task->prepare(task->context);
    restore_signals(settings);
    execvp(task->argv[0], (char *const *)task->argv);
}

/* Returns 0 or an errno value, which a failed child sends through a pipe that exec would close. */
static int start_program(pid_t *pid, const supervision *task, const signal_settings *settings)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return errno;

    pid_t parent = getpid();
    *pid = fork();
    if (*pid == 0) {
        become_program(task, settings, parent);
        _exit(write(ends[1], &errno, sizeof errno) < 0);
    }

    int fault = *pid < 0 ? errno : 0;
    close(ends[1]);
    if (*pid > 0 && read(ends[0], &fault, sizeof fault) > 0)
        waitpid(*pid, NULL, 0);
    close(ends[0]);
    return fault;
}

/* If the stream was closed from the start, its number is now one of the tool's own files. */
static void let_go_of(int stream)
{
    int null = open("/dev/null", O_RDWR | O_CLOEXEC);
    if (null < 0 || null == stream)
        return;

    if (fcntl(stream, F_GETFD) == 0)
        dup2(null, stream);
    close(null);
}

/* A pipe ends only when the tool has let go of it too. The tool's own descriptors all close on
 * exec, and inherited ones cannot. */
static void close_inherited(void)
{
    DIR *folder = opendir("/proc/self/fd");
    if (!folder)
        return;

    for (const struct dirent *entry; (entry = readdir(folder));) {
        int file = (int)strtol(entry->d_name, NULL, 10);

        if (file > STDERR_FILENO && fcntl(file, F_GETFD) == 0)
            close(file);
    }
    closedir(folder);
}

static int wait_for_end(pid_t pid, const supervision *task, const companion *witness)
{
    const sigset_t awaited = awaited_signals();
    struct timespec pause = {.tv_nsec = FIRST_GLANCE_NS};
    int status = 0;
    siginfo_t info;

    while (waitpid(pid, &status, WNOHANG) == 0) {
        int number = sigtimedwait(&awaited, &info, &pause);

        if (number > 0 && number != SIGCHLD) {
            pass_signal_on(pid, &info, witness);
        } else if (number < 0) {
            task->glance(pid, task->context);
            if (pause.tv_nsec < LONGEST_GLANCE_NS)
                pause.tv_nsec += pause.tv_nsec / 4;
        }
    }

    /* What is still pending was meant for the program. */
    while (sigtimedwait(&awaited, &info, &(struct timespec){0}) > 0)
        continue;
    return status;
}

int supervise(int *wait_status, const supervision *task, error_text *error)
{
    const sigset_t awaited = awaited_signals();
    signal_settings settings;
    sigprocmask(SIG_BLOCK, &awaited, &settings.mask);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &settings.on_child);

    companion witness = companion_start("witness", bear_witness, NULL);
    pid_t pid = 0;
    int fault = start_program(&pid, task, &settings);
    if (fault == 0) {
        close_inherited();
        let_go_of(STDIN_FILENO);
        if (!task->tool_needs_output)
            let_go_of(STDOUT_FILENO);
        *wait_status = wait_for_end(pid, task, &witness);
    }

    companion_stop(&witness);
    sigprocmask(SIG_SETMASK, &settings.mask, NULL);

    /* Nor may a reader that has left change the exit status. */
    signal(SIGPIPE, SIG_IGN);
    if (fault != 0)
        return error_set(error, WGTUNE_ERROR_INPUT, "cannot run %s: %s", task->argv[0],
                         strerror(fault));
    return 0;
}

int supervise_end_alike(int wait_status)
{
    if (!WIFSIGNALED(wait_status))
        return WEXITSTATUS(wait_status);

    int number = WTERMSIG(wait_status);
    sigset_t none;
    sigemptyset(&none);
    fflush(NULL);

    /* The tool's core dump would replace the program's. */
    prctl(PR_SET_DUMPABLE, 0);
    signal(number, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, NULL);
    raise(number);
    return SIGNALLED_STATUS + number;
}
