/* The leaves of a formula (constants, inputs and loop variables), and the way from a value to its formula. */
#include "parsers/shader/formulas.h"

#include "parsers/shader/fingerprint.h"
#include "shadercost/trips.h"

/* What takes more than these is treated as data. */
enum { MAX_STEPS = 400, MAX_TEXT_BYTES = 600 };

ScFormulas *sc_formulas_new(const ScGraph *graph, const ScSource *source, const uint64_t *fingerprints)
{
    ScFormulas *formulas = g_new(ScFormulas, 1);
    *formulas = (ScFormulas){source,
                             fingerprints,
                             g_string_chunk_new(1024),
                             g_hash_table_new_full(g_str_hash, g_str_equal, NULL, sc_unref),
                             g_hash_table_new_full(g_str_hash, g_str_equal, NULL, sc_unref),
                             sc_assumption_index_new(source),
                             graph,
                             .sums = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free),
                             .reads = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    return formulas;
}

void sc_formulas_free(ScFormulas *formulas)
{
    g_hash_table_unref(formulas->inputs);
    g_hash_table_unref(formulas->counters);
    sc_assumption_index_free(formulas->assumptions);
    g_hash_table_unref(formulas->sums);
    g_hash_table_unref(formulas->reads);
    g_string_chunk_free(formulas->strings);
    g_free(formulas);
}

void sc_formulas_start_loop(ScFormulas *formulas, const ScLoop *loop)
{
    formulas->loop = loop;
    if (loop->parent)
        return;
    g_hash_table_remove_all(formulas->sums);
    g_hash_table_remove_all(formulas->reads);
}

static uint64_t key_of(const ScFormulas *formulas, ScPart part)
{
    uint64_t key = formulas->fingerprints[part.value->id];
    for (int i = 0; i < part.depth; i++)
        key = sc_hash_mix(key, (uint64_t)part.indices[i]);
    /* Two loops can have variables that go through the same values. */
    const bool is_counted = part.value->varies_with && part.value->op != SC_OP_LOAD;
    return is_counted ? sc_hash_mix(key, (uint64_t)part.value->varies_with->id) : key;
}

static G_GNUC_PRINTF(2, 0) const char *keep_text(ScFormulas *formulas, const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    return strlen(text) <= MAX_TEXT_BYTES ? g_string_chunk_insert(formulas->strings, text) : NULL;
}

const char *sc_formula_text(ScFormulas *formulas, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = keep_text(formulas, format, arguments);
    va_end(arguments);
    return text ? text : SC_FORMULA_MAYBE;
}

ScSum sc_formula_term(ScFormulas *formulas, ScPart part, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = format ? keep_text(formulas, format, arguments) : NULL;
    va_end(arguments);
    return (ScSum){0, 1, {{key_of(formulas, part), text, part.value->varies_with, 1}}};
}

static const char *join(ScFormulas *formulas, const char *a, const char *word, const char *b, const char *decisive)
{
    const char *idle = *decisive == 't' ? "false" : "true";
    if (g_str_equal(a, decisive) || g_str_equal(b, idle) || g_str_equal(a, b))
        return a;
    if (g_str_equal(b, decisive) || g_str_equal(a, idle))
        return b;
    return sc_formula_text(formulas, "(%s %s %s)", a, word, b);
}

const char *sc_formula_both(ScFormulas *formulas, const char *a, const char *b)
{
    return join(formulas, a, "and", b, "false");
}

const char *sc_formula_either(ScFormulas *formulas, const char *a, const char *b)
{
    /* It can never be known to fail, so it ends no loop. */
    const bool may_hold = g_str_equal(a, SC_FORMULA_MAYBE) || g_str_equal(b, SC_FORMULA_MAYBE);
    return may_hold ? SC_FORMULA_MAYBE : join(formulas, a, "or", b, "true");
}

