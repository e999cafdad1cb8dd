/* Exports the capture, costs its shaders once to learn which values set their loops, and writes the project. */
#include "base/files/files.h"
#include "base/platform/interrupt.h"
#include "base/platform/process.h"
#include "base/platform/shell.h"
#include "pipeline/drivers/frame/project.h"
#include "shadercost/sweep.h"

/* Loops and properties are the same on every core that can run a shader. */
#define ANY_RECENT_CORE "Mali-G720"

static void shader_free(void *data)
{
    ScProjectShader *shader = data;
    g_free(shader->path);
    sc_unref(shader->cost);
    g_ptr_array_unref(shader->own_constants);
    g_free(shader);
}

static void project_clear(ScFrameProject *project)
{
    g_ptr_array_unref(project->shaders);
    g_hash_table_unref(project->files);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScFrameProject, project_clear)

static ScFrameProject project_of(const ScFrameExport *frame)
{
    ScFrameProject project = {frame, g_ptr_array_new_with_free_func(shader_free),
                              g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref)};
    SC_EACH (const ScSeenShader, seen, frame->shaders) {
        ScProjectShader *shader = g_new0(ScProjectShader, 1);
        shader->seen = seen;
        shader->own_constants = sc_texts_new();
        g_ptr_array_add(project.shaders, shader);
    }
    sc_project_name_shaders(&project);
    return project;
}

static void add_file(const ScFrameProject *project, const char *name, GString *text)
{
    g_hash_table_insert(project->files, g_strdup(name), g_string_free_to_bytes(text));
}

static char *identity_of(const char *path, const GPtrArray *spec_constants)
{
    g_autoptr(GPtrArray) words = sc_texts_new();
    SC_EACH (const char, constant, spec_constants)
        g_ptr_array_add(words, g_strdup(constant));
    sc_texts_sort(words);
    g_ptr_array_add(words, g_strdup(path));
    return sc_texts_join(words, " ");
}

static void take_costs(const ScFrameProject *project, const ScSweep *sweep)
{
    g_autoptr(GHashTable) costs = sc_name_set_new();
    SC_EACH (const ScCompiled, compiled, sweep->compiled)
        g_hash_table_insert(costs, identity_of(compiled->input->shader, compiled->input->source->spec_constants),
                            compiled->results->pdata[0]);
    SC_EACH (ScProjectShader, shader, project->shaders) {
        g_autofree char *identity = identity_of(shader->path, shader->seen->spec_constants);
        shader->cost = sc_ref(g_hash_table_lookup(costs, identity));
    }
}

/* The estimator is used even where malioc is installed, as only it knows a loop's inputs. */
static bool cost_shaders(const ScFrameProject *project, const char *scratch, GError **error)
{
    g_autofree char *folder = sc_path_join(scratch, "draft");
    g_autofree char *path = sc_path_join(folder, SC_CONFIG_NAME);
    g_autoptr(GBytes) text = g_string_free_to_bytes(sc_project_config_text(project));
    g_autoptr(ScConfig) config =
        sc_folder_install(project->files, folder, false, error) ? sc_config_parse(text, path, error) : NULL;
    if (!config)
        return false;
    config->compiler = SC_USE_ESTIMATE;
    config->cache_mb = 0;
    sc_config_add_target(config, ANY_RECENT_CORE);
    g_autoptr(ScTree) tree = sc_tree_new();
    g_autoptr(ScEngine) engine = sc_engine_new(config, error);
    g_autoptr(ScPlan) plan = engine ? sc_discover(config, tree, NULL, NULL, error) : NULL;
    g_autoptr(ScSweep) sweep =
        plan ? sc_sweep_run(&(ScSweepRequest){config, tree, .engine = engine, .plan = plan}, error) : NULL;
    if (sweep)
        take_costs(project, sweep);
    return sweep != NULL;
}

static void say_what_was_written(const ScFrameProject *project, const char *folder)
{
    const ScFrameExport *frame = project->frame;
    g_autoptr(GHashTable) passes = g_hash_table_new(g_str_hash, g_str_equal);
    size_t unknown = 0;
    SC_EACH (const ScSeenWork, work, frame->work) {
        g_hash_table_add(passes, work->pass);
        unknown += isnan(work->invocations) != 0;
    }
    SC_EACH (const char, note, frame->notes)
        sc_note("%s", note);
    if (unknown > 0)
        sc_note("%zu of the workload's %u counts could not be had, and are written as unknown", unknown,
                frame->work->len);
    if (frame->api == SC_FRAME_OPENGL)
        sc_note("this is a capture of desktop OpenGL, so its shaders may not be those that a phone gets");
    g_autofree char *config = sc_path_join(folder, SC_CONFIG_NAME);
    g_autoptr(GString) command = g_string_new("shadercost run --config");
    sc_user_shell_append(command, config);
    const guint count = g_hash_table_size(passes);
    sc_note("wrote %u shader%s, from %d draw%s in %u pass%s; next, `%s --core Mali-G78`", frame->shaders->len,
            sc_plural(frame->shaders->len), frame->draws, sc_plural((size_t)frame->draws), count,
            count == 1 ? "" : "es", command->str);
}

bool sc_frame_write_project(const ScFrameRequest *request, GError **error)
{
    if (g_file_test(request->folder, G_FILE_TEST_EXISTS) && !g_file_test(request->folder, G_FILE_TEST_IS_DIR))
        return sc_fail(error, "%s: this is a file, not a folder; choose another --output", request->folder);
    g_autoptr(ScScratch) scratch = sc_scratch_new(error);
    g_autoptr(ScFrameExport) frame = scratch ? sc_frame_replay(request, scratch, error) : NULL;
    if (!frame)
        return false;
    g_auto(ScFrameProject) project = project_of(frame);
    sc_note("finding the loops of %u shader%s", frame->shaders->len, sc_plural(frame->shaders->len));
    if (!cost_shaders(&project, scratch, error))
        return false;
    if (sc_interrupted())
        return sc_fail(error, "interrupted");
    add_file(&project, SC_CONFIG_NAME, sc_project_config_text(&project));
    add_file(&project, SC_FRAME_WORKLOAD, sc_project_workload_text(&project));
    if (!sc_folder_install(project.files, request->folder, request->force, error))
        return false;
    say_what_was_written(&project, request->folder);
    return true;
}
