/* Threads turn batches of the records into text, and whichever finishes one writes those that are next in order. */
#include "base/records/json_lines.h"

#include "base/files/files.h"
#include "base/platform/threads.h"

#include <errno.h>

enum { ITEMS_IN_BATCH = 64, USUAL_BATCH_BYTES = 100000, BATCHES_PER_WRITEBACK = 16, MOST_THREADS = 4 };

/* Some of a list's records, for one thread to turn into text. */
typedef struct {
    guint first;
    GString *text; /* from when it is ready until it is written */
} Batch;

typedef struct {
    const GPtrArray *records;
    const char *line_break;
    FILE *stream;
    GPtrArray *batches;
    ScMutex lock;  /* of the stream, the batches' texts and what follows */
    guint written; /* batches */
    int failure;   /* the errno of the first write that failed, on whichever thread */
} Producer;

static void write_ready_batches(Producer *producer)
{
    for (; producer->written < producer->batches->len; producer->written++) {
        Batch *batch = producer->batches->pdata[producer->written];
        g_autoptr(GString) text = g_steal_pointer(&batch->text);
        if (!text)
            return;
        sc_produce_string(text, producer->stream);
        if (!producer->failure && ferror(producer->stream))
            producer->failure = errno;
        if (producer->written % BATCHES_PER_WRITEBACK == BATCHES_PER_WRITEBACK - 1)
            sc_stream_start_writeback(producer->stream);
    }
}

static void produce_batch(void *item, void *context)
{
    Batch *batch = item;
    Producer *producer = context;
    GString *text = g_string_sized_new(USUAL_BATCH_BYTES);
    for (guint i = batch->first; i < MIN(batch->first + ITEMS_IN_BATCH, producer->records->len); i++) {
        g_string_append(i > 0 ? g_string_append_c(text, ',') : text, producer->line_break);
        sc_json_write_compact(producer->records->pdata[i], text);
    }
    SC_HOLD(&producer->lock);
    batch->text = text;
    write_ready_batches(producer);
}

void sc_json_produce_lines(const GPtrArray *records, const char *line_break, FILE *stream)
{
    g_autoptr(GPtrArray) batches = g_ptr_array_new_with_free_func(g_free);
    for (guint first = 0; first < records->len; first += ITEMS_IN_BATCH)
        g_ptr_array_add(batches, g_memdup2(&(Batch){first, NULL}, sizeof(Batch)));
    Producer producer = {records, line_break, stream, batches, .written = 0};
    sc_mutex_init(&producer.lock);
    sc_parallel_each(batches, MIN(g_get_num_processors(), MOST_THREADS), produce_batch, &producer);
    /* An interrupt leaves some, and the file must be whole. */
    while (producer.written < batches->len)
        produce_batch(batches->pdata[producer.written], &producer);
    sc_mutex_clear(&producer.lock);
    if (producer.failure)
        errno = producer.failure;
}
