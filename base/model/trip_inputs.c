/* The reverse of counting: values for a loop's inputs that make it run a given number of times. */
#include "shadercost/trips.h"

enum { MAX_DOUBLINGS = 24, MAX_HALVINGS = 24, MAX_INPUTS_TRIED = 6, PLAUSIBLE_TRIPS = 16, MAX_WORK = 2000000 };

#define FLOAT_STEP 0.001

/* One input, or all of them, takes the value that is tried. The others are held. NAN leaves them unset. */
typedef struct {
    const ScLoopInput *moved; /* NULL for all */
    double value;
    double held;
} Setting;

typedef struct {
    ScTripModel *model;
    guint loop;
    GPtrArray *inputs; /* those that were unset */
    double wanted;
    Setting best;
    double best_trips;
    double work_limit; /* past which a count that is not the wanted one will do */
} Search;

static void apply(const Search *search, Setting setting)
{
    SC_EACH (const ScLoopInput, input, search->inputs) {
        const double value = !setting.moved || setting.moved == input ? setting.value : setting.held;
        sc_trip_model_set(search->model, input->name, isnan(value) ? SC_ANY_NUMBER : (ScInterval){value, value});
    }
}

/* A loop that does not run shows nothing of its cost, however far the next count is. */
static double distance(const Search *search, double trips)
{
    return trips < 1 && search->wanted >= 1 ? G_MAXDOUBLE : fabs(trips - search->wanted);
}

static double try_setting(Search *search, Setting setting)
{
    apply(search, setting);
    const double trips = sc_trip_model_trips(search->model, search->loop);
    if (distance(search, trips) < distance(search, search->best_trips)) {
        search->best = setting;
        search->best_trips = trips;
    }
    return trips;
}

static bool is_over(const Search *search)
{
    return search->best_trips == search->wanted ||
           (isfinite(search->best_trips) && sc_trip_model_work(search->model) > search->work_limit);
}

static bool takes_integers(const Search *search, Setting setting)
{
    SC_EACH (const ScLoopInput, input, search->inputs) {
        if (input->is_integer && (!setting.moved || setting.moved == input))
            return true;
    }
    return false;
}

/* The count is too low at one end and too high at the other. */
static void bisect(Search *search, Setting setting, double too_few, double too_many)
{
    const double least_gap = takes_integers(search, setting) ? 1 : 0;
    for (int i = 0; i < MAX_HALVINGS && fabs(too_many - too_few) > least_gap && !is_over(search); i++) {
        setting.value = (too_few + too_many) / 2;
        *(try_setting(search, setting) < search->wanted ? &too_few : &too_many) = setting.value;
    }
}

/* Tries the setting's value times 1, `ratio`, its square and so on, until the count passes the one that is wanted. */
static void climb(Search *search, Setting setting, double ratio)
{
    const bool started_low = try_setting(search, setting) < search->wanted;
    for (int i = 0; i < MAX_DOUBLINGS && !is_over(search); i++) {
        const double last = setting.value;
        setting.value = ratio < 1 && takes_integers(search, setting) ? 0 : last * ratio;
        if ((try_setting(search, setting) < search->wanted) != started_low) {
            bisect(search, setting, started_low ? last : setting.value, started_low ? setting.value : last);
            return;
        }
        if (setting.value == 0)
            return;
    }
}

/* A loop that needs `mode == 3` runs at none of the values that are tried, but it may if `mode` stays unset. */
static void try_leaving_unset(Search *search)
{
    for (guint i = 0; search->inputs->len > 1 && i < MIN(search->inputs->len, MAX_INPUTS_TRIED) && !is_over(search);
         i++)
        climb(search, (Setting){search->inputs->pdata[i], 1, NAN}, 2);
    try_setting(search, (Setting){NULL, NAN, NAN});
}

static void add_value(GArray *values, double value)
{
    for (guint i = 0; i < values->len; i++) {
        if (g_array_index(values, double, i) == value)
            return;
    }
    g_array_append_val(values, value);
}

/* Nothing says that an input can be negative but a threshold that is. A fraction is there to part the values on its two
 * sides, as 0.5 does for a flag. */
