/* Answers a batch of jobs: each distinct question once, from the cache where it can. */
#include "base/files/files.h"
#include "base/platform/interrupt.h"
#include "base/platform/threads.h"
#include "base/records/pool.h"
#include "base/records/share.h"
#include "pipeline/02-compile/engine.h"
#include "pipeline/02-compile/share_loops.h"
#include "pipeline/02-compile/worker.h"

/* Starting a worker takes as long as this many shaders do. */
enum { SHADERS_PER_WORKER = 24, PROGRESS_US = 100000 };

#define DAMAGED_ANSWER "the GLSL front end gave a damaged answer"

// clang-format off
SC_DEFINE_RECORD(ScJob,
    SC_RECORD(ScJob, source, ScSource, SC_PLAIN),
    SC_TEXT(ScJob, key, SC_PLAIN),
    SC_TEXTS(ScJob, cores, SC_PLAIN),
    SC_BOOL(ScJob, is_estimated, SC_PLAIN),
    SC_BOOL(ScJob, is_brief, SC_PLAIN),
    SC_BOOL(ScJob, is_transient, SC_PLAIN),
    SC_BOOL(ScJob, inspect, SC_PLAIN),
    SC_TEXT(ScJob, listing_core, SC_PLAIN),
    SC_TEXTS(ScJob, table_cores, SC_PLAIN),
    SC_RECORDS(ScJob, tables, ScLineTable, SC_PLAIN),
    SC_RECORDS(ScJob, results, ScResult, SC_PLAIN),
    SC_RECORD(ScJob, inspection, ScInspection, SC_PLAIN),
    SC_RECORD(ScJob, listing, ScListing, SC_PLAIN));
// clang-format on

/* A topic on one core, with the digest of that and of the compiler which answers it. */
typedef struct {
    ScTopic topic;
    const char *core;
    ScCacheKey key;
} Subject;

typedef struct {
    ScCacheKey key;
    ScTopic topic;
    const ScSource *source;
    const char *core;
    bool is_transient;
    void *answer;
} Question;

typedef struct {
    ScEngine *engine;
    GArray *subjects;
    GHashTable *questions;  /* a set, by key */
    GPtrArray *asked;       /* every job's questions in turn */
    GPtrArray *groups;      /* GPtrArray of the questions about one source */
    GHashTable *by_source;  /* source key -> its group */
    GPtrArray *for_malioc;  /* Question */
    GPtrArray *for_workers; /* the groups that have questions left for them */
    ScRecordPool *answers;
    ScMutex lock; /* of the engine's idle workers and counts, and of the progress line */
    bool shows_progress;
    guint done;
    gint64 shown_at;
} Batch;

static guint question_hash(const void *question)
{
    return (guint)sc_cache_key_hash(&((const Question *)question)->key);
}

static gboolean question_equal(const void *a, const void *b)
{
    return memcmp(&((const Question *)a)->key, &((const Question *)b)->key, sizeof(ScCacheKey)) == 0;
}

static void question_free(void *question)
{
    sc_unref(((Question *)question)->answer);
    g_free(question);
}

static GPtrArray *group_of(Batch *batch, const ScJob *job)
{
    GPtrArray *group = g_hash_table_lookup(batch->by_source, job->key);
    if (!group) {
        group = g_ptr_array_new();
        g_ptr_array_add(batch->groups, group);
        g_hash_table_insert(batch->by_source, job->key, group);
    }
    return group;
}

static const ScCacheKey *subject_key(const Batch *batch, ScTopic topic, const char *core)
{
    for (guint i = 0; i < batch->subjects->len; i++) {
        const Subject *subject = &g_array_index(batch->subjects, Subject, i);
        if (subject->topic == topic && strcmp(subject->core, core) == 0)
            return &subject->key;
    }
    const ScMalioc *malioc = topic == SC_TOPIC_REPORT ? batch->engine->malioc : NULL;
    ScMaliocCore *known = malioc ? sc_malioc_core(malioc, core) : NULL;
    if (known && !known->identity)
        sc_malioc_describe(malioc, known);
    const Subject subject = {topic, core,
                             sc_cache_key(sc_build_id, batch->engine->front_end, sc_topic_words[topic], core,
                                          malioc ? malioc->identity : NULL, known ? known->identity : NULL, NULL)};
    g_array_append_val(batch->subjects, subject);
    return &g_array_index(batch->subjects, Subject, batch->subjects->len - 1).key;
}

