/* Both ends of the socket to a worker. A message is a 32-bit length and then a packed record. */
#include "pipeline/compile/worker.h"

#include "model/lock.h"
#include "pipeline/system/child.h"
#include "pipeline/system/interrupt.h"

#include <errno.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#define MAX_MESSAGE_BYTES (256 * SC_MIB)
#define MAX_WORKER_MEMORY (4096 * (rlim_t)SC_MIB)
#define WORKER_STACK (100 * (rlim_t)SC_MIB)
enum { GRACE_S = 5 };

struct ScWorker {
    pid_t child;
    int socket;
};

static const char *worker_program;

void sc_worker_set_program(const char *program)
{
    worker_program = g_intern_string(program);
}

/* A deadline of 0 means the worker's side, which simply blocks. */
static bool transfer(int socket, uint8_t *data, size_t size, short direction, gint64 deadline)
{
    const int flags = deadline ? MSG_DONTWAIT : 0;
    while (size > 0) {
        const ssize_t count =
            direction == POLLOUT ? send(socket, data, size, flags | MSG_NOSIGNAL) : recv(socket, data, size, flags);
        if (count > 0) {
            data += count;
            size -= (size_t)count;
            continue;
        }
        struct pollfd watched[2] = {{socket, direction, 0}};
        if (count == 0 || (errno != EAGAIN && errno != EINTR) ||
            (deadline && !sc_child_poll(watched, 1, deadline, G_MAXINT)))
            return false;
    }
    return true;
}

static bool send_record(int socket, const void *record, gint64 deadline)
{
    uint32_t size = 0;
    g_autoptr(GByteArray) message = g_byte_array_set_size(g_byte_array_new(), sizeof size);
    sc_pack(record, message);
    size = message->len - (uint32_t)sizeof size;
    memcpy(message->data, &size, sizeof size);
    return transfer(socket, message->data, message->len, POLLOUT, deadline);
}

static void *receive_record(int socket, const ScRecordType *type, gint64 deadline)
{
    uint32_t size = 0;
    if (!transfer(socket, (uint8_t *)&size, sizeof size, POLLIN, deadline) || size > MAX_MESSAGE_BYTES)
        return NULL;
    g_autofree uint8_t *message = g_malloc(size);
    return transfer(socket, message, size, POLLIN, deadline) ? sc_unpack(type, message, size) : NULL;
}

ScWorker *sc_worker_new(void)
{
    return g_new0(ScWorker, 1);
}

static bool start(ScWorker *worker, GError **error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return sc_fail(error, "cannot start a worker: %s", g_strerror(errno));
    const ScCommandLine command = {.argv = (const char *const[]){worker_program, "worker", sc_build_id, NULL}};
    const pid_t child = sc_child_start(&command, (const int[]){ends[1], -1, STDERR_FILENO}, error);
    close(ends[1]);
    if (child < 0) {
        close(ends[0]);
        return false;
    }
    *worker = (ScWorker){child, ends[0]};
    return true;
}

static int stop(ScWorker *worker)
{
    const int status = sc_child_end(worker->child);
    close(worker->socket);
    worker->child = 0;
    return status;
}

void sc_worker_free(ScWorker *worker)
{
    if (worker->child)
        stop(worker);
    g_free(worker);
}

ScReply *sc_worker_ask(ScWorker *worker, const ScRequest *request, GError **error)
{
    if (!worker_program) {
        static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
        SC_HOLD(&lock);
        return sc_request_answer(request);
    }
    if (!worker->child && !start(worker, error))
        return NULL;
    const gint64 deadline = sc_deadline(request->timeout_s);
    ScReply *reply =
        send_record(worker->socket, request, deadline) ? receive_record(worker->socket, &ScReply_type, deadline) : NULL;
    if (reply)
        return reply;
    const bool is_late = g_get_monotonic_time() >= deadline;
    g_autofree char *ending = sc_child_describe(stop(worker));
    if (is_late)
        sc_fail(error, "the GLSL front end timed out after %g s", request->timeout_s);
    else
        sc_fail(error, "the GLSL front end %s", ending);
    return NULL;
}

/* glslang recurses on nested expressions, and a macro can expand without end. */
static void set_limits(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur < WORKER_STACK)
        setrlimit(RLIMIT_STACK, &(struct rlimit){MIN(WORKER_STACK, limit.rlim_max), limit.rlim_max});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
#ifndef SC_SANITIZED /* sanitizers reserve terabytes of address space */
    setrlimit(RLIMIT_AS, &(struct rlimit){MAX_WORKER_MEMORY, MAX_WORKER_MEMORY});
#endif
}

void sc_worker_serve(void)
{
    set_limits();
    for (;;) {
        g_autoptr(ScRequest) request = receive_record(STDIN_FILENO, &ScRequest_type, 0);
        if (!request || !request->source)
            return;
        /* If the parent is killed meanwhile, nobody else would end a hang. */
        alarm((unsigned)MIN(request->timeout_s, 1e6) + GRACE_S);
        g_autoptr(ScReply) reply = sc_request_answer(request);
        alarm(0);
        if (!send_record(STDIN_FILENO, reply, 0))
            return;
    }
}
