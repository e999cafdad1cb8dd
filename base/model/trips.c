/* Counts a loop's trips by running its formulas on intervals. It has ended once a test must fail, so an input that is
 * not known leaves the most trips that the rest of the formula allows. */
#include "shadercost/trips.h"

enum {
    FIRST_TRIPS = 16,         /* are run one by one; a count beyond them is searched for */
    MAX_STEPPED_TRIPS = 4096, /* where it cannot be: with other counters, or a trip tested for equality */
    MAX_NESTED_TRIPS = 256,   /* of an outer loop, in which an inner one that reads its counter is counted */
    MAX_TESTS = 2000000,      /* in one count, after which inner loops get their worst trip and others no bound */
};
#define MAX_TRIPS 2147483648.0

typedef struct {
    int slot;
    ScExpression *start;
    ScExpression *next;
    ScInterval coming; /* its next value, while the others' are worked out */
    ScInterval seen;   /* all that it has been */
} Counter;

typedef struct {
    int parent;
    int first_child;
    int next_sibling;
    int depth;
    int trip_slot;
    ScExpression *runs_while;
    ScExpression *repeats_while;
    Counter *counters;
    guint counter_count;
    bool must_step;
    bool is_read_inside; /* an inner loop's count depends on which trip it is in */
    double limit;
    bool is_fixed; /* at that limit */
} Loop;

/* What is summed over the times that a loop is reached. */
typedef struct {
    double entries;
    double iterations;
    bool is_unbounded;
    bool is_inexact;
} Sum;

struct ScTripModel {
    const GPtrArray *records;
    Loop *loops;
    Sum *scratch;      /* for each loop, in a count of one of them */
    GHashTable *slots; /* name -> its index in `values` */
    GArray *values;    /* ScInterval */
    int binding_loop;
    long tests_left; /* in this count */
    double work;     /* tests, in all counts */
    int focus;       /* the one loop that is being counted, or SC_UNKNOWN for all */
};

static ScInterval *value_at(const ScTripModel *model, int slot)
{
    return &g_array_index(model->values, ScInterval, slot);
}

static int find_slot(const ScTripModel *model, const char *name)
{
    void *slot = NULL;
    return g_hash_table_lookup_extended(model->slots, name, NULL, &slot) ? GPOINTER_TO_INT(slot) : SC_UNKNOWN;
}

static int slot_of(ScTripModel *model, const char *name)
{
    if (find_slot(model, name) == SC_UNKNOWN) {
        g_hash_table_insert(model->slots, g_strdup(name), GUINT_TO_POINTER(model->values->len));
        g_array_append_vals(model->values, &SC_ANY_NUMBER, 1);
    }
    return find_slot(model, name);
}

static bool bind(void *scope, const char *name, ScExpression *node, G_GNUC_UNUSED GError **error)
{
    ScTripModel *model = scope;
    const int slot = node->binding.slot = slot_of(model, name);
    for (int at = model->loops[model->binding_loop].parent; at != SC_UNKNOWN; at = model->loops[at].parent) {
        Loop *outer = &model->loops[at];
        outer->is_read_inside |= slot == outer->trip_slot;
        for (guint i = 0; i < outer->counter_count; i++)
            outer->is_read_inside |= slot == outer->counters[i].slot;
    }
    return true;
}

static ScExpression *parse(ScTripModel *model, const char *formula, ScSort type)
{
    g_autoptr(ScExpression) expression = formula ? sc_expression_parse(formula, &(ScBinder){bind, model}, NULL) : NULL;
    return expression && expression->type == type ? g_steal_pointer(&expression) : NULL;
}

static bool reads_slot(const ScExpression *node, int slot)
{
    if (!node || node->kind == SC_EXPR_VARIABLE)
        return node && node->binding.slot == slot;
    return reads_slot(node->operands[0], slot) || reads_slot(node->operands[1], slot) ||
           reads_slot(node->operands[2], slot);
}

/* Such a test can fail in one trip alone, which a search would miss. */
static bool tests_equality(const ScExpression *node, int trip_slot)
{
    if (!node || node->kind == SC_EXPR_EQUAL || node->kind == SC_EXPR_UNEQUAL)
        return reads_slot(node, trip_slot);
    return tests_equality(node->operands[0], trip_slot) || tests_equality(node->operands[1], trip_slot) ||
           tests_equality(node->operands[2], trip_slot);
}

