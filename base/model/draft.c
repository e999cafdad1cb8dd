#include "shadercost/draft.h"

const char *const sc_obstacle_words[] = {"none",       "differs",  "includer",        "link",    "unanalysed",
                                         "adds_up",    "unproved", "off_bound",       "assumed", "unwritable",
                                         "costs_more", "breaks",   "compiler_failed", NULL};

// clang-format off
SC_DEFINE_RECORD(ScFileEdit,
    SC_TEXT(ScFileEdit, path, SC_REQUIRED),
    SC_RECORD(ScFileEdit, edit, ScEdit, SC_REQUIRED),
    SC_RECORDS(ScFileEdit, companions, ScFileEdit, SC_OPTIONAL));

SC_DEFINE_RECORD(ScPatchDraft,
    SC_RECORDS(ScPatchDraft, edits, ScFileEdit, SC_OPTIONAL),
    SC_TEXT(ScPatchDraft, digest, SC_OPTIONAL),
    SC_INT(ScPatchDraft, inputs, SC_REQUIRED),
    SC_ENUM(ScPatchDraft, obstacle, sc_obstacle_words, SC_OPTIONAL),
    SC_TEXT(ScPatchDraft, detail, SC_OPTIONAL),
    SC_BOOL(ScPatchDraft, pays, SC_OPTIONAL),
    SC_BOOL(ScPatchDraft, is_part, SC_OPTIONAL));

SC_DEFINE_RECORD(ScFindingDraft,
    SC_TEXT(ScFindingDraft, rule, SC_REQUIRED),
    SC_TEXT(ScFindingDraft, path, SC_OPTIONAL),
    SC_INT(ScFindingDraft, line, SC_OPTIONAL),
    SC_TEXT(ScFindingDraft, subject, SC_OPTIONAL),
    SC_RECORD(ScFindingDraft, finding, ScFinding, SC_REQUIRED),
    SC_TEXT(ScFindingDraft, fingerprint_key, SC_OPTIONAL),
    SC_REAL(ScFindingDraft, cycles, SC_OPTIONAL),
    SC_BOOL(ScFindingDraft, is_on_bound, SC_OPTIONAL),
    SC_BOOL(ScFindingDraft, gains_nothing, SC_OPTIONAL),
    SC_BOOL(ScFindingDraft, lowers_precision, SC_OPTIONAL),
    SC_TEXT(ScFindingDraft, cause, SC_OPTIONAL),
    SC_BOOL(ScFindingDraft, is_scattered, SC_OPTIONAL),
    SC_RECORD(ScFindingDraft, patch, ScPatchDraft, SC_OPTIONAL));

SC_DEFINE_RECORD(ScSuppression,
    SC_TEXT(ScSuppression, rule, SC_REQUIRED),
    SC_TEXT(ScSuppression, path, SC_REQUIRED),
    SC_INT(ScSuppression, line, SC_REQUIRED),
    SC_BOOL(ScSuppression, is_used, SC_OPTIONAL),
    SC_RECORDS(ScSuppression, findings, ScFindingDraft, SC_OPTIONAL));

SC_DEFINE_RECORD(ScFileUse,
    SC_TEXT(ScFileUse, path, SC_REQUIRED),
    SC_INT(ScFileUse, inputs, SC_REQUIRED),
    SC_INT(ScFileUse, fragment_inputs, SC_REQUIRED),
    SC_TEXT(ScFileUse, unread_user, SC_OPTIONAL),
    SC_RECORDS(ScFileUse, highp_needed, ScDeclaration, SC_OPTIONAL));

SC_DEFINE_RECORD(ScDrafts,
    SC_RECORDS(ScDrafts, findings, ScFindingDraft, SC_PLAIN),
    SC_RECORDS(ScDrafts, suppressions, ScSuppression, SC_PLAIN),
    SC_RECORDS(ScDrafts, files, ScFileUse, SC_PLAIN));
// clang-format on

int sc_file_edit_compare(const ScFileEdit *a, const ScFileEdit *b)
{
    int order = strcmp(a->path, b->path);
    order = order ? order : SC_ORDER(a->edit->line, b->edit->line);
    order = order ? order : SC_ORDER(a->edit->column, b->edit->column);
    order = order ? order : SC_ORDER(a->edit->length, b->edit->length);
    order = order ? order : g_strcmp0(a->edit->text, b->edit->text);
    const GPtrArray *left = a->edit->lowered, *right = b->edit->lowered;
    for (guint i = 0; !order && i < MIN(left->len, right->len); i++)
        order = strcmp(left->pdata[i], right->pdata[i]);
    return order ? order : SC_ORDER(left->len, right->len);
}

const char *sc_obstacle_text(ScObstacle obstacle, const char *detail)
{
    static const char *const texts[] = {
        [SC_OBSTACLE_DIFFERS] = "the permutations or shaders that share this code need different rewrites",
        [SC_OBSTACLE_INCLUDER] =
            "other permutations or shaders share this code, and the rewrite is not known to be safe in them",
        [SC_OBSTACLE_LINK] = "another stage declares the same uniform, and its precision must be the same in both",
        [SC_OBSTACLE_UNANALYSED] = "a file that may use this code was not analysed",
        [SC_OBSTACLE_ADDS_UP] = "with the other rewrites, it could move a colour by more than 2/255",
        [SC_OBSTACLE_UNPROVED] = "it is not proved to keep colours within 2/255; `fix --unsafe` applies it",
        [SC_OBSTACLE_OFF_BOUND] = "it lowers no unit that bounds the shader, so the shader would be no faster",
        [SC_OBSTACLE_ASSUMED] = "the estimator assumes that the compiler moves this work itself; malioc can tell",
        [SC_OBSTACLE_UNWRITABLE] = "the code cannot be edited",
        [SC_OBSTACLE_COSTS_MORE] = "the rewrite costs more on some core or in some permutation",
        [SC_OBSTACLE_BREAKS] = "the rewritten shader did not compile",
        [SC_OBSTACLE_COMPILER_FAILED] = "the compiler crashed or timed out on the rewritten shader",
    };
    return detail ? detail : texts[obstacle];
}

void sc_obstacle_merge(ScObstacle *obstacle, char **detail, ScObstacle other, const char *other_detail)
{
    const bool is_clearer = other_detail && (!*detail || strcmp(other_detail, *detail) < 0);
    if (other > *obstacle || (other == *obstacle && is_clearer)) {
        *obstacle = other;
        sc_set_text(detail, other_detail);
    }
}
