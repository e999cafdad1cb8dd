/* Builds the base's view of the disk from the files that differ, with no checkout.
 *
 * `git diff-index` is used because `git diff` and `git status` may rewrite the index. It also lists files that were
 * merely touched, so contents are compared here. */
#include "pipeline/01-discover/revision/revision.h"

#include "base/files/files.h"
#include "base/platform/shell.h"
#include "pipeline/01-discover/revision/git.h"

#define MODE_ABSENT "000000"
#define MODE_LINK "120000"
#define MODE_SUBMODULE "160000"

enum { SNIFFED_BYTES = 8000, MAX_LINK_BYTES = 4096 };

/* One repository: the project's, or a submodule. */
typedef struct {
    ScRevision *revision;
    ScTree *working;
    GHashTable *read; /* the names of the files that go into shaders */
    const char *top;
    const char *commit;
    GPtrArray *files;       /* ScBlob: the base's regular files that may differ */
    GPtrArray *old_links;   /* ScBlob: likewise its links */
    GPtrArray *links;       /* the paths of the links that git tracks now, but for the next */
    GPtrArray *plain_links; /* ScBlob: the links that are regular files on the disk, or left out */
    GHashTable *in_base;    /* each path that diff-index listed -> its id in the base */
    GPtrArray *deleted;     /* paths */
} Scan;

static bool scan_repository(const Scan *outer, const char *top, const char *commit, GError **error);

static void record_edit(const Scan *scan, const char *path, GBytes *before)
{
    ScRevision *revision = scan->revision;
    sc_tree_override(revision->tree, path, before);
    g_hash_table_add(revision->edited, g_strdup(path));
    if (strcmp(revision->folder, revision->real_folder) == 0)
        return;
    g_autofree char *name = sc_path_relative(path, revision->real_folder);
    char *as_spelled = sc_path_absolute(name, revision->folder);
    sc_tree_override(revision->tree, as_spelled, before);
    g_hash_table_add(revision->edited, as_spelled);
}

/* Textures and models: a change may hold gigabytes of them, and no shader reads one. */
static bool is_asset(const char *data, size_t size)
{
    const bool is_spirv =
        size >= 4 && (memcmp(data, "\x03\x02\x23\x07", 4) == 0 || memcmp(data, "\x07\x23\x02\x03", 4) == 0);
    g_autoptr(GBytes) start = g_bytes_new_static(data, MIN(size, SNIFFED_BYTES));
    g_autoptr(GBytes) text = sc_text_as_written(start, "", NULL);
    return !text && !is_spirv && !sc_is_utf16(start);
}

static bool is_asset_on_disk(const char *path)
{
    char start[SNIFFED_BYTES];
    FILE *file = sc_stream_open(path, "r");
    if (!file)
        return false;
    const size_t size = fread(start, 1, sizeof start, file);
    fclose(file);
    return is_asset(start, size);
}

/* A `prepare` command may read anything. */
static bool is_read(const Scan *scan, const char *path)
{
    g_autofree char *name = sc_path_relative(path, scan->revision->real_folder);
    return g_hash_table_contains(scan->read, name);
}

static bool points_to(GBytes *pointer, GBytes *content)
{
    g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, content);
    return g_strstr_len(g_bytes_get_data(pointer, NULL), (gssize)g_bytes_get_size(pointer), digest) != NULL;
}

/* A checkout may have CRLF where the repository has LF. */
static bool same_content(GBytes *stored, GBytes *checked_out)
{
    size_t a_size = 0;
    size_t b_size = 0;
    const char *a = g_bytes_get_data(stored, &a_size);
    const char *b = g_bytes_get_data(checked_out, &b_size);
    if (a_size > 0 && memchr(a, 0, a_size))
        return g_bytes_equal(stored, checked_out);
    size_t j = 0;
    for (size_t i = 0; i < a_size; i++, j++) {
        j += a[i] == '\n' && j < b_size && b[j] == '\r';
        if (j >= b_size || a[i] != b[j])
            return false;
    }
    return j == b_size;
}