/* A job whose questions are being put. */
typedef struct {
    Batch *batch;
    const ScJob *job;
    ScCacheKey source_key;
    GPtrArray *group;
} Asker;

static void ask(const Asker *asker, ScTopic topic, const char *core)
{
    const Batch *batch = asker->batch;
    const Question wanted = {.key = sc_cache_key_within(asker->source_key, subject_key(batch, topic, core)),
                             .topic = topic,
                             .source = asker->job->source,
                             .core = core,
                             .is_transient = asker->job->is_transient && topic != SC_TOPIC_REPORT};
    Question *question = g_hash_table_lookup(batch->questions, &wanted);
    if (!question) {
        question = g_memdup2(&wanted, sizeof wanted);
        g_hash_table_add(batch->questions, question);
        g_ptr_array_add(asker->group, question);
    }
    g_ptr_array_add(batch->asked, question);
}

/* In the order that hand_out() expects. */
static void ask_all(Batch *batch, ScJob *job)
{
    if (!job->key)
        job->key = sc_source_key(job->source);
    const Asker asker = {batch, job, sc_cache_key_from_hex(job->key), group_of(batch, job)};
    const ScTopic cost = batch->engine->malioc && !job->is_estimated ? SC_TOPIC_REPORT
                         : job->is_brief                             ? SC_TOPIC_BRIEF_ESTIMATE
                                                                     : SC_TOPIC_ESTIMATE;
    const bool shares_loops = cost == SC_TOPIC_REPORT && job->cores->len > 0 && sc_source_may_loop(job->source);
    SC_EACH (const char, core, job->cores) {
        ask(&asker, cost, core);
        if (shares_loops)
            ask(&asker, SC_TOPIC_LOOPS, core);
    }
    if (job->listing_core)
        ask(&asker, SC_TOPIC_LISTING, job->listing_core);
    SC_EACH (const char, core, job->table_cores)
        ask(&asker, SC_TOPIC_TABLE, core);
    if (job->inspect)
        ask(&asker, SC_TOPIC_INSPECTION, "");
}

static void look_up(void *group, void *context)
{
    const Batch *batch = context;
    SC_EACH (Question, question, (GPtrArray *)group) {
        g_autoptr(GBytes) packed = sc_cache_get_bytes(batch->engine->cache, &question->key);
        question->answer =
            packed ? sc_record_pool_unpack(batch->answers, sc_answer_type(question->topic), packed) : NULL;
    }
}

/* Leaves in the group only what the workers are to answer. */
static void queue_unanswered(const Batch *batch, GPtrArray *group)
{
    ScEngine *engine = batch->engine;
    guint left = 0;
    SC_EACH (Question, question, group) {
        const ScTopic topic = question->topic;
        if (engine->malioc ? topic == SC_TOPIC_REPORT : topic == SC_TOPIC_ESTIMATE || topic == SC_TOPIC_BRIEF_ESTIMATE)
            ++*(question->answer ? &engine->reused : &engine->compiled);
        if (!question->answer && topic == SC_TOPIC_REPORT)
            g_ptr_array_add(batch->for_malioc, question);
        else if (!question->answer)
            group->pdata[left++] = question;
    }
    g_ptr_array_set_size(group, (int)left);
    if (left > 0)
        g_ptr_array_add(batch->for_workers, group);
}

static void advance(Batch *batch)
{
    if (!batch->shows_progress)
        return;
    SC_HOLD(&batch->lock);
    batch->done++;
    if (g_get_monotonic_time() - batch->shown_at < PROGRESS_US)
        return;
    batch->shown_at = g_get_monotonic_time();
    fprintf(stderr, "\rCompiling %u of %u", batch->done, batch->for_malioc->len + batch->for_workers->len);
    fflush(stderr);
}

static ScWorker *take_worker(Batch *batch)
{
    SC_HOLD(&batch->lock);
    GPtrArray *idle = batch->engine->idle_workers;
    return idle->len > 0 ? g_ptr_array_steal_index(idle, idle->len - 1) : sc_worker_new();
}

static void return_worker(Batch *batch, ScWorker *worker)
{
    SC_HOLD(&batch->lock);
    g_ptr_array_add(batch->engine->idle_workers, worker);
}

static void count_failure(Batch *batch)
{
    SC_HOLD(&batch->lock);
    batch->engine->failures++;
}

static void count_as_reused(Batch *batch)
{
    SC_HOLD(&batch->lock);
    batch->engine->compiled--;
    batch->engine->reused++;
}

