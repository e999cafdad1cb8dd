/* An analysis has shown its edits to be safe in the source that it read. A file is part of other sources too: other
 * permutations, other shaders. There are two ways to be safe in those.
 *
 * An edit that lowers a precision stands alone: a source that needs the declaration highp has listed it.
 * Any other rewrite is all or nothing: each source must have proposed the edits itself, or not run their lines. */
#include "pipeline/06-patch/candidate.h"

#include "parsers/source/outline.h"
#include "pipeline/05-rules/programs.h"
#include "pipeline/06-patch/edit_buffer.h"

ScPatchCandidate *sc_candidate_new(const ScFindingDraft *draft)
{
    ScPatchCandidate *candidate = g_new(ScPatchCandidate, 1);
    *candidate = (ScPatchCandidate){draft,
                                    g_ptr_array_new(),
                                    sc_records_new(),
                                    g_ptr_array_new(),
                                    sc_records_new(),
                                    sc_records_new(),
                                    g_ptr_array_new(),
                                    g_hash_table_new(NULL, NULL),
                                    {0}};
    return candidate;
}

ScFinding *sc_candidate_finding(const ScPatchCandidate *candidate)
{
    ScFinding *finding = sc_clone(candidate->draft->finding);
    const ScProposal *first = candidate->proposals->pdata[0];
    if (candidate->draft->is_scattered) {
        const ScLocation place = sc_input_locate(first->compiled->input, first->observation->line);
        sc_set_text(&finding->path, place.path);
        finding->line = place.line;
        sc_set_text(&finding->message, first->observation->message);
    }
    if (candidate->blocker.obstacle != SC_OBSTACLE_NONE)
        sc_finding_withhold_patch(finding, &candidate->blocker);
    return finding;
}

void sc_candidate_free(ScPatchCandidate *candidate)
{
    GPtrArray *lists[] = {candidate->proposals, candidate->edits,  candidate->affected,
                          candidate->trials,    candidate->probes, candidate->followers};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
    g_hash_table_unref(candidate->by_input);
    sc_blocker_clear(&candidate->blocker);
    g_free(candidate);
}

static bool collides(const GPtrArray *edits, const ScFileEdit *other)
{
    const ScEdit *b = other->edit;
    SC_EACH (const ScFileEdit, edit, edits) {
        const ScEdit *a = edit->edit;
        if (a->line == b->line && strcmp(edit->path, other->path) == 0 &&
            (a->column == b->column || (a->column < b->column + b->length && b->column < a->column + a->length)))
            return true;
    }
    return false;
}

static bool proposes(const ScPatchCandidate *candidate, const ScCompiled *compiled, const ScFileEdit *edit)
{
    const ScProposal *own = g_hash_table_lookup(candidate->by_input, compiled);
    return own && own->edits && sc_edits_have(own->edits, edit);
}

bool sc_candidate_lowers(const ScPatchCandidate *candidate)
{
    return ((const ScProposal *)candidate->proposals->pdata[0])->observation->lowers_precision;
}

/* False if an edit had to be left out that the others cannot do without. */
static bool gather_from(ScPatchCandidate *candidate, const ScSweep *sweep, const ScProposal *proposal, bool is_unsafe)
{
    if (proposal->observation->is_unproved && !is_unsafe) {
        sc_blocker_merge(&candidate->blocker, (ScBlocker){SC_OBSTACLE_UNPROVED, NULL});
        return sc_candidate_lowers(candidate);
    }
    g_autoptr(GPtrArray) fresh = g_ptr_array_new();
    SC_EACH (ScFileEdit, edit, proposal->edits) {
        if (sc_edits_have(candidate->edits, edit))
            continue;
        const ScBlocker blocker = collides(candidate->edits, edit) ? (ScBlocker){SC_OBSTACLE_DIFFERS, NULL}
                                                                   : sc_sharing_blocker(sweep->drafts, edit, is_unsafe);
        const bool is_allowed = blocker.obstacle == SC_OBSTACLE_NONE;
        sc_blocker_merge(&candidate->blocker, blocker);
        if (is_allowed)
            g_ptr_array_add(fresh, edit);
        else if (!sc_candidate_lowers(candidate))
            return false;
    }
    SC_EACH (const ScFileEdit, edit, fresh)
        g_ptr_array_add(candidate->edits, sc_ref(edit));
    return true;
}

