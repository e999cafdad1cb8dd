/* Shaders whose text the checkout cannot give, in whole or in part: they or their includes lie in a submodule that is
 * not checked out or behind a link that is left out, or are only LFS's pointers. What such text includes is unknown, so
 * an edit to any include may reach it. */
#include "base/files/files.h"
#include "parsers/source/sniff.h"
#include "pipeline/01-discover/finder.h"
#include "pipeline/01-discover/revision/dropped.h"
#include "pipeline/01-discover/revision/scope.h"
#include "pipeline/01-discover/revision/text_links.h"
#include "pipeline/01-discover/revision/unseen.h"

#define GET_SUBMODULES "run `git submodule update --init --recursive`"
#define GET_LFS_FILES "run `git lfs pull`"

typedef struct {
    const ScUnseenSearch *search;
    const char *edited_include; /* the name of one, or NULL */
    GHashTable *submodules;     /* the paths of those that are not checked out */
    GHashTable *named;          /* the paths that `unseen` has */
    GPtrArray *unseen;
} Finder;

static bool is_pointer(const ScCheckRequest *request, const char *name)
{
    g_autofree char *path = sc_config_resolve(request->config, name);
    g_autoptr(GBytes) bytes = sc_tree_read(request->tree, path, NULL);
    return bytes && sc_is_lfs_pointer(bytes);
}

/* Where the config's includes are looked for, apart from the folder of the file that asks. */
static GPtrArray *include_folders(const ScConfig *config)
{
    GPtrArray *folders = sc_texts_new();
    SC_EACH (const ScShaderSet, set, config->shaders) {
        g_ptr_array_add(folders, sc_config_resolve(config, set->root ? set->root : "."));
        SC_EACH (const char, name, set->include_dirs)
            g_ptr_array_add(folders, sc_config_resolve(config, name));
    }
    return folders;
}

/* For a file that no shader in sight reads. */
static bool may_be_included(const ScConfig *config, const GPtrArray *folders, const char *path)
{
    static const char *const extensions[] = {".h",     ".inc",  ".inl",   ".glsl", ".glsli", ".glslh",       ".glslinc",
                                             ".hlsli", ".hlsl", ".cginc", ".fxh",  ".clh",   ".gdshaderinc", NULL};
    const char *dot = strrchr(path, '.');
    bool is_in_reach = false;
    SC_EACH (const char, folder, folders)
        is_in_reach |= sc_path_is_within(path, folder);
    return is_in_reach &&
           ((dot && sc_word_index(dot, extensions) >= 0) ||
            (!sc_stage_of_name(path) && !g_str_has_suffix(path, ".spv") && sc_config_selects(config, path)));
}

static GHashTable *names_of_old_files(const ScRevision *revision)
{
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTableIter tracked;
    g_hash_table_iter_init(&tracked, revision->tracked);
    for (void *path; g_hash_table_iter_next(&tracked, &path, NULL);) {
        if (!g_hash_table_contains(revision->edited, path) || sc_tree_has_file(revision->tree, path))
            g_hash_table_add(names, (void *)sc_path_file_name(path));
    }
    return names;
}

/* The first edited file that is or may be an include. An old shader reads a new file only in place of a namesake. */
static char *find_edited_include(const ScUnseenSearch *search)
{
    const ScCheckRequest *request = search->request;
    g_autoptr(GHashTable) shaders = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) includes = g_hash_table_new(g_str_hash, g_str_equal);
    SC_EACH (const ScCompileInput, input, request->plan->inputs) {
        SC_EACH (char, name, input->files)
            g_hash_table_add(strcmp(name, input->shader) == 0 ? shaders : includes, name);
    }
    g_autoptr(GPtrArray) folders = include_folders(request->config);
    g_autoptr(GHashTable) old_names = names_of_old_files(search->revision);
    g_autoptr(GList) edited = g_list_sort(g_hash_table_get_keys(search->revision->edited), (GCompareFunc)strcmp);
    for (const GList *each = edited; each; each = each->next) {
        const char *path = each->data;
        g_autofree char *name = sc_path_relative(path, request->config->folder);
        const bool is_include =
            g_hash_table_contains(includes, name) ||
            (!g_hash_table_contains(shaders, name) && may_be_included(request->config, folders, path));
        if (is_include && (sc_tree_has_file(search->revision->tree, path) ||
                           g_hash_table_contains(old_names, sc_path_file_name(path))))
            return g_steal_pointer(&name);
    }
    return NULL;
}

