/* Describes each loop's count: its tests as formulas, what they read, and what the user assumes of it. */
#include "parsers/shader/builder.h"

#include "parsers/shader/fingerprint.h"
#include "parsers/shader/formulas.h"
#include "shadercost/trips.h"

#define NAME_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_."

/* A loop may have more tests, which then only end it sooner. */
enum { MAX_TESTS = 5, MAIN_WORK = 16 };

typedef struct {
    ScGraph *graph;
    ScFormulas *formulas;
    int *work;         /* for each value, the work that those before it do in loops */
    int *ways_out;     /* of each loop */
    uint64_t *endings; /* a hash of each loop's ways out */
} Counting;

static const ScValue *last_of(const ScBlock *block)
{
    return block->values[block->count - 1];
}

/* Counting and testing weigh little beside what a loop is for. */
static int work_of(const ScValue *value)
{
    const ScOpClass class = sc_op_class(value->op);
    if (!value->is_live || !value->varies_with || class == SC_CLASS_DATA || class == SC_CLASS_CONTROL)
        return 0;
    return class == SC_CLASS_MATH && value->type->base != SC_BASE_FLOAT ? 1 : MAIN_WORK;
}

static void survey(const Counting *counting, const uint64_t *fingerprints)
{
    SC_EACH (const ScValue, value, counting->graph->values) {
        counting->work[value->id + 1] = counting->work[value->id] + work_of(value);
        if (value->op != SC_OP_EXIT || !value->target)
            continue;
        for (const ScLoop *loop = value->block->loop; loop && loop != value->target->block->loop; loop = loop->parent) {
            counting->ways_out[loop->id]++;
            counting->endings[loop->id] += sc_fingerprint_exit(fingerprints, value, loop);
        }
    }
}

/* Whether the trip's work is done by the time of the test, as in a do-while. */
static bool comes_after_work(const Counting *counting, const ScValue *test, const ScLoop *loop)
{
    const int before = counting->work[test->id] - counting->work[loop->value->id];
    const int after = counting->work[last_of(loop->value->body)->id] - counting->work[test->id];
    return after == 0 || before >= after + MAIN_WORK / 2;
}

static bool reads_own_counter(const char *formula, const ScLoop *loop)
{
    g_autofree char *trip = g_strdup_printf(SC_FORMULA_TRIP "%d", loop->depth);
    g_autofree char *counter = g_strdup_printf(SC_FORMULA_COUNTER "%d_", loop->depth);
    return strstr(formula, trip) || strstr(formula, counter);
}

static void add_test(char **tests, const char *formula)
{
    g_autofree char *earlier = *tests;
    *tests = earlier ? g_strconcat(earlier, " and ", formula, NULL) : g_strdup(formula);
}

static void add_tests(const Counting *counting, const ScLoop *loop, ScLoopCount *count)
{
    int unexplained = counting->ways_out[loop->id];
    if (loop->trip_count != SC_UNKNOWN) {
        count->runs_while = g_strdup_printf(SC_FORMULA_TRIP "%d < %d", loop->depth, loop->trip_count);
        if (!loop->has_other_exits)
            return;
    }
    count->fingerprint = g_strdup_printf("%016" G_GINT64_MODIFIER "x", counting->endings[loop->id]);
    g_autoptr(GPtrArray) tests = sc_loop_tests(loop);
    g_ptr_array_set_size(tests, (int)MIN(tests->len, MAX_TESTS));
    const char *formulas[MAX_TESTS];
    bool is_counted = loop->trip_count != SC_UNKNOWN;
    for (guint i = 0; i < tests->len; i++) {
        const ScValue *test = tests->pdata[i];
        formulas[i] = sc_formula_of_test(counting->formulas, test->args[0], !sc_arm_leaves(test->body, loop));
        is_counted |= reads_own_counter(formulas[i], loop);
    }
    for (guint i = 0; i < tests->len; i++) {
        const ScValue *test = tests->pdata[i];
        /* A test of inputs alone can switch a counted loop off. It gives no other loop a count. */
        const bool is_switch = is_counted && !strstr(formulas[i], SC_FORMULA_DATA);
        if (!is_switch && !reads_own_counter(formulas[i], loop))
            continue;
        unexplained--;
        if (test != loop->test || !g_str_equal(formulas[i], count->runs_while))
            add_test(comes_after_work(counting, test, loop) ? &count->repeats_while : &count->runs_while, formulas[i]);
    }
    if (unexplained > 0)
        add_test(&count->repeats_while, SC_FORMULA_MAYBE);
}

