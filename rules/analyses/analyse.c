/* Runs the analyses on one graph, and holds what they share. */

#include "rules/analyses/study.h"

enum { MAX_REWRITES = 6, MAX_ALIKE = 4, MAX_QUOTED = 60 };

static const char *const names[] = {
    "could-be-mediump", "needs-highp", "invariant-math", "hoistable-transform", "uniform-only", "stack-array", NULL};

static void (*const analyses[])(ScStudy *) = {sc_find_could_be_mediump,    sc_find_needs_highp,  sc_find_invariant_math,
                                              sc_find_hoistable_transform, sc_find_uniform_only, sc_find_stack_array};
G_STATIC_ASSERT(G_N_ELEMENTS(names) == G_N_ELEMENTS(analyses) + 1);

const char *const *sc_analysis_names(void)
{
    return names;
}

void sc_analyse(const ScGraph *graph, const ScSource *source, GPtrArray *observations)
{
    ScStudy study = {.graph = graph, .source = source, .observations = observations};
    for (size_t i = 0; i < G_N_ELEMENTS(analyses); i++) {
        study.analysis = names[i];
        study.first = observations->len;
        study.rewrites = 0;
        analyses[i](&study);
    }
    g_clear_pointer(&study.syntax, sc_syntax_free);
}

const ScSyntax *sc_study_syntax(ScStudy *study)
{
    if (!study->is_parsed && study->graph->preprocessed)
        study->syntax = sc_syntax_parse(sc_source_text(study->source), study->graph->preprocessed);
    study->is_parsed = true;
    return study->syntax;
}

const ScSyntax *sc_study_syntax_for_rewrite(ScStudy *study)
{
    return study->rewrites++ < MAX_REWRITES ? sc_study_syntax(study) : NULL;
}

ScObservation *sc_study_observe(ScStudy *study, int line, const char *subject, const char *unit, double operations)
{
    ScObservation *observation = SC_NEW(ScObservation);
    observation->analysis = g_strdup(study->analysis);
    observation->line = line;
    observation->subject = g_strdup(subject && *subject ? subject : study->analysis);
    observation->unit = g_strdup(unit);
    if (!isnan(operations))
        sc_figure_set(observation->figures, "operations", operations);
    g_ptr_array_add(study->observations, observation);
    return observation;
}

void sc_study_keep_largest(ScStudy *study, const char *others)
{
    GPtrArray *observations = study->observations;
    const guint count = observations->len - study->first;
    if (count <= MAX_ALIKE)
        return;
    ScObservation *largest = observations->pdata[study->first];
    for (guint i = study->first; i < observations->len; i++) {
        ScObservation *observation = observations->pdata[i];
        if (sc_figure(observation->figures, "operations") > sc_figure(largest->figures, "operations"))
            largest = observation;
    }
    g_autofree char *message = largest->message;
    largest->message = g_strdup_printf("%s (and so for %u more %s)", message, count - 1, others);
    sc_ref(largest);
    g_ptr_array_set_size(observations, (int)study->first);
    g_ptr_array_add(observations, largest);
}

char *sc_quote_code(const char *code)
{
    g_autofree char *plain = sc_source_blank_comments(code);
    GString *quoted = g_string_new("`");
    const char *at = plain;
    for (; *at && quoted->len <= MAX_QUOTED; at++) {
        if (g_ascii_isgraph(*at))
            g_string_append_c(quoted, *at);
        else if (quoted->str[quoted->len - 1] != ' ')
            g_string_append_c(quoted, ' ');
    }
    return g_string_free(g_string_append(quoted, *at ? "...`" : "`"), FALSE);
}

char *sc_quote_variable(const ScVariable *variable, const char *fallback)
{
    return variable && *variable->name ? sc_quote_code(variable->name) : g_strdup(fallback);
}