void sc_trip_model_add_switch_values(const ScTripModel *model, guint loop, const char *input, GArray *values)
{
    g_autoptr(GArray) thresholds = g_array_new(FALSE, FALSE, sizeof(double));
    sc_trip_model_find_thresholds(model, loop, input, thresholds);
    for (guint i = 0; i < thresholds->len; i++) {
        const double threshold = g_array_index(thresholds, double, i), fraction = threshold - floor(threshold);
        const double step = fraction == 0 ? 1 : fraction == 0.5 ? 0.5 : FLOAT_STEP;
        if (fraction == 0)
            add_value(values, threshold);
        add_value(values, threshold + step);
        if (threshold != 0)
            add_value(values, threshold - step);
    }
}

/* Gives a switch one of its own values, if the count stays as it is. */
static void settle_switch(const Search *search, const char *input)
{
    const ScInterval found = sc_trip_model_get(search->model, input);
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    sc_trip_model_add_switch_values(search->model, search->loop, input, values);
    for (guint i = 0; i < values->len; i++) {
        const double value = g_array_index(values, double, i);
        sc_trip_model_set(search->model, input, (ScInterval){value, value});
        if (sc_trip_model_trips(search->model, search->loop) == search->best_trips)
            return;
    }
    sc_trip_model_set(search->model, input, found);
}

ScLoopInput *sc_loop_input_new(const char *name, ScInterval value)
{
    ScLoopInput *input = SC_NEW(ScLoopInput);
    input->name = g_strdup(name);
    input->low = value.low;
    input->high = value.high;
    return input;
}

double sc_trip_model_aim(ScTripModel *model, guint loop, double trips)
{
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    SC_EACH (ScLoopInput, input, ((const ScLoopCount *)sc_trip_model_loops(model)->pdata[loop])->inputs) {
        if (!sc_trip_model_is_set(model, input->name))
            g_ptr_array_add(inputs, input);
    }
    if (inputs->len == 0)
        return sc_trip_model_trips(model, loop);

    Search search = {
        model, loop, inputs, trips, .best_trips = INFINITY, .work_limit = sc_trip_model_work(model) + MAX_WORK};
    const guint choices = inputs->len == 1 ? 1 : MIN(inputs->len, MAX_INPUTS_TRIED) + 1;
    static const Setting starts[] = {{NULL, 1, 1}, {NULL, 1, 0}, {NULL, -1, 1}};
    for (const Setting *start = starts; start < starts + G_N_ELEMENTS(starts); start++) {
        for (guint i = 0; i < choices && !is_over(&search); i++) {
            const Setting setting = {i + 1 < choices ? inputs->pdata[i] : NULL, start->value, start->held};
            climb(&search, setting, 2);
            climb(&search, setting, 0.5);
            /* A remainder rises and falls between the powers of two. */
            if (!is_over(&search) && start->value > 0)
                try_setting(&search, (Setting){setting.moved, trips, setting.held});
        }
    }
    if (search.best_trips < trips)
        try_leaving_unset(&search);
    apply(&search, search.best);
    SC_EACH (const ScLoopInput, input, inputs) {
        if (isinf(search.best_trips))
            sc_trip_model_set(model, input->name, SC_ANY_NUMBER);
        else
            settle_switch(&search, input->name);
    }
    return search.best_trips;
}

static bool has_unnamed_input(const ScLoopCount *loop)
{
    SC_EACH (const ScLoopInput, input, loop->inputs) {
        if (g_str_has_prefix(input->name, SC_FORMULA_UNNAMED))
            return true;
    }
    return false;
}

