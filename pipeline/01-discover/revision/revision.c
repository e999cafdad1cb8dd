/* Finds the base commit, and says what to run when the clone does not have it. */
#include "pipeline/01-discover/revision/revision.h"

#include "base/files/files.h"
#include "pipeline/01-discover/revision/git.h"

enum { SHORT_ID = 10 };

SC_DEFINE_RECORD(ScCommit, SC_TEXT(ScCommit, id, SC_PLAIN), SC_TEXT(ScCommit, message, SC_PLAIN));

void sc_revision_free(ScRevision *revision)
{
    g_free(revision->folder);
    g_free(revision->real_folder);
    g_free(revision->top);
    g_free(revision->head);
    g_free(revision->commit);
    g_free(revision->label);
    g_clear_pointer(&revision->tree, sc_tree_free);
    g_hash_table_unref(revision->edited);
    g_hash_table_unref(revision->tracked);
    g_hash_table_unref(revision->generated);
    g_hash_table_unref(revision->unreadable);
    g_hash_table_unref(revision->dissolved);
    g_hash_table_unref(revision->absent);
    g_hash_table_unref(revision->unseen);
    g_hash_table_unref(revision->text_links);
    g_free(revision);
}

static ScRevision *revision_new(const char *folder, const char *top, const char *head)
{
    char *real_folder = sc_real_path(folder);
    ScRevision *revision = g_new(ScRevision, 1);
    *revision = (ScRevision){.folder = g_strdup(folder),
                             .real_folder = real_folder ? real_folder : g_strdup(folder),
                             .top = g_strdup(top),
                             .head = g_strdup(head ? head : "HEAD"),
                             .edited = sc_name_set_new(),
                             .tracked = sc_name_set_new(),
                             .generated = sc_name_set_new(),
                             .unreadable = sc_name_map_new(),
                             .dissolved = sc_name_set_new(),
                             .absent = sc_name_map_new(),
                             .unseen = sc_name_map_new(),
                             .text_links = sc_name_map_new()};
    return revision;
}

static ScRevision *open_repository(const char *folder, const char *head, GError **error)
{
    g_autoptr(ScExited) asked = sc_git_try(folder, SC_GIT("rev-parse", "--show-toplevel"), NULL, error);
    if (!asked)
        return NULL;
    /* A config may be kept outside the checkout, beyond the reach of the change's author. */
    g_autofree char *top = asked->status == 0 ? g_strndup(asked->out->str, asked->out->len - 1)
                                              : sc_git_line(".", SC_GIT("rev-parse", "--show-toplevel"));
    if (!top) {
        sc_fail(error, "%s: --base needs a git checkout; without one, use --baseline FILE. git says: %s", folder,
                g_strstrip(asked->err->str));
        return NULL;
    }
    /* On Windows git may name a substituted drive, or spell the path in another case. */
    g_autofree char *real_top = sc_real_path(top);
    return revision_new(folder, real_top ? real_top : top, head);
}

static char *resolve(const char *top, const char *ref)
{
    g_autofree char *commit = g_strconcat(ref, "^{commit}", NULL);
    return ref[0] == '-' ? NULL : sc_git_line(top, SC_GIT("rev-parse", "--verify", "--quiet", commit));
}

char *sc_revision_head(const char *folder, const char *head)
{
    g_autoptr(ScRevision) revision = open_repository(folder, head, NULL);
    return revision ? resolve(revision->top, revision->head) : NULL;
}

char *sc_revision_checked_out(const char *folder, const char *ref, GError **error)
{
    g_autoptr(ScRevision) revision = open_repository(folder, NULL, error);
    if (!revision)
        return NULL;
    g_autofree char *commit = resolve(revision->top, ref);
    g_autofree char *line = sc_git_line(revision->top, SC_GIT("rev-list", "--parents", "-1", "HEAD", "--"));
    g_auto(GStrv) ids = g_strsplit(line ? line : "", " ", -1);
    const bool is_merge = g_strv_length(ids) > 2;
    if (commit && (is_merge ? sc_word_index(commit, (const char *const *)ids) >= 0 : g_strcmp0(commit, ids[0]) == 0))
        return g_steal_pointer(&commit);
    sc_fail(error, "--commit: the checkout is neither \"%s\" nor a merge of it", ref);
    return NULL;
}

