/* `prepare` commands. One runs in a temporary copy of its input and the files that it declares, so it sees the right
 * revision under `check`, and a dependency that was left out fails loudly instead of giving a stale cache hit. */
#include "base/files/files.h"
#include "base/platform/process.h"
#include "pipeline/01-discover/named_paths.h"
#include "pipeline/01-discover/scripts.h"

#define OUTPUT_NAME "shadercost-output"
enum { MAX_QUOTED = 2000 };

/* What the cache keeps of one run. */
typedef struct {
    GBytes *code;
    char *refusal; /* the reason, if there is no code */
    ScStatus status;
} Prepared;
SC_DECLARE_RECORD(Prepared)
SC_DEFINE_RECORD(Prepared, SC_BYTES(Prepared, code), SC_TEXT(Prepared, refusal, SC_PLAIN),
                 SC_ENUM(Prepared, status, sc_status_words, SC_PLAIN));

/* Adds the files that `depends` matches, with its globs taken from `top`. */
static bool depend_on_matches(ScFinder *finder, const char *top, GError **error)
{
    SC_EACH (const char, glob, finder->set->prepare->depends) {
        g_autofree char *fixed = g_strndup(glob, strcspn(glob, "*?[{"));
        g_autofree char *above = g_path_get_dirname(fixed);
        g_autofree char *folder = sc_path_absolute(above, top);
        g_autoptr(GPtrArray) files = sc_tree_list(finder->tree, folder, error);
        if (!files)
            return false;
        SC_EACH (const char, path, files) {
            g_autofree char *below = sc_path_relative(path, top);
            if (sc_glob_match(glob, below))
                sc_texts_add(finder->depends, path);
        }
    }
    return true;
}

static void depend_on_nearest(ScFinder *finder, const char *name)
{
    for (g_autofree char *folder = g_strdup(finder->folder);;) {
        g_autofree char *path = sc_path_join(folder, name);
        if (sc_tree_has_file(finder->tree, path)) {
            sc_texts_add(finder->depends, path);
            return;
        }
        if (sc_path_is_root(folder))
            return;
        g_autofree char *parent = g_path_get_dirname(folder);
        sc_set_text(&folder, parent);
    }
}

/* The listing of a folder has each file by one path. One that a link brings nearer to the shaders is needed there too.
 */
static bool depend_on_links(ScFinder *finder, GError **error)
{
    const char *top = finder->config->folder;
    for (g_autofree char *folder = g_strdup(finder->folder);
         sc_path_is_within(folder, top) && strcmp(folder, top) != 0;) {
        if (!depend_on_matches(finder, folder, error))
            return false;
        g_autofree char *parent = g_path_get_dirname(folder);
        sc_set_text(&folder, parent);
    }
    return true;
}

/* On Windows, tools/gen runs tools/gen.bat. */
static void depend_on_program(ScFinder *finder, const char *name)
{
    if (g_path_is_absolute(name) || !strpbrk(name, "/" G_DIR_SEPARATOR_S))
        return;
    g_autofree char *path = sc_config_resolve(finder->config, name);
    g_autofree char *program = sc_program_find(path);
    if (program && sc_tree_has_file(finder->tree, program))
        sc_texts_add(finder->depends, program);
}

/* A script that the command names is a dependency too. */
bool sc_prepare_find_depends(ScFinder *finder, GError **error)
{
    const ScPrepare *prepare = finder->set->prepare;
    SC_EACH (const char, word, prepare->command) {
        g_autofree char *path = sc_config_resolve(finder->config, word);
        if (!g_path_is_absolute(word) && sc_tree_has_file(finder->tree, path))
            sc_texts_add(finder->depends, path);
    }
    depend_on_program(finder, prepare->command->pdata[0]);
    if (!depend_on_matches(finder, finder->config->folder, error))
        return false;
    if (finder->preset && !depend_on_links(finder, error))
        return false;
    /* A preset cannot know that the root or an include folder lies outside the config's. */
    for (guint i = 0; finder->preset && i < finder->search->len; i++) {
        const char *folder = finder->search->pdata[i];
        if (!sc_path_is_within(folder, finder->config->folder) && !depend_on_matches(finder, folder, error))
            return false;
    }
    for (guint i = 0; finder->preset && i < finder->preset->nearest_files->len; i++)
        depend_on_nearest(finder, finder->preset->nearest_files->pdata[i]);
    return sc_named_paths_find_depends(finder, error);
}