/* The sets that take a file or folder, less what only says which files they take or does not apply to it. */
static GPtrArray *settings_for(const ScConfig *config, const char *path, bool is_folder)
{
    GPtrArray *sets = sc_records_new();
    SC_EACH (const ScShaderSet, set, config->shaders) {
        if (is_folder ? !sc_set_may_select_in(set, config->folder, path) : !sc_set_selects(config, set, path))
            continue;
        ScShaderSet *bare = sc_clone(set);
        sc_set_text(&bare->root, NULL);
        g_ptr_array_set_size(bare->include, 0);
        g_ptr_array_set_size(bare->exclude, 0);
        if (g_str_has_suffix(path, ".spv") && !set->prepare) {
            g_ptr_array_set_size(bare->defines, 0);
            g_ptr_array_set_size(bare->include_dirs, 0);
            g_ptr_array_set_size(bare->prelude, 0);
        }
        g_ptr_array_add(sets, bare);
    }
    return sets;
}

/* A file that goes into every shader of the sets, and is edited. */
static char *find_edited_prelude(const ScUnseenSearch *search, const GPtrArray *sets)
{
    g_autoptr(GList) edited = g_hash_table_get_keys(search->revision->edited);
    SC_EACH (const ScShaderSet, set, sets) {
        SC_EACH (const char, name, set->prelude) {
            if (sc_revision_has_edit(search->revision, name))
                return g_strdup(name);
        }
        for (const GList *path = edited; set->prepare && path; path = path->next) {
            g_autofree char *name = sc_path_relative(path->data, search->request->config->folder);
            if (sc_globs_match(set->prepare->depends, name))
                return g_steal_pointer(&name);
        }
    }
    return NULL;
}

/* The edit by which the change may reach a shader or a folder of them, or NULL if there is none. */
static char *find_reach(const Finder *finder, const char *name, bool is_folder)
{
    const ScUnseenSearch *search = finder->search;
    g_autofree char *path = sc_config_resolve(search->request->config, name);
    g_autoptr(GPtrArray) then = settings_for(search->old_config, path, is_folder);
    g_autoptr(GPtrArray) now = settings_for(search->request->config, path, is_folder);
    g_autofree char *shader = g_strconcat(name, is_folder ? "/*" : "", NULL);
    if (!sc_same_records(then, now) || sc_is_judged_anew(search->request, search->settings, shader))
        return g_strdup("the settings");
    if (finder->edited_include && !g_str_has_suffix(name, ".spv"))
        return g_strdup(finder->edited_include);
    return find_edited_prelude(search, now);
}

/* `edit` is NULL if the change does not reach it. */
static ScUnseen *add(const Finder *finder, const char *name, const char *edit, const char *cause, const char *step)
{
    g_autofree char *reason = NULL;
    if (!edit)
        reason = g_strdup_printf("%s; %s", cause, step);
    else if (strcmp(edit, name) == 0)
        reason = g_strdup_printf("the change edits it, and %s; %s", cause, step);
    else
        reason = g_strdup_printf("the edit to %s may reach it, and %s; %s", edit, cause, step);
    ScUnseen *entry = sc_unseen_add(finder->unseen, name, reason);
    entry->is_unreached = !edit;
    g_hash_table_add(finder->named, entry->path);
    return entry;
}

/* Where the config names no place for shaders, most submodules are other people's code. */
static void add_submodule(const Finder *finder, const char *name)
{
    const ScConfig *config = finder->search->request->config;
    g_autofree char *path = sc_config_resolve(config, name);
    bool is_taken = false;
    bool is_named = false;
    SC_EACH (const ScShaderSet, set, config->shaders) {
        const bool takes = sc_set_may_select_in(set, config->folder, path);
        is_taken |= takes;
        is_named |= takes && config->path && (set->root || set->include->len > 0);
    }
    if (!is_taken || g_hash_table_contains(finder->named, name))
        return;
    g_autofree char *edit = is_named ? find_reach(finder, name, true) : NULL;
    add(finder, name, edit, "this submodule, which may hold shaders, is not checked out",
        GET_SUBMODULES ", or add it to `exclude` if it has none");
}

static void add_left_out_link(const Finder *finder, const char *path)
{
    const ScCheckRequest *request = finder->search->request;
    const ScTextLinkSearch links = {finder->search->revision, request->tree, request->config, .plan = request->plan};
    g_autofree char *name = sc_path_relative(path, links.revision->real_folder);
    if (g_hash_table_contains(finder->named, name) || !sc_link_concerns_shaders(&links, path))
        return;
    g_autofree char *edit = sc_edit_behind_link(&links, path);
    edit = edit ? edit : find_reach(finder, name, !sc_config_selects(request->config, name));
    add(finder, name, edit, "the checkout leaves out this link to shaders or includes",
        "run `git sparse-checkout disable`");
}