/* The shortest decimal that gives a float, so that ten steps of 0.1 make 1. */
static double as_written(double number)
{
    static const char *const formats[] = {"%.6g", "%.7g", "%.8g"};
    for (size_t i = 0; i < G_N_ELEMENTS(formats) && number != floor(number); i++) {
        char text[G_ASCII_DTOSTR_BUF_SIZE];
        const double read = g_ascii_strtod(g_ascii_formatd(text, sizeof text, formats[i], number), NULL);
        if ((double)(float)read == number)
            return read;
    }
    return number;
}

static ScSum of_thread_index(ScFormulas *formulas, ScPart part)
{
    const char *name = part.value->variable->name;
    const int *size = formulas->graph->workgroup_size;
    const int axis = part.depth == 1 ? part.indices[0] : SC_UNKNOWN;
    double count = 0;
    if (g_str_equal(name, "gl_LocalInvocationIndex"))
        count = (double)size[0] * size[1] * size[2];
    else if (g_str_equal(name, "gl_LocalInvocationID") && axis >= 0 && axis < 3)
        count = size[axis];
    return count >= 1 ? sc_formula_term(formulas, part, "max(0, min(%.0f, " SC_FORMULA_DATA "))", count - 1)
                      : sc_formula_term(formulas, part, "max(0, " SC_FORMULA_DATA ")");
}

/* One name cannot stand for two reads, as of `offsets[i]` and `offsets[i + 1]`, unless it has a range. */
static bool claim_name(ScFormulas *formulas, const char *name, uint64_t key)
{
    const uint64_t *claimed = g_hash_table_lookup(formulas->reads, name);
    if (!claimed)
        g_hash_table_insert(formulas->reads, g_strdup(name), g_memdup2(&key, sizeof key));
    return !claimed || *claimed == key;
}

/* A count in a buffer is read again for each test, and is taken not to change meanwhile. */
static bool reads_one_place(const ScValue *read, const ScLoop *loop)
{
    bool is_fixed = read->op == SC_OP_LOAD && read->variable->kind == SC_VARIABLE_BUFFER;
    for (int i = 0; is_fixed && i < read->arg_count; i++)
        is_fixed = sc_loop_is_invariant(loop, read->args[i]);
    return is_fixed || sc_loop_is_invariant(loop, read);
}

static ScSum of_input(ScFormulas *formulas, ScPart part, const char *name, bool is_integer,
                      const ScAssumption *assumption)
{
    ScLoopInput *input =
        sc_loop_input_new(name, assumption ? (ScInterval){assumption->low, assumption->high} : (ScInterval){NAN, NAN});
    input->is_integer = is_integer;
    g_hash_table_replace(formulas->inputs, input->name, input);
    return sc_formula_term(formulas, part, "%s", name);
}

/* In a stripped module a uniform goes by its place, which is enough to compare two versions. */
static char *name_of(const ScAccess *access, ScPart part)
{
    const ScVariableKind kind = access->variable->kind;
    if (sc_variable_root(access->variable)->instance)
        return sc_access_name(access);
    if (*access->variable->name || part.value->offset == SC_UNKNOWN || kind == SC_VARIABLE_BUFFER)
        return *access->variable->name || *sc_variable_root(access->variable)->name ? sc_access_name(access) : NULL;
    return g_strdup_printf(SC_FORMULA_UNNAMED "%s%d_%d", kind == SC_VARIABLE_PUSH_CONSTANT ? "push" : "uniform",
                           part.value->offset, part.depth > 0 ? MAX(part.indices[0], 0) : 0);
}