/* Gives the loop the inputs that a formula names, and each counter to the loop that it belongs to. */
static void add_names(const Counting *counting, const ScLoop *loop, const char *formula, GHashTable *seen)
{
    const GPtrArray *counts = counting->graph->loop_counts;
    for (const char *at = formula; at && *at; at += MAX(strspn(at, NAME_CHARACTERS), 1)) {
        char *name = g_strndup(at, strspn(at, NAME_CHARACTERS));
        ScLoopInput *input = g_hash_table_lookup(counting->formulas->inputs, name);
        ScLoopCounter *counter = g_hash_table_lookup(counting->formulas->counters, name);
        if (!g_hash_table_add(seen, name))
            continue;
        if (input)
            g_ptr_array_add(((ScLoopCount *)counts->pdata[loop->id])->inputs, sc_ref(input));
        if (!counter)
            continue;
        const ScLoop *owner = loop;
        while (owner->parent && !reads_own_counter(counter->name, owner))
            owner = owner->parent;
        GPtrArray *counters = ((ScLoopCount *)counts->pdata[owner->id])->counters;
        if (!g_ptr_array_find(counters, counter, NULL))
            g_ptr_array_add(counters, sc_ref(counter));
        add_names(counting, loop, counter->start, seen);
        add_names(counting, loop, counter->next, seen);
    }
}

/* `assume trips` in a comment is for the loop that it stands on or above. */
static void read_comments(const ScGraph *graph, const ScSource *source)
{
    int faulty_line = 0;
    const char *text = source->language == SC_LANGUAGE_SPIRV ? "" : sc_source_text(source);
    g_autoptr(GPtrArray) comments = sc_assumptions_from_comments(text, &faulty_line, NULL);
    if (!comments)
        return;
    sc_assumptions_move_to_code(comments, text);
    g_autoptr(GHashTable) by_line = g_hash_table_new(NULL, NULL);
    SC_EACH (ScAssumption, comment, comments) {
        const ScAssumption *other = g_hash_table_lookup(by_line, GINT_TO_POINTER(comment->line));
        if (g_str_equal(comment->name, SC_ASSUME_TRIPS) && (!other || other->high < comment->high))
            g_hash_table_insert(by_line, GINT_TO_POINTER(comment->line), comment);
    }
    SC_EACH (ScLoopCount, count, graph->loop_counts) {
        const ScAssumption *comment = g_hash_table_lookup(by_line, GINT_TO_POINTER(count->line));
        if (comment && count->fingerprint)
            count->assumed_trips = comment->high;
    }
}

static double default_trips(const ScSource *source)
{
    SC_EACH (const ScAssumption, assumption, source->assumptions) {
        if (!assumption->from_comment && g_str_equal(assumption->name, SC_ASSUME_TRIPS))
            return assumption->high;
    }
    return NAN;
}

void sc_describe_loops(ScGraph *graph, const ScSource *source)
{
    bool are_constant = true;
    SC_EACH (const ScLoop, loop, graph->loops)
        are_constant &= loop->trip_count != SC_UNKNOWN && !loop->has_other_exits;
    g_autofree uint64_t *fingerprints =
        are_constant ? g_new0(uint64_t, graph->values->len + 1) : sc_fingerprint_values(graph);
    g_autoptr(ScFormulas) formulas = sc_formulas_new(graph, source, fingerprints);
    g_autofree int *work = g_new0(int, graph->values->len + 1);
    g_autofree int *ways_out = g_new0(int, graph->loops->len + 1);
    g_autofree uint64_t *endings = g_new0(uint64_t, graph->loops->len + 1);
    const Counting counting = {graph, formulas, work, ways_out, endings};
    if (!are_constant)
        survey(&counting, fingerprints);

    SC_EACH (const ScLoop, loop, graph->loops) {
        ScLoopCount *count = SC_NEW(ScLoopCount);
        g_ptr_array_add(graph->loop_counts, count);
        count->line = loop->value->line;
        count->parent = loop->parent ? loop->parent->id : SC_UNKNOWN;
        count->needs_config = source->language == SC_LANGUAGE_SPIRV;
        sc_formulas_start_loop(formulas, loop);
        add_tests(&counting, loop, count);
        g_autoptr(GHashTable) seen = sc_name_set_new();
        add_names(&counting, loop, count->runs_while, seen);
        add_names(&counting, loop, count->repeats_while, seen);
    }
    if (!are_constant)
        read_comments(graph, source);
    sc_loops_settle(graph->loop_counts, default_trips(source));
}