/* `scratch` is NULL for the command as it is written. */
static GPtrArray *command_for(const ScFinder *finder, const ScCompileInput *input, const GPtrArray *flags,
                              const char *scratch)
{
    const GPtrArray *words = finder->set->prepare->command;
    const ScSource *source = input->source;
    g_autofree char *path = g_strconcat(*input->shader == '-' ? "./" : "", input->shader, NULL);
    const ScEntry *profile =
        finder->preset ? sc_entry_find(finder->preset->stage_names, sc_stage_words[source->stage]) : NULL;
    /* The input goes in last, so that braces in a file's name stay as they are. */
    const char *const fields[][2] = {{"{output}", OUTPUT_NAME},
                                     {"{stage}", profile ? profile->values->pdata[0] : sc_stage_words[source->stage]},
                                     {"{entry}", source->entry_point ? source->entry_point : "main"},
                                     {"{input}", path}};
    GPtrArray *argv = sc_texts_new();
    for (guint index = 0; index < words->len; index++) {
        g_autofree char *word =
            scratch ? sc_named_paths_in_word(finder, index, scratch) : g_strdup(words->pdata[index]);
        if (strcmp(word, "{defines}") == 0) {
            SC_EACH (const char, define, source->defines)
                g_ptr_array_add(argv, g_strconcat("-D", define, NULL));
            continue;
        }
        if (finder->preset && strcmp(word, "{stage_flags}") == 0) {
            const ScEntry *own = sc_entry_find(finder->preset->stage_flags, sc_stage_words[source->stage]);
            own = own ? own : sc_entry_find(finder->preset->stage_flags, "other");
            for (guint i = 0; own && i < own->values->len; i++)
                g_ptr_array_add(argv, g_strdup(own->values->pdata[i]));
            continue;
        }
        if (finder->tools && strcmp(word, "{tools}") == 0) {
            g_ptr_array_add(argv, g_strdup(finder->tools));
            continue;
        }
        if (strcmp(word, "{include_dirs}") == 0) {
            SC_EACH (const char, folder, finder->search) {
                g_ptr_array_add(argv, g_strdup("-I"));
                g_ptr_array_add(argv, sc_path_relative(folder, finder->config->folder));
            }
            continue;
        }
        GString *filled = g_string_new(word);
        if (finder->tools && scratch)
            sc_scripts_fill(filled, scratch);
        for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
            g_string_replace(filled, fields[i][0], fields[i][1], 0);
        g_ptr_array_add(argv, g_string_free(filled, FALSE));
    }
    for (guint i = 0; flags && i < flags->len; i++)
        g_ptr_array_add(argv, g_strdup(flags->pdata[i]));
    return argv;
}

/* False if what the command reads cannot be known, so that its output must not be kept. */
static bool find_key(const ScFinder *finder, const ScCompileInput *input, const GPtrArray *flags,
                     const GPtrArray *files, ScCacheKey *key)
{
    g_autoptr(GString) all = g_string_new(NULL);
    if (!sc_named_paths_describe(finder, all))
        return false;
    g_autoptr(GPtrArray) argv = command_for(finder, input, flags, NULL);
    SC_EACH (const char, word, argv)
        sc_shell_append(all, word);
    g_autofree char *program = sc_program_find(argv->pdata[0]);
    ScFileStatus status;
    if (program && sc_file_status(program, &status))
        g_string_append_printf(all, "\nprogram %jd %jd", (intmax_t)status.size, (intmax_t)status.modified_ns);
    SC_EACH (const char, path, files) {
        g_autoptr(GBytes) bytes = sc_tree_read(finder->tree, path, NULL);
        g_autofree char *digest = sc_code_digest(bytes);
        g_autofree char *name = sc_path_relative(path, finder->config->folder);
        g_string_append_printf(all, "\nfile %s", digest);
        sc_shell_append(all, name);
    }
    *key = sc_cache_key(sc_build_id, "prepare", all->str, NULL);
    return true;
}

static bool copy_files(const ScFinder *finder, const GPtrArray *files, const char *scratch, GError **error)
{
    SC_EACH (const char, path, files) {
        g_autoptr(GBytes) original = sc_tree_read(finder->tree, path, error);
        g_autoptr(GBytes) bytes = original ? sc_named_paths_in_file(finder, original, scratch) : NULL;
        g_autofree char *copy = sc_path_in_scratch(path, scratch);
        if (!bytes || !sc_file_write(copy, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error))
            return false;
        sc_file_make_executable(copy);
    }
    return true;
}