/* A read has a name if one value can be typical of it: it is a uniform, or a count, or the user has given one. */
static ScSum of_read(ScFormulas *formulas, ScPart part, const ScLoop *loop)
{
    ScAccess access = sc_access_of(part.value);
    if (!access.variable || !reads_one_place(part.value, loop))
        return sc_formula_term(formulas, part, NULL);
    for (int i = part.depth; i-- > 0;)
        sc_access_descend(&access, part.indices[i]);
    const ScAssumption *assumption = sc_access_assumption(formulas->assumptions, &access, SC_ASSUMED_ANY);
    const ScBuiltin builtin = access.variable->builtin;
    if (!assumption && (builtin == SC_BUILTIN_INVOCATION_ID || builtin == SC_BUILTIN_WORKGROUP_ID ||
                        builtin == SC_BUILTIN_VERTEX_INDEX || builtin == SC_BUILTIN_INSTANCE_INDEX))
        return of_thread_index(formulas, part);

    const bool is_integer = access.type->base != SC_BASE_FLOAT;
    const bool is_typical = !part.value->texture && access.variable->kind != SC_VARIABLE_SHARED &&
                            (is_integer || access.variable->kind != SC_VARIABLE_INPUT);
    g_autofree char *name = assumption || is_typical ? name_of(&access, part) : NULL;
    if (!name || !(claim_name(formulas, name, key_of(formulas, part)) || (assumption && assumption->is_range)))
        return sc_formula_term(formulas, part, NULL);
    return of_input(formulas, part, name, is_integer, assumption);
}

static ScSum of_array_length(ScFormulas *formulas, ScPart part)
{
    /* Only a block's last member can have a length that is set at run time. */
    const ScType *block = part.value->variable ? sc_variable_root(part.value->variable)->type : NULL;
    const ScMember *array =
        block && block->kind == SC_TYPE_STRUCT && block->length > 0 ? &block->members[block->length - 1] : NULL;
    if (!array || !*array->name)
        return sc_formula_term(formulas, part, NULL);
    g_autofree char *name = g_strconcat(array->name, ".length", NULL);
    const ScAssumption *found = NULL;
    SC_EACH (const ScAssumption, assumption, formulas->source->assumptions) {
        if (g_str_equal(assumption->name, name) && (!found || assumption->from_comment))
            found = assumption;
    }
    ScSum length = of_input(formulas, part, name, true, found);
    length.terms[0].varies_with = NULL;
    return length;
}

/* start + trips * step */
static ScSum of_steps(ScFormulas *formulas, const ScLoop *loop, ScSum start, const ScSum *step)
{
    for (int i = 0; i <= step->count; i++) {
        const ScTerm *by = i < step->count ? &step->terms[i] : NULL;
        const ScSum trips =
            by ? sc_formula_term(formulas, (ScPart){.value = loop->value},
                                 by->text ? "(" SC_FORMULA_TRIP "%d * %s)" : NULL, loop->depth, by->text)
               : sc_formula_term(formulas, (ScPart){.value = loop->value}, SC_FORMULA_TRIP "%d", loop->depth);
        const ScSum term = {0, 1, {{sc_hash_mix((uint64_t)loop->id, by ? by->key : 0), trips.terms[0].text, loop, 1}}};
        start = sc_sum_add(start, by ? by->factor : step->constant, &term);
    }
    return start;
}

static ScSum of_loop_variable(ScFormulas *formulas, ScPart part)
{
    const ScLoop *const reader = formulas->loop, *const loop = part.value->block->loop;
    const uint64_t key = key_of(formulas, part);
    ScSum *sum = g_hash_table_lookup(formulas->sums, &key);
    if (!sc_loop_contains(loop, reader))
        return sc_formula_term(formulas, part, NULL);
    if (sum)
        return *sum;

    ScLoopCounter *counter = SC_NEW(ScLoopCounter);
    counter->name = g_strdup_printf(SC_FORMULA_COUNTER "%d_%u", loop->depth, g_hash_table_size(formulas->counters));
    g_hash_table_insert(formulas->counters, counter->name, counter);
    ScSum itself = sc_formula_term(formulas, part, "%s", counter->name);
    itself.terms[0].varies_with = loop;
    sum = g_memdup2(&itself, sizeof itself);
    g_hash_table_insert(formulas->sums, g_memdup2(&key, sizeof key), sum);

    formulas->loop = loop;
    const ScSum start = sc_formula_of_number(formulas, sc_part_argument(part, 0));
    const ScSum next = sc_formula_of_number(formulas, sc_part_argument(part, 1));
    formulas->loop = reader;
    counter->start = g_strdup(sc_sum_text(&start, false, formulas->strings));
    counter->next = g_strdup(sc_sum_text(&next, false, formulas->strings));
    const ScSum step = sc_sum_add(next, -1, &itself);
    if (sc_sum_is_invariant(&step, loop))
        *sum = of_steps(formulas, loop, start, &step);
    else if (!sc_sum_is_known(&start) || !sc_sum_is_known(&next))
        sum->terms[0].text = NULL;
    return *sum;
}

