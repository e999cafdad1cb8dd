/* What `fix` hands over: a patch or the changed files, and an account of them. */
#include "pipeline/drivers/fix/fix.h"

#include "base/files/files.h"
#include "pipeline/10-report/terminal/terminal.h"

#include <errno.h>

static GPtrArray *changed_paths(const ScFix *fix)
{
    GPtrArray *paths = sc_texts_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, fix->buffers);
    for (void *path; g_hash_table_iter_next(&each, &path, NULL);)
        g_ptr_array_add(paths, g_strdup(path));
    sc_texts_sort(paths);
    return paths;
}

/* git does not patch through a symbolic link. */
static char *real_path(const ScConfig *config, const char *path)
{
    g_autofree char *absolute = sc_config_resolve(config, path);
    char *real = sc_real_path(absolute);
    return real ? real : g_steal_pointer(&absolute);
}

static void go_up(char **folder)
{
    g_autofree char *parent = g_path_get_dirname(*folder);
    sc_set_text(folder, parent);
}

/* The folder to run `git apply` in: this one if it holds all the files, as git passes over those outside it. */
static char *folder_to_apply_in(const GPtrArray *files, const char *here)
{
    bool all_here = true;
    char *folder = g_path_get_dirname(files->pdata[0]);
    SC_EACH (const char, file, files) {
        all_here &= sc_path_is_within(file, here);
        while (!sc_path_is_within(file, folder) && !sc_path_is_root(folder))
            go_up(&folder);
    }
    if (all_here)
        sc_set_text(&folder, here);
    return folder;
}

/* Inside a repository, git reads a patch's paths from the top. */
static char *top_of(const char *start)
{
    g_autofree char *folder = g_strdup(start);
    for (;; go_up(&folder)) {
        g_autofree char *git = sc_path_join(folder, ".git");
        if (g_file_test(git, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&folder);
        if (sc_path_is_root(folder))
            return g_strdup(start);
    }
}

bool sc_fix_patch(const ScFix *fix, const ScConfig *config, GString *out, GError **error)
{
    g_autoptr(GPtrArray) paths = changed_paths(fix);
    g_autoptr(GPtrArray) files = sc_texts_new();
    SC_EACH (const char, path, paths) {
        if (sc_is_utf16(sc_edit_buffer_original(g_hash_table_lookup(fix->buffers, path))))
            return sc_fail(error, "%s: is UTF-16, which git cannot patch; use --write alone, or save it as UTF-8",
                           path);
        g_ptr_array_add(files, real_path(config, path));
    }
    if (files->len == 0)
        return true;
    g_autofree char *working = sc_path_absolute(".", NULL);
    g_autofree char *here = real_path(config, working);
    g_autofree char *folder = folder_to_apply_in(files, here);
    g_autofree char *top = top_of(folder);
    if (strcmp(folder, here) != 0)
        sc_note("the patch changes files outside this folder; apply it in %s", top);
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *name = sc_path_relative(files->pdata[i], top);
        sc_edit_buffer_diff(g_hash_table_lookup(fix->buffers, paths->pdata[i]), name, out);
    }
    return true;
}

bool sc_fix_can_write(const ScFix *fix, const ScConfig *config, GError **error)
{
    g_autoptr(GPtrArray) paths = changed_paths(fix);
    SC_EACH (const char, path, paths) {
        g_autofree char *absolute = sc_config_resolve(config, path);
        g_autoptr(GBytes) on_disk = sc_file_read(absolute, SC_MAX_FILE_BYTES, error);
        if (!on_disk)
            return false;
        if (!g_bytes_equal(on_disk, sc_edit_buffer_original(g_hash_table_lookup(fix->buffers, path))))
            return sc_fail(error, "%s: changed while `fix` ran, so nothing was written; run it again", path);
        if (!sc_file_is_writable(absolute))
            return sc_fail(error, "%s: is read-only, so nothing was written; make it writable or check it out", path);
    }
    return true;
}

