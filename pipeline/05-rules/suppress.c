/* Ignore comments. Whether one is unused is decided last, as another shader or shard may need it. */
#include "pipeline/05-rules/rules.h"

static void mark_used(const ScSweep *sweep, const ScFileView *view, const ScMark *mark)
{
    sc_draft_set_suppression(sweep->drafts, mark->rule, view->path, mark->line)->is_used = true;
}

/* The index of the first mark that is about that line or a later one. Those about no line are last. */
static guint first_mark_from(const GPtrArray *marks, int line)
{
    guint low = 0, high = marks->len;
    while (low < high) {
        const guint middle = low + (high - low) / 2;
        const int code_line = ((const ScMark *)marks->pdata[middle])->code_line;
        if (code_line != SC_UNKNOWN && code_line < line)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool sc_is_silenced(const ScSweep *sweep, const ScLoadedRule *rule, const char *path, int line)
{
    const ScFileView *view = sc_view(sweep, path);
    const GPtrArray *marks = view->ignores_by_rule ? g_hash_table_lookup(view->ignores_by_rule, rule->rule->id) : NULL;
    if (!marks)
        return false;
    bool silenced = false;
    for (guint i = first_mark_from(marks, line); i < marks->len; i++) {
        const ScMark *mark = marks->pdata[i];
        if (line != SC_UNKNOWN && line != mark->code_line)
            break;
        mark_used(sweep, view, mark);
        silenced = true;
    }
    return silenced;
}

/* Whether the rule could have fired here, had more been known. */
static bool is_undecided(const ScLoadedRule *rule, const ScCompiled *compiled)
{
    if (rule->reads_change || strcmp(rule->rule->id, SC_RULE_HOTSPOT) == 0)
        return true;
    if (rule->kind == SC_RULE_ANALYSIS && (!compiled->inspection || compiled->inspection->skipped))
        return true;
    SC_EACH (const ScResult, result, compiled->results) {
        if (result->status == SC_STATUS_ERROR || result->status == SC_STATUS_FAILED)
            return true;
    }
    return !sc_any_compiled(compiled->results);
}

static ScObservation *describe(const ScRuleSet *rules, const ScLoadedRule *named, const ScMark *mark)
{
    ScObservation *observation = SC_NEW(ScObservation);
    observation->subject = g_strdup(mark->rule);
    if (named) {
        observation->message = g_strdup_printf("this comment silences nothing: %s %s", mark->rule,
                                               named->is_on ? "does not fire here" : "is turned off");
        observation->advice = g_strdup("Remove it, or move it to the line that it is meant for.");
    } else if (*mark->rule) {
        g_autofree char *suggestion = sc_ruleset_suggest(rules, mark->rule);
        observation->message =
            g_strdup_printf("this comment silences nothing: there is no rule %s%s", mark->rule, suggestion);
    } else {
        observation->message = g_strdup("this comment silences nothing: it names no rule");
        observation->advice = g_strdup("Write `// shadercost: ignore ID reason`.");
    }
    return observation;
}

static void draft_if_unused(const ScSweep *sweep, const ScCompiled *compiled, const ScFileView *view,
                            const ScMark *mark)
{
    const ScLoadedRule *named = sc_ruleset_find(sweep->rules, mark->rule);
    if (named && named->is_on && is_undecided(named, compiled))
        mark_used(sweep, view, mark);
    g_autoptr(ScObservation) observation = describe(sweep->rules, named, mark);
    SC_EACH (const ScLoadedRule, rule, sweep->rules->rules) {
        if (!rule->is_on || g_strcmp0(rule->rule->analysis, SC_UNUSED_SUPPRESSION) != 0 || rule == named ||
            !sc_rule_covers(sweep, rule, compiled->input->shader, view->path) ||
            sc_is_silenced(sweep, rule, view->path, mark->code_line))
            continue;
        ScFindingDraft *draft = sc_draft_new(sweep, rule, compiled->results, (ScFacts){.observation = observation});
        if (!draft)
            continue;
        sc_draft_place(sweep, draft, compiled->input->shader, (ScLocation){view->path, mark->line}, mark->rule);
        draft->cycles = 0;
        sc_suppression_add_finding(sc_draft_set_suppression(sweep->drafts, mark->rule, view->path, mark->line), draft);
    }
}

void sc_draft_unused_suppressions(const ScSweep *sweep, const ScCompiled *compiled)
{
    SC_EACH (const char, path, compiled->input->files) {
        const ScFileView *view = sc_view(sweep, path);
        SC_EACH (const ScMark, mark, view->ignores)
            draft_if_unused(sweep, compiled, view, mark);
    }
}
