#include "pipeline/cli/overwrites.h"

#include "base/files/files.h"
#include "pipeline/cli/file_kind.h"
#include "pipeline/cli/flags.h"
#include "pipeline/cli/history_flag.h"

typedef struct {
    char *path; /* as it was typed */
    char *flag;
    ScContentKind kind; /* of the file that is there when the command starts */
    bool is_input;      /* of those that `inputs` does not list */
} Output;

/* They last as long as the process, like the flags that they come from. */
static GPtrArray *outputs;
static GPtrArray *inputs; /* the paths that the command line and the config name; they need not exist yet */
static char *config_flag;
static bool has_config;
static bool reads_shards;
static bool lacks_results;

/* A device or a pipe is written to, not replaced. */
static bool is_replaced(const char *path)
{
    ScFileStatus file;
    return strcmp(path, "-") != 0 && !g_str_has_prefix(path, "/dev/std") &&
           (!sc_file_status(path, &file) || file.kind == SC_FILE_REGULAR);
}

/* 0 if there is no such file. */
static int64_t size_of(const Output *output)
{
    g_autofree char *destination = sc_path_destination(output->path);
    ScFileStatus file;
    return sc_file_status(destination, &file) ? file.size : 0;
}

static bool may_replace(const Output *output)
{
    switch (output->kind) {
    case SC_KIND_OTHER:
        return true;
    case SC_KIND_RESULTS:
        return !lacks_results;
    case SC_KIND_SHARD:
        return !lacks_results && !reads_shards;
    case SC_KIND_BASELINE:
        return !lacks_results && strcmp(output->flag, "--save-baseline") == 0;
    default:
        return false;
    }
}

static bool check(const Output *output, GError **error)
{
    bool is_input = output->is_input;
    for (guint i = 0; i < inputs->len && !is_input; i++)
        is_input = sc_is_same_file(output->path, inputs->pdata[i]);
    if (is_input)
        return sc_fail(error, "%s: this is one of the command's inputs, so %s cannot replace it; name another file",
                       output->path, output->flag);
    if (!may_replace(output))
        return sc_fail(error, "%s: this looks like %s, so %s cannot replace it; name another file", output->path,
                       sc_content_kind_name(output->kind), output->flag);
    SC_EACH (const Output, other, outputs) {
        if (other != output && strcmp(other->flag, output->flag) == 0 && !g_str_has_prefix(output->flag, "--report"))
            return sc_fail(error,
                           "%s is given twice, as %s and %s; give it once, and further files with --report NAME=FILE",
                           output->flag, output->path, other->path);
        if (other != output && sc_is_same_file(output->path, other->path))
            return sc_fail(error, "%s: both %s and %s would write this file; give each its own", output->path,
                           output->flag, other->flag);
    }
    return true;
}

bool sc_overwrites_check(GError **error)
{
    SC_EACH (const Output, output, outputs) {
        if (!check(output, error))
            return false;
    }
    return true;
}

/* `value` may be NAME=FILE. */
static gboolean take_input(const char *flag, const char *value, G_GNUC_UNUSED void *data, G_GNUC_UNUSED GError **error)
{
    if (strcmp(flag, "--config") == 0)
        sc_set_text(&config_flag, value);
    g_ptr_array_add(inputs, g_strdup(value));
    if (strchr(value, '='))
        g_ptr_array_add(inputs, g_strdup(strchr(value, '=') + 1));
    return TRUE;
}

static void output_free(void *data)
{
    Output *output = data;
    g_free(output->path);
    g_free(output->flag);
    g_free(output);
}

static gboolean take_output(const char *flag, const char *value, G_GNUC_UNUSED void *data, G_GNUC_UNUSED GError **error)
{
    const char *equals = strcmp(flag, "--report") == 0 ? strchr(value, '=') : NULL;
    const char *path = equals ? equals + 1 : value;
    g_autofree char *name = equals ? g_strdup_printf("%s %.*s", flag, (int)(equals - value), value)
                                   : g_strdup(strcmp(flag, "-o") == 0 ? "--output" : flag);
    SC_EACH (const Output, earlier, outputs) {
        if (strcmp(earlier->flag, name) == 0 && strcmp(earlier->path, path) == 0)
            return TRUE;
    }
    if (!*path || !is_replaced(path))
        return TRUE;
    const Output output = {g_strdup(path), g_steal_pointer(&name), sc_content_kind(path), false};
    g_ptr_array_add(outputs, g_memdup2(&output, sizeof output));
    return TRUE;
}

static gboolean take_nothing(G_GNUC_UNUSED const char *flag, G_GNUC_UNUSED const char *value, G_GNUC_UNUSED void *data,
                             G_GNUC_UNUSED GError **error)
{
    return TRUE;
}

/* A flag that takes a file reads it, unless it is listed here. So a new flag's file is safe by default. --update and
 * `history add` change a file that they have read as a baseline or a history, and so are no outputs. */
static GOptionEntry listener_for(const GOptionEntry *flag)
{
    static const char *const writers[] = {"output", "report", "save-baseline", NULL};
    const bool takes_file = (flag->arg == G_OPTION_ARG_FILENAME || flag->arg == G_OPTION_ARG_FILENAME_ARRAY) &&
                            g_strcmp0(flag->arg_description, "REF") != 0;
    const GOptionArgFunc reader = takes_file ? take_input : take_nothing;
    const GOptionArgFunc take = sc_word_index(flag->long_name, writers) >= 0 ? take_output : reader;
    return (GOptionEntry){.long_name = flag->long_name,
                          .short_name = flag->short_name,
                          .flags = flag->arg == G_OPTION_ARG_NONE ? G_OPTION_FLAG_NO_ARG : G_OPTION_FLAG_FILENAME,
                          .arg = G_OPTION_ARG_CALLBACK,
                          .arg_data = G_GNUC_EXTENSION(void *) take};
}