/* Its id depends on the repository's hash function. */
static char *empty_tree(const char *top)
{
    return sc_git_line(top, SC_GIT("hash-object", "-t", "tree", "--stdin"));
}

/* Takes the time before the first commit, if that is what `ref` names. */
static bool take_empty_tree(ScRevision *revision, const char *ref)
{
    g_autofree char *empty = empty_tree(revision->top);
    if (!empty || (strcmp(ref, "HEAD") != 0 && strcmp(ref, empty) != 0))
        return false;
    revision->commit = g_steal_pointer(&empty);
    revision->label = g_strdup("an empty repository");
    revision->is_cut_off = true;
    return true;
}

ScRevision *sc_revision_of_head(const char *folder, const char *head, GError **error)
{
    g_autoptr(ScRevision) revision = open_repository(folder, head, error);
    if (!revision)
        return NULL;
    revision->commit = resolve(revision->top, revision->head);
    if (revision->commit || (!head && take_empty_tree(revision, "HEAD")))
        return g_steal_pointer(&revision);
    sc_fail(error, "--head: there is no commit \"%s\" in this clone", revision->head);
    return NULL;
}

static bool is_shallow(const char *top)
{
    g_autofree char *answer = sc_git_line(top, SC_GIT("rev-parse", "--is-shallow-repository"));
    return g_strcmp0(answer, "true") == 0;
}

static void explain_unknown(const char *top, const char *ref, GError **error)
{
    const char *branch = g_str_has_prefix(ref, "origin/") ? ref + strlen("origin/") : ref;
    g_autofree char *remote_ref = g_strconcat("origin/", branch, NULL);
    g_autofree char *remote_commit = resolve(top, remote_ref);
    const bool shallow = is_shallow(top);
    const bool is_branch = !strpbrk(ref, "~^") && (strlen(ref) < 7 || ref[strspn(ref, "0123456789abcdef")]);
    const char *aside = shallow ? ", which is shallow" : "";
    const char *deepen = shallow ? " --unshallow" : "";
    if (remote_commit)
        sc_fail(error, "--base: there is no \"%s\" in this clone; use --base %s", ref, remote_ref);
    else if (is_branch)
        sc_fail(error,
                "--base: there is no \"%s\" in this clone%s; check the name, or run "
                "`git fetch%s origin %s:refs/remotes/%s` and use --base %s",
                ref, aside, deepen, branch, remote_ref, remote_ref);
    else
        sc_fail(error, "--base: there is no commit \"%s\" in this clone%s; run `git fetch%s origin`", ref, aside,
                deepen);
}

static void explain_unrelated(const char *top, const char *ref, GError **error)
{
    g_autofree char *head = resolve(top, "HEAD");
    if (!head)
        sc_fail(error, "--base: this branch has no commit yet; run `git commit`, or use `shadercost run`");
    else if (is_shallow(top))
        sc_fail(error,
                "--base: this clone is too shallow to show where HEAD left \"%s\"; run `git fetch --unshallow`, or "
                "check out the whole history (GitHub: fetch-depth: 0; GitLab: GIT_DEPTH: 0)",
                ref);
    else
        sc_fail(error, "--base: \"%s\" shares no history with HEAD; `git branch --all` lists the branches", ref);
}

ScRevision *sc_revision_merge_base(const char *folder, const char *ref, const char *head, GError **error)
{
    g_autoptr(ScRevision) revision = open_repository(folder, head, error);
    if (!revision)
        return NULL;
    g_autofree char *target = resolve(revision->top, ref);
    if (!target && take_empty_tree(revision, ref))
        return g_steal_pointer(&revision);
    if (!target) {
        explain_unknown(revision->top, ref, error);
        return NULL;
    }
    /* During a merge the working tree already holds the other branch's work, which is not this change's. */
    g_autofree char *merging = head ? NULL : resolve(revision->top, "MERGE_HEAD");
    revision->commit = sc_git_line(revision->top, SC_GIT("merge-base", target, revision->head, merging));
    if (!revision->commit) {
        explain_unrelated(revision->top, ref, error);
        return NULL;
    }
    revision->label = g_str_has_prefix(revision->commit, ref)
                          ? g_strndup(revision->commit, SHORT_ID)
                          : g_strdup_printf("%s (%.*s)", ref, SHORT_ID, revision->commit);
    return g_steal_pointer(&revision);
}

