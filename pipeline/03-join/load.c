/* Reads the targets' captures and workloads into the results. All that follows needs only the results. */
#include "base/files/files.h"
#include "shadercost/exports.h"
#include "shadercost/stages.h"

#include <errno.h>

#define FRAGMENT_BOUND "capture/fragment-bound"

typedef struct {
    FILE *stream;
    char *shown;
} File;

static void file_clear(File *file)
{
    if (file->stream)
        (void)fclose(file->stream);
    g_free(file->shown);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(File, file_clear)

/* Exports are read from the disk as they come, but their names are held to the same letter case as a shader's. */
static bool check_case(const char *path, GError **error)
{
    g_autoptr(ScTree) disk = sc_tree_new();
    return sc_tree_check_case(disk, path, error);
}

/* Succeeds with no stream if `path` is NULL. */
static bool file_open(File *file, const ScConfig *config, const char *path, GError **error)
{
    if (!path)
        return true;
    g_autofree char *absolute = sc_config_resolve(config, path);
    if (!check_case(absolute, error))
        return false;
    file->shown =
        sc_path_is_within(absolute, config->folder) ? sc_path_relative(absolute, config->folder) : g_strdup(path);
    file->stream = sc_stream_open(absolute, "r");
    return file->stream || sc_fail(error, "%s: cannot read: %s", file->shown, g_strerror(errno));
}

static ScExport export_of(const File *file)
{
    return (ScExport){file->stream, file->shown};
}

static GPtrArray *read_counter_files(const ScConfig *config, GError **error)
{
    g_autoptr(GPtrArray) files = sc_records_new();
    SC_EACH (const char, path, config->counters) {
        g_autofree char *absolute = sc_config_resolve(config, path);
        g_autofree char *text = check_case(absolute, error) ? sc_file_read_text(absolute, SC_MIB, error) : NULL;
        ScCounterFile *file = text ? sc_counter_file_parse(text, path, error) : NULL;
        if (!file)
            return NULL;
        g_ptr_array_add(files, file);
    }
    return g_steal_pointer(&files);
}

/* The rules hold the thresholds, so they decide what counts as pressure. */
static void diagnose(const ScSweep *sweep, ScCapture *capture)
{
    const ScRuleSet *rules = sweep->rules;
    g_autoptr(GPtrArray) findings = sc_ruleset_diagnose(rules, capture);
    SC_EACH (const ScFinding, finding, findings) {
        g_ptr_array_add(sweep->diagnoses, sc_ref(finding));
        if (strcmp(finding->rule, FRAGMENT_BOUND) == 0)
            sc_texts_add(capture->pressure, SC_FRAGMENT_PRESSURE);
        else if (finding->unit)
            sc_texts_add(capture->pressure, finding->unit);
    }
    SC_EACH (const ScLoadedRule, loaded, rules->rules) {
        for (guint i = 0; loaded->is_on && loaded->kind == SC_RULE_CAPTURE && i < loaded->rule->thresholds->len; i++) {
            const ScFigure *limit = sc_figure_at(loaded->rule->thresholds, i);
            if (sc_metric_find(limit->name))
                sc_figure_set(capture->limits, limit->name,
                              fmin(limit->value, sc_figure(capture->limits, limit->name)));
        }
    }
}

static ScCapture *read_capture(const ScConfig *config, const ScTarget *target, GError **error)
{
    g_autoptr(GPtrArray) counter_files = read_counter_files(config, error);
    g_auto(File) file = {0};
    if (!counter_files || !file_open(&file, config, target->capture, error))
        return NULL;
    return sc_capture_parse(export_of(&file), target, counter_files, error);
}

/* A row may name its shader from the config's folder, from a shader root or from the workload's own folder. */
static GPtrArray *starting_folders(const ScConfig *config, const ScTarget *target)
{
    GPtrArray *folders = sc_texts_new();
    g_ptr_array_add(folders, g_strdup(config->folder));
    SC_EACH (const ScShaderSet, set, config->shaders) {
        g_autofree char *root = set->root ? sc_config_resolve(config, set->root) : NULL;
        if (root && g_file_test(root, G_FILE_TEST_IS_DIR))
            sc_texts_add(folders, root);
    }
    g_autofree char *list = sc_config_resolve(config, target->workload_map ? target->workload_map : target->workload);
    g_ptr_array_add(folders, g_path_get_dirname(list));
    return folders;
}

static void settle_path(const ScConfig *config, ScTree *disk, const GPtrArray *folders, ScWorkloadRow *row)
{
    g_autoptr(GPtrArray) found = sc_texts_new();
    SC_EACH (const char, folder, folders) {
        g_autofree char *path = sc_path_absolute(row->shader, folder);
        if (sc_tree_has_file(disk, path))
            sc_texts_add(found, path);
        if (found->len > 0 && folder == folders->pdata[0])
            break;
    }
    if (found->len == 1) {
        g_free(row->shader);
        row->shader = sc_path_relative(found->pdata[0], config->folder);
    }
}

static ScWorkload *read_workload(const ScConfig *config, const ScTarget *target, GError **error)
{
    g_auto(File) file = {0};
    g_auto(File) events = {0};
    g_auto(File) map = {0};
    if (!file_open(&file, config, target->workload, error) ||
        !file_open(&events, config, target->workload_events, error) ||
        !file_open(&map, config, target->workload_map, error))
        return NULL;
    ScWorkload *workload = sc_workload_parse(export_of(&file), export_of(&events), export_of(&map), error);
    g_autoptr(GPtrArray) folders = starting_folders(config, target);
    g_autoptr(ScTree) disk = sc_tree_new();
    for (guint i = 0; workload && i < workload->rows->len; i++)
        settle_path(config, disk, folders, workload->rows->pdata[i]);
    return workload;
}

/* Targets often share their files, and a pipe can be read only once. `read` keeps what was read. */
static const ScWorkload *workload_of(const ScConfig *config, const ScTarget *target, GHashTable *read, GError **error)
{
    g_autofree char *key = g_strjoin("\n", target->workload, target->workload_map, target->workload_events, NULL);
    ScWorkload *workload = g_hash_table_lookup(read, key);
    if (workload)
        return workload;
    workload = read_workload(config, target, error);
    if (workload)
        g_hash_table_insert(read, g_steal_pointer(&key), workload);
    return workload;
}

static ScWorkload *on_device(const ScWorkload *shared, const ScTarget *target, const ScCapture *capture)
{
    ScWorkload *workload = sc_clone(shared);
    workload->core = g_strdup(target->core);
    workload->shader_cores = target->shader_cores;
    workload->clock_mhz = target->clock_mhz;
    if (capture && isnan(workload->clock_mhz))
        workload->clock_mhz = sc_figure(capture->metrics, "clock_mhz");
    const double cores_seen = capture ? round(sc_figure(capture->metrics, "shader_cores")) : NAN;
    if (workload->shader_cores == SC_UNKNOWN && cores_seen >= 1 && cores_seen <= G_MAXINT) {
        workload->shader_cores = (int)cores_seen;
        sc_texts_add(workload->assumptions, "The number of shader cores is taken from the capture.");
    }
    return workload;
}

bool sc_join_load(ScSweep *sweep, GError **error)
{
    const ScConfig *config = sweep->config;
    ScResults *results = sweep->results;
    g_autoptr(GHashTable) read = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, sc_unref);
    SC_EACH (const ScTarget, target, config->targets) {
        ScCapture *capture = target->capture ? read_capture(config, target, error) : NULL;
        if (target->capture && !capture)
            return false;
        if (capture) {
            diagnose(sweep, capture);
            g_ptr_array_add(results->captures, capture);
        }
        const ScWorkload *workload = target->workload ? workload_of(config, target, read, error) : NULL;
        if (target->workload && !workload)
            return false;
        if (workload)
            g_ptr_array_add(results->workloads, on_device(workload, target, capture));
    }
    return true;
}