static void take_file(const ScBlob *blob, GBytes *before, void *context)
{
    Scan *scan = context;
    g_autofree char *path = sc_path_join(scan->top, blob->path);
    const bool exists = sc_tree_has_file(scan->working, path);
    if (g_hash_table_contains(scan->revision->absent, path) ||
        (is_asset(g_bytes_get_data(before, NULL), g_bytes_get_size(before)) && (!exists || is_asset_on_disk(path)) &&
         !is_read(scan, path)))
        return;
    g_autoptr(GBytes) now = exists ? sc_file_read(path, SC_MAX_FILE_BYTES, NULL) : NULL;
    if (now && same_content(before, now) && !sc_file_is_link(path))
        return;
    if (now && sc_is_lfs_pointer(before) && !sc_is_lfs_pointer(now)) {
        if (points_to(before, now))
            return;
        g_hash_table_replace(scan->revision->unreadable, g_strdup(path),
                             g_strdup("git has only LFS's pointer to the base's version; run `git lfs install` and "
                                      "`git lfs fetch --all`"));
    }
    record_edit(scan, path, before);
    scan->revision->reroutes |= !exists;
    if (!exists)
        g_ptr_array_add(scan->deleted, g_steal_pointer(&path));
}

/* If a filter fails, git complains but gives the stored bytes, unless the filter is `required`. */
static GBytes *read_through_filter(const Scan *scan, const ScBlob *blob, const char *filter, GError **error)
{
    g_autofree char *flag = g_strconcat("--path=", blob->path, NULL);
    g_autoptr(ScExited) file = sc_git(scan->top, SC_GIT("cat-file", "--filters", flag, blob->id), NULL, error);
    if (file && file->err->len > 0) {
        g_autofree char *required = g_strdup_printf("filter.%s.required=true", filter);
        g_autoptr(ScExited) again =
            sc_git(scan->top, SC_GIT("-c", required, "cat-file", "--filters", flag, blob->id), NULL, NULL);
        if (!again) {
            sc_fail(error, "%s", g_strstrip(file->err->str));
            return NULL;
        }
    }
    return file ? g_bytes_new(file->out->str, file->out->len) : NULL;
}

/* What git stores for a file with a `filter`, such as LFS's, is not what a checkout would hold. */
static bool take_filtered_files(Scan *scan, GError **error)
{
    if (scan->files->len == 0)
        return true;
    GString *paths = g_string_new(NULL);
    SC_EACH (const ScBlob, blob, scan->files)
        g_string_append_len(paths, blob->path, (gssize)strlen(blob->path) + 1);
    g_autoptr(GBytes) input = g_string_free_to_bytes(paths);
    g_autoptr(ScExited) answer = sc_git(scan->top, SC_GIT("check-attr", "-z", "--stdin", "filter"), input, error);
    if (!answer)
        return false;
    g_autoptr(GPtrArray) fields = sc_git_fields(answer);
    for (guint i = MIN(scan->files->len, fields->len / 3); i-- > 0;) {
        const char *filter = fields->pdata[3 * i + 2];
        if (strcmp(filter, "unspecified") == 0 || strcmp(filter, "unset") == 0)
            continue;
        const ScBlob *blob = scan->files->pdata[i];
        g_autofree char *path = sc_path_join(scan->top, blob->path);
        const bool is_wanted = sc_tree_has_file(scan->working, path)
                                   ? !is_asset_on_disk(path) || is_read(scan, path)
                                   : strcmp(filter, "lfs") != 0 || g_str_has_suffix(path, ".spv");
        if (is_wanted) {
            g_autoptr(GError) cause = NULL;
            g_autoptr(GBytes) content = read_through_filter(scan, blob, filter, &cause);
            if (content)
                take_file(blob, content, scan);
            else
                g_hash_table_replace(scan->revision->unreadable, g_strdup(path),
                                     g_strdup_printf("its filter \"%s\" must be able to give the base's version (%s)",
                                                     filter, cause->message));
        }
        g_ptr_array_remove_index_fast(scan->files, i);
    }
    return true;
}