static const ScType *type_of(ScPart part)
{
    const ScType *type = part.value->type;
    for (int i = part.depth; i-- > 0 && type;)
        type = type->kind == SC_TYPE_STRUCT ? sc_type_part(type, CLAMP(part.indices[i], 0, type->length - 1))
                                            : type->element;
    return type;
}

static bool is_leaf(const ScValue *value)
{
    return value->op == SC_OP_CONSTANT || value->op == SC_OP_LOOP_PHI || value->op == SC_OP_LOAD || value->texture;
}

ScSum sc_formula_of_number(ScFormulas *formulas, ScPart part)
{
    part = sc_part_origin(part);
    const ScValue *value = part.value;
    const int component = part.depth > 0 ? part.indices[0] : 0;
    if (formulas->steps_left-- <= 0 || !type_of(part))
        return sc_formula_term(formulas, part, NULL);
    if (value->op == SC_OP_LOAD || value->op == SC_OP_SAMPLE || value->op == SC_OP_FETCH)
        return of_read(formulas, part, formulas->loop);
    if (value->op == SC_OP_ARRAY_LENGTH)
        return of_array_length(formulas, part);
    for (int i = 0; i < part.depth; i++) {
        if (part.indices[i] == SC_UNKNOWN)
            return sc_formula_term(formulas, part, NULL);
    }
    if (value->op == SC_OP_CONSTANT && value->arg_count == 0 && component < 4 && isfinite(value->constant[component]))
        return sc_sum_constant(as_written(value->constant[component]));
    if (value->op == SC_OP_LOOP_PHI)
        return of_loop_variable(formulas, part);
    if (sc_value_reads_table(value))
        return sc_formula_of_table(formulas, part);
    if (value->op == SC_OP_PHI && value->target->op != SC_OP_LOOP && value->arg_count > 0)
        return sc_formula_of_phi(formulas, part);
    if (type_of(part)->base == SC_BASE_BOOL && sc_op_class(value->op) == SC_CLASS_MATH)
        return sc_formula_choice(formulas, part, sc_formula_of_logic(formulas, part, true), sc_sum_constant(1),
                                 sc_sum_constant(0));
    return value->type->kind <= SC_TYPE_VECTOR ? sc_formula_of_math(formulas, part)
                                               : sc_formula_term(formulas, part, NULL);
}

const char *sc_formula_of_truth(ScFormulas *formulas, ScPart part, bool wanted)
{
    part = sc_part_origin(part);
    if (formulas->steps_left-- <= 0)
        return SC_FORMULA_MAYBE;
    if (part.value->op == SC_OP_PHI && sc_phi_is_choice(part.value))
        return sc_formula_truth_of_choice(formulas, part, wanted);
    if (!is_leaf(part.value) && part.value->op != SC_OP_PHI && !sc_value_reads_table(part.value))
        return sc_formula_of_logic(formulas, part, wanted);
    const ScSum number = sc_formula_of_number(formulas, part);
    if (number.count == 0)
        return (number.constant != 0) == wanted ? "true" : "false";
    return sc_sum_is_known(&number) ? sc_sum_comparison(&number, wanted ? ">" : "<=", formulas->strings)
                                    : SC_FORMULA_MAYBE;
}

const char *sc_formula_of_test(ScFormulas *formulas, const ScValue *condition, bool wanted)
{
    formulas->steps_left = MAX_STEPS;
    return sc_formula_of_truth(formulas, (ScPart){.value = condition}, wanted);
}
