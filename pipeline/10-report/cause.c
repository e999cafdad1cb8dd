#include "pipeline/10-report/cause.h"

enum { FILES_NAMED = 3, RANGES_NAMED = 3, LOOPS_NAMED = 3 };

typedef struct {
    const ScResults *results;
    bool in_repository;
    GString *text;
} Cause;

/* Opens the name's backticks, for the caller to close. */
static void put_path(const Cause *cause, const char *path)
{
    g_autofree char *name = cause->in_repository ? sc_results_repository_path(cause->results, path) : g_strdup(path);
    g_string_append_printf(cause->text, "`%s", g_strdelimit(g_strdelimit(name, "`", '\''), "\n", ' '));
}

static void put_missed_file(const Cause *cause, const ScEditedFile *file)
{
    g_string_append(cause->text, file->old_path ? "the renaming of " : "the deletion of ");
    if (file->old_path) {
        put_path(cause, file->old_path);
        g_string_append(cause->text, "` to ");
    }
    put_path(cause, file->path);
    g_string_append_printf(cause->text, "` (%d shader%s still include%s %s)", file->failing_shaders,
                           sc_plural((size_t)file->failing_shaders), file->failing_shaders == 1 ? "s" : "",
                           file->old_path ? "the old name" : "it");
}

/* "lights.glsl:12-14,40". A deletion is named by the line that follows it. */
static void put_edited_file(const Cause *cause, const ScEditedFile *file)
{
    put_path(cause, file->path);
    for (guint i = 0; i < MIN(file->hunks->len, RANGES_NAMED); i++) {
        const ScHunk *hunk = file->hunks->pdata[i];
        g_string_append_printf(cause->text, "%c%d", i == 0 ? ':' : ',', hunk->line);
        if (hunk->count > 1)
            g_string_append_printf(cause->text, "-%lld", (long long)hunk->line + hunk->count - 1);
    }
    g_string_append(cause->text, file->hunks->len > RANGES_NAMED ? "` and further lines" : "`");
    if (file->failing_shaders > 1)
        g_string_append_printf(cause->text, " (in %d shaders)", file->failing_shaders);
}

static void put_files(const Cause *cause)
{
    const GPtrArray *edited = cause->results->check->edited;
    guint count = 0;
    bool is_in_edits = false;
    SC_EACH (const ScEditedFile, file, edited) {
        if (file->failing_shaders <= 0 || count++ >= FILES_NAMED)
            continue;
        g_string_append_printf(cause->text, "%s%s", count > 1 ? ", " : "",
                               is_in_edits || file->is_missed ? "" : "the edit to ");
        (file->is_missed ? put_missed_file : put_edited_file)(cause, file);
        is_in_edits = !file->is_missed;
    }
    if (count > FILES_NAMED)
        g_string_append_printf(cause->text, " and %u more file%s", count - FILES_NAMED, sc_plural(count - FILES_NAMED));
    g_string_append(cause->text, count > 0 ? ". " : "");
}

static void put_line(const Cause *cause, const ScChange *change, const ScLineCost *line)
{
    put_path(cause, line->path ? line->path : change->shader);
    g_string_append_printf(cause->text, line->line > 0 ? ":%d`" : "`", line->line);
}

/* Each loop once, with its counts in the worst change that has it. */
static void put_loops(const Cause *cause, const GPtrArray *changes)
{
    g_autoptr(GHashTable) seen = sc_name_set_new();
    SC_EACH (const ScChange, change, changes) {
        SC_EACH (const ScLineCost, line, change->lines) {
            if (!sc_change_fails(change) || isnan(line->trips_after) ||
                !g_hash_table_add(seen,
                                  g_strdup_printf("%d %s", line->line, line->path ? line->path : change->shader)) ||
                g_hash_table_size(seen) > LOOPS_NAMED)
                continue;
            const bool is_first = g_hash_table_size(seen) == 1;
            g_string_append(cause->text, is_first ? "The loop at " : "; at ");
            put_line(cause, change, line);
            g_string_append_printf(cause->text, is_first ? " runs %g times, not %g" : " %g, not %g", line->trips_after,
                                   line->trips_before);
        }
    }
    const guint count = g_hash_table_size(seen);
    if (count > LOOPS_NAMED)
        g_string_append_printf(cause->text, "; and %u more loop%s likewise", count - LOOPS_NAMED,
                               sc_plural(count - LOOPS_NAMED));
    g_string_append(cause->text, count > 0 ? ". " : "");
}

static bool is_one_line_edited(const ScResults *results)
{
    gint64 lines = 0;
    SC_EACH (const ScEditedFile, file, results->check->edited) {
        SC_EACH (const ScHunk, hunk, file->hunks)
            lines += file->failing_shaders > 0 ? MAX(hunk->count, 1) : 0;
    }
    return lines == 1;
}

char *sc_cause_text(const ScResults *results, bool in_repository)
{
    g_autoptr(GPtrArray) changes = sc_changes_worst_first(results->changes);
    const ScChange *worst = changes->len > 0 ? changes->pdata[0] : NULL;
    if (!worst || !sc_change_fails(worst))
        return NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    const Cause cause = {results, in_repository, text};
    put_files(&cause);
    const ScLineCost *costliest = worst->lines->len > 0 ? worst->lines->pdata[0] : NULL;
    if (costliest && isnan(costliest->trips_after) && !is_one_line_edited(results)) {
        g_string_append(text, "The costliest changed line is ");
        put_line(&cause, worst, costliest);
        g_string_append(text, SC_ESTIMATE_TAG ". ");
    }
    put_loops(&cause, changes);
    return text->len > 0 ? g_strndup(text->str, text->len - 1) : NULL;
}