void sc_loops_settle(GPtrArray *loops, double default_trips)
{
    /* Outer loops come first, so an inner one is judged as if those had been given counts. */
    g_autoptr(ScTripModel) aimed = sc_trip_model_new(loops);
    g_autofree bool *is_unknown = g_new0(bool, loops->len + 1);
    for (guint i = 0; i < loops->len; i++) {
        ScLoopCount *loop = loops->pdata[i];
        is_unknown[i] = isinf(sc_trip_model_trips(aimed, i)) && isinf(sc_trip_model_aim(aimed, i, PLAUSIBLE_TRIPS));
        if (is_unknown[i] || has_unnamed_input(loop))
            loop->assumed_trips = default_trips;
        if (is_unknown[i])
            sc_trip_model_limit(aimed, i, PLAUSIBLE_TRIPS);
    }
    g_autoptr(ScTripModel) model = sc_trip_model_new(loops);
    g_autofree ScTrips *counts = sc_trip_model_count(model);
    for (guint i = 0; i < loops->len; i++) {
        ScLoopCount *loop = loops->pdata[i];
        loop->trips = isinf(counts[i].trips) ? NAN : round(counts[i].trips * 1e4) / 1e4;
        if (isinf(counts[i].trips))
            loop->kind = is_unknown[i] ? SC_TRIPS_UNKNOWN : SC_TRIPS_RUN_TIME;
        else if (fabs(counts[i].trips - loop->assumed_trips) < 1e-9)
            loop->kind = SC_TRIPS_ASSUMED;
        else
            loop->kind = counts[i].is_exact ? SC_TRIPS_EXACT : SC_TRIPS_AT_MOST;
    }
}

static void add_clause(GPtrArray *clauses, const char *name, double value, bool needs_config)
{
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(number, sizeof number, "%.9g", value);
    /* Brackets would end a mapping that is written on one line. */
    g_autoptr(GRegex) index = g_regex_new("\\.(\\d+)", 0, 0, NULL);
    g_autofree char *indexed = g_regex_replace(index, name, -1, 0, "[\\1]", 0, NULL);
    g_autofree char *clause =
        needs_config ? g_strconcat(name, ": ", number, NULL) : g_strconcat(indexed, " = ", number, NULL);
    sc_texts_add(clauses, clause);
}

/* Adds the values of those inputs that the loop does not assume. One that is only an example is made whole. False if it
 * has such inputs, and none has a value. */
static bool add_inputs(GPtrArray *clauses, const ScTripModel *model, const ScLoopCount *loop, bool is_example)
{
    bool lacks_some = false, has_some = false;
    SC_EACH (const ScLoopInput, input, loop->inputs) {
        const double value = sc_trip_model_get(model, input->name).high;
        if (isnan(input->high) && isfinite(value))
            add_clause(clauses, input->name, is_example && value > 1 ? round(value) : value, loop->needs_config);
        *(isfinite(value) ? &has_some : &lacks_some) |= isnan(input->high);
    }
    return has_some || !lacks_some;
}

char *sc_loops_assume_text(const GPtrArray *loops, const double *trips)
{
    g_autoptr(ScTripModel) model = sc_trip_model_new(loops);
    g_autoptr(GPtrArray) clauses = sc_texts_new();
    g_autoptr(GPtrArray) lines = sc_texts_new();
    double config_trips = NAN;
    bool needs_config = false;
    for (guint i = 0; i < loops->len; i++) {
        const ScLoopCount *loop = loops->pdata[i];
        if (trips ? trips[i] < 0 : !sc_loop_is_open(loop))
            continue;
        const bool is_example = !trips || !(trips[i] >= 1) || isinf(trips[i]);
        const double wanted = is_example ? PLAUSIBLE_TRIPS : ceil(trips[i]);
        needs_config = loop->needs_config;
        if (!has_unnamed_input(loop) && isfinite(sc_trip_model_aim(model, i, wanted)) &&
            add_inputs(clauses, model, loop, is_example))
            continue;
        sc_trip_model_limit(model, i, wanted);
        g_autofree char *place = sc_loop_place(loops, i);
        if (needs_config)
            config_trips = fmax(config_trips, wanted);
        else
            sc_notice(lines, "`// shadercost: assume trips = %.0f` above %s", wanted, place);
    }
    if (!isnan(config_trips))
        add_clause(clauses, "trips", config_trips, true);
    g_autofree char *joined = sc_texts_join(clauses, ", ");
    if (clauses->len > 0)
        g_ptr_array_insert(lines, 0,
                           g_strdup_printf(needs_config ? "`assume: {%s}` to the shader's group in the config"
                                                        : "`// shadercost: assume %s` to the shader",
                                           joined));
    return sc_texts_join(lines, ", and ");
}