/* The base has nothing at `path`, nor below it if it is now a folder or a link to one. */
static void take_addition(const Scan *scan, const char *path)
{
    g_autoptr(GPtrArray) inside =
        g_file_test(path, G_FILE_TEST_IS_DIR) ? sc_tree_list(scan->working, path, NULL) : NULL;
    for (guint i = 0; inside && i < inside->len; i++)
        record_edit(scan, inside->pdata[i], NULL);
    record_edit(scan, path, NULL);
}

/* In the base, `file` is also seen through `link`, which leads to `target`: that file or a folder above it. */
static void mirror(const Scan *scan, const char *link, const char *target, const char *file)
{
    if (!sc_path_is_within(file, target))
        return;
    g_autofree char *below = sc_path_relative(file, target);
    g_autoptr(GBytes) content = sc_tree_read(scan->revision->tree, file, NULL);
    g_autofree char *path = sc_path_absolute(below, link);
    record_edit(scan, path, content);
}

static char *link_target(const char *link, const char *text)
{
    g_autofree char *folder = g_path_get_dirname(link);
    return sc_path_absolute(text, folder);
}

static void take_link(const ScBlob *blob, GBytes *content, void *context)
{
    const Scan *scan = context;
    g_autofree char *link = sc_path_join(scan->top, blob->path);
    g_autofree char *text = g_strndup(g_bytes_get_data(content, NULL), g_bytes_get_size(content));
    g_autofree char *text_now = g_file_read_link(link, NULL);
    g_autofree char *target = text ? link_target(link, text) : NULL;
    if (!text || g_strcmp0(text, text_now) == 0 ||
        g_strcmp0(target, g_hash_table_lookup(scan->revision->text_links, link)) == 0)
        return;
    scan->revision->reroutes = true;
    if (text_now)
        take_addition(scan, link);
    g_autoptr(GPtrArray) inside =
        sc_tree_has_file(scan->revision->tree, target) ? NULL : sc_tree_list(scan->revision->tree, target, NULL);
    for (guint i = 0; inside && i < inside->len; i++)
        mirror(scan, link, target, inside->pdata[i]);
    mirror(scan, link, target, target);
}

/* A link of the index that is none on the disk. A regular file there stands for it if it holds the link's text, or
 * another path that exists. Otherwise that file has taken the link's place. */
static void take_plain_link(const ScBlob *blob, GBytes *content, void *context)
{
    const Scan *scan = context;
    g_autofree char *link = sc_path_join(scan->top, blob->path);
    g_autoptr(GBytes) now = g_hash_table_contains(scan->revision->absent, link)
                                ? g_bytes_ref(content)
                                : sc_file_read(link, MAX_LINK_BYTES, NULL);
    if (!now || g_bytes_get_size(now) == 0)
        return;
    g_autofree char *text = g_strchomp(g_strndup(g_bytes_get_data(now, NULL), g_bytes_get_size(now)));
    g_autofree char *target = link_target(link, text);
    if (g_bytes_equal(content, now) || (*text && g_file_test(target, G_FILE_TEST_EXISTS)))
        g_hash_table_replace(scan->revision->text_links, g_steal_pointer(&link), g_steal_pointer(&target));
}

/* The tree follows links on the disk, which cannot lead it to a deleted file. */
static void mirror_deleted_files(const Scan *scan)
{
    for (guint i = 0; scan->deleted->len > 0 && i < scan->links->len; i++) {
        const char *link = scan->links->pdata[i];
        g_autofree char *text = g_file_read_link(link, NULL);
        if (!text || g_hash_table_contains(scan->revision->edited, link))
            continue;
        g_autofree char *target = link_target(link, text);
        SC_EACH (const char, file, scan->deleted)
            mirror(scan, link, target, file);
    }
}

static bool is_checked_out(const char *submodule)
{
    g_autofree char *marker = sc_path_join(submodule, ".git");
    return g_file_test(marker, G_FILE_TEST_EXISTS);
}

/* Takes the files that a submodule had at `commit`, now that it is gone. `name` is its path from the scan's top. Each
 * entry is "MODE TYPE ID\tPATH". */