bool sc_candidate_gather(ScPatchCandidate *candidate, const ScSweep *sweep, GHashTable *users, bool is_unsafe)
{
    bool is_whole = true;
    SC_EACH (const ScProposal, proposal, candidate->proposals) {
        g_hash_table_insert(candidate->by_input, (void *)proposal->compiled, (void *)proposal);
        is_whole = is_whole && (!proposal->edits || gather_from(candidate, sweep, proposal, is_unsafe));
    }
    if (!is_whole || candidate->edits->len == 0) {
        const ScPatchDraft *patch = candidate->draft->patch;
        if (!is_unsafe || patch->obstacle != SC_OBSTACLE_UNPROVED)
            sc_blocker_merge(&candidate->blocker, (ScBlocker){patch->obstacle, g_strdup(patch->detail)});
        if (patch->edits->len > 0 && !patch->pays)
            sc_blocker_merge(&candidate->blocker, (ScBlocker){SC_OBSTACLE_OFF_BOUND, NULL});
        g_ptr_array_set_size(candidate->edits, 0);
        return false;
    }
    sc_blocker_clear(&candidate->blocker);
    g_autoptr(GPtrArray) all = sc_edits_with_companions(candidate->edits);
    g_autoptr(GPtrArray) paths = sc_edits_paths(all);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    SC_EACH (const char, path, paths) {
        const GPtrArray *its_users = g_hash_table_lookup(users, path);
        for (guint i = 0; its_users && i < its_users->len; i++) {
            if (g_hash_table_add(seen, its_users->pdata[i]))
                g_ptr_array_add(candidate->affected, its_users->pdata[i]);
        }
    }
    return true;
}

double sc_candidate_error(const ScPatchCandidate *candidate, const ScCompiled *compiled)
{
    const ScProposal *own = g_hash_table_lookup(candidate->by_input, compiled);
    const double error = fmax(own ? own->observation->worst_error : 0, 0);
    return sc_candidate_lowers(candidate) && compiled->inspection ? fmax(error, compiled->inspection->lowering_error)
                                                                  : error;
}

/* One stage of a file has the other stages' lines emptied. */
static bool is_emptied(const ScCompileInput *input, int line, size_t written_length)
{
    const char *at = sc_source_text(input->source);
    for (int i = 1; i < line && at; i++)
        at = strchr(at, '\n') ? strchr(at, '\n') + 1 : NULL;
    return !at || (written_length > 0 && strcspn(at, "\n") == 0);
}

/* Adds the edit wherever the input's source has its line, which may be nowhere or several times. */
static void add_expanded(const ScSweep *sweep, const ScCompileInput *input, const ScFileEdit *edit, GPtrArray *expanded)
{
    for (guint i = 0; i < input->spans->len; i++) {
        const ScSpan *span = input->spans->pdata[i];
        const int line = span->first + (edit->edit->line - span->line);
        const int end = i + 1 < input->spans->len ? ((const ScSpan *)input->spans->pdata[i + 1])->first : G_MAXINT;
        if (!span->path || line < span->first || line >= end ||
            strcmp(sc_view_real_path(sweep, span->path), edit->path) != 0)
            continue;
        size_t length = 0;
        sc_view_line(sc_view(sweep, edit->path), edit->edit->line, &length);
        if (sc_input_shares_file(input) && is_emptied(input, line, length))
            continue;
        ScEdit *moved = sc_clone(edit->edit);
        moved->line = line;
        g_ptr_array_add(expanded, moved);
    }
}

/* A source still compiles with #error at these places only if the preprocessor leaves them all out. */
static ScJob *probe_new(const ScCompileInput *input, const GPtrArray *foreign)
{
    g_autofree char *code = sc_source_blank_comments(sc_source_text(input->source));
    g_autoptr(GPtrArray) traps = g_ptr_array_new();
    SC_EACH (ScEdit, edit, foreign) {
        if (sc_line_is_never_run(code, edit->line, input->source->entry_point))
            continue;
        edit->length = 0;
        sc_set_text(&edit->text, "\n#error\n");
        g_ptr_array_add(traps, edit);
    }
    ScSource *source = sc_source_edited(input->source, traps);
    ScJob *probe = source ? SC_NEW(ScJob) : NULL;
    if (probe) {
        probe->source = source;
        probe->inspect = true;
    }
    return probe;
}

