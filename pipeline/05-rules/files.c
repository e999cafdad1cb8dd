/* What the rules need to know about each file. */
#include "base/files/files.h"
#include "parsers/source/lexer.h"
#include "pipeline/05-rules/rules.h"

enum { IN_PATHS = 1 << 0, EXCLUDED = 1 << 1 };

void sc_view_free(ScFileView *view)
{
    g_clear_pointer(&view->bytes, g_bytes_unref);
    g_clear_pointer(&view->written, g_bytes_unref);
    g_clear_pointer(&view->lines, g_ptr_array_unref);
    g_clear_pointer(&view->matches, g_hash_table_unref);
    g_clear_pointer(&view->ignores_by_rule, g_hash_table_unref);
    g_ptr_array_unref(view->ignores);
    g_free(view->converted);
    g_free(view->scopes);
    g_free(view->real_path);
    g_free(view->path);
    g_free(view);
}

/* A lone CR ends a line for the compiler, but not for git, so such a file gets findings and no patch. */
static char *with_line_feeds(const char *text)
{
    char *copy = NULL;
    for (const char *at = strchr(text, '\r'); at; at = strchr(at + 1, '\r')) {
        if (at[1] == '\n')
            continue;
        copy = copy ? copy : g_strdup(text);
        copy[at - text] = '\n';
    }
    return copy;
}

static void read_text(const ScSweep *sweep, ScFileView *view)
{
    g_autofree char *path = sc_config_resolve(sweep->config, view->path);
    g_autoptr(GBytes) bytes = sweep->tree && sweep->compiled->len > 0 ? sc_tree_read(sweep->tree, path, NULL) : NULL;
    view->written = bytes ? sc_text_as_written(bytes, path, NULL) : NULL;
    if (!view->written)
        return;
    view->text = g_bytes_get_data(view->written, NULL);
    view->converted = with_line_feeds(view->text);
    if (view->converted)
        view->text = view->converted;
    else
        view->bytes = g_steal_pointer(&bytes);
}

ScFileView *sc_view(const ScSweep *sweep, const char *path)
{
    ScFileView *view = g_hash_table_lookup(sweep->files, path);
    if (view)
        return view;
    view = g_new(ScFileView, 1);
    *view = (ScFileView){.path = g_strdup(path), .text = ""};
    read_text(sweep, view);
    view->ignores = sc_marks_parse(view->text, SC_MARK_IGNORE);
    view->ignores_by_rule = view->ignores->len > 0 ? sc_lists_new() : NULL;
    SC_EACH (ScMark, mark, view->ignores)
        sc_list_under(view->ignores_by_rule, g_strdup(mark->rule), mark);
    g_hash_table_insert(sweep->files, view->path, view);
    return view;
}

const char *sc_view_real_path(const ScSweep *sweep, const char *path)
{
    ScFileView *view = sc_view(sweep, path);
    if (!view->real_path) {
        g_autofree char *absolute = sc_config_resolve(sweep->config, path);
        g_autofree char *real = sc_tree_real_path(sweep->tree, absolute);
        g_autofree char *folder =
            real && strcmp(real, absolute) != 0 ? sc_tree_real_path(sweep->tree, sweep->config->folder) : NULL;
        /* From a folder that is itself reached through a link, `..` would lead elsewhere. */
        const bool is_inside = folder && sc_path_is_within(real, folder);
        view->real_path = folder ? sc_path_relative(real, is_inside ? folder : sweep->config->folder) : g_strdup(path);
    }
    return view->real_path;
}

const char *sc_view_line(ScFileView *view, int line, size_t *length)
{
    if (!view->lines) {
        view->lines = g_ptr_array_new();
        for (const char *at = view->text; at; at = strchr(at, '\n') ? strchr(at, '\n') + 1 : NULL)
            g_ptr_array_add(view->lines, (void *)at);
    }
    const char *text = line >= 1 && (guint)line <= view->lines->len ? view->lines->pdata[line - 1] : "";
    *length = strcspn(text, "\r\n");
    return text;
}