static bool take_removed_submodule(Scan *scan, const char *store, const char *name, const char *commit)
{
    g_autoptr(ScExited) listed = store ? sc_git(store, SC_GIT("ls-tree", "-r", "-z", commit), NULL, NULL) : NULL;
    if (!listed)
        return false;
    g_autoptr(GPtrArray) entries = sc_git_fields(listed);
    g_autoptr(GPtrArray) files = sc_blobs_new();
    g_autoptr(GPtrArray) links = sc_blobs_new();
    SC_EACH (const char, entry, entries) {
        g_auto(GStrv) parts = g_strsplit_set(entry, " \t", 4);
        if (g_strv_length(parts) < 4)
            return false;
        g_autofree char *file = sc_path_join(name, parts[3]);
        if (strcmp(parts[0], MODE_SUBMODULE) != 0) {
            sc_blobs_add(strcmp(parts[0], MODE_LINK) == 0 ? links : files, parts[2], file);
            g_hash_table_replace(scan->in_base, sc_path_join(scan->top, file), g_strdup(parts[2]));
            continue;
        }
        g_autofree char *inner_store = sc_git_submodule_store(store, commit, parts[3]);
        if (!take_removed_submodule(scan, inner_store, file, parts[2]))
            g_hash_table_add(scan->revision->dissolved, sc_path_join(scan->top, file));
    }
    return sc_git_read_blobs(store, files, take_file, scan, NULL) &&
           sc_git_read_blobs(store, links, take_link, scan, NULL);
}

/* A submodule of the base. It matters only if a shader reads from it, which the caller finds out. */
static void take_old_submodule(Scan *scan, const char *path, const char *commit, bool is_still_one)
{
    g_autoptr(GError) cause = NULL;
    if (is_checked_out(path) && scan_repository(scan, path, commit, &cause))
        return;
    scan->revision->reroutes = true;
    g_autofree char *name = sc_path_relative(path, scan->revision->real_folder);
    g_autofree char *word = sc_user_shell_word(name);
    if (cause)
        g_hash_table_replace(scan->revision->unreadable, g_strdup(path),
                             g_strdup_printf("the base's commit of this submodule is missing; run `git -C %s fetch`, "
                                             "with --unshallow in a shallow clone (%s)",
                                             word, cause->message));
    if (cause || is_still_one)
        return;
    g_autofree char *below = sc_path_relative(path, scan->top);
    g_autofree char *store = sc_git_submodule_store(scan->top, scan->commit, below);
    if (!take_removed_submodule(scan, store, below, commit))
        g_hash_table_add(scan->revision->dissolved, g_strdup(path));
}

/* A submodule of the index, which should be checked out at `commit`. */
static void take_submodule(const Scan *scan, const char *path, const char *commit)
{
    const char *old_commit = g_hash_table_lookup(scan->in_base, path);
    const bool is_moved = old_commit && strcmp(old_commit, commit) != 0;
    const char *cause = NULL;
    if (!is_checked_out(path)) {
        g_hash_table_replace(scan->revision->absent, g_strdup(path), NULL);
        cause = "is not checked out";
    } else if (is_moved) {
        g_autofree char *head = sc_git_line(path, SC_GIT("rev-parse", "HEAD"));
        cause = g_strcmp0(head, commit) == 0 ? NULL : "is checked out at another commit";
    }
    if (cause && is_moved)
        g_hash_table_replace(scan->revision->unseen, g_strdup(path),
                             g_strdup_printf("the change moves this submodule, which %s; run `git submodule update "
                                             "--init --recursive`",
                                             cause));
}

/* Git does not look at a file that is marked skip-worktree, as in a sparse checkout, or assume-unchanged. */
static void take_unwatched_file(const Scan *scan, const char *path, const char *name, const char *id)
{
    const bool is_listed = g_hash_table_contains(scan->in_base, path);
    if (sc_tree_has_file(scan->working, path)) {
        if (!is_listed && (!is_asset_on_disk(path) || is_read(scan, path)))
            sc_blobs_add(scan->files, id, name);
        return;
    }
    g_hash_table_replace(scan->revision->absent, g_strdup(path), g_strdup(id));
    if (is_listed)
        g_hash_table_replace(scan->revision->unseen, g_strdup(path),
                             g_strdup("the change edits this file, which the checkout leaves out; run `git "
                                      "sparse-checkout disable`"));
}