static void add_pointer(const Finder *finder, const char *name)
{
    g_autofree char *edit =
        sc_revision_has_edit(finder->search->revision, name) ? g_strdup(name) : find_reach(finder, name, false);
    add(finder, name, edit, "this is only Git LFS's pointer to the file", GET_LFS_FILES);
}

const char *sc_folder_of_missing_include(const ScCompileInput *input, const ScConfig *config,
                                         const ScRevision *revision, GHashTable *folders)
{
    SC_EACH (const ScSpan, span, input->spans) {
        g_autofree char *written = g_hash_table_size(folders) > 0 ? sc_span_missing_include(span) : NULL;
        if (!written)
            continue;
        g_autoptr(GPtrArray) starts = include_folders(config);
        SC_EACH (const char, name, input->files) {
            g_autofree char *includer = sc_config_resolve(config, name);
            g_ptr_array_add(starts, g_path_get_dirname(includer));
        }
        g_autoptr(GList) paths = g_hash_table_get_keys(folders);
        SC_EACH (const char, start, starts) {
            g_autofree char *spelled = sc_path_absolute(written, start);
            g_autofree char *name = sc_path_relative(spelled, revision->folder);
            g_autofree char *candidate = sc_path_absolute(name, revision->real_folder);
            for (const GList *path = paths; path; path = path->next) {
                if (sc_path_is_within(candidate, path->data))
                    return path->data;
            }
        }
    }
    return NULL;
}

/* `pointers` are the names of the includes that are only that. */
static void add_includer(const Finder *finder, const ScCompileInput *input, GHashTable *pointers)
{
    const ScUnseenSearch *search = finder->search;
    const char *pointer = NULL;
    SC_EACH (const char, name, input->files)
        pointer = g_hash_table_contains(pointers, name) ? name : pointer;
    const char *submodule =
        sc_folder_of_missing_include(input, search->request->config, search->revision, finder->submodules);
    if ((!pointer && !submodule) || g_hash_table_contains(finder->named, input->shader))
        return;
    g_autofree char *edit = NULL;
    for (guint i = 0; !edit && i < input->files->len; i++)
        edit = sc_revision_has_edit(search->revision, input->files->pdata[i]) ? g_strdup(input->files->pdata[i]) : NULL;
    edit = edit ? edit : find_reach(finder, input->shader, false);
    if (!edit)
        return;
    g_autofree char *name = pointer ? NULL : sc_path_relative(submodule, search->revision->real_folder);
    g_autofree char *cause =
        pointer ? g_strdup_printf("its include %s is only Git LFS's pointer to the file", pointer)
                : g_strdup_printf("it lacks an include from the submodule %s, which is not checked out", name);
    add(finder, input->shader, edit, cause, pointer ? GET_LFS_FILES : GET_SUBMODULES)->unless_costed = !pointer;
}

static GHashTable *find_included_pointers(const ScCheckRequest *request)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTable *pointers = g_hash_table_new(g_str_hash, g_str_equal);
    SC_EACH (const ScCompileInput, input, request->plan->inputs) {
        SC_EACH (char, name, input->files) {
            if (strcmp(name, input->shader) != 0 && g_hash_table_add(seen, name) && is_pointer(request, name))
                g_hash_table_add(pointers, name);
        }
    }
    return pointers;
}

void sc_find_opaque_shaders(const ScUnseenSearch *search, GPtrArray *unseen)
{
    const ScCheckRequest *request = search->request;
    g_autofree char *edited_include = find_edited_include(search);
    g_autoptr(GHashTable) submodules = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    SC_EACH (const ScUnseen, entry, unseen)
        g_hash_table_add(named, entry->path);
    const Finder finder = {search, edited_include, submodules, named, unseen};

    GHashTableIter absent;
    g_hash_table_iter_init(&absent, search->revision->absent);
    for (void *path, *blob; g_hash_table_iter_next(&absent, &path, &blob);) {
        if (g_hash_table_contains(search->revision->text_links, path))
            add_left_out_link(&finder, path);
        if (blob)
            continue;
        g_autofree char *name = sc_path_relative(path, search->revision->real_folder);
        g_hash_table_add(submodules, path);
        add_submodule(&finder, name);
    }
    SC_EACH (const ScSkipped, skipped, request->plan->skipped) {
        if (skipped->kind == SC_SKIPPED_UNREAD && !g_hash_table_contains(named, skipped->path) &&
            is_pointer(request, skipped->path))
            add_pointer(&finder, skipped->path);
    }
    g_autoptr(GHashTable) pointers = find_included_pointers(request);
    SC_EACH (const ScCompileInput, input, request->plan->inputs)
        add_includer(&finder, input, pointers);
}