void sc_overwrites_start(const ScCommand *command, const char *const *arguments)
{
    outputs = g_ptr_array_new_with_free_func(output_free);
    inputs = sc_texts_new();
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_set_ignore_unknown_options(context, TRUE);
    g_autoptr(GPtrArray) tables = sc_command_flags(command);
    SC_EACH (const GOptionEntry, table, tables) {
        for (const GOptionEntry *flag = table; flag->long_name; flag++)
            g_option_context_add_main_entries(context, (const GOptionEntry[]){listener_for(flag), {0}}, NULL);
    }
    g_auto(GStrv) operands = g_strdupv((char **)arguments);
    g_option_context_parse_strv(context, &operands, NULL);
    for (char **operand = operands + 1; *operand; operand++) {
        /* The value of a misspelt flag is here too. */
        if (g_file_test(*operand, G_FILE_TEST_EXISTS) || **operand == '-')
            take_input("", *operand, NULL, NULL);
    }
    reads_shards = command->reads_shards;
}

bool sc_fail_for_lack_of_results(GError **error, const char *usage)
{
    lacks_results = true;
    return sc_fail(error, "%s", usage);
}

static void add_configured(const ScConfig *config, const char *name)
{
    if (name)
        g_ptr_array_add(inputs, sc_config_resolve(config, name));
}

static void add_config(const ScConfig *config)
{
    has_config = true;
    add_configured(config, config->path);
    add_configured(config, config->malioc);
    add_configured(config, config->history ? config->history : SC_HISTORY_NAME);
    SC_EACH (const char, name, config->rules)
        add_configured(config, name);
    SC_EACH (const char, name, config->counters)
        add_configured(config, name);
    SC_EACH (const ScNotify, notify, config->notify)
        add_configured(config, notify->ca_file);
    add_configured(config, config->workload);
    SC_EACH (const ScTarget, target, config->targets) {
        const char *const names[] = {target->capture, target->workload, target->workload_events, target->workload_map};
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
            add_configured(config, names[i]);
    }
    SC_EACH (const ScShaderSet, set, config->shaders) {
        add_configured(config, set->root);
        SC_EACH (const char, name, set->prelude)
            add_configured(config, name);
    }
}

bool sc_overwrites_check_config(const ScConfig *config, GError **error)
{
    /* Those that follow the first are of other revisions, or the same one again. */
    if (has_config || outputs->len == 0)
        return true;
    add_config(config);
    return sc_overwrites_check(error);
}

/* For a command that needs no config, or failed before it had one. */
static void consult_config(void)
{
    if (has_config || outputs->len == 0)
        return;
    g_autoptr(ScTree) tree = sc_tree_new();
    g_autofree char *path = config_flag ? sc_path_absolute(config_flag, NULL) : sc_cli_find_config(tree);
    g_autoptr(GBytes) bytes = path && sc_tree_has_file(tree, path) ? sc_tree_read(tree, path, NULL) : NULL;
    g_autoptr(ScConfig) config = bytes ? sc_config_parse(bytes, path, NULL) : NULL;
    if (config) {
        add_config(config);
        return;
    }
    /* The config has a slip, so any name in it may be an input's. But it names no results file, and an old one that
     * stayed could be posted as this run's. */
    g_autofree char *text = bytes ? sc_text_decode(bytes, path, NULL) : NULL;
    SC_EACH (Output, output, outputs) {
        g_autofree char *name = g_path_get_basename(output->path);
        output->is_input |= text && size_of(output) > 0 && !g_str_has_suffix(name, ".json") && strstr(text, name);
    }
}

bool sc_overwrites_check_output(const char *path, GError **error)
{
    consult_config();
    SC_EACH (const Output, output, outputs) {
        if (strcmp(output->path, path) == 0)
            return check(output, error);
    }
    return true;
}

/* A `prepare` command is given whole folders, which may hold an earlier report. */
static bool is_among_sources(const Output *output, const ScProject *project)
{
    static const char *const of_reports[] = {".json", ".html", ".md",    ".csv",  ".xml", ".sarif",
                                             ".txt",  ".log",  ".patch", ".diff", NULL};
    const int64_t size = size_of(output);
    if (size == 0 || size > (int64_t)SC_MAX_FILE_BYTES)
        return false;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    SC_EACH (const ScCompileInput, input, project->plan->inputs) {
        SC_EACH (const char, name, input->files) {
            const bool may_be_report =
                input->is_generated && strcmp(name, input->shader) != 0 && sc_has_extension(name, of_reports);
            if (may_be_report || !g_hash_table_add(seen, (void *)name))
                continue;
            /* The tree has the file already, so its size spares a question to the disk. */
            g_autofree char *path = sc_config_resolve(project->config, name);
            g_autoptr(GBytes) content = sc_tree_read(project->tree, path, NULL);
            if (content && (int64_t)g_bytes_get_size(content) == size && sc_is_same_file(output->path, path))
                return true;
        }
    }
    return false;
}

bool sc_overwrites_check_shaders(const ScProject *project, GError **error)
{
    SC_EACH (Output, output, outputs)
        output->is_input |= is_among_sources(output, project);
    return sc_overwrites_check(error);
}