static char *code_of(const char *text)
{
    char *code = sc_source_blank_comments(text);
    char *to = code;
    for (const char *from = code; *from; from++) {
        if (*from != '\r')
            *to++ = *from;
    }
    *to = '\0';
    return code;
}

const GPtrArray *sc_view_matches(ScFileView *view, const ScLoadedRule *rule, GError **error)
{
    if (!view->matches)
        view->matches = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    GPtrArray *matches = g_hash_table_lookup(view->matches, rule);
    if (matches)
        return matches;
    g_autofree char *code = code_of(view->text);
    matches = sc_rule_match(rule, code, view->path, error);
    if (matches)
        g_hash_table_insert(view->matches, (void *)rule, matches);
    return matches;
}

/* A glob may start at the config's folder, as results name files, or at a `root`, as `include` does. */
static GPtrArray *names_of(const ScConfig *config, const char *path)
{
    GPtrArray *names = sc_texts_new();
    sc_texts_add(names, path);
    g_autofree char *absolute = sc_config_resolve(config, path);
    SC_EACH (const ScShaderSet, set, config->shaders) {
        g_autofree char *root = sc_config_resolve(config, set->root ? set->root : ".");
        g_autofree char *name = sc_path_relative(absolute, root);
        if (sc_path_is_within(absolute, root))
            sc_texts_add(names, name);
    }
    return names;
}

static guint scope_of(const ScSweep *sweep, ScFileView *view, const ScLoadedRule *wanted)
{
    GPtrArray *rules = sweep->rules->rules;
    if (!view->scopes) {
        view->scopes = g_new0(guint8, rules->len);
        g_autoptr(GPtrArray) names = names_of(sweep->config, view->path);
        for (guint i = 0; i < rules->len; i++) {
            const ScRule *rule = ((const ScLoadedRule *)rules->pdata[i])->rule;
            SC_EACH (const char, name, names) {
                view->scopes[i] |= rule->paths->len == 0 || sc_globs_match(rule->paths, name) ? IN_PATHS : 0;
                view->scopes[i] |= sc_globs_match(rule->exclude, name) ? EXCLUDED : 0;
            }
        }
    }
    return view->scopes[wanted->index];
}

bool sc_view_is_excluded(const ScSweep *sweep, ScFileView *view, const ScLoadedRule *rule)
{
    return rule->rule->exclude->len > 0 && (scope_of(sweep, view, rule) & EXCLUDED);
}

bool sc_rule_covers(const ScSweep *sweep, const ScLoadedRule *rule, const char *shader, const char *path)
{
    if (rule->rule->paths->len == 0 && rule->rule->exclude->len == 0)
        return true;
    const guint of_shader = scope_of(sweep, sc_view(sweep, shader), rule);
    return (of_shader | scope_of(sweep, sc_view(sweep, path), rule)) == IN_PATHS;
}

void sc_record_file_uses(const ScSweep *sweep, const ScCompileInput *input, const ScInspection *inspection,
                         ScDraftSet *drafts)
{
    SC_EACH (const char, path, input->files) {
        ScFileUse *file = sc_draft_set_file(drafts, sc_view_real_path(sweep, path));
        file->inputs++;
        file->fragment_inputs += input->source && input->source->stage == SC_STAGE_FRAGMENT;
        if (!inspection || inspection->skipped || input->is_generated)
            sc_file_use_note_unread(file, input->shader);
    }
    for (guint i = 0; inspection && i < inspection->highp_needed->len; i++) {
        ScDeclaration need = *(const ScDeclaration *)inspection->highp_needed->pdata[i];
        const ScLocation place = sc_input_locate(input, need.line);
        need.line = place.line;
        need.user = input->shader;
        sc_file_use_need_highp(sc_draft_set_file(drafts, sc_view_real_path(sweep, place.path)), &need);
    }
}