/* Each entry is ":OLD_MODE NEW_MODE OLD_ID NEW_ID STATUS", then its path. */
static bool list_differences(Scan *scan, const char *commit, GError **error)
{
    g_autoptr(ScExited) listed = sc_git(
        scan->top,
        SC_GIT("diff-index", "-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=none", commit, "--"),
        NULL, error);
    if (!listed)
        return false;
    g_autoptr(GPtrArray) fields = sc_git_fields(listed);
    for (guint i = 0; i + 1 < fields->len; i += 2) {
        g_auto(GStrv) entry = g_strsplit((const char *)fields->pdata[i] + 1, " ", -1);
        char *path = sc_path_join(scan->top, fields->pdata[i + 1]);
        const bool is_whole = g_strv_length(entry) >= 3;
        /* A file that takes the place of a submodule's own is not new. Git lists the submodule first. */
        if (is_whole && strcmp(entry[0], MODE_ABSENT) == 0 && g_hash_table_contains(scan->in_base, path)) {
            g_free(path);
            continue;
        }
        g_hash_table_replace(scan->in_base, path, g_strdup(is_whole ? entry[2] : ""));
        if (!is_whole || strcmp(entry[0], MODE_ABSENT) == 0)
            take_addition(scan, path);
        else if (strcmp(entry[0], MODE_SUBMODULE) == 0)
            take_old_submodule(scan, path, entry[2], strcmp(entry[1], MODE_SUBMODULE) == 0);
        else
            sc_blobs_add(strcmp(entry[0], MODE_LINK) == 0 ? scan->old_links : scan->files, entry[2],
                         fields->pdata[i + 1]);
    }
    return true;
}

/* Each entry is "? PATH" for an untracked file, else "TAG MODE ID STAGE\tPATH". */
static bool list_files(Scan *scan, GError **error)
{
    g_autoptr(ScExited) listed =
        sc_git(scan->top, SC_GIT("ls-files", "-z", "-v", "--stage", "--others", "--exclude-standard"), NULL, error);
    if (!listed)
        return false;
    g_autoptr(GPtrArray) entries = sc_git_fields(listed);
    SC_EACH (const char, entry, entries) {
        const bool is_untracked = entry[0] == '?';
        const char *separator = strchr(entry, is_untracked ? ' ' : '\t');
        /* A name that ends in a slash is another repository, which is no submodule. */
        if (!separator || g_str_has_suffix(entry, "/"))
            continue;
        char *path = sc_path_join(scan->top, separator + 1);
        const bool is_new = is_untracked && !g_hash_table_contains(scan->in_base, path);
        if (is_new && scan->revision->is_in_ci) {
            g_hash_table_add(scan->revision->generated, path);
            continue;
        }
        if (is_new)
            take_addition(scan, path);
        const char *mode = is_untracked ? "" : entry + 2;
        const bool is_submodule = g_str_has_prefix(mode, MODE_SUBMODULE);
        const bool is_link = g_str_has_prefix(mode, MODE_LINK);
        const bool is_unwatched = entry[0] == 'S' || g_ascii_islower(entry[0]);
        const bool is_left_out =
            is_link && is_unwatched && !sc_file_is_link(path) && !g_file_test(path, G_FILE_TEST_EXISTS);
        const bool is_plain_link = is_link && sc_file_is_regular(path) && !sc_file_is_link(path);
        if (is_submodule || is_plain_link || is_unwatched) {
            const char *start = entry + strlen("S " MODE_SUBMODULE " ");
            g_autofree char *id = g_strndup(start, strcspn(start, " "));
            if (is_plain_link || is_left_out)
                sc_blobs_add(scan->plain_links, id, separator + 1);
            if (is_submodule)
                take_submodule(scan, path, id);
            else if (!is_link || is_left_out)
                take_unwatched_file(scan, path, separator + 1, id);
        }
        if (is_link && !is_plain_link)
            g_ptr_array_add(scan->links, path);
        else
            g_hash_table_add(scan->revision->tracked, path);
    }
    return true;
}