static void fail(Batch *batch, Question *question, const char *reason)
{
    g_autoptr(ScResult) failure = SC_NEW(ScResult);
    sc_result_refuse(failure, SC_STATUS_FAILED, "%s", reason);
    question->answer = sc_refusal_as_answer(question->topic, failure);
    count_failure(batch);
}

/* `origin` is the cache's entry that the answer was read from, or NULL. */
static void keep_packed(Batch *batch, Question *question, GBytes *packed, const ScCacheKey *origin)
{
    question->answer = sc_record_pool_unpack(batch->answers, sc_answer_type(question->topic), packed);
    if (!question->answer)
        fail(batch, question, DAMAGED_ANSWER);
    else if (!question->is_transient)
        sc_cache_put_bytes(batch->engine->cache, &question->key, packed, origin);
}

static void keep_result(Batch *batch, Question *question, const ScResult *result, const ScCacheKey *origin)
{
    g_autoptr(GBytes) packed = sc_pack_bytes(result);
    keep_packed(batch, question, packed, origin);
}

static ScWorkerRequest *request_about(const Batch *batch, const ScSource *source)
{
    ScWorkerRequest *request = SC_NEW(ScWorkerRequest);
    request->source = sc_ref(source);
    request->timeout_s = batch->engine->timeout_s;
    return request;
}

static GPtrArray *ask_a_worker(Batch *batch, const ScWorkerRequest *request, GError **error)
{
    ScWorker *worker = take_worker(batch);
    GPtrArray *answers = sc_worker_ask(worker, request, error);
    return_worker(batch, worker);
    return answers;
}

/* The SPIR-V that malioc gets for a language that it does not take. Without any, the question has its answer. */
static ScSource *translate(Batch *batch, Question *question)
{
    g_autoptr(ScWorkerRequest) request = request_about(batch, question->source);
    sc_worker_request_add(request, SC_TOPIC_TRANSLATION, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) answers = ask_a_worker(batch, request, &error);
    g_autoptr(ScTranslation) translation = answers ? sc_unpack_frozen(&ScTranslation_type, answers->pdata[0]) : NULL;
    if (!translation)
        fail(batch, question, error ? error->message : DAMAGED_ANSWER);
    else if (!translation->spirv)
        keep_result(batch, question, translation->refusal, NULL);
    return translation ? sc_ref(translation->spirv) : NULL;
}

static void compile_with_malioc(Batch *batch, Question *question, const ScMaliocCore *core)
{
    const ScEngine *engine = batch->engine;
    g_autoptr(ScSource) source =
        sc_language_is_translated(question->source->language) ? translate(batch, question) : sc_ref(question->source);
    if (!source)
        return;
    const ScMaliocAnswer answer = sc_malioc_compile(engine->malioc, engine->cache, source, core);
    g_autoptr(ScResult) result = answer.result;
    if (result->status == SC_STATUS_FAILED)
        count_failure(batch);
    if (!answer.has_report) {
        question->answer = g_steal_pointer(&result);
        return;
    }
    keep_result(batch, question, result, &answer.report_key);
    if (answer.is_from_cache)
        count_as_reused(batch);
    else /* A compile takes far longer than a write, and a sweep that is killed resumes from here. */
        sc_cache_flush(engine->cache);
}

static void ask_malioc(void *item, void *context)
{
    Question *question = item;
    Batch *batch = context;
    const ScMaliocCore *core = sc_malioc_core(batch->engine->malioc, question->core);
    if (core) {
        compile_with_malioc(batch, question, core);
    } else {
        question->answer = SC_NEW(ScResult);
        sc_result_decline(question->answer, "this malioc has no core %s", question->core);
    }
    advance(batch);
}

static void ask_worker(void *item, void *context)
{
    const GPtrArray *questions = item;
    g_autoptr(ScWorkerRequest) request = request_about(context, ((const Question *)questions->pdata[0])->source);
    SC_EACH (const Question, question, questions)
        sc_worker_request_add(request, question->topic, question->core);
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) answers = ask_a_worker(context, request, &error);
    for (guint i = 0; i < questions->len; i++) {
        if (answers)
            keep_packed(context, questions->pdata[i], answers->pdata[i], NULL);
        else
            fail(context, questions->pdata[i], error->message);
    }
    advance(context);
}

static guint count_idle_workers(Batch *batch)
{
    SC_HOLD(&batch->lock);
    return batch->engine->idle_workers->len;
}

static int compare_groups(const void *a, const void *b)
{
    const Question *first = (*(const GPtrArray *const *)a)->pdata[0];
    const Question *second = (*(const GPtrArray *const *)b)->pdata[0];
    return memcmp(&first->key, &second->key, sizeof(ScCacheKey));
}