static void add_loop(ScTripModel *model, int index)
{
    const ScLoopCount *record = model->records->pdata[index];
    Loop *loop = &model->loops[index];
    const bool is_nested =
        record->parent >= 0 && record->parent < index && model->loops[record->parent].depth < SC_MAX_EXPRESSION_DEPTH;
    *loop = (Loop){is_nested ? record->parent : SC_UNKNOWN, SC_UNKNOWN, SC_UNKNOWN, .depth = 1,
                   .limit = isnan(record->assumed_trips) ? INFINITY : record->assumed_trips};
    if (is_nested) {
        Loop *parent = &model->loops[loop->parent];
        loop->depth = parent->depth + 1;
        loop->next_sibling = parent->first_child;
        parent->first_child = index;
    }
    g_autofree char *trip = g_strdup_printf(SC_FORMULA_TRIP "%d", loop->depth);
    model->binding_loop = index;
    loop->trip_slot = slot_of(model, trip);
    loop->runs_while = parse(model, record->runs_while, SC_SORT_TRUTH);
    loop->repeats_while = parse(model, record->repeats_while, SC_SORT_TRUTH);
    loop->counters = g_new0(Counter, record->counters->len + 1);
    SC_EACH (const ScLoopCounter, counter, record->counters) {
        Counter *added = &loop->counters[loop->counter_count++];
        added->slot = slot_of(model, counter->name);
        added->start = parse(model, counter->start, SC_SORT_NUMBER);
        added->next = parse(model, counter->next, SC_SORT_NUMBER);
    }
    loop->must_step = loop->counter_count > 0 || tests_equality(loop->runs_while, loop->trip_slot) ||
                      tests_equality(loop->repeats_while, loop->trip_slot);
    SC_EACH (const ScLoopInput, input, record->inputs) {
        const int slot = slot_of(model, input->name);
        if (input->low <= input->high)
            *value_at(model, slot) = (ScInterval){input->low, input->high};
    }
}

ScTripModel *sc_trip_model_new(const GPtrArray *loops)
{
    ScTripModel *model = g_new0(ScTripModel, 1);
    model->records = loops;
    model->loops = g_new0(Loop, loops->len + 1);
    model->scratch = g_new0(Sum, loops->len + 1);
    model->slots = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    model->values = g_array_new(FALSE, FALSE, sizeof(ScInterval));
    for (int i = 0; i < (int)loops->len; i++)
        add_loop(model, i);
    return model;
}

void sc_trip_model_free(ScTripModel *model)
{
    for (Loop *loop = model->loops; loop < model->loops + model->records->len; loop++) {
        for (guint i = 0; i < loop->counter_count; i++) {
            sc_expression_free(loop->counters[i].start);
            sc_expression_free(loop->counters[i].next);
        }
        g_free(loop->counters);
        sc_expression_free(loop->runs_while);
        sc_expression_free(loop->repeats_while);
    }
    g_hash_table_unref(model->slots);
    g_array_unref(model->values);
    g_free(model->loops);
    g_free(model->scratch);
    g_free(model);
}

const GPtrArray *sc_trip_model_loops(const ScTripModel *model)
{
    return model->records;
}

double sc_trip_model_work(const ScTripModel *model)
{
    return model->work;
}

void sc_trip_model_set(ScTripModel *model, const char *input, ScInterval value)
{
    if (find_slot(model, input) != SC_UNKNOWN)
        *value_at(model, find_slot(model, input)) = value;
}

ScInterval sc_trip_model_get(const ScTripModel *model, const char *input)
{
    return find_slot(model, input) == SC_UNKNOWN ? SC_ANY_NUMBER : *value_at(model, find_slot(model, input));
}

bool sc_trip_model_is_set(const ScTripModel *model, const char *input)
{
    return isfinite(sc_trip_model_get(model, input).high);
}

void sc_trip_model_limit(ScTripModel *model, guint loop, double trips)
{
    model->loops[loop].limit = trips;
    model->loops[loop].is_fixed = false;
}

void sc_trip_model_fix(ScTripModel *model, guint loop, double trips)
{
    model->loops[loop].limit = trips;
    model->loops[loop].is_fixed = true;
}

double sc_trip_model_limit_of(const ScTripModel *model, guint loop)
{
    return model->loops[loop].limit;
}

