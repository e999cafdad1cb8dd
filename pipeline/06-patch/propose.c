/* Compiles each proposed rewrite to see what it saves, and completes the draft of its finding. */
#include "pipeline/06-patch/project_checks.h"
#include "pipeline/06-patch/trials.h"
#include "pipeline/06-patch/uncompiled.h"

/* Each trial holds a source and its costs, so a large tree goes through the engine in batches of about this many. */
enum { BATCH_TRIALS = 256 };

static void add_savings(const ScProposal *proposal, const ScOutcome *outcome)
{
    SC_EACH (const ScSaving, shared, outcome->savings) {
        ScSaving *saving = sc_clone(shared);
        saving->shader = g_strdup(proposal->compiled->input->shader);
        saving->permutation = g_strdup(proposal->compiled->input->permutation);
        g_ptr_array_add(proposal->draft->finding->savings, saving);
    }
}

/* `tried` is NULL if nothing was compiled. */
static void measure(const ScSweep *sweep, const ScProposal *proposal, const ScOutcome *tried)
{
    ScFindingDraft *draft = proposal->draft;
    ScFinding *finding = draft->finding;
    const bool is_correctness = proposal->rule->rule->correctness == SC_FLAG_YES;
    const ScOutcome outcome = tried ? *tried : (ScOutcome){0};
    const bool is_ruled_out = draft->gains_nothing;
    const bool has_failed = outcome.obstacle == SC_OBSTACLE_COMPILER_FAILED;
    if (has_failed)
        sc_notice(sweep->results->notes, "%s: the compiler crashed or timed out on a rewrite, whose saving is unknown",
                  proposal->compiled->input->shader);
    if (tried)
        add_savings(proposal, tried);
    finding->is_estimate = tried && proposal->is_estimated;
    ScPatchDraft *patch = draft->patch;
    patch->pays = outcome.pays || is_correctness;
    if (!proposal->observation->is_advice && !(is_correctness && outcome.obstacle == SC_OBSTACLE_COSTS_MORE))
        sc_obstacle_merge(&patch->obstacle, &patch->detail, outcome.obstacle, NULL);
    draft->gains_nothing |= !is_correctness && outcome.is_measured && !outcome.is_hidden && !outcome.gains;
    /* Advice with an `assume` line is only worth giving if that line would unlock a patch. */
    draft->gains_nothing |= proposal->observation->is_advice && proposal->observation->assume && !has_failed &&
                            (!outcome.pays || outcome.obstacle != SC_OBSTACLE_NONE);
    draft->is_on_bound = is_correctness || (draft->is_on_bound && finding->savings->len == 0);
    if (draft->gains_nothing && outcome.is_assumed) {
        draft->gains_nothing = draft->is_on_bound = false;
        sc_obstacle_merge(&patch->obstacle, &patch->detail, SC_OBSTACLE_ASSUMED, NULL);
    }
    /* Only malioc's word drops a finding from its results. */
    const bool is_reprieved = draft->gains_nothing && !is_ruled_out && finding->is_estimate;
    draft->gains_nothing &= !is_reprieved;
    draft->cycles = finding->stake ? draft->cycles : 0;
    bool matters = is_correctness || outcome.relieves_registers ||
                   sc_is_under_pressure(sweep, proposal->compiled->results, finding->unit) ||
                   (draft->is_on_bound && (!outcome.is_measured || outcome.is_hidden));
    SC_EACH (const ScSaving, saving, finding->savings) {
        draft->is_on_bound |= saving->was_bound == SC_FLAG_YES;
        draft->cycles = fmax(draft->cycles, sc_saving_cycles(saving));
        matters |= sc_saving_cycles(saving) >= SC_LEAST_SAVING * saving->cost_before ||
                   (outcome.is_hidden && saving->was_bound == SC_FLAG_YES);
    }
    finding->saves_nothing |= !finding->stake && !matters && finding->unit && proposal->compiled->results->len > 0;
    finding->saves_nothing |= is_reprieved;
    draft->is_on_bound &= !is_reprieved;
    const bool is_off_bound = !draft->is_on_bound && finding->unit && proposal->compiled->results->len > 0;
    if (is_off_bound && finding->severity == SC_SEVERITY_WARNING && !proposal->rule->has_own_severity)
        finding->severity = SC_SEVERITY_NOTE;
}

