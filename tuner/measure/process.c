/* Starts, feeds and ends child processes. */
#include "measure/process.h"

#include "layer/environment.h"
#include "measure/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* In a child, the user's standard error. */
static int user_errors = -1;

void process_show_log(void)
{
    dup2(user_errors, STDERR_FILENO);
}

static void become_child(pid_t parent, int log)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(EXIT_FAILURE);

    /* A group of its own, so that stopping it also stops the linkers that a driver runs. */
    setpgid(0, 0);
    signal(SIGINT, SIG_DFL);
    signal(SIGTERM, SIG_DFL);
    signal(SIGHUP, SIG_DFL);
    signal(SIGTTOU, SIG_IGN);

    /* Under wgtune's own layer, `auto` would be the stored size rather than the driver's. */
    setenv(LAYER_OFF_VARIABLE, "1", 1);

    /* Crashes are routine here, and a core dump of the buffers would take long. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});

    user_errors = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
    if (!getenv("WGTUNE_DEBUG"))
        dup2(log, STDERR_FILENO);
}

int process_start(process *out, process_main *serve, void *context, error_text *error)
{
    int ends[2] = {-1, -1};
    int log = memfd_create("wgtune-log", MFD_CLOEXEC);
    bool connected = log >= 0 && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0;
    pid_t parent = getpid();
    pid_t pid = connected ? fork() : -1;

    if (pid == 0) {
        close(ends[0]);
        become_child(parent, log);
        serve(ends[1], context);
        _exit(EXIT_SUCCESS);
    }
    if (pid > 0) {
        close(ends[1]);
        *out = (process){pid, ends[0], log};
        return 0;
    }

    error_write(error, "cannot start a worker process: %s", strerror(errno));
    for (int i = 0; connected && i < 2; i++)
        close(ends[i]);
    if (log >= 0)
        close(log);
    return WGTUNE_ERROR_SYSTEM;
}

/* Adds the last line that the child printed, which is often the driver's reason. */
static void describe_end(error_text *cause, int status, int log)
{
    char tail[240] = "";
    off_t size_bytes = lseek(log, 0, SEEK_END);
    off_t wanted = sizeof tail - 1;
    ssize_t length =
        pread(log, tail, (size_t)wanted, size_bytes > wanted ? size_bytes - wanted : 0);

    while (length > 0 && tail[length - 1] == '\n')
        tail[--length] = '\0';

    const char *newline = strrchr(tail, '\n');
    error_write(cause, "%s%s", length > 0 ? ": " : "", newline ? newline + 1 : tail);
    if (WIFSIGNALED(status))
        error_prepend(cause, "the worker died (%s)", strsignal(WTERMSIG(status)));
    else
        error_prepend(cause, "the worker died (exit status %d)", WEXITSTATUS(status));
}

void process_stop(process *child, error_text *cause)
{
    if (child->pid == 0)
        return;

    kill(child->pid, SIGKILL);
    kill(-child->pid, SIGKILL);

    int status = 0;
    while (waitpid(child->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    if (cause)
        describe_end(cause, status, child->log);

    close(child->socket);
    close(child->log);
    *child = (process){0};
}

bool process_send(int socket, const void *message, size_t size_bytes)
{
    for (size_t done = 0; done < size_bytes;) {
        ssize_t sent = send(socket, (const char *)message + done, size_bytes - done, MSG_NOSIGNAL);

        if (sent < 0 && errno != EINTR)
            return false;
        done += sent > 0 ? (size_t)sent : 0;
    }
    return true;
}

message_result process_receive(void *message, int socket, size_t size_bytes, double timeout_s)
{
    double deadline_s = clock_now_s() + timeout_s;

    for (size_t done = 0; done < size_bytes;) {
        double left_ms = fmin(fmax(ceil((deadline_s - clock_now_s()) * 1e3), 0), INT_MAX);
        int ready = poll(&(struct pollfd){socket, POLLIN, 0}, 1, timeout_s > 0 ? (int)left_ms : -1);
        if (ready == 0)
            return MESSAGE_TIMED_OUT;

        ssize_t got = ready > 0 ? read(socket, (char *)message + done, size_bytes - done) : -1;
        if (got == 0 || (got < 0 && errno != EINTR))
            return MESSAGE_CLOSED;
        done += got > 0 ? (size_t)got : 0;
    }
    return MESSAGE_RECEIVED;
}

typedef struct {
    process_task *task;
    void *context;
    void *result;
    size_t size_bytes;
} call;

typedef struct {
    int code;
    error_text error;
} call_end;

static void serve_call(int socket, void *context)
{
    const call *c = context;
    call_end end = {0};

    end.code = c->task(c->result, c->context, &end.error);
    process_send(socket, &end, sizeof end);
    process_send(socket, c->result, c->size_bytes);
}

int process_call(void *result, size_t size_bytes, process_task *task, void *context,
                 double timeout_s, error_text *error)
{
    process child;
    int code = process_start(&child, serve_call, &(call){task, context, result, size_bytes}, error);
    if (code != 0)
        return code;

    call_end end;
    message_result got = process_receive(&end, child.socket, sizeof end, timeout_s);
    if (got == MESSAGE_RECEIVED)
        got = process_receive(result, child.socket, size_bytes, timeout_s);
    process_stop(&child, got == MESSAGE_CLOSED ? error : NULL);

    if (got == MESSAGE_CLOSED)
        return WGTUNE_ERROR_OPENCL;
    if (got == MESSAGE_TIMED_OUT)
        return error_set(error, WGTUNE_ERROR_OPENCL, "the driver gave no answer in %g s",
                         timeout_s);
    return end.code == 0 ? 0 : error_set(error, end.code, "%s", end.error.message);
}
