/* Everything that needs a shader's graph runs in a worker process: this program again, as `shadercost worker`.
 * A crash or a hang in the front end then costs one result. A worker serves many shaders, as glslang starts slowly. */
#pragma once

#include "shadercost/engine.h"

/* What can be asked about a source, with the record that answers it. The first five are asked of a core. */
typedef enum {
    SC_TOPIC_ESTIMATE,       /* ScResult */
    SC_TOPIC_BRIEF_ESTIMATE, /* ScResult; see `is_brief` in ScJob */
    SC_TOPIC_LISTING,        /* ScListing, whose `core` is NULL if there is none to give */
    SC_TOPIC_TABLE,          /* ScLineTable */
    SC_TOPIC_LOOPS,          /* ScUnrollings */
    SC_TOPIC_INSPECTION,     /* ScInspection */
    SC_TOPIC_TRANSLATION,    /* ScTranslation; it is asked alone */
    SC_TOPIC_REPORT,         /* ScResult, from malioc and not from a worker */
} ScTopic;
extern const char *const sc_topic_words[];
const ScRecordType *sc_answer_type(ScTopic topic);

typedef struct {
    ScTopic topic;
    char *core;
} ScWorkerQuestion;
SC_DECLARE_RECORD(ScWorkerQuestion)

typedef struct {
    ScSource *source;
    GPtrArray *questions; /* ScWorkerQuestion */
    double timeout_s;
} ScWorkerRequest;
SC_DECLARE_RECORD(ScWorkerRequest)

typedef struct {
    GPtrArray *results; /* ScResult, from sc_estimator_cost_unrollings(); or one that says why there are none */
} ScUnrollings;
SC_DECLARE_RECORD(ScUnrollings)

typedef struct {
    ScSource *spirv;   /* for malioc */
    ScResult *refusal; /* if there is none */
} ScTranslation;
SC_DECLARE_RECORD(ScTranslation)

/* answer.c: */

void sc_worker_request_add(ScWorkerRequest *request, ScTopic topic, const char *core);

/* The work itself, in this process. Gives a record for each question. */
GPtrArray *sc_worker_request_answer(const ScWorkerRequest *request);

/* The answer about a source that could not be read. */
void *sc_refusal_as_answer(ScTopic topic, const ScResult *refusal);

/* worker.c: */

typedef struct ScWorker ScWorker;

/* Its process starts with the first request. */
ScWorker *sc_worker_new(void);
void sc_worker_free(ScWorker *worker);

/* A GBytes for each question, with its answer packed as the cache keeps it. NULL if the process crashed or hung; the
 * next request starts another. */
GPtrArray *sc_worker_ask(ScWorker *worker, const ScWorkerRequest *request, GError **error);

/* Names the program that workers run. Until then, as in a unit test, requests are answered in this process. */
void sc_worker_set_program(const char *program);

/* The worker's side: answers requests on stdin until it closes. */
void sc_worker_serve(void);
