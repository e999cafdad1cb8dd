/* A link that is a text file hides what lies behind it from both sides of a check, and from a baseline that is written
 * there. So it stops the check whatever the change is, unless nothing behind it can concern a shader. */
#include "pipeline/01-discover/revision/text_links.h"

#include "base/platform/shell.h"
#include "pipeline/01-discover/finder.h"
#include "pipeline/01-discover/revision/unseen.h"

enum { MAX_LINKS_IN_A_ROW = 40 };

/* One link, and what a real one would show. */
typedef struct {
    const ScTextLinkSearch *search;
    char *path;          /* as the config spells it */
    char *name;          /* from the project's folder */
    char *target;        /* as the config spells it */
    GHashTable *files;   /* each path at or below `path` -> the file that it leads to, as git spells it */
    GHashTable *visited; /* the targets that have been listed */
    bool has_gap;        /* it leads, in whole or in part, to what the checkout lacks */
} Link;

static void link_clear(Link *link)
{
    g_free(link->path);
    g_free(link->name);
    g_free(link->target);
    g_hash_table_unref(link->files);
    g_hash_table_unref(link->visited);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Link, link_clear)

/* The path that is to `to` what `path` is to `from`. */
static char *moved(const char *path, const char *from, const char *to)
{
    g_autofree char *below = sc_path_relative(path, from);
    return sc_path_absolute(below, to);
}

/* Where `path` leads, through any text links on its way. */
static char *follow(GHashTable *links, const char *path, int links_left)
{
    for (g_autofree char *part = g_strdup(path); links_left > 0 && !sc_path_is_root(part);) {
        const char *target = g_hash_table_lookup(links, part);
        if (target) {
            g_autofree char *next = moved(path, part, target);
            return follow(links, next, links_left - 1);
        }
        g_autofree char *parent = g_path_get_dirname(part);
        sc_set_text(&part, parent);
    }
    return g_strdup(path);
}

static bool holds_absent(const ScRevision *revision, const char *folder)
{
    GHashTableIter absent;
    g_hash_table_iter_init(&absent, revision->absent);
    for (void *path; g_hash_table_iter_next(&absent, &path, NULL);) {
        if (sc_path_is_within(path, folder))
            return true;
    }
    return false;
}

/* Adds what the text link `real` leads to on either side, as it would be seen at `seen`. */
static void look_behind(Link *link, const char *seen, const char *real)
{
    const ScRevision *revision = link->search->revision;
    g_autofree char *target = follow(revision->text_links, real, MAX_LINKS_IN_A_ROW);
    if (!g_hash_table_add(link->visited, g_strdup(target)))
        return;
    ScTree *const sides[] = {link->search->working, revision->tree};
    bool is_found = false;
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
        const bool is_file = sc_tree_has_file(sides[i], target);
        if (is_file)
            g_hash_table_replace(link->files, g_strdup(seen), g_strdup(target));
        /* A folder outside the repository is another one on each machine, and may be of any size. */
        g_autoptr(GPtrArray) files =
            !is_file && sc_path_is_within(target, revision->top) ? sc_tree_list(sides[i], target, NULL) : NULL;
        is_found |= is_file || (files && files->len > 0);
        for (guint j = 0; files && j < files->len; j++) {
            g_autofree char *inner = moved(files->pdata[j], target, seen);
            if (g_hash_table_contains(revision->text_links, files->pdata[j]))
                look_behind(link, inner, files->pdata[j]);
            g_hash_table_replace(link->files, g_steal_pointer(&inner), g_strdup(files->pdata[j]));
        }
    }
    /* What is missing is taken for a file if its name has an extension. */
    link->has_gap |= is_found ? holds_absent(revision, target) : !strchr(sc_path_file_name(target), '.');
}

/* Takes NULL. */
static bool leads_through(const Link *link, const char *name)
{
    g_autofree char *path = name ? sc_config_resolve(link->search->config, name) : NULL;
    return path && sc_path_is_within(path, link->path);
}

static bool any_leads_through(const Link *link, const GPtrArray *names)
{
    SC_EACH (const char, name, names) {
        if (leads_through(link, name))
            return true;
    }
    return false;
}

static bool is_named_by(const Link *link, const ScShaderSet *set)
{
    return leads_through(link, set->root) || any_leads_through(link, set->include_dirs) ||
           any_leads_through(link, set->prelude) || (set->prepare && any_leads_through(link, set->prepare->command));
}

static bool is_hidden_below(const char *path, const char *folder)
{
    g_autofree char *below = sc_path_relative(path, folder);
    return (below[0] == '.' && below[1]) || strstr(below, "/.");
}

/* A walk of the root follows no link to a folder that it reaches anyway, or that lies above the root. */
static bool is_walked(const Link *link, const char *root)
{
    const bool is_file = g_hash_table_contains(link->files, link->path);
    const bool is_reached = sc_path_is_within(link->target, root) && !is_hidden_below(link->target, root);
    return sc_path_is_within(link->path, root) && !is_hidden_below(link->path, root) &&
           (is_file || !(is_reached || sc_path_is_within(root, link->target)));
}

