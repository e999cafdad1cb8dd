/* Finds constant trip counts by running each loop's counter, which is exact for float counters and for any step. */
#include "parsers/shader/builder.h"

enum {
    MAX_TRIPS = 65536,
    MAX_UNDECIDED_TRIPS = 1024, /* where the test also reads something unknown, and so may never come out */
    MAX_TRIPS_IN_GRAPH = 4 * MAX_TRIPS,
    MAX_SEARCH_DEPTH = 8,
};

static bool leaves(const ScBlock *arm, const ScLoop *loop)
{
    const ScValue *end = arm->values[arm->count - 1];
    return end->op == SC_OP_EXIT && end->target && !sc_loop_contains(loop, end->target->block->loop);
}

/* Whether the test reads the counter in a part that decides it alone, as in `i < 8 && !done`. */
static bool can_decide(const ScValue *condition, const ScValue *counter, double count, int depth)
{
    double number = 0;
    condition = sc_value_origin(condition);
    if (condition->varies_with == counter->varies_with && sc_evaluate(condition, 0, counter, count, &number))
        return true;
    if (depth == MAX_SEARCH_DEPTH)
        return false;
    if (condition->op == SC_OP_PHI && condition->target->op == SC_OP_IF)
        return can_decide(condition->target->args[0], counter, count, depth + 1);
    const bool is_logic = condition->op == SC_OP_AND || condition->op == SC_OP_OR || condition->op == SC_OP_NOT;
    for (int i = 0; is_logic && i < condition->arg_count; i++)
        if (can_decide(condition->args[i], counter, count, depth + 1))
            return true;
    return false;
}

/* How often the loop repeats before `test` ends it, or SC_UNKNOWN. */
static int count_repeats(const ScValue *test, const ScValue *counter, bool *may_end_sooner, int *budget)
{
    const bool ends_if = leaves(test->body, test->block->loop);
    double count = 0, condition = 0;
    --*budget;
    if (!sc_value_number(counter->args[0], &count) || !can_decide(test->args[0], counter, count, 0))
        return SC_UNKNOWN;
    for (int repeats = 0; repeats <= (*may_end_sooner ? MAX_UNDECIDED_TRIPS : MAX_TRIPS) && --*budget > 0; repeats++) {
        if (!sc_evaluate(test->args[0], 0, counter, count, &condition))
            *may_end_sooner = true;
        else if ((condition != 0) == ends_if)
            return repeats;
        const double before = count;
        if (!sc_evaluate(counter->args[1], 0, counter, count, &count) || count == before)
            break;
    }
    return SC_UNKNOWN;
}

static bool is_last(const ScValue *test)
{
    const ScBlock *body = test->block;
    int i = body->count - 2;
    while (body->values[i]->op == SC_OP_PHI)
        i--;
    return body->values[i] == test;
}

static void try_test(ScLoop *loop, const ScValue *test, int *budget)
{
    const ScBlock *body = loop->value->body;
    for (int i = 0; body->values[i]->op == SC_OP_LOOP_PHI && *budget > 0; i++) {
        bool may_end_sooner = false;
        const int repeats = count_repeats(test, body->values[i], &may_end_sooner, budget);
        if (repeats == SC_UNKNOWN || (loop->test && repeats + is_last(test) >= loop->trip_count))
            continue;
        loop->test = test;
        loop->counter = body->values[i];
        loop->tests_last = is_last(test);
        loop->trip_count = repeats + loop->tests_last;
        loop->has_other_exits = may_end_sooner;
    }
}

/* With no counted test, the first way out stands for it. */
static void find_other_exits(ScGraph *graph)
{
    g_autofree int *ways_out = g_new0(int, graph->loops->len);
    SC_EACH (const ScValue, value, graph->values) {
        if (value->op != SC_OP_EXIT || !value->target)
            continue;
        for (const ScLoop *loop = value->block->loop; loop && loop != value->target->block->loop; loop = loop->parent)
            ((ScLoop *)loop)->has_other_exits |= ++ways_out[loop->id] > 1;
    }
}

void sc_count_trips(ScGraph *graph)
{
    int budget = MAX_TRIPS_IN_GRAPH;
    SC_EACH (ScLoop, loop, graph->loops) {
        const ScBlock *body = loop->value->body;
        for (int i = 0; i < body->count; i++) {
            const ScValue *value = body->values[i];
            if (value->op == SC_OP_IF && leaves(value->body, loop) != leaves(value->otherwise, loop))
                try_test(loop, value, &budget);
        }
    }
    find_other_exits(graph);
}