ScRevision *sc_revision_last_change(const char *folder, const char *path, const char *head)
{
    g_autoptr(ScRevision) revision = open_repository(folder, head, NULL);
    if (!revision)
        return NULL;
    g_autofree char *real = sc_real_path(path);
    revision->commit = real ? sc_git_line(revision->top, SC_GIT("rev-list", "-1", revision->head, "--", real)) : NULL;
    if (revision->commit) {
        g_autofree char *parent_ref = g_strconcat(revision->commit, "^", NULL);
        g_autofree char *parent = resolve(revision->top, parent_ref);
        revision->is_cut_off = !parent && is_shallow(revision->top);
    } else {
        revision->commit = resolve(revision->top, revision->head);
        revision->is_fallback = true;
    }
    revision->label = g_strndup(revision->commit, SHORT_ID);
    return revision->commit ? g_steal_pointer(&revision) : NULL;
}

ScRevision *sc_revision_at(const ScRevision *revision, const char *commit)
{
    ScRevision *other = revision_new(revision->folder, revision->top, revision->head);
    other->is_in_ci = revision->is_in_ci;
    other->commit = g_strdup(commit);
    other->label = g_strndup(commit, SHORT_ID);
    return other;
}

bool sc_revision_follows(const ScRevision *revision, const ScRevision *earlier)
{
    g_autoptr(ScExited) asked =
        sc_git(revision->top, SC_GIT("merge-base", "--is-ancestor", earlier->commit, revision->commit), NULL, NULL);
    return asked != NULL;
}

/* Each commit is "commit ID", then its message between two NULs. */
GPtrArray *sc_revision_commits(const ScRevision *revision, GError **error)
{
    g_autofree char *head = resolve(revision->top, revision->head);
    if (!head)
        return sc_records_new();
    g_autofree char *range = revision->is_cut_off ? g_strdup(head) : g_strconcat(revision->commit, "..", head, NULL);
    g_autofree char *merging = strcmp(revision->head, "HEAD") == 0 ? resolve(revision->top, "MERGE_HEAD") : NULL;
    g_autoptr(ScExited) log = sc_git(revision->top,
                                     SC_GIT("rev-list", "--topo-order", "--encoding=UTF-8", "--format=%x00%B%x00",
                                            range, merging ? merging : head, "--"),
                                     NULL, error);
    if (!log)
        return NULL;
    g_autoptr(GPtrArray) fields = sc_git_fields(log);
    GPtrArray *commits = sc_records_new();
    for (guint i = 0; i + 1 < fields->len; i += 2) {
        const char *space = strchr(fields->pdata[i], ' ');
        ScCommit *commit = SC_NEW(ScCommit);
        commit->id = g_strstrip(g_strdup(space ? space : ""));
        commit->message = g_utf8_make_valid(fields->pdata[i + 1], -1);
        g_ptr_array_add(commits, commit);
    }
    return commits;
}

bool sc_revision_has_edit(const ScRevision *revision, const char *name)
{
    g_autofree char *path = sc_path_absolute(name, revision->folder);
    if (g_hash_table_contains(revision->edited, path))
        return true;
    /* Git's own paths lead through no link, which saves asking the disk about nearly every file. */
    g_autofree char *real = g_hash_table_contains(revision->tracked, path) ? NULL : sc_real_path(path);
    return real && g_hash_table_contains(revision->edited, real);
}

/* Whether `paths` has the path or a folder above it. */
static bool has_within(GHashTable *paths, const char *path)
{
    g_autofree char *part = g_strdup(path);
    for (char *slash = part + strlen(part); slash && slash > part; slash = strrchr(part, '/')) {
        *slash = '\0';
        if (g_hash_table_contains(paths, part))
            return true;
    }
    return false;
}

bool sc_revision_tracks(const ScRevision *revision, const char *name)
{
    g_autofree char *path = sc_path_absolute(name, revision->folder);
    g_autofree char *real = g_hash_table_contains(revision->tracked, path) ? NULL : sc_real_path(path);
    return !real || has_within(revision->tracked, real);
}

bool sc_revision_hides(const ScRevision *revision, const char *name)
{
    g_autofree char *path = sc_path_absolute(name, revision->real_folder);
    return has_within(revision->absent, path);
}