static bool scan_repository(const Scan *outer, const char *top, const char *commit, GError **error)
{
    g_autoptr(GPtrArray) files = sc_blobs_new();
    g_autoptr(GPtrArray) old_links = sc_blobs_new();
    g_autoptr(GPtrArray) links = sc_texts_new();
    g_autoptr(GPtrArray) plain_links = sc_blobs_new();
    g_autoptr(GHashTable) in_base = sc_name_map_new();
    g_autoptr(GPtrArray) deleted = sc_texts_new();
    Scan scan = {outer->revision, outer->working, outer->read, top,     commit, files,
                 old_links,       links,          plain_links, in_base, deleted};
    if (!list_differences(&scan, commit, error) || !list_files(&scan, error) || !take_filtered_files(&scan, error) ||
        !sc_git_read_blobs(top, files, take_file, &scan, error) ||
        !sc_git_read_blobs(top, plain_links, take_plain_link, &scan, error) ||
        !sc_git_read_blobs(top, old_links, take_link, &scan, error))
        return false;
    mirror_deleted_files(&scan);
    return true;
}

/* Git compares with the disk. Where the working tree is not as the disk has it, what it found does not hold. */
static void compare_overridden(ScRevision *revision, ScTree *working)
{
    g_autoptr(GList) paths = sc_tree_overridden(working);
    for (const GList *each = paths; each; each = each->next) {
        const char *path = each->data;
        const bool existed = sc_tree_has_file(revision->tree, path);
        const bool exists = sc_tree_has_file(working, path);
        g_autoptr(GBytes) before = existed && exists ? sc_tree_read(revision->tree, path, NULL) : NULL;
        g_autoptr(GBytes) now = before ? sc_tree_read(working, path, NULL) : NULL;
        if ((!existed && !exists) || (now && (same_content(before, now) || same_content(now, before))))
            g_hash_table_remove(revision->edited, path);
        else
            g_hash_table_add(revision->edited, g_strdup(path));
        revision->reroutes |= existed && !exists;
    }
}

/* Where the disk ignores letter case, git does not notice a rename that changes only that. It would report the file's
 * edits under a name that the plan does not have, and every other checkout has that name. */
static bool check_case_against_git(const ScRevision *revision, ScTree *working, GHashTable *read, GError **error)
{
    g_autoptr(GHashTable) untracked = sc_name_map_new(); /* case-folded path -> name */
    GHashTableIter each;
    g_hash_table_iter_init(&each, read);
    for (void *name; g_hash_table_iter_next(&each, &name, NULL);) {
        g_autofree char *path = sc_path_absolute(name, revision->real_folder);
        if (!g_hash_table_contains(revision->tracked, path))
            g_hash_table_replace(untracked, sc_path_without_case(path), g_strdup(name));
    }
    g_hash_table_iter_init(&each, revision->tracked);
    for (void *path; g_hash_table_size(untracked) > 0 && g_hash_table_iter_next(&each, &path, NULL);) {
        g_autofree char *key = sc_path_without_case(path);
        const char *name = g_hash_table_lookup(untracked, key);
        if (!name || !sc_file_is_regular(path) || !sc_tree_has_other_case(working, path))
            continue;
        g_autofree char *in_git = sc_path_relative(path, revision->real_folder);
        return sc_fail(error,
                       "%s: git has this file as \"%s\", in another letter case; rename it back and, to change "
                       "its name, use `git mv`",
                       name, in_git);
    }
    return true;
}

bool sc_revision_load(ScRevision *revision, ScTree *working, const ScPlan *plan, GError **error)
{
    if (revision->tree)
        return true;
    revision->tree = sc_tree_new();
    g_autoptr(GHashTable) read = plan ? sc_plan_files(plan) : sc_name_set_new();
    if (!scan_repository(&(Scan){revision, working, .read = read}, revision->top, revision->commit, error))
        return false;
    compare_overridden(revision, working);
    return check_case_against_git(revision, working, read, error);
}
