/* Compiles the formulas of the table of counters: numbers, names, + - * /, brackets, max(), min() and most(). */
#include "parsers/capture/counters.h"

/* Each level of brackets holds at most three values on the stack. */
#define MAX_DEPTH (SC_FORMULA_STACK / 3 - 1)

typedef struct {
    const ScCounters *counters;
    const ScCounterEntry *entry;
    const char *at;
    int depth;
    GArray *steps;
    GError **error;
} Compiler;

static bool parse_sum(Compiler *compiler);

static bool accept(Compiler *compiler, char wanted)
{
    compiler->at += strspn(compiler->at, " \t\n");
    const bool found = *compiler->at == wanted;
    compiler->at += found && wanted;
    return found;
}

static bool expected(const Compiler *compiler, const char *what)
{
    return sc_fail(compiler->error, "%s: the formula needs %s at character %d", sc_place(compiler->entry, "formula"),
                   what, (int)(compiler->at - compiler->entry->formula) + 1);
}

static bool emit(Compiler *compiler, ScStep step)
{
    g_array_append_val(compiler->steps, step);
    return true;
}

static bool parse_call(Compiler *compiler, const char *name)
{
    static const char *const functions[] = {"max", "min", "most", NULL};
    const int function = sc_word_index(name, functions);
    if (function < 0)
        return sc_fail(compiler->error, "%s: unknown function \"%s\"; use max, min or most",
                       sc_place(compiler->entry, "formula"), name);
    bool parsed = parse_sum(compiler);
    while (parsed && accept(compiler, ','))
        parsed = parse_sum(compiler) && emit(compiler, (ScStep){.operation = (ScOperation)(SC_MAX + function)});
    return parsed && (accept(compiler, ')') || expected(compiler, "\")\""));
}

static bool parse_name(Compiler *compiler, const char *name)
{
    ScQuantity *quantity = sc_counters_find(compiler->counters, name);
    if (quantity)
        return emit(compiler, (ScStep){.operation = SC_READ, .quantity = quantity});
    g_autofree gpointer *names = g_hash_table_get_keys_as_array(compiler->counters->by_name, NULL);
    g_autofree char *suggestion = sc_suggest(name, (const char *const *)names);
    return sc_fail(compiler->error, "%s: unknown counter \"%s\"%s", sc_place(compiler->entry, "formula"), name,
                   suggestion);
}

static bool parse_operand(Compiler *compiler)
{
    if (accept(compiler, '('))
        return parse_sum(compiler) && (accept(compiler, ')') || expected(compiler, "\")\""));
    if (g_ascii_isdigit(*compiler->at)) {
        char *end = NULL;
        const double number = g_ascii_strtod(compiler->at, &end);
        compiler->at = end;
        return emit(compiler, (ScStep){.operation = SC_PUSH, .number = number});
    }
    const size_t length = strspn(compiler->at, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.");
    if (length == 0)
        return expected(compiler, "a number or a name");
    g_autofree char *name = g_strndup(compiler->at, length);
    compiler->at += length;
    return accept(compiler, '(') ? parse_call(compiler, name) : parse_name(compiler, name);
}

/* Operands joined by either of `signs`, which stand for `first` and the operation after it. */
static bool parse_chain(Compiler *compiler, bool (*parse)(Compiler *), const char *signs, ScOperation first)
{
    bool parsed = parse(compiler);
    while (parsed && (accept(compiler, signs[0]) || accept(compiler, signs[1]))) {
        const ScStep step = {.operation = compiler->at[-1] == signs[0] ? first : first + 1};
        parsed = parse(compiler) && emit(compiler, step);
    }
    return parsed;
}

static bool parse_product(Compiler *compiler)
{
    return parse_chain(compiler, parse_operand, "*/", SC_MULTIPLY);
}

static bool parse_sum(Compiler *compiler)
{
    if (++compiler->depth > MAX_DEPTH)
        return expected(compiler, "fewer than 20 levels of brackets");
    const bool parsed = parse_chain(compiler, parse_product, "+-", SC_ADD);
    compiler->depth--;
    return parsed;
}

GArray *sc_formula_compile(const ScCounters *counters, const ScCounterEntry *entry, GError **error)
{
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(ScStep));
    Compiler compiler = {counters, entry, entry->formula, 0, steps, error};
    if (!parse_sum(&compiler) || !(accept(&compiler, '\0') || expected(&compiler, "an operator")))
        return NULL;
    return g_steal_pointer(&steps);
}