void sc_trip_model_clear(ScTripModel *model)
{
    for (int slot = 0; slot < (int)model->values->len; slot++)
        *value_at(model, slot) = SC_ANY_NUMBER;
    for (guint i = 0; i < model->records->len; i++)
        sc_trip_model_limit(model, i, INFINITY);
}

static double constant_of(const ScExpression *node)
{
    if (node->kind == SC_EXPR_NEGATE)
        return -constant_of(node->operands[0]);
    return node->kind == SC_EXPR_CONSTANT ? node->number : NAN;
}

static void find_thresholds(const ScExpression *node, int slot, int trip_slot, GArray *thresholds)
{
    for (size_t i = 0; node && i < G_N_ELEMENTS(node->operands); i++)
        find_thresholds(node->operands[i], slot, trip_slot, thresholds);
    for (int side = 0; node && node->kind >= SC_EXPR_EQUAL && node->kind <= SC_EXPR_MORE && side < 2; side++) {
        const double constant = constant_of(node->operands[side]);
        if (isfinite(constant) && reads_slot(node->operands[!side], slot) && !reads_slot(node, trip_slot))
            g_array_append_val(thresholds, constant);
    }
}

void sc_trip_model_find_thresholds(const ScTripModel *model, guint loop, const char *input, GArray *thresholds)
{
    const Loop *at = &model->loops[loop];
    const int slot = find_slot(model, input);
    find_thresholds(at->runs_while, slot, at->trip_slot, thresholds);
    find_thresholds(at->repeats_while, slot, at->trip_slot, thresholds);
    for (const Counter *counter = at->counters; counter < at->counters + at->counter_count; counter++) {
        find_thresholds(counter->start, slot, at->trip_slot, thresholds);
        find_thresholds(counter->next, slot, at->trip_slot, thresholds);
    }
}

static ScInterval evaluate(const ScTripModel *model, const ScExpression *formula, ScInterval if_absent)
{
    return formula ? sc_expression_bound(formula, value_at(model, 0)) : if_absent;
}

/* A counter that doubles for long enough passes every bound, which says nothing of where its loop ends. */
static ScInterval unless_overflowed(ScInterval counter)
{
    return counter.low > G_MAXFLOAT || counter.high < -G_MAXFLOAT ? SC_ANY_NUMBER : counter;
}

/* Goes to the start of the trip after `done` others. A loop with counters must have been in the trip before. */
static void enter_trip(const ScTripModel *model, const Loop *loop, double done)
{
    Counter *const end = loop->counters + loop->counter_count;
    for (Counter *counter = loop->counters; counter < end; counter++)
        counter->coming = unless_overflowed(evaluate(model, done == 0 ? counter->start : counter->next, SC_ANY_NUMBER));
    for (Counter *counter = loop->counters; counter < end; counter++) {
        const ScInterval now = *value_at(model, counter->slot) = counter->coming;
        counter->seen =
            done == 0 ? now : (ScInterval){fmin(counter->seen.low, now.low), fmax(counter->seen.high, now.high)};
    }
    *value_at(model, loop->trip_slot) = (ScInterval){done, done};
}

/* Whether another trip follows `done` of them, as a truth. */
static ScInterval goes_on(ScTripModel *model, const Loop *loop, double done)
{
    const ScInterval holds = {1, 1};
    model->tests_left--;
    model->work++;
    *value_at(model, loop->trip_slot) = (ScInterval){done - 1, done - 1};
    const ScInterval repeats = done > 0 ? evaluate(model, loop->repeats_while, holds) : holds;
    enter_trip(model, loop, done);
    const ScInterval runs = evaluate(model, loop->runs_while, holds);
    return (ScInterval){fmin(repeats.low, runs.low), fmin(repeats.high, runs.high)};
}

/* Doubles the trips until a test must fail, and then halves the gap. If the test is not monotonic, this is still a
 * bound. */
static double search_trips(ScTripModel *model, const Loop *loop, bool *is_exact)
{
    double running = FIRST_TRIPS - 1, ended = FIRST_TRIPS;
    while (goes_on(model, loop, ended).high > 0) {
        running = ended;
        ended *= 2;
        if (ended > MAX_TRIPS)
            return INFINITY;
    }
    while (ended - running > 1) {
        const double middle = floor((running + ended) / 2);
        *(goes_on(model, loop, middle).high > 0 ? &running : &ended) = middle;
    }
    *is_exact &= goes_on(model, loop, running).low > 0;
    return ended;
}

