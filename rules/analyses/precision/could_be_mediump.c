/* highp declarations that hold only colours, and can be mediump without a visible change.
 *
 * All that owe their precision to one default statement are one finding. It points at the declaration that stands out
 * (the only one, or the only varying), and otherwise at the statement. A declaration that says highp itself is a
 * finding of its own. Where only some of a finding's declarations are proved, those are also a finding, which has a
 * patch. */

#include "parsers/shader/naga_lines.h"
#include "rules/analyses/line_work.h"
#include "rules/analyses/precision/declarations.h"
#include "rules/analyses/precision/prover.h"
#include "rules/analyses/precision/widths.h"

enum { MIN_OPERATIONS = 3, ONE_PRODUCT = 4, MIN_UNMEASURED_OPERATIONS = 16, MAX_SEPARATE = 4, MAX_LISTED = 4 };

/* What lowering all the statements of one grade, or better, would do. */
typedef struct {
    ScPass *pass;
    const ScLowering *lowering;
    ScLoweringGrade grade;
    int operations; /* highp ones that would be mediump */
    int shader_operations;
} Survey;

static Survey survey_grade(ScPass *pass, const ScLowering *lowering, ScLoweringGrade grade)
{
    Survey survey = {pass, lowering, grade, 0, 0};
    g_autofree bool *is_lowered = sc_lowering_flags(lowering, pass->graph, grade);
    g_autofree ScWidth *widths = sc_find_widths(pass->graph, is_lowered);
    SC_EACH (const ScValue, value, pass->graph->values) {
        if (!value->is_live || value->uniformity != SC_PER_THREAD || !sc_value_is_arithmetic(value))
            continue;
        survey.shader_operations += sc_value_cost(value);
        /* Roots, powers and sines run no faster in 16 bits. */
        const bool is_special = sc_value_is_heavy(value) && sc_op_class(value->op) == SC_CLASS_MATH;
        if (widths[value->id] == SC_WIDTH_LOWERED && !is_special && value->op != SC_OP_CONVERT)
            survey.operations += sc_value_cost(value);
    }
    return survey;
}

static ScLoweringGrade grade_of(const ScLowering *lowering, const ScStatement *statement)
{
    ScLoweringGrade grade = SC_LOWERING_PROVED;
    SC_EACH (const ScVariable, variable, statement->variables)
        grade = MAX(grade, lowering->grades[variable->id]);
    return grade;
}

static bool is_sampler(const ScStatement *statement)
{
    return statement->variable->kind == SC_VARIABLE_OPAQUE;
}

static bool is_varying(const ScStatement *statement)
{
    return statement->variable->kind == SC_VARIABLE_INPUT;
}

/* An author knows a shader by its inputs and locals. Outputs are often generated, and parameters and results are often
 * those of a library's helpers. */
static bool is_telling(const ScStatement *statement)
{
    const ScVariableKind kind = statement->variable->kind;
    return kind != SC_VARIABLE_OUTPUT && kind != SC_VARIABLE_PARAMETER && kind != SC_VARIABLE_RESULT;
}

/* "`a`", "`a` and `b`", or "`a`, `b`, `c` and 5 more". */
static char *list_names(const GPtrArray *group, const ScStatement *leader)
{
    const bool names_all = group->len <= MAX_LISTED;
    g_autoptr(GPtrArray) names = sc_texts_new();
    if (names_all || is_telling(leader))
        g_ptr_array_add(names, sc_quote_variable(leader->variable, ""));
    SC_EACH (const ScStatement, statement, group) {
        g_autofree char *name = sc_quote_variable(statement->variable, "");
        if (names_all || (names->len < MAX_LISTED - 1 && is_telling(statement)))
            sc_texts_add(names, name);
    }
    if (names->len == 0)
        g_ptr_array_add(names, sc_quote_variable(leader->variable, ""));
    g_autofree char *last = names_all ? g_ptr_array_steal_index(names, names->len - 1)
                                      : g_strdup_printf("%u more", group->len - names->len);
    g_autofree char *others = sc_texts_join(names, ", ");
    return names->len ? g_strdup_printf("%s and %s", others, last) : g_steal_pointer(&last);
}