static void *run_workers(void *context)
{
    Batch *batch = context;
    /* In the order of their keys, answers fill the cache's pages one by one, and few pages are written twice. */
    g_ptr_array_sort(batch->for_workers, compare_groups);
    const guint idle = count_idle_workers(batch);
    const guint worthwhile = MAX(idle, batch->for_workers->len / SHADERS_PER_WORKER + 1);
    sc_parallel_each(batch->for_workers, MIN(worthwhile, batch->engine->threads), ask_worker, context);
    return NULL;
}

static void answer_the_rest(Batch *batch)
{
    ScEngine *engine = batch->engine;
    sc_interrupt_hold();
    sc_cache_flush(engine->cache);
    /* The workers' share is small beside malioc's, so they run alongside and take none of its slots. */
    GThread *alongside = batch->for_malioc->len > 0 ? g_thread_try_new(NULL, run_workers, batch, NULL) : NULL;
    sc_parallel_each(batch->for_malioc, engine->jobs, ask_malioc, batch);
    if (alongside)
        g_thread_join(alongside);
    else
        run_workers(batch);
    if (batch->done > 0)
        fputs("\r\033[K", stderr);
    fflush(stderr);
    sc_cache_flush(engine->cache);
    if (sc_interrupted())
        g_ptr_array_set_size(engine->idle_workers, 0);
    sc_interrupt_release();
}

static void hand_out(const Batch *batch, const GPtrArray *jobs)
{
    const Question *const *next = (const Question *const *)batch->asked->pdata;
    const Question *const *const end = next + batch->asked->len;
    SC_EACH (ScJob, job, jobs) {
        g_ptr_array_set_size(job->results, 0);
        g_ptr_array_set_size(job->tables, 0);
        g_clear_pointer(&job->inspection, sc_unref);
        g_clear_pointer(&job->listing, sc_unref);
        const ScResult *listed = NULL;
        SC_EACH (const char, core, job->cores) {
            const ScResult *answer = (*next++)->answer;
            const bool has_loops = next < end && (*next)->topic == SC_TOPIC_LOOPS;
            ScResult *result = has_loops ? sc_share_among_loops(answer, (*next++)->answer) : sc_ref(answer);
            g_ptr_array_add(job->results, result);
            listed = batch->engine->malioc && !job->is_estimated && g_strcmp0(core, job->listing_core) == 0 ? result
                                                                                                            : listed;
        }
        const ScListing *listing = job->listing_core ? (*next++)->answer : NULL;
        if (listing && listing->core)
            job->listing = listed ? sc_share_among_lines(listed, listing) : sc_ref(listing);
        for (guint i = 0; i < job->table_cores->len; i++)
            g_ptr_array_add(job->tables, sc_ref((*next++)->answer));
        if (job->inspect)
            job->inspection = sc_ref((*next++)->answer);
    }
}

bool sc_engine_run(ScEngine *engine, GPtrArray *jobs, GError **error)
{
    g_autoptr(GHashTable) questions = g_hash_table_new_full(question_hash, question_equal, question_free, NULL);
    g_autoptr(GArray) subjects = g_array_new(FALSE, FALSE, sizeof(Subject));
    g_autoptr(GPtrArray) asked = g_ptr_array_sized_new(jobs->len + 1);
    g_autoptr(GPtrArray) for_malioc = g_ptr_array_new();
    g_autoptr(GPtrArray) for_workers = g_ptr_array_new();
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_source = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(ScRecordPool) answers = sc_record_pool_new();
    Batch batch = {.engine = engine,
                   .answers = answers,
                   .subjects = subjects,
                   .questions = questions,
                   .asked = asked,
                   .for_malioc = for_malioc,
                   .for_workers = for_workers,
                   .groups = groups,
                   .by_source = by_source,
                   .shows_progress = sc_stream_is_terminal(stderr) && g_strcmp0(g_getenv("TERM"), "dumb") != 0};
    SC_EACH (ScJob, job, jobs)
        ask_all(&batch, job);
    sc_parallel_each(groups, sc_engine_threads_for(engine, groups), look_up, &batch);
    SC_EACH (GPtrArray, group, groups)
        queue_unanswered(&batch, group);
    sc_mutex_init(&batch.lock);
    answer_the_rest(&batch);
    sc_mutex_clear(&batch.lock);
    if (sc_interrupted())
        return sc_fail(error, "interrupted");
    hand_out(&batch, jobs);
    return true;
}