typedef struct {
    const ScSweep *sweep;
    ScSurvey *survey;
    ScUncompiled *uncompiled; /* made with the survey */
    GError *survey_error;     /* a project that cannot be surveyed costs the patches, and not the run */
} Proposer;

static void proposer_clear(Proposer *proposer)
{
    g_clear_pointer(&proposer->uncompiled, sc_uncompiled_free);
    g_clear_pointer(&proposer->survey, sc_survey_free);
    g_clear_error(&proposer->survey_error);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Proposer, proposer_clear)

static ScBlocker check_against_project(Proposer *proposer, const ScProposal *proposal, ScFileEdit *edit)
{
    const ScSweep *sweep = proposer->sweep;
    if (sweep->patch_checks == SC_CHECK_NONE ||
        (proposal->observation->is_unproved && sweep->patch_checks != SC_CHECK_ALL))
        return (ScBlocker){0};
    if (!proposer->survey && !proposer->survey_error)
        proposer->survey = sc_survey_new(sweep, &proposer->survey_error);
    if (!proposer->survey)
        return sc_blocker(SC_OBSTACLE_UNANALYSED, "not every file that may use this code can be found: %s",
                          proposer->survey_error->message);
    if (!proposer->uncompiled)
        proposer->uncompiled = sc_uncompiled_new(sweep, proposer->survey);
    const ScBlocker blocker = sc_check_against_project(sweep, proposer->survey, proposal, edit);
    if (blocker.obstacle != SC_OBSTACLE_NONE || sweep->patch_checks == SC_CHECK_ALL)
        return blocker;
    const char *use = sc_uncompiled_use(proposer->uncompiled, proposal, edit);
    return use ? sc_blocker(SC_OBSTACLE_UNANALYSED,
                            "no permutation compiles %s and may use or change these values; list that macro under "
                            "`permutations`, or use `fix --unsafe`",
                            use)
               : blocker;
}

/* Adds to the proposal's remark the uncompiled code that `fix --unsafe` passes over. */
static void note_uncompiled(const Proposer *proposer, ScProposal *proposal, const GPtrArray *edits)
{
    g_autoptr(GPtrArray) uses = sc_texts_new();
    SC_EACH (const ScFileEdit, edit, edits) {
        const char *use = sc_uncompiled_use(proposer->uncompiled, proposal, edit);
        if (use)
            sc_texts_add(uses, use);
    }
    if (uses->len == 0)
        return;
    g_autofree char *places = sc_texts_join(uses, ", or ");
    g_autofree char *others = proposal->left_out;
    proposal->left_out =
        g_strconcat("unsafe: it rests on no build compiling ", places, others ? "; " : NULL, others, NULL);
}

/* A proposal's edits, sorted by whether they can be made. A lowering does without those that cannot; nothing else does.
 */
typedef struct {
    GPtrArray *located;   /* ScFileEdit: those that can */
    GPtrArray *allowed;   /* ScEdit: the same, as the input has them */
    GPtrArray *advisable; /* ScEdit: those that an author could make, which is all but what the other stage needs */
    ScBlocker blocker;    /* the weightiest that any met */
    const ScTrial *allowed_trial;
    const ScTrial *advisable_trial;
} Choice;

static void choice_clear(void *data)
{
    Choice *choice = data;
    g_ptr_array_unref(choice->located);
    g_ptr_array_unref(choice->allowed);
    g_ptr_array_unref(choice->advisable);
    sc_blocker_clear(&choice->blocker);
}

