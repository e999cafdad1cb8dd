#include "shadercost/finding.h"

static const char *const kind_words[] = {"problem", "veto", "suppression", "needed", "file", NULL};
static const char *const obstacle_words[] = {"none",       "differs",    "includer", "uniform", "assumed",
                                             "unwritable", "costs_more", "breaks",   NULL};

// clang-format off
SC_DEFINE_RECORD(ScSaving,
    SC_TEXT(ScSaving, shader, SC_PLAIN),
    SC_TEXT(ScSaving, permutation, SC_PLAIN),
    SC_TEXT(ScSaving, core, SC_PLAIN),
    SC_TEXT(ScSaving, unit, SC_PLAIN),
    SC_REAL(ScSaving, before, SC_PLAIN),
    SC_REAL(ScSaving, after, SC_PLAIN),
    SC_FLAG(ScSaving, was_bound, SC_OPTIONAL),
    SC_TEXTS(ScSaving, bound_after, SC_PLAIN),
    SC_BOOL(ScSaving, from_total, SC_OPTIONAL));

SC_DEFINE_RECORD(ScFinding,
    SC_TEXT(ScFinding, rule, SC_REQUIRED),
    SC_ENUM(ScFinding, severity, sc_severity_words, SC_PLAIN),
    SC_TEXT(ScFinding, path, SC_PLAIN),
    SC_INT(ScFinding, line, SC_PLAIN),
    SC_TEXT(ScFinding, message, SC_REQUIRED),
    SC_TEXT(ScFinding, advice, SC_OPTIONAL),
    SC_TEXT(ScFinding, snippet, SC_OPTIONAL),
    SC_TEXT(ScFinding, fingerprint, SC_OPTIONAL),
    SC_TEXT(ScFinding, unit, SC_OPTIONAL),
    SC_TEXTS(ScFinding, shaders, SC_PLAIN),
    SC_TEXTS(ScFinding, cores, SC_PLAIN),
    SC_RECORDS(ScFinding, savings, ScSaving, SC_OPTIONAL),
    SC_TEXT(ScFinding, patch, SC_OPTIONAL),
    SC_TEXT(ScFinding, no_patch, SC_OPTIONAL),
    SC_TEXT(ScFinding, moved, SC_OPTIONAL),
    SC_BOOL(ScFinding, about_change, SC_OPTIONAL));

SC_DEFINE_RECORD(ScFileEdit,
    SC_TEXT(ScFileEdit, path, SC_REQUIRED),
    SC_RECORD(ScFileEdit, edit, ScEdit, SC_REQUIRED));

SC_DEFINE_RECORD(ScSighting,
    SC_ENUM(ScSighting, kind, kind_words, SC_PLAIN),
    SC_TEXT(ScSighting, rule, SC_OPTIONAL),
    SC_TEXT(ScSighting, path, SC_OPTIONAL),
    SC_INT(ScSighting, line, SC_OPTIONAL),
    SC_TEXT(ScSighting, subject, SC_OPTIONAL),
    SC_RECORD(ScSighting, finding, ScFinding, SC_OPTIONAL),
    SC_REAL(ScSighting, weight, SC_OPTIONAL),
    SC_BOOL(ScSighting, is_on_bound, SC_OPTIONAL),
    SC_BOOL(ScSighting, gains_nothing, SC_OPTIONAL),
    SC_INT(ScSighting, units, SC_OPTIONAL),
    SC_INT(ScSighting, stages, SC_OPTIONAL),
    SC_BOOL(ScSighting, is_opaque, SC_OPTIONAL),
    SC_TEXT(ScSighting, cause, SC_OPTIONAL),
    SC_BOOL(ScSighting, is_scattered, SC_OPTIONAL),
    SC_ENUM(ScSighting, obstacle, obstacle_words, SC_OPTIONAL),
    SC_TEXT(ScSighting, rewrite, SC_OPTIONAL),
    SC_RECORDS(ScSighting, edits, ScFileEdit, SC_OPTIONAL),
    SC_TEXTS(ScSighting, names, SC_OPTIONAL));
// clang-format on

int sc_file_edit_compare(const ScFileEdit *a, const ScFileEdit *b)
{
    int order = strcmp(a->path, b->path);
    order = order ? order : a->edit->line - b->edit->line;
    order = order ? order : a->edit->column - b->edit->column;
    order = order ? order : a->edit->length - b->edit->length;
    order = order ? order : g_strcmp0(a->edit->text, b->edit->text);
    return order ? order : g_strcmp0(a->edit->subject, b->edit->subject);
}

const char *sc_obstacle_text(ScObstacle obstacle)
{
    static const char *const texts[] = {
        NULL,
        "the permutations or shaders that share this code need different rewrites",
        "other permutations or shaders share this code, and the rewrite is not known to be safe in them",
        "another stage declares the same uniform, and its precision must be the same in both",
        "the estimator assumes that the compiler moves this work itself; malioc can tell",
        "the code is generated, excluded or not as its file has it",
        "the rewrite costs more on some core or in some permutation",
        "the rewritten shader did not compile",
    };
    return texts[obstacle];
}

char *sc_saving_describe(const ScSaving *saving, bool is_estimate)
{
    /* Two decimals would hide a small gain on a wide core. */
    const int decimals = saving->before - saving->after < 0.01 ? 3 : 2;
    GString *text = g_string_new(saving->core);
    g_string_append_printf(text, "%s: %s %.*f -> %.*f cycles", is_estimate ? " (estimate)" : "",
                           saving->unit ? saving->unit : "cost", decimals, saving->before, decimals, saving->after);
    if (saving->from_total)
        g_string_append(text, " in total");
    g_autofree char *bound = sc_texts_join(saving->bound_after, ", ");
    if (*bound && !sc_texts_has(saving->bound_after, saving->unit))
        g_string_append_printf(text, ", %s by %s", saving->was_bound == SC_FLAG_NO ? "still bound" : "now bound",
                               bound);
    return g_string_free(text, FALSE);
}

enum { ESSENCE_DIGITS = 20, PATH_DIGITS = 12 };

static char *join_path(const char *essence_digest, const char *path)
{
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, path ? path : "", -1);
    return g_strdup_printf("%.*s%.*s", ESSENCE_DIGITS, essence_digest, PATH_DIGITS, digest);
}

char *sc_fingerprint_new(const char *essence, const char *path)
{
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, essence, -1);
    return join_path(digest, path);
}

char *sc_finding_fingerprint_at(const ScFinding *finding, const char *path)
{
    return finding->fingerprint ? join_path(finding->fingerprint, path) : NULL;
}

const char *sc_finding_home(const ScFinding *finding)
{
    if (finding->shaders->len != 1 || !finding->fingerprint)
        return finding->path;
    g_autofree char *in_shader = sc_finding_fingerprint_at(finding, finding->shaders->pdata[0]);
    return strcmp(in_shader, finding->fingerprint) == 0 ? finding->shaders->pdata[0] : finding->path;
}

void sc_texts_make_set(GPtrArray *texts)
{
    if (texts->len < 2)
        return;
    sc_texts_sort(texts);
    guint kept = 0;
    for (guint i = 0; i < texts->len; i++) {
        char *text = g_steal_pointer(&texts->pdata[i]);
        if (kept > 0 && strcmp(text, texts->pdata[kept - 1]) == 0)
            g_free(text);
        else
            texts->pdata[kept++] = text;
    }
    g_ptr_array_set_size(texts, (int)kept);
}
