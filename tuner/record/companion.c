/* Starts and ends companion processes. */
#include "record/companion.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static void become_companion(const char *name, int socket)
{
    prctl(PR_SET_NAME, name);
    memset(program_invocation_name, ' ', strlen(program_invocation_name));
    dup2(socket, STDIN_FILENO);
    closefrom(STDIN_FILENO + 1);
}

companion companion_start(const char *name, void (*serve)(int socket, const char *text),
                          const char *text)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return (companion){0};

    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);

    pid_t pid = fork();
    if (pid == 0) {
        become_companion(name, ends[1]);
        serve(STDIN_FILENO, text);
        _exit(EXIT_SUCCESS);
    }

    sigprocmask(SIG_SETMASK, &before, NULL);
    close(ends[1]);
    if (pid > 0)
        return (companion){pid, ends[0]};

    close(ends[0]);
    return (companion){0};
}

void companion_stop(companion *helper)
{
    if (helper->pid == 0)
        return;

    shutdown(helper->socket, SHUT_RDWR);
    close(helper->socket);
    while (waitpid(helper->pid, NULL, 0) < 0 && errno == EINTR)
        continue;
    *helper = (companion){0};
}