static bool may_hold_shaders(const Link *link, const ScShaderSet *set)
{
    const ScConfig *config = link->search->config;
    g_autofree char *root = sc_config_resolve(config, set->root ? set->root : ".");
    if (!is_walked(link, root))
        return false;
    /* Where the config names no place for shaders, most links lead to other things. */
    if (link->has_gap && (set->root || set->include->len > 0) && sc_set_may_select_in(set, config->folder, link->path))
        return true;
    GHashTableIter files;
    g_hash_table_iter_init(&files, link->files);
    for (void *path; g_hash_table_iter_next(&files, &path, NULL);) {
        if (sc_set_selects(config, set, path))
            return true;
    }
    return g_hash_table_size(link->files) == 0 && sc_set_selects(config, set, link->path);
}

static bool holds_dependency(const Link *link, const ScPrepare *prepare)
{
    GHashTableIter files;
    g_hash_table_iter_init(&files, link->files);
    for (void *path; g_hash_table_iter_next(&files, &path, NULL);) {
        g_autofree char *name = sc_path_relative(path, link->search->config->folder);
        if (sc_globs_match(prepare->depends, name))
            return true;
    }
    return false;
}

/* Whether a file behind the link might have been found in place of the include `name`, which is another file. */
static bool may_shadow(const Link *link, const char *name)
{
    g_autofree char *path = sc_path_absolute(name, link->search->revision->real_folder);
    g_autofree char *component = g_strconcat("/", sc_path_file_name(link->path), "/", NULL);
    const char *found = g_strrstr(path, component);
    g_autofree char *rival = found ? sc_path_join(link->path, found + strlen(component)) : NULL;
    const char *behind = rival ? g_hash_table_lookup(link->files, rival) : NULL;
    return behind && strcmp(behind, path) != 0;
}

static bool is_read(const Link *link, const char *real, const ScPlan *plan)
{
    const ScTextLinkSearch *search = link->search;
    g_autoptr(GHashTable) only = sc_name_set_new();
    g_hash_table_add(only, g_strdup(real));
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    SC_EACH (const ScCompileInput, input, plan->inputs) {
        if (sc_folder_of_missing_include(input, search->config, search->revision, only))
            return true;
        SC_EACH (char, name, input->files) {
            const bool is_include = strcmp(name, input->shader) != 0;
            if (is_include && g_hash_table_add(seen, name) && (strcmp(name, link->name) == 0 || may_shadow(link, name)))
                return true;
        }
    }
    return false;
}

static bool has_row_behind(const Link *link, const ScResults *baseline)
{
    SC_EACH (const ScResult, row, baseline->results) {
        if (sc_path_is_within(row->shader, link->name))
            return true;
    }
    return false;
}

static Link link_at(const ScTextLinkSearch *search, const char *path)
{
    const ScRevision *revision = search->revision;
    g_autofree char *target = follow(revision->text_links, path, MAX_LINKS_IN_A_ROW);
    Link link = {.search = search,
                 .path = moved(path, revision->real_folder, revision->folder),
                 .name = sc_path_relative(path, revision->real_folder),
                 .target = moved(target, revision->real_folder, revision->folder),
                 .files = sc_name_map_new(),
                 .visited = sc_name_set_new()};
    look_behind(&link, link.path, path);
    return link;
}

char *sc_edit_behind_link(const ScTextLinkSearch *search, const char *path)
{
    const ScRevision *revision = search->revision;
    g_auto(Link) link = link_at(search, path);
    g_autoptr(GList) places = g_list_prepend(g_hash_table_get_keys(link.visited), (void *)path);
    g_autoptr(GList) edits =
        g_list_sort(g_list_concat(g_hash_table_get_keys(revision->edited), g_hash_table_get_keys(revision->unseen)),
                    (GCompareFunc)strcmp);
    for (const GList *edit = edits; edit; edit = edit->next) {
        for (const GList *place = places; place; place = place->next) {
            if (sc_path_is_within(edit->data, place->data))
                return sc_path_relative(edit->data, revision->real_folder);
        }
    }
    return NULL;
}

bool sc_link_concerns_shaders(const ScTextLinkSearch *search, const char *path)
{
    g_auto(Link) link = link_at(search, path);
    SC_EACH (const ScShaderSet, set, search->config->shaders) {
        if (is_named_by(&link, set) || may_hold_shaders(&link, set) ||
            (set->prepare && holds_dependency(&link, set->prepare)))
            return true;
    }
    return any_leads_through(&link, search->config->rules) || (search->plan && is_read(&link, path, search->plan)) ||
           (search->baseline && has_row_behind(&link, search->baseline));
}

bool sc_check_text_links(const ScTextLinkSearch *search, GError **error)
{
    g_autoptr(GList) paths = g_list_sort(g_hash_table_get_keys(search->revision->text_links), (GCompareFunc)strcmp);
    g_autoptr(GPtrArray) names = sc_texts_new();
    for (const GList *path = paths; path; path = path->next) {
        if (!g_hash_table_contains(search->revision->absent, path->data) &&
            sc_link_concerns_shaders(search, path->data))
            g_ptr_array_add(names, sc_path_relative(path->data, search->revision->real_folder));
    }
    if (names->len == 0)
        return true;
    g_autofree char *listed = sc_name_some(names);
    g_autofree char *first = sc_user_shell_word(names->pdata[0]);
    return sc_fail(error,
                   "%s: git has a symbolic link here and this checkout a text file, so the shaders or includes behind "
                   "it cannot be checked; in its repository, run `git config core.symlinks true` and then "
                   "`git checkout -- %s`%s (Windows needs Developer Mode for that)",
                   listed, first, names->len > 1 ? ", and likewise for the others" : "");
}
