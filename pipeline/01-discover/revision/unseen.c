#include "pipeline/01-discover/revision/unseen.h"

#include "base/files/files.h"
#include "base/platform/shell.h"

// clang-format off
SC_DEFINE_RECORD(ScUnseen,
    SC_TEXT(ScUnseen, path, SC_PLAIN),
    SC_TEXT(ScUnseen, reason, SC_PLAIN),
    SC_BOOL(ScUnseen, lacks_base, SC_PLAIN),
    SC_BOOL(ScUnseen, is_unreached, SC_PLAIN),
    SC_BOOL(ScUnseen, unless_costed, SC_PLAIN));
// clang-format on

ScUnseen *sc_unseen_add(GPtrArray *unseen, const char *path, const char *reason)
{
    ScUnseen *entry = SC_NEW(ScUnseen);
    entry->path = g_strdup(path);
    entry->reason = g_strdup(reason);
    g_ptr_array_add(unseen, entry);
    return entry;
}

/* A problem quotes the include. */
char *sc_span_missing_include(const ScSpan *span)
{
    const char *quote = span->problem ? strchr(span->problem, '"') : NULL;
    return quote ? g_strndup(quote + 1, strcspn(quote + 1, "\"")) : NULL;
}

static bool overlaps(const char *a, const char *b)
{
    return sc_path_is_within(a, b) || sc_path_is_within(b, a);
}

/* Whether a glob from `folder` could match something at or below `path`. */
static bool may_match(const char *glob, const char *folder, const char *path)
{
    g_autofree char *fixed = g_strndup(glob, strcspn(glob, "*?[{"));
    g_autofree char *above = g_path_get_dirname(fixed);
    g_autofree char *start = sc_path_absolute(above, folder);
    return overlaps(start, path);
}

bool sc_set_may_select_in(const ScShaderSet *set, const char *folder, const char *path)
{
    g_autofree char *root = sc_path_absolute(set->root ? set->root : ".", folder);
    if (!sc_path_is_within(path, root))
        return sc_path_is_within(root, path);
    g_autofree char *below = sc_path_relative(path, root);
    g_autofree char *inside = g_strconcat(below, "/*", NULL);
    bool is_included = set->include->len == 0;
    SC_EACH (const char, glob, set->include)
        is_included |= may_match(glob, root, path);
    return is_included && !sc_globs_match(set->exclude, below) && !sc_globs_match(set->exclude, inside);
}

static bool set_looks_in(const ScShaderSet *set, const char *folder, const char *path)
{
    SC_EACH (const char, name, set->include_dirs) {
        g_autofree char *includes = sc_path_absolute(name, folder);
        if (overlaps(includes, path))
            return true;
    }
    for (guint i = 0; set->prepare && i < set->prepare->depends->len; i++) {
        if (may_match(set->prepare->depends->pdata[i], folder, path))
            return true;
    }
    return sc_set_may_select_in(set, folder, path);
}

/* Whether shaders or their includes may be looked for at or below `path`, which git spells. */
static bool config_looks_in(const ScConfig *config, const ScRevision *revision, const char *path)
{
    SC_EACH (const ScShaderSet, set, config->shaders) {
        if (set_looks_in(set, revision->real_folder, path))
            return true;
    }
    return false;
}

static bool reads_from(const GList *files, const char *folder)
{
    for (; files; files = files->next) {
        if (sc_path_is_within(files->data, folder))
            return true;
    }
    return false;
}

/* An excluded folder may still hold an include. */
static bool misses_include_from(const ScPlan *plan, const char *folder)
{
    g_autofree char *name = g_path_get_basename(folder);
    g_autofree char *component = g_strconcat(name, "/", NULL);
    SC_EACH (const ScCompileInput, input, plan->inputs) {
        SC_EACH (const ScSpan, span, input->spans) {
            if (span->problem && strstr(span->problem, component))
                return true;
        }
    }
    return false;
}

static void find_submodules(const ScCheckRequest *request, const ScRevision *revision, const GList *files,
                            GPtrArray *unseen)
{
    GHashTableIter paths;
    g_hash_table_iter_init(&paths, revision->unseen);
    for (void *path, *reason; g_hash_table_iter_next(&paths, &path, &reason);) {
        const bool is_file = g_hash_table_lookup(revision->absent, path) != NULL;
        g_autofree char *name = sc_path_relative(path, revision->real_folder);
        if (!is_file && (config_looks_in(request->config, revision, path) || reads_from(files, name) ||
                         misses_include_from(request->plan, path)))
            sc_unseen_add(unseen, name, reason);
    }
}

static bool adds_shader(const ScUnseenSearch *search)
{
    SC_EACH (const ScCompileInput, input, search->request->plan->inputs) {
        g_autofree char *path = sc_config_resolve(search->request->config, input->shader);
        if (!sc_tree_has_file(search->revision->tree, path))
            return true;
    }
    return false;
}