bool sc_fix_write(const ScFix *fix, const ScConfig *config, GError **error)
{
    g_autoptr(GPtrArray) paths = changed_paths(fix);
    g_autoptr(GPtrArray) files = sc_texts_new();
    g_autoptr(GPtrArray) contents = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    SC_EACH (const char, path, paths) {
        g_ptr_array_add(files, real_path(config, path));
        g_ptr_array_add(contents, sc_edit_buffer_bytes(g_hash_table_lookup(fix->buffers, path)));
    }
    guint culprit = 0;
    const int failure = sc_system_replace_all(files, contents, &culprit);
    return !failure ||
           sc_fail(error, "%s: cannot be replaced%s, so no shader was changed: %s", (const char *)paths->pdata[culprit],
                   failure == EPERM ? " by a file with the same owner" : "",
                   failure == EBUSY ? "another program has it open" : g_strerror(failure));
}

static void describe_applied(const ScFinding *finding, const ScStyle *style, GString *out)
{
    const bool is_unsafe = finding->assume || isnan(finding->worst_error);
    sc_paint(out, style, is_unsafe ? SC_COLOUR_YELLOW : SC_COLOUR_GREEN, "fixed[%s]", finding->rule);
    sc_paint(out, style, SC_COLOUR_PLAIN, ": %s: %s\n", finding->path, finding->message);
    if (finding->assume)
        sc_paint(out, style, SC_COLOUR_PLAIN, "   = unsafe: it rests on %s\n", finding->assume);
    g_autofree char *error = sc_colour_error_text(finding->worst_error);
    if (isnan(finding->worst_error))
        g_string_append(out,
                        "   = unsafe: it rests on a mediump sum that neither overflows nor bands in the new order\n");
    else if (finding->worst_error > 0)
        g_string_append_printf(out, "   = worst error: %s\n", error);
    else
        g_string_append(out, "   = worst error: none beyond the last bits of highp\n");
    if (finding->no_patch)
        sc_paint(out, style, SC_COLOUR_PLAIN, "   = %s\n", finding->no_patch);
}

static void describe_left(const ScFinding *finding, const ScEditBuffer *unwritten, const ScStyle *style, GString *out)
{
    const int line = unwritten ? sc_edit_buffer_original_line(unwritten, finding->line) : finding->line;
    sc_paint(out, style, SC_COLOUR_YELLOW, "by hand[%s]", finding->rule);
    sc_paint(out, style, SC_COLOUR_PLAIN, ": %s:%d: %s\n", finding->path, MAX(line, 1), finding->message);
    if (finding->advice)
        sc_paint(out, style, SC_COLOUR_PLAIN, "   = help: %s\n", finding->advice);
    if (finding->no_patch)
        sc_paint(out, style, SC_COLOUR_PLAIN, "   = no patch: %s\n", finding->no_patch);
}

void sc_fix_describe(const ScFix *fix, bool is_estimate, bool is_written, const ScStyle *style, GString *out)
{
    SC_EACH (const ScFinding, finding, fix->applied)
        describe_applied(finding, style, out);
    SC_EACH (const ScSaving, saving, fix->savings) {
        g_autofree char *label = sc_shader_label(saving->shader, saving->permutation);
        g_autofree char *text = sc_saving_describe(saving, is_estimate);
        sc_paint(out, style, SC_COLOUR_PLAIN, "%s: %s\n", label, text);
    }
    SC_EACH (const ScFinding, finding, fix->left)
        describe_left(finding, is_written ? NULL : g_hash_table_lookup(fix->buffers, finding->path), style, out);
    SC_EACH (const ScFinding, finding, fix->gainless)
        sc_paint(out, style, SC_COLOUR_PLAIN, "not made[%s]: %s: malioc measures no gain for it: %s\n", finding->rule,
                 finding->path, finding->message);
    SC_EACH (const ScResult, result, fix->unread) {
        const char *reason = result->status == SC_STATUS_OK ? result->rules_skipped : result->reason;
        sc_paint(out, style, SC_COLOUR_PLAIN, "skipped: %s on %s: %s\n", result->shader, result->core,
                 reason ? reason : sc_status_words[result->status]);
    }
    const guint files = g_hash_table_size(fix->buffers);
    if (files == 0)
        g_string_append(out, fix->left->len ? "No safe patch was found.\n" : "Nothing to fix.\n");
    else
        g_string_append_printf(out, "%u rewrite%s in %u file%s%s.\n", fix->applied->len, sc_plural(fix->applied->len),
                               files, sc_plural(files), is_written ? ", written" : "; apply the patch, or use --write");
}
