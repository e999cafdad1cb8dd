/* Both ends of the channel to a worker. A message is a 32-bit length and then its records: a request, or an answer for
 * each question. Each record is packed, behind its own length. */
#include "pipeline/02-compile/worker.h"

#include "base/files/files.h"
#include "base/platform/channel.h"
#include "base/platform/threads.h"
#include "base/records/share.h"

#define MAX_MESSAGE_BYTES (256 * SC_MIB)
/* glslang recurses on nested expressions, and a macro can expand without end. */
#define WORKER_STACK (100 * SC_MIB)
#define MAX_WORKER_MEMORY (4096 * SC_MIB)
enum { GRACE_S = 5 };

struct ScWorker {
    ScChannel *channel; /* NULL until the process is started */
};

static const char *worker_program;

void sc_worker_set_program(const char *program)
{
    worker_program = g_intern_string(program);
}

static void write_length(GByteArray *message, guint at)
{
    const uint32_t length = message->len - at - (uint32_t)sizeof length;
    memcpy(message->data + at, &length, sizeof length);
}

static GByteArray *message_of(const void *const *records, guint count)
{
    GByteArray *message = g_byte_array_set_size(g_byte_array_new(), sizeof(uint32_t));
    for (guint i = 0; i < count; i++) {
        const guint start = message->len;
        sc_pack(records[i], g_byte_array_set_size(message, start + (guint)sizeof(uint32_t)));
        write_length(message, start);
    }
    write_length(message, 0);
    return message;
}

/* The GBytes of exactly `count` records, or NULL. Each is a copy, as a record may be kept for long. */
static GPtrArray *records_in(const uint8_t *body, size_t left, guint count)
{
    g_autoptr(GPtrArray) records = g_ptr_array_new_full(count, (GDestroyNotify)g_bytes_unref);
    for (uint32_t length = 0; left >= sizeof length; body += sizeof length + length, left -= sizeof length + length) {
        memcpy(&length, body, sizeof length);
        if (length > left - sizeof length)
            return NULL;
        g_ptr_array_add(records, g_bytes_new(body + sizeof length, length));
    }
    return records->len == count ? g_steal_pointer(&records) : NULL;
}

static bool send_records(ScChannel *channel, const void *const *records, guint count, gint64 deadline)
{
    g_autoptr(GByteArray) message = message_of(records, count);
    return sc_channel_send(channel, message->data, message->len, deadline);
}

static GPtrArray *receive_records(ScChannel *channel, guint count, gint64 deadline)
{
    uint32_t size = 0;
    if (!sc_channel_receive(channel, &size, sizeof size, deadline) || size > MAX_MESSAGE_BYTES)
        return NULL;
    g_autofree uint8_t *body = g_malloc(size);
    return sc_channel_receive(channel, body, size, deadline) ? records_in(body, size, count) : NULL;
}

static GPtrArray *answer_here(const ScWorkerRequest *request)
{
    static ScMutex lock = SC_MUTEX_INIT;
    SC_HOLD(&lock);
    g_autoptr(GPtrArray) answers = sc_worker_request_answer(request);
    GPtrArray *packed = g_ptr_array_new_full(answers->len, (GDestroyNotify)g_bytes_unref);
    SC_EACH (const void, answer, answers)
        g_ptr_array_add(packed, sc_pack_bytes(answer));
    return packed;
}

ScWorker *sc_worker_new(void)
{
    return g_new0(ScWorker, 1);
}

void sc_worker_free(ScWorker *worker)
{
    if (worker->channel)
        g_free(sc_channel_stop(worker->channel));
    g_free(worker);
}

GPtrArray *sc_worker_ask(ScWorker *worker, const ScWorkerRequest *request, GError **error)
{
    if (!worker_program)
        return answer_here(request);
    if (!worker->channel)
        worker->channel = sc_channel_start((const char *const[]){worker_program, "worker", sc_build_id, NULL}, error);
    if (!worker->channel)
        return NULL;
    const gint64 deadline = sc_deadline(request->timeout_s);
    GPtrArray *answers = send_records(worker->channel, (const void *const[]){request}, 1, deadline)
                             ? receive_records(worker->channel, request->questions->len, deadline)
                             : NULL;
    if (answers)
        return answers;
    const bool is_late = g_get_monotonic_time() >= deadline;
    g_autofree char *ending = sc_channel_stop(g_steal_pointer(&worker->channel));
    if (is_late)
        sc_fail(error, "the GLSL front end timed out after %g s", request->timeout_s);
    else
        sc_fail(error, "the GLSL front end %s", ending);
    return NULL;
}

void sc_worker_serve(void)
{
    sc_process_set_limits(WORKER_STACK, MAX_WORKER_MEMORY);
    ScChannel *parent = sc_channel_to_parent();
    for (;;) {
        g_autoptr(GPtrArray) packed = receive_records(parent, 1, 0);
        g_autoptr(ScWorkerRequest) request = packed ? sc_unpack_frozen(&ScWorkerRequest_type, packed->pdata[0]) : NULL;
        if (!request || !request->source)
            return;
        /* If the parent is killed meanwhile, nobody else would end a hang. */
        sc_process_set_watchdog((unsigned)MIN(request->timeout_s, 1e6) + GRACE_S);
        g_autoptr(GPtrArray) answers = sc_worker_request_answer(request);
        sc_process_set_watchdog(0);
        if (!send_records(parent, (const void *const *)answers->pdata, answers->len, 0))
            return;
    }
}
