#include "pipeline/02-compile/source_files.h"

#include "base/files/files.h"
#include "base/platform/threads.h"
#include "parsers/shader/debug_lines.h"
#include "pipeline/02-compile/engine.h"

static ScSourceFile *source_file(const char *name)
{
    ScSourceFile *file = SC_NEW(ScSourceFile);
    file->path = g_strdup(name);
    return file;
}

static void read_source(void *item, void *context)
{
    const ScSweep *sweep = context;
    ScSourceFile *file = item;
    g_autofree char *path = sc_config_resolve(sweep->config, file->path);
    g_autoptr(GBytes) bytes = sc_tree_read(sweep->tree, path, NULL);
    file->text = bytes ? sc_text_decode(bytes, file->path, NULL) : NULL;
}

static void add_source(const ScSweep *sweep, const ScSourceFile *file)
{
    if (file->text)
        g_ptr_array_add(sweep->results->sources, sc_ref(file));
}

void sc_add_source_files(const ScSweep *sweep, const ScPlan *plan)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) files = sc_records_new();
    SC_EACH (const ScCompileInput, input, plan->inputs) {
        SC_EACH (const ScSpan, span, input->spans) {
            if (span->path && g_hash_table_add(names, span->path))
                g_ptr_array_add(files, source_file(span->path));
        }
    }
    sc_parallel_each(files, sc_engine_threads_for(sweep->engine, files), read_source, (void *)sweep);
    SC_EACH (const ScSourceFile, file, files)
        add_source(sweep, file);
}

void sc_add_generated_source(const ScSweep *sweep, const ScCompileInput *input, const char *name)
{
    g_autoptr(ScSourceFile) file = source_file(name);
    file->text = input->source->language == SC_LANGUAGE_SPIRV ? sc_spirv_disassemble(input->source->code)
                                                              : g_strdup(sc_source_text(input->source));
    add_source(sweep, file);
}