/* Whether a shader of today may have been, or have included, a file of the submodule at `path`. */
static bool may_come_from(const ScUnseenSearch *search, const char *path)
{
    const bool has_new_shader = adds_shader(search);
    SC_EACH (const ScShaderSet, set, search->old_config->shaders) {
        if (has_new_shader && sc_set_may_select_in(set, search->revision->real_folder, path))
            return true;
    }
    g_autoptr(GHashTable) submodule = sc_name_set_new();
    g_hash_table_add(submodule, g_strdup(path));
    SC_EACH (const ScCompileInput, input, search->old_plan->inputs) {
        g_autofree char *shader = sc_config_resolve(search->old_config, input->shader);
        if ((has_new_shader || sc_tree_has_file(search->request->tree, shader)) &&
            sc_folder_of_missing_include(input, search->old_config, search->revision, submodule))
            return true;
    }
    return false;
}

static void find_dissolved(const ScUnseenSearch *search, const GList *files, GPtrArray *unseen)
{
    GHashTableIter paths;
    g_hash_table_iter_init(&paths, search->revision->dissolved);
    for (void *path; g_hash_table_iter_next(&paths, &path, NULL);) {
        g_autofree char *name = sc_path_relative(path, search->revision->real_folder);
        if (!reads_from(files, name) && !may_come_from(search, path))
            continue;
        g_autofree char *word = sc_user_shell_word(name);
        g_autofree char *reason = g_strdup_printf(
            "the base has a submodule here, whose files this clone lacks; to fetch them, check out %.10s, run "
            "`git submodule update --init --recursive` and `git submodule deinit %s`, and come back",
            search->revision->commit, word);
        sc_unseen_add(unseen, name, reason)->lacks_base = true;
    }
}

static bool is_under_named_root(const ScConfig *config, const char *name)
{
    g_autofree char *path = sc_config_resolve(config, name);
    SC_EACH (const ScShaderSet, set, config->shaders) {
        g_autofree char *root = set->root ? sc_config_resolve(config, set->root) : NULL;
        if (root && sc_path_is_within(path, root))
            return true;
    }
    return false;
}

/* Whether the change edits something that a generator might read: anything but shaders, their settings and prose. */
static bool may_feed_generator(const ScCheckRequest *request, const ScRevision *revision, GHashTable *files)
{
    static const char *const prose[] = {".md", ".rst", ".adoc", NULL};
    g_autoptr(GList) edited = g_hash_table_get_keys(revision->edited);
    for (const GList *path = edited; path; path = path->next) {
        g_autofree char *name = sc_path_relative(path->data, revision->folder);
        const char *dot = strrchr(name, '.');
        if (!g_hash_table_contains(files, name) && g_strcmp0(path->data, request->config->path) != 0 &&
            (!dot || sc_word_index(dot, prose) < 0))
            return true;
    }
    return false;
}

/* Git has no base for what it ignores, so the file of today would stand on both sides. */
static void find_untracked(const ScCheckRequest *request, const ScRevision *revision, GHashTable *files,
                           GPtrArray *unseen, GPtrArray *notices)
{
    const bool may_be_regenerated = may_feed_generator(request, revision, files);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    SC_EACH (const ScCompileInput, input, request->plan->inputs) {
        SC_EACH (char, name, input->files) {
            if (!g_hash_table_add(seen, name) || sc_revision_tracks(revision, name))
                continue;
            g_autofree char *path = sc_config_resolve(request->config, name);
            g_autofree char *real = sc_real_path(path);
            const bool is_inside = real && sc_path_is_within(real, revision->top);
            if (is_inside && strcmp(name, input->shader) == 0 &&
                (g_hash_table_contains(revision->generated, real) || is_under_named_root(request->config, name)))
                sc_unseen_add(unseen, name,
                              "git does not track this shader, so it has no base; check with --baseline, or add it to "
                              "`exclude`");
            else if (is_inside && may_be_regenerated && !input->is_generated &&
                     sc_revision_tracks(revision, input->shader))
                sc_unseen_add(unseen, name,
                              "git does not track this include, so the change may have altered it; check with "
                              "--baseline, or commit it");
            else
                g_ptr_array_add(others, name);
        }
    }
    g_autofree char *listed = sc_name_some(others);
    if (others->len > 0)
        sc_notice(notices, "Git does not track %s, so changes there cannot be seen; --baseline would see them.",
                  listed);
}

static int compare_paths(const void *left, const void *right)
{
    return strcmp((*(const ScUnseen *const *)left)->path, (*(const ScUnseen *const *)right)->path);
}

GPtrArray *sc_find_unseen(const ScUnseenSearch *search, GPtrArray *notices, GError **error)
{
    const ScCheckRequest *request = search->request;
    const ScRevision *revision = search->revision;
    g_autoptr(GPtrArray) unseen = sc_records_new();
    g_autoptr(GHashTable) files = sc_plan_files(request->plan);
    g_autoptr(GList) names = g_hash_table_get_keys(files);
    find_submodules(request, revision, names, unseen);
    if (search->old_plan) {
        find_dissolved(search, names, unseen);
        find_untracked(request, revision, files, unseen, notices);
    }
    if (!sc_find_sparse_shaders(search, unseen, error))
        return NULL;
    sc_find_opaque_shaders(search, unseen);
    g_ptr_array_sort(unseen, compare_paths);
    return g_steal_pointer(&unseen);
}