static void choose_edit(Proposer *proposer, ScProposal *proposal, ScEdit *edit, Choice *choice)
{
    ScBlocker blocker = {0};
    g_autoptr(ScFileEdit) in_file =
        sc_edit_locate(proposer->sweep, proposal->rule, proposal->compiled->input, edit, &blocker.detail);
    if (!in_file || !sc_partner_needs_uniform(proposer->sweep, proposal, in_file, &blocker)) {
        g_ptr_array_add(choice->advisable, edit);
        blocker = in_file ? check_against_project(proposer, proposal, in_file)
                          : (ScBlocker){SC_OBSTACLE_UNWRITABLE, blocker.detail};
    }
    if (blocker.obstacle == SC_OBSTACLE_NONE) {
        g_ptr_array_add(choice->located, g_steal_pointer(&in_file));
        g_ptr_array_add(choice->allowed, edit);
    } else if (edit->lowered->len > 0 && blocker.obstacle > choice->blocker.obstacle) {
        g_free(proposal->left_out);
        proposal->left_out =
            g_strdup_printf("`%s` stays as it is: %s", (const char *)edit->lowered->pdata[0], blocker.detail);
    }
    sc_blocker_merge(&choice->blocker, blocker);
}

static Choice choose_edits(Proposer *proposer, ScProposal *proposal)
{
    const ScObservation *observation = proposal->observation;
    Choice choice = {sc_records_new(), g_ptr_array_new(), g_ptr_array_new(), {0}, NULL, NULL};
    SC_EACH (ScEdit, edit, observation->edits) {
        if (observation->is_advice)
            g_ptr_array_add(choice.advisable, edit);
        else
            choose_edit(proposer, proposal, edit, &choice);
    }
    if (choice.blocker.obstacle != SC_OBSTACLE_NONE && !observation->lowers_precision)
        g_ptr_array_set_size(choice.allowed, 0);
    if (proposer->sweep->patch_checks == SC_CHECK_ALL)
        note_uncompiled(proposer, proposal, choice.located);
    return choice;
}

static void describe_proof(const ScProposal *proposal)
{
    const ScObservation *observation = proposal->observation;
    ScFinding *finding = proposal->draft->finding;
    ScPatchDraft *patch = proposal->draft->patch;
    finding->worst_error = observation->worst_error;
    if (proposal->left_out) {
        g_autofree char *advice = g_strjoin("; ", proposal->left_out, finding->advice, NULL);
        sc_set_text(&finding->advice, advice);
    }
    if (observation->assume)
        finding->assume = g_strconcat("// shadercost: assume ", observation->assume, NULL);
    if (observation->is_unproved && proposal->edits)
        sc_obstacle_merge(
            &patch->obstacle, &patch->detail, SC_OBSTACLE_UNPROVED,
            observation->assume ? "it rests on ranges that nobody stated; assume them, or use `fix --unsafe`" : NULL);
}

/* Where what is left of a lowering is not worth a patch, the finding is about the whole, and says what stops that. */
static bool takes_allowed_edits(const Choice *choice)
{
    const ScOutcome *outcome = sc_trial_outcome(choice->allowed_trial);
    if (choice->allowed->len == 0 || choice->allowed->len == choice->advisable->len || !outcome)
        return choice->allowed->len > 0;
    return outcome->pays && outcome->obstacle == SC_OBSTACLE_NONE;
}

static void complete(const ScSweep *sweep, ScProposal *proposal, const Choice *choice)
{
    ScPatchDraft *patch = proposal->draft->patch = SC_NEW(ScPatchDraft);
    patch->inputs = 1;
    patch->is_part = proposal->observation->is_part;
    if (takes_allowed_edits(choice)) {
        proposal->edits = g_ptr_array_ref(choice->located);
        patch->digest = sc_edits_digest(proposal->edits);
        SC_EACH (const ScFileEdit, edit, proposal->edits)
            g_ptr_array_add(patch->edits, sc_ref(edit));
    } else {
        sc_obstacle_merge(&patch->obstacle, &patch->detail, choice->blocker.obstacle, choice->blocker.detail);
        g_clear_pointer(&proposal->left_out, g_free);
    }
    describe_proof(proposal);
    /* All that it would lower is needed by the other stage. */
    proposal->draft->gains_nothing = choice->advisable->len == 0 && proposal->observation->edits->len > 0;
    const ScOutcome *outcome = sc_trial_outcome(proposal->edits ? choice->allowed_trial : choice->advisable_trial);
    measure(sweep, proposal, outcome);
    const ScFindingDraft *merged = proposal->draft = sc_ref(sc_draft_set_add(sweep->drafts, proposal->draft));
    if (proposal->edits && outcome && !merged->finding->patch && !merged->gains_nothing && !merged->patch->obstacle)
        sc_finding_give_patch(merged->finding, sweep, proposal->edits);
}

