/* Evaluates rules. An unknown figure makes whatever depends on it unknown, `not` included, and only a known truth
 * fires a rule. */
#include "rules/engine/code.h"

#include "shadercost/cores.h"

static ScReading evaluate(const ScExpression *node, const ScFacts *facts);

static bool is_known(ScReading reading)
{
    return !isnan(reading.number) || reading.text || reading.list;
}

static bool is_among(const char *text, const GPtrArray *list)
{
    SC_EACH (const char, item, list) {
        if (sc_core_names_equal(item, text))
            return true;
    }
    return false;
}

static bool matches(ScReading a, ScReading b)
{
    if (a.text && b.text)
        return sc_core_names_equal(a.text, b.text);
    if (a.text && b.list)
        return is_among(a.text, b.list);
    return a.list && b.text ? is_among(b.text, a.list) : a.number == b.number;
}

static double combine(ScExpressionKind kind, ScReading a, ScReading b)
{
    switch (kind) {
    case SC_EXPR_EQUAL:
    case SC_EXPR_IN:
        return matches(a, b);
    case SC_EXPR_UNEQUAL:
        return !matches(a, b);
    case SC_EXPR_AT_MOST:
        return a.number <= b.number;
    case SC_EXPR_AT_LEAST:
        return a.number >= b.number;
    case SC_EXPR_LESS:
        return a.number < b.number;
    case SC_EXPR_MORE:
        return a.number > b.number;
    case SC_EXPR_ADD:
        return a.number + b.number;
    case SC_EXPR_SUBTRACT:
        return a.number - b.number;
    case SC_EXPR_MULTIPLY:
        return a.number * b.number;
    case SC_EXPR_DIVIDE:
        return b.number == 0 ? NAN : a.number / b.number;
    case SC_EXPR_MIN:
        return fmin(a.number, b.number);
    default:
        return fmax(a.number, b.number);
    }
}

/* One side that settles the matter is enough, whatever is known of the other. */
static double connect(const ScExpression *node, double left, const ScFacts *facts)
{
    const double settling = node->kind == SC_EXPR_OR;
    if (left == settling)
        return settling;
    const double right = evaluate(node->operands[1], facts).number;
    return right == settling || !isnan(left) ? right : NAN;
}

static double operate(const ScExpression *node, ScReading first, const ScFacts *facts)
{
    switch (node->kind) {
    case SC_EXPR_OR:
    case SC_EXPR_AND:
        return connect(node, first.number, facts);
    case SC_EXPR_NOT:
        return 1 - first.number;
    case SC_EXPR_NEGATE:
        return -first.number;
    case SC_EXPR_ABS:
        return fabs(first.number);
    case SC_EXPR_KNOWN:
        return is_known(first);
    default: {
        const ScReading second = evaluate(node->operands[1], facts);
        return is_known(first) && is_known(second) ? combine(node->kind, first, second) : NAN;
    }
    }
}

static ScReading evaluate(const ScExpression *node, const ScFacts *facts)
{
    if (node->kind == SC_EXPR_CONSTANT)
        return (ScReading){node->text || node->list ? NAN : node->number, node->text, node->list};
    if (node->kind == SC_EXPR_VARIABLE)
        return sc_variable_read(&node->binding, facts);
    const ScReading first = evaluate(node->operands[0], facts);
    if (node->kind == SC_EXPR_IF)
        return isnan(first.number) ? first : evaluate(node->operands[first.number != 0 ? 1 : 2], facts);
    return (ScReading){operate(node, first, facts), NULL, NULL};
}

static bool is_true(const ScExpression *node, const ScFacts *facts)
{
    return evaluate(node, facts).number > 0;
}

static void write_number(const ScPhrase *phrase, double value, GString *out)
{
    value *= phrase->as_percent ? 100 : 1;
    const bool is_trimmed = phrase->decimals == SC_UNKNOWN && !phrase->as_percent;
    const int decimals = is_trimmed ? 2 + (fabs(value) < 0.1) : MAX(phrase->decimals, 0);
    char format[] = {'%', '.', (char)('0' + decimals), 'f', '\0'};
    char digits[400];
    g_string_append(out, g_ascii_formatd(digits, sizeof digits, format, value));
    while (is_trimmed && out->str[out->len - 1] == '0')
        g_string_truncate(out, out->len - 1);
    if (out->str[out->len - 1] == '.')
        g_string_truncate(out, out->len - 1);
    if (phrase->as_percent)
        g_string_append_c(out, '%');
}

static void write_value(const ScPhrase *phrase, ScReading reading, GString *out)
{
    g_autofree char *joined = reading.list ? sc_texts_join(reading.list, ", ") : NULL;
    if (!is_known(reading))
        g_string_append(out, "unknown");
    else if (joined || reading.text)
        g_string_append(out, joined ? joined : reading.text);
    else if (phrase->value->type == SC_SORT_TRUTH)
        g_string_append(out, reading.number != 0 ? "true" : "false");
    else
        write_number(phrase, reading.number, out);
}

static char *render(const GPtrArray *phrases, const char *otherwise, const ScFacts *facts)
{
    if (!phrases)
        return g_strdup(otherwise);
    GString *out = g_string_new(NULL);
    SC_EACH (const ScPhrase, phrase, phrases) {
        g_string_append(out, phrase->text);
        if (phrase->value)
            write_value(phrase, evaluate(phrase->value, facts), out);
    }
    return g_strchomp(g_string_free(out, FALSE));
}

bool sc_rule_holds(const ScLoadedRule *rule, const ScFacts *facts)
{
    return !rule->code->when || is_true(rule->code->when, facts);
}

ScSeverity sc_rule_severity(const ScLoadedRule *rule, const ScFacts *facts)
{
    const ScLevel level = rule->rule->severity;
    const bool softens = level > SC_LEVEL_NOTE && rule->code->soften_when && is_true(rule->code->soften_when, facts);
    return (ScSeverity)(level - SC_LEVEL_NOTE - softens);
}

/* What a finding says if its rule has no message. */
static const char *plain_message(const ScRule *rule, const ScObservation *observation)
{
    if (observation && observation->message)
        return observation->message;
    if (rule->summary)
        return rule->summary;
    return rule->when && !rule->pattern ? rule->when : rule->id;
}

ScFinding *sc_rule_finding(const ScLoadedRule *rule, const ScFacts *facts)
{
    const ScObservation *observation = facts->observation;
    ScFinding *finding = SC_NEW(ScFinding);
    finding->rule = g_strdup(rule->rule->id);
    finding->severity = sc_rule_severity(rule, facts);
    finding->message = render(rule->code->message, plain_message(rule->rule, observation), facts);
    finding->advice = render(rule->code->advice, observation ? observation->advice : NULL, facts);
    finding->unit = g_strdup(observation && observation->unit ? observation->unit : rule->rule->unit);
    finding->about_change = rule->reads_change;
    return finding;
}

GPtrArray *sc_ruleset_diagnose(const ScRuleSet *set, const ScCapture *capture)
{
    GPtrArray *findings = sc_records_new();
    const ScFacts facts = {.capture = capture};
    SC_EACH (const ScLoadedRule, rule, set->rules) {
        if (!rule->is_on || rule->kind != SC_RULE_CAPTURE || !sc_rule_holds(rule, &facts))
            continue;
        ScFinding *finding = sc_rule_finding(rule, &facts);
        finding->path = g_strdup(capture->path);
        if (capture->core)
            sc_texts_add(finding->cores, capture->core);
        g_ptr_array_add(findings, finding);
    }
    return findings;
}
