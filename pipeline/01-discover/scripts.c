#include "pipeline/01-discover/scripts.h"

#include "base/files/files.h"

#define SCRIPTS_FOLDER ".shadercost-scripts"
enum { EXIT_COMPILE_ERROR = 1, EXIT_UNSUPPORTED = 3 };

bool sc_finder_runs_scripts(const ScFinder *finder)
{
    return finder->preset && finder->preset->scripts && finder->set->prepare &&
           sc_texts_has(finder->set->prepare->command, "{tools}");
}

bool sc_scripts_write(const ScPreset *preset, const char *scratch, GError **error)
{
    g_autoptr(GPtrArray) resources = sc_resource_list(preset->scripts);
    g_autofree char *folder = sc_path_join(scratch, SCRIPTS_FOLDER);
    SC_EACH (const char, resource, resources) {
        g_autofree char *path = sc_path_join(folder, sc_path_file_name(resource));
        if (!sc_file_write(path, sc_resource(resource), strlen(sc_resource(resource)), error))
            return false;
    }
    return true;
}

void sc_scripts_fill(GString *word, const char *scratch)
{
    g_autofree char *folder = sc_path_join(scratch, SCRIPTS_FOLDER);
    g_string_replace(word, "{scripts}", folder, 0);
}

ScStatus sc_scripts_status(int exit_status)
{
    if (exit_status == EXIT_COMPILE_ERROR)
        return SC_STATUS_ERROR;
    return exit_status == EXIT_UNSUPPORTED ? SC_STATUS_UNSUPPORTED : SC_STATUS_FAILED;
}

static char *run_find_tools(const ScFinder *finder, GError **error)
{
    g_autoptr(ScScratch) scratch = sc_scratch_new(error);
    if (!scratch || !sc_scripts_write(finder->preset, scratch, error))
        return NULL;
    g_autoptr(GPtrArray) argv = sc_texts_new();
    SC_EACH (const char, word, finder->preset->find_tools) {
        if (strcmp(word, "{nearest_files}") == 0) {
            SC_EACH (const char, path, finder->depends) {
                if (sc_texts_has(finder->preset->nearest_files, sc_path_file_name(path)))
                    g_ptr_array_add(argv, g_strdup(path));
            }
            continue;
        }
        GString *filled = g_string_new(word);
        sc_scripts_fill(filled, scratch);
        g_ptr_array_add(argv, g_string_free(filled, FALSE));
    }
    g_ptr_array_add(argv, NULL);
    const ScCommandLine command = {.argv = (const char *const *)argv->pdata,
                                   .folder = finder->config->folder,
                                   .timeout_s = sc_config_timeout(finder->config),
                                   .output_limit = SC_MIB};
    g_autoptr(ScExited) exited = sc_process_run(&command, error);
    if (exited && exited->status != 0) {
        g_autofree char *said = g_strstrip(g_utf8_make_valid(exited->failure ? exited->failure : exited->err->str, -1));
        sc_fail(error, "%s", said);
    }
    return exited && exited->status == 0 ? g_strstrip(g_strdup(exited->out->str)) : NULL;
}

void sc_scripts_find_tools(ScFinder *finder)
{
    g_autoptr(GError) error = NULL;
    finder->tools = run_find_tools(finder, &error);
    if (error)
        finder->missing_tools =
            g_strdup_printf("%s; `preset: %s` needs %s", error->message, finder->preset->name, finder->preset->needs);
}
