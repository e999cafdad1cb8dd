/* Tries each thing that a sweep needs, and says how it went. */
#include "base/files/files.h"
#include "pipeline/02-compile/engine.h"
#include "pipeline/10-report/terminal/terminal.h"
#include "pipeline/cli/cli.h"

typedef enum { FINE, NOTE, PROBLEM } Health;

typedef struct {
    ScTable *table;
    bool has_problem;
} Checkup;

static void say(Checkup *checkup, Health health, const char *subject, const char *format, ...) G_GNUC_PRINTF(4, 5);
static void say(Checkup *checkup, Health health, const char *subject, const char *format, ...)
{
    static const char *const words[] = {"ok", "note", "problem"};
    static const ScColour colours[] = {SC_COLOUR_GREEN, SC_COLOUR_YELLOW, SC_COLOUR_RED};
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    sc_table_cell(checkup->table, colours[health], "%s", words[health]);
    sc_table_cell(checkup->table, SC_COLOUR_BOLD, "%s", subject);
    sc_table_cell(checkup->table, SC_COLOUR_PLAIN, "%s", text);
    checkup->has_problem |= health == PROBLEM;
}

static void check_compile(Checkup *checkup, const ScConfig *config, ScEngine *engine)
{
    g_autoptr(GPtrArray) jobs = sc_records_new();
    ScJob *job = SC_NEW(ScJob);
    g_ptr_array_add(jobs, job);
    job->source =
        sc_source_from_text("#version 100\nvarying mediump vec4 tint;\nvoid main() { gl_FragColor = tint * tint; }\n",
                            SC_STAGE_FRAGMENT, SC_API_OPENGLES);
    SC_EACH (const ScTarget, target, config->targets)
        sc_texts_add(job->cores, target->core);
    /* An answer from the cache would prove nothing. */
    ScCache *cache = g_steal_pointer(&engine->cache);
    sc_engine_run(engine, jobs, NULL);
    engine->cache = cache;
    for (guint i = 0; i < job->results->len; i++) {
        const ScResult *result = job->results->pdata[i];
        say(checkup, result->status == SC_STATUS_OK ? FINE : PROBLEM, "core", "%s: %s",
            (const char *)job->cores->pdata[i], result->reason ? result->reason : "a test shader compiles");
    }
}

static void check_cache(Checkup *checkup, const ScConfig *config)
{
    g_autofree char *folder = sc_config_cache_folder(config);
    g_autofree char *path = sc_cache_path(folder);
    if (config->cache_mb == 0)
        say(checkup, NOTE, "cache", "turned off");
    else if (sc_file_is_writable(folder) && sc_file_is_writable(path))
        say(checkup, FINE, "cache", "%s", folder);
    else
        say(checkup, NOTE, "cache", "%s cannot be written, so every run compiles everything; use --cache-dir", folder);
}

static void check_shaders(Checkup *checkup, const ScConfig *config, ScTree *tree, ScEngine *engine)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(ScPlan) plan = sc_cli_check_roots(config, tree, &error)
                                 ? sc_discover(config, tree, NULL, sc_engine_cache(engine), &error)
                                 : NULL;
    if (!plan) {
        say(checkup, PROBLEM, "shaders", "%s", error->message);
        return;
    }
    sc_cli_note_idle_overrides(config, plan);
    guint files = 0;
    SC_EACH (const ScCompileInput, input, plan->inputs) {
        files += input->is_listed;
        if (input->is_listed && input->refusal && input->refusal->status != SC_STATUS_UNSUPPORTED)
            say(checkup, PROBLEM, "shaders", "%s: %s", input->shader, input->refusal->reason);
    }
    say(checkup, files ? FINE : PROBLEM, "tree", "%u found, in %u permutations; %u files skipped", files,
        plan->inputs->len, plan->skipped->len);
}

static void check_project(Checkup *checkup)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(ScTree) tree = sc_tree_new();
    g_autoptr(ScConfig) config = sc_cli_config(tree, &error);
    if (!config) {
        say(checkup, PROBLEM, "config", "%s", error->message);
        return;
    }
    say(checkup, config->path ? FINE : NOTE, "config", "%s",
        config->path ? config->path : "none here or above; `shadercost init` writes one");
    sc_cli_default_targets(config);
    g_autoptr(ScEngine) engine = sc_engine_new(config, &error);
    if (!engine) {
        say(checkup, PROBLEM, "compiler", "%s", error->message);
        return;
    }
    if (engine->malioc)
        say(checkup, FINE, "compiler", "malioc %s at %s, with %u cores", engine->malioc->version,
            engine->malioc->program, engine->malioc->cores->len);
    else if (config->compiler == SC_USE_ESTIMATE)
        say(checkup, NOTE, "compiler",
            "the estimator, as `compiler: estimate` or --compiler asks; for malioc's numbers, make that `malioc`");
    else
        say(checkup, NOTE, "compiler",
            "the estimator; for malioc's numbers install Arm Performance Studio, and set $MALIOC or --malioc");
    check_compile(checkup, config, engine);
    check_cache(checkup, config);
    if (config->path)
        check_shaders(checkup, config, tree, engine);

    g_autoptr(ScResults) results = sc_cli_sweep_without_compiling(config, tree, NULL, &error);
    const bool is_loaded = results != NULL;
    say(checkup, is_loaded ? FINE : PROBLEM, "inputs", "%s",
        is_loaded ? "rules, captures and workloads load" : error->message);
}

static ScExit run(G_GNUC_UNUSED const char *const *operands, GError **error)
{
    g_autoptr(ScTable) table = sc_table_new("lll");
    Checkup checkup = {table, false};
    check_project(&checkup);
    g_autofree char *git = sc_program_find("git");
    say(&checkup, git ? FINE : NOTE, "git", "%s", git ? git : "not found; `check --base` needs it");

    const ScStyle style = sc_cli_style();
    g_autoptr(GString) out = g_string_new(NULL);
    sc_table_write(table, &style, out);
    return sc_cli_print(out, error) && !checkup.has_problem ? SC_EXIT_PASSED : SC_EXIT_TOOL_FAILED;
}

const ScCommand sc_command_doctor = {
    .name = "doctor",
    .summary = "Check the config, the compiler, the cores and the cache",
    .examples = "  shadercost doctor --compiler malioc\n",
    .flag_sets = SC_FLAGS_SWEEP & ~SC_FLAGS_OUTPUT,
    .run = run,
};