static double run_formulas(ScTripModel *model, const Loop *loop, bool *is_exact)
{
    const int stepped = loop->must_step && model->tests_left > 0 ? MAX_STEPPED_TRIPS + 1 : FIRST_TRIPS;
    for (int done = 0; done < stepped; done++) {
        const ScInterval truth = goes_on(model, loop, done);
        if (truth.high == 0)
            return done;
        *is_exact &= truth.low > 0;
    }
    /* The counters cannot jump ahead, but a test of the trips alone may still end it. */
    const Loop without_counters = {
        .trip_slot = loop->trip_slot, .runs_while = loop->runs_while, .repeats_while = loop->repeats_while};
    for (guint i = 0; i < loop->counter_count; i++)
        *value_at(model, loop->counters[i].slot) = loop->counters[i].seen = SC_ANY_NUMBER;
    return search_trips(model, &without_counters, is_exact);
}

static void count_loop(ScTripModel *model, int index, double entries, Sum *sums);

static bool leads_to_focus(const ScTripModel *model, int loop)
{
    int at = model->focus;
    while (at > loop)
        at = model->loops[at].parent;
    return model->focus == SC_UNKNOWN || at == loop;
}

static void count_inner_loops(ScTripModel *model, const Loop *loop, double entries, Sum *sums)
{
    for (int child = loop->first_child; child != SC_UNKNOWN; child = model->loops[child].next_sibling) {
        if (leads_to_focus(model, child))
            count_loop(model, child, entries, sums);
    }
}

static void count_loop(ScTripModel *model, int index, double entries, Sum *sums)
{
    const Loop *loop = &model->loops[index];
    bool is_exact = true;
    const double by_formulas = run_formulas(model, loop, &is_exact);
    const double trips = loop->is_fixed ? loop->limit : fmin(by_formulas, loop->limit);
    const double iterations = fmin(entries * (isfinite(trips) ? trips : 1), 1e30);
    sums[index].entries += entries;
    sums[index].iterations += iterations;
    sums[index].is_unbounded |= isinf(trips);
    sums[index].is_inexact |= !is_exact;
    if (index == model->focus)
        return;
    if (loop->is_read_inside && trips >= 1 && trips <= (loop->counter_count > 0 ? MAX_STEPPED_TRIPS : MAX_TRIPS) &&
        model->tests_left > 0) {
        /* Of many trips, evenly spaced ones stand for their neighbours. */
        const double stride = loop->counter_count > 0 ? 1 : ceil(trips / MAX_NESTED_TRIPS);
        for (int i = 0; i < (int)ceil(trips / stride); i++) {
            const double weight = fmin(trips - i * stride, stride);
            enter_trip(model, loop, i * stride + floor(weight / 2));
            count_inner_loops(model, loop, entries * weight, sums);
        }
        return;
    }
    *value_at(model, loop->trip_slot) = (ScInterval){0, fmax(trips - 1, 0)};
    for (guint i = 0; i < loop->counter_count; i++)
        *value_at(model, loop->counters[i].slot) = loop->counters[i].seen;
    count_inner_loops(model, loop, iterations, sums);
}

static ScTrips trips_of(const Sum *sum)
{
    const double mean = sum->entries > 0 ? sum->iterations / sum->entries : 0;
    return (ScTrips){sum->is_unbounded && sum->entries > 0 ? INFINITY : mean, sum->iterations, !sum->is_inexact};
}

ScTrips *sc_trip_model_count(ScTripModel *model)
{
    const guint count = model->records->len;
    g_autofree Sum *sums = g_new0(Sum, count + 1);
    ScTrips *trips = g_new0(ScTrips, count + 1);
    model->tests_left = MAX_TESTS;
    model->focus = SC_UNKNOWN;
    for (guint i = 0; i < count; i++) {
        if (model->loops[i].parent == SC_UNKNOWN)
            count_loop(model, (int)i, 1, sums);
        trips[i] = trips_of(&sums[i]);
    }
    return trips;
}

double sc_trip_model_trips(ScTripModel *model, guint loop)
{
    Sum *sums = model->scratch;
    sums[loop] = (Sum){0};
    int outermost = (int)loop;
    while (model->loops[outermost].parent != SC_UNKNOWN)
        outermost = model->loops[outermost].parent;
    model->tests_left = MAX_TESTS;
    model->focus = (int)loop;
    count_loop(model, outermost, 1, sums);
    return trips_of(&sums[loop]).trips;
}