/* `foreign` gets those that the input has not proposed itself. */
static void expand_edits(const ScPatchCandidate *candidate, const ScSweep *sweep, const ScCompiled *compiled,
                         GPtrArray *all, GPtrArray *foreign)
{
    g_autoptr(GPtrArray) edits = sc_edits_with_companions(candidate->edits);
    SC_EACH (const ScFileEdit, edit, edits) {
        add_expanded(sweep, compiled->input, edit, all);
        if (edit->edit->lowered->len == 0 && !proposes(candidate, compiled, edit))
            add_expanded(sweep, compiled->input, edit, foreign);
    }
}

static bool prepare_input(ScPatchCandidate *candidate, const ScSweep *sweep, const ScCompiled *compiled)
{
    g_autoptr(GPtrArray) all = sc_records_new();
    g_autoptr(GPtrArray) foreign = sc_records_new();
    expand_edits(candidate, sweep, compiled, all, foreign);
    SC_EACH (const ScPatchCandidate, follower, candidate->followers)
        expand_edits(follower, sweep, compiled, all, foreign);
    ScJob *trial = sc_trial_new(compiled, all);
    if (!trial)
        return false;
    trial->inspect = true;
    g_ptr_array_add(candidate->trials, trial);
    ScJob *probe = foreign->len > 0 ? probe_new(compiled->input, foreign) : NULL;
    if (probe)
        g_ptr_array_add(candidate->probes, probe);
    return probe || foreign->len == 0;
}

void sc_candidate_prepare(ScPatchCandidate *candidate, const ScSweep *sweep, GPtrArray *jobs)
{
    SC_EACH (const ScCompiled, compiled, candidate->affected) {
        if (!prepare_input(candidate, sweep, compiled)) {
            sc_blocker_merge(&candidate->blocker,
                             sc_blocker(SC_OBSTACLE_INCLUDER, "the rewrite does not fit the code as %s has it",
                                        compiled->input->shader));
            return;
        }
    }
    g_ptr_array_extend(jobs, candidate->trials, NULL, NULL);
    g_ptr_array_extend(jobs, candidate->probes, NULL, NULL);
}

static bool is_readable(const ScJob *job)
{
    return job->inspection && !job->inspection->skipped;
}

bool sc_candidate_passes(ScPatchCandidate *candidate, const ScSweep *sweep)
{
    SC_EACH (const ScJob, probe, candidate->probes) {
        if (!is_readable(probe))
            sc_blocker_merge(&candidate->blocker, (ScBlocker){SC_OBSTACLE_INCLUDER, NULL});
    }
    if (candidate->blocker.obstacle != SC_OBSTACLE_NONE)
        return false;
    const ScProposal *first = candidate->proposals->pdata[0];
    bool gains = false, pays = false;
    for (guint i = 0; i < candidate->affected->len; i++) {
        const ScCompiled *compiled = candidate->affected->pdata[i];
        const ScJob *trial = candidate->trials->pdata[i];
        ScOutcome outcome = {.obstacle = is_readable(trial) ? SC_OBSTACLE_NONE : SC_OBSTACLE_BREAKS};
        sc_trial_assess(trial, compiled, first->observation, sweep, &outcome);
        /* What a vertex shader spends on storing less is the price of the fragment shader's gain. */
        if (sc_candidate_lowers(candidate) && compiled->input->source->stage != SC_STAGE_FRAGMENT &&
            outcome.obstacle < SC_OBSTACLE_BREAKS)
            continue;
        sc_blocker_merge(&candidate->blocker, (ScBlocker){outcome.obstacle, NULL});
        gains |= outcome.gains;
        pays |= outcome.pays && (outcome.gains || g_hash_table_contains(candidate->by_input, compiled));
    }
    if (gains && !pays)
        sc_blocker_merge(&candidate->blocker, (ScBlocker){SC_OBSTACLE_OFF_BOUND, NULL});
    return pays && candidate->blocker.obstacle == SC_OBSTACLE_NONE;
}

bool sc_candidate_halve(ScPatchCandidate *candidate)
{
    if (candidate->followers->len == 0)
        return false;
    g_ptr_array_set_size(candidate->followers, (int)candidate->followers->len / 2);
    g_ptr_array_set_size(candidate->trials, 0);
    g_ptr_array_set_size(candidate->probes, 0);
    sc_blocker_clear(&candidate->blocker);
    return true;
}