static int compare_sources(const void *a, const void *b)
{
    return g_strcmp0((*(const ScProposal *const *)a)->compiled->input->key,
                     (*(const ScProposal *const *)b)->compiled->input->key);
}

/* Completes a batch of the proposals from `*next` on, and moves that past them. */
static bool complete_batch(Proposer *proposer, guint *next, GError **error)
{
    const ScSweep *sweep = proposer->sweep;
    const GPtrArray *proposals = sweep->proposals;
    g_autoptr(ScTrials) trials = sc_trials_new(sweep);
    g_autoptr(GArray) choices = g_array_new(FALSE, FALSE, sizeof(Choice)); /* by proposal, from `first` */
    g_array_set_clear_func(choices, choice_clear);
    const guint first = *next;
    for (; *next < proposals->len; ++*next) {
        if (sc_trials_count(trials) >= BATCH_TRIALS &&
            compare_sources(&proposals->pdata[*next - 1], &proposals->pdata[*next]) != 0)
            break;
        ScProposal *proposal = proposals->pdata[*next];
        Choice choice = choose_edits(proposer, proposal);
        /* The allowed edits are some of the advisable ones. */
        const bool allows_all = choice.allowed->len == choice.advisable->len;
        choice.advisable_trial = sc_trials_add(trials, proposal, choice.advisable);
        choice.allowed_trial = allows_all ? choice.advisable_trial : sc_trials_add(trials, proposal, choice.allowed);
        proposal->trial_ids[0] = sc_trial_id(choice.advisable_trial);
        proposal->trial_ids[1] = allows_all ? 0 : sc_trial_id(choice.allowed_trial);
        g_array_append_val(choices, choice);
    }
    if (!sc_trials_run(trials, error))
        return false;
    for (guint i = first; i < *next; i++)
        complete(sweep, proposals->pdata[i], &g_array_index(choices, Choice, i - first));
    return true;
}

bool sc_patch_propose(ScSweep *sweep, GError **error)
{
    g_auto(Proposer) proposer = {.sweep = sweep};
    /* Equal sources go in one batch, so that their rewrites compile once even without a cache. */
    g_ptr_array_sort(sweep->proposals, compare_sources);
    for (guint next = 0; next < sweep->proposals->len;) {
        if (!complete_batch(&proposer, &next, error))
            return false;
    }
    return true;
}

static void unmeasured_free(void *data)
{
    ScProposal *proposal = data;
    g_ptr_array_unref(proposal->edits);
    g_free(proposal->left_out);
    g_free(proposal);
}

GPtrArray *sc_patch_propose_unmeasured(const ScSweep *sweep)
{
    g_auto(Proposer) proposer = {.sweep = sweep};
    GPtrArray *proposals = g_ptr_array_new_with_free_func(unmeasured_free);
    SC_EACH (const ScProposal, measured, sweep->proposals) {
        if (!measured->observation->unmeasured)
            continue;
        ScProposal *proposal = g_new(ScProposal, 1);
        *proposal = (ScProposal){.compiled = measured->compiled,
                                 .rule = measured->rule,
                                 .observation = measured->observation->unmeasured,
                                 .draft = measured->draft};
        Choice choice = choose_edits(&proposer, proposal);
        proposal->edits = g_ptr_array_ref(choice.located);
        if (choice.allowed->len > 0)
            g_ptr_array_add(proposals, proposal);
        else
            unmeasured_free(proposal);
        choice_clear(&choice);
    }
    return proposals;
}