static ScObservation *observe(const Survey *survey, int line, const char *subject, bool lowers_varying,
                              const char *names)
{
    const char *unit = lowers_varying && survey->operations < MIN_UNMEASURED_OPERATIONS ? "V" : "A";
    ScObservation *observation = sc_pass_observe(survey->pass, line, subject, unit, survey->operations);
    observation->lowers_precision = true;
    observation->is_unproved = survey->grade == SC_LOWERING_GUESSED;
    observation->is_advice = observation->is_unproved && survey->lowering->rests_on_data;
    const char *condition = observation->is_advice     ? " if the highp samplers hold colours, and not data"
                            : observation->is_unproved ? " if the inputs are modest"
                                                       : "";
    observation->assume = g_strdup(observation->is_unproved ? survey->lowering->assume : NULL);
    observation->worst_error = survey->lowering->errors[survey->grade];
    observation->message = g_strdup_printf("%s %s only colour math, and could be mediump%s", names,
                                           strstr(names, " and ") ? "feed" : "feeds", condition);
    observation->advice = sc_proof_advice(observation->worst_error, observation->assume);
    sc_figure_set(observation->figures, "shader_operations", survey->shader_operations);
    sc_figure_set(observation->figures, "lowers_varying", lowers_varying);
    return observation;
}

/* The group's edits go together, as an operation is mediump only when all its operands are. `cause` is where the
 * finding goes, if not at the leader. */
static void report(const Survey *survey, const GPtrArray *group, const GPtrArray *edits, const ScStatement *leader,
                   const ScToken *cause)
{
    const ScName *name = leader->names[0];
    g_autofree char *names = list_names(group, leader);
    ScObservation *observation = observe(survey, cause ? cause->line : name->token->line,
                                         cause ? "precision" : leader->variable->name, is_varying(leader), names);
    if (!name->precision && name->default_precision)
        observation->cause_line = name->default_precision->line;
    SC_EACH (const ScEdit, edit, edits)
        g_ptr_array_add(observation->edits, sc_ref(edit));
}

/* Without a patch there is no compile to show a gain, so it takes more to be worth saying. */
static bool is_worth_saying(const Survey *survey, const ScStatement *leader, bool has_patch)
{
    const int least = has_patch ? MIN_OPERATIONS : MAX(MIN_UNMEASURED_OPERATIONS, survey->shader_operations / 3);
    return (is_varying(leader) && (has_patch || leader->variable->type->scalars > 1)) || survey->operations >= least;
}

static void report_group(const Survey *survey, const GPtrArray *group)
{
    const ScStatement *first = NULL, *varying = NULL;
    g_autoptr(GPtrArray) edits = sc_records_new();
    guint varyings = 0, floats = 0;
    SC_EACH (const ScStatement, statement, group) {
        first = first || is_sampler(statement) ? first : statement;
        floats += !is_sampler(statement);
        varying = varying || !is_varying(statement) ? varying : statement;
        varyings += is_varying(statement);
        ScEdit *edit = sc_statement_lower(survey->pass->syntax, statement);
        if (edit)
            g_ptr_array_add(edits, edit);
    }
    if (!first || !is_worth_saying(survey, varying ? varying : first, edits->len > 0))
        return;
    const ScName *name = first->names[0];
    /* Several declarations are too much to change for one product. */
    if (!name->precision && !varyings && floats > 1 && survey->operations <= ONE_PRODUCT)
        return;
    if (name->precision && floats <= MAX_SEPARATE && edits->len == floats && floats == group->len) {
        SC_EACH (const ScStatement, statement, group)
            report(survey, group, edits, statement, NULL);
        return;
    }
    const bool stands_out = varyings == 1 || floats == 1;
    report(survey, group, edits, varying ? varying : first,
           stands_out || name->precision ? NULL : name->default_precision);
}

static void report_grades(const Survey *proved, const Survey *guessed, const GPtrArray *group)
{
    GPtrArray *observations = proved->pass->inspection->observations;
    g_autoptr(GPtrArray) part = g_ptr_array_new();
    SC_EACH (ScStatement, statement, group) {
        if (grade_of(proved->lowering, statement) == SC_LOWERING_PROVED)
            g_ptr_array_add(part, statement);
    }
    const guint first = observations->len;
    if (part->len < group->len)
        report_group(guessed, group);
    const guint first_proved = observations->len;
    report_group(proved, part);
    for (guint i = first_proved; first_proved > first && i < observations->len; i++)
        ((ScObservation *)observations->pdata[i])->is_part = true;
}