/* Some tools colour their messages even in a pipe. */
static char *without_colours(const char *text)
{
    g_autoptr(GRegex) colour = g_regex_new("\\e\\[[0-9;]*m", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(colour, text, -1, 0, "", 0, NULL);
}

static void refuse_for_exit(const ScFinder *finder, ScCompileInput *input, const ScExited *exited)
{
    const char *program = finder->set->prepare->command->pdata[0];
    g_autofree char *said = g_strdup_printf("%.*s%.*s", MAX_QUOTED, exited->err->str, MAX_QUOTED, exited->out->str);
    g_autofree char *plain = without_colours(said);
    g_autofree char *words = g_strstrip(g_utf8_make_valid(plain, -1));
    if (finder->tools && !exited->failure) {
        sc_input_refuse(input, sc_scripts_status(exited->status), input->shader, SC_UNKNOWN, words);
        return;
    }
    g_autofree char *reason = exited->failure ? g_strdup_printf("the `prepare` command %s %s", program, exited->failure)
                                              : g_strdup_printf("the `prepare` command %s exited with status %d: %s",
                                                                program, exited->status, words);
    sc_input_refuse(input, exited->failure ? SC_STATUS_FAILED : SC_STATUS_ERROR, input->shader, SC_UNKNOWN, reason);
}

/* Text that names the copy, as a #line does, would differ in every run. */
static GBytes *without_scratch(const ScFinder *finder, const char *data, size_t size, const char *scratch)
{
    GString *output = g_string_new_len(data, (gssize)size);
    g_autofree char *drive = g_strndup(finder->config->folder, sc_path_drive_length(finder->config->folder));
    g_autofree char *native = g_strdelimit(g_strdup(scratch), "/", G_DIR_SEPARATOR);
    g_autofree char *in_string = g_strescape(native, NULL);
    const char *const spellings[] = {scratch, native, in_string};
    for (size_t i = 0; i < G_N_ELEMENTS(spellings) && strlen(output->str) == output->len; i++)
        g_string_replace(output, spellings[i], drive, 0);
    return g_string_free_to_bytes(output);
}

/* A tool may tell what to write by the extension, as in `{output}.spv`. */
static char *output_in(const char *folder, const ScPrepare *prepare)
{
    g_autofree char *plain = sc_path_join(folder, OUTPUT_NAME);
    SC_EACH (const char, word, prepare->command) {
        if (g_str_has_prefix(word, "{output}.") && !g_file_test(plain, G_FILE_TEST_EXISTS))
            return g_strconcat(plain, word + strlen("{output}"), NULL);
    }
    return g_steal_pointer(&plain);
}

static GBytes *run(const ScFinder *finder, const GPtrArray *files, ScCompileInput *input, const GPtrArray *flags,
                   GError **error)
{
    g_autoptr(ScScratch) scratch = sc_scratch_new(error);
    if (!scratch || !copy_files(finder, files, scratch, error) ||
        (finder->tools && !sc_scripts_write(finder->preset, scratch, error)))
        return NULL;
    g_autofree char *folder = sc_path_in_scratch(finder->config->folder, scratch);
    g_mkdir_with_parents(folder, 0700);
    g_autoptr(GPtrArray) argv = command_for(finder, input, flags, scratch);
    g_ptr_array_add(argv, NULL);
    const ScCommandLine command = {.argv = (const char *const *)argv->pdata,
                                   .folder = folder,
                                   .timeout_s = sc_config_timeout(finder->config),
                                   .output_limit = SC_MAX_FILE_BYTES};
    g_autoptr(ScExited) exited = sc_process_run(&command, error);
    if (exited && exited->status != 0)
        refuse_for_exit(finder, input, exited);
    if (!exited || exited->status != 0)
        return NULL;

    g_autofree char *output = output_in(folder, finder->set->prepare);
    if (g_file_test(output, G_FILE_TEST_EXISTS)) {
        g_autoptr(GBytes) written = sc_file_read(output, SC_MAX_FILE_BYTES, error);
        return written ? without_scratch(finder, g_bytes_get_data(written, NULL), g_bytes_get_size(written), scratch)
                       : NULL;
    }
    if (exited->out->len == 0)
        sc_fail(error, "the `prepare` command wrote nothing to {output} or to stdout");
    return exited->out->len ? without_scratch(finder, exited->out->str, exited->out->len, scratch) : NULL;
}

GBytes *sc_prepare(const ScFinder *finder, ScCompileInput *input, const GPtrArray *flags)
{
    g_autoptr(GPtrArray) files = sc_texts_new();
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    SC_EACH (const char, name, input->files)
        g_ptr_array_add(files, sc_config_resolve(finder->config, name));
    g_ptr_array_extend(own, files, NULL, NULL);
    SC_EACH (const char, dependency, finder->depends) {
        if (sc_texts_has(own, dependency))
            continue;
        g_ptr_array_add(files, g_strdup(dependency));
        g_ptr_array_add(input->files, sc_path_relative(dependency, finder->config->folder));
    }
    if (finder->missing_tools) {
        sc_input_refuse(input, SC_STATUS_FAILED, input->shader, SC_UNKNOWN, finder->missing_tools);
        return NULL;
    }
    ScCacheKey key;
    const bool is_cached = find_key(finder, input, flags, files, &key);
    g_autoptr(Prepared) output = is_cached ? sc_cache_get(finder->cache, &key, &Prepared_type) : NULL;
    if (output && output->refusal)
        sc_input_refuse(input, output->status, input->shader, SC_UNKNOWN, output->refusal);
    if (output)
        return output->refusal ? NULL : g_steal_pointer(&output->code);
    g_autoptr(GError) error = NULL;
    output = SC_NEW(Prepared);
    output->code = run(finder, files, input, flags, &error);
    if (error)
        sc_input_refuse(input, SC_STATUS_FAILED, input->shader, SC_UNKNOWN, error->message);
    /* Only a preset's scripts tell a fault of the shader from one of the machine, which may be mended. */
    if (finder->tools && input->refusal && input->refusal->status != SC_STATUS_FAILED) {
        output->refusal = g_strdup(input->refusal->reason);
        output->status = input->refusal->status;
    }
    if (is_cached && (output->code || output->refusal))
        sc_cache_put(finder->cache, &key, output);
    return g_steal_pointer(&output->code);
}