/* Those that say highp are grouped by function, with the file's own names under main's. The rest are grouped by the
 * statement that they owe it to. Samplers go with the first group. */
static const void *group_key(const ScStatement *statement)
{
    const ScName *name = statement->names[0];
    if (!name->precision)
        return name->default_precision;
    const ScName *function = name->kind == SC_NAME_FUNCTION ? name : name->function;
    return function && !sc_token_is(function->token, "main") ? (const void *)function : "main";
}

static void report_statements(const Survey *proved, const Survey *guessed, const GPtrArray *statements)
{
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_key = g_hash_table_new(NULL, NULL);
    const void *first_key = NULL;
    for (guint i = statements->len; i-- > 0;)
        first_key = is_sampler(statements->pdata[i]) ? first_key : group_key(statements->pdata[i]);
    SC_EACH (ScStatement, statement, statements) {
        const void *key = is_sampler(statement) ? first_key : group_key(statement);
        if (!g_hash_table_contains(by_key, key)) {
            g_ptr_array_add(groups, g_ptr_array_new());
            g_hash_table_insert(by_key, (void *)key, groups->pdata[groups->len - 1]);
        }
        g_ptr_array_add(g_hash_table_lookup(by_key, key), statement);
    }
    SC_EACH (const GPtrArray, group, groups)
        report_grades(proved, guessed, group);
}

static void report_without_text(const Survey *survey, const GPtrArray *statements)
{
    const ScStatement *chosen = statements->pdata[0];
    SC_EACH (const ScStatement, statement, statements)
        chosen = is_varying(statement) && !is_varying(chosen) ? statement : chosen;
    if (!is_worth_saying(survey, chosen, false))
        return;
    const ScVariable *variable = chosen->variable;
    g_autofree char *input = g_strdup_printf("the input at location %d", variable->location);
    g_autofree char *name = sc_quote_variable(variable, is_varying(chosen) ? input : "a highp value");
    ScObservation *observation = observe(survey, variable->line, variable->name, is_varying(chosen), name);
    const ScSource *source = survey->pass->source;
    const bool is_wgsl = source->language == SC_LANGUAGE_SPIRV && sc_is_from_naga(source->code);
    sc_set_text(
        &observation->advice,
        is_wgsl ? "WGSL has f16 for that: write `enable f16;` and use it for the colours, on devices with `shader-f16`"
                : "declare the colours mediump in the source, which SPIR-V keeps as RelaxedPrecision");
}

void sc_find_could_be_mediump(ScPass *pass)
{
    /* Only a fragment shader has colour outputs. */
    const bool may_lower = pass->graph->has_precision && pass->graph->stage == SC_STAGE_FRAGMENT;
    g_autoptr(GPtrArray) all = may_lower ? sc_find_highp_statements(pass) : g_ptr_array_new();
    g_autoptr(GPtrArray) units = g_ptr_array_new();
    SC_EACH (const ScStatement, statement, all)
        g_ptr_array_add(units, statement->variables);
    g_auto(ScLowering) lowering = sc_choose_lowering(pass, units);
    sc_list_highp_needed(pass, &lowering);
    pass->inspection->lowering_error = lowering.errors[SC_LOWERING_PROVED];
    pass->inspection->assume = g_strdup(lowering.rests_on_data ? NULL : lowering.assume);

    g_autoptr(GPtrArray) statements = g_ptr_array_new();
    ScLoweringGrade worst = SC_LOWERING_PROVED;
    SC_EACH (ScStatement, statement, all) {
        if (grade_of(&lowering, statement) == SC_LOWERING_NONE)
            continue;
        g_ptr_array_add(statements, statement);
        worst = MAX(worst, grade_of(&lowering, statement));
    }
    if (statements->len == 0)
        return;
    const Survey proved = survey_grade(pass, &lowering, SC_LOWERING_PROVED);
    const Survey guessed = survey_grade(pass, &lowering, worst);
    if (pass->syntax)
        report_statements(&proved, &guessed, statements);
    else
        report_without_text(&guessed, statements);
}
