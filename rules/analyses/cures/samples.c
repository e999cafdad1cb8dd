/* Cures for the texture unit: ways to get the same texels in fewer samples. */
#include "rules/analyses/cures/cures.h"
#include "rules/analyses/cures/neighbours.h"

enum { LEAST_TAPS = 4, LEAST_SEPARABLE_TAPS = 16, MAX_DEPTH = 6, ALL_CHANNELS = 15 };

/* All the samples of one 2D texture. */
typedef struct {
    GPtrArray *samples; /* ScValue; NULL if there are none */
    double taps;
    double share;
    unsigned channels; /* a bit for each that is used */
    bool is_filtered;  /* each is only weighted and added up, as in a blur */
    bool is_in_a_grid; /* two nested loops place them */
    bool is_scattered;
} Taps;

double sc_texture_weight(G_GNUC_UNUSED const ScGraph *graph, const ScValue *value)
{
    return value->op == SC_OP_SAMPLE || value->op == SC_OP_FETCH || value->op == SC_OP_GATHER;
}

static unsigned channels_used(const ScValue *value, int depth)
{
    unsigned channels = 0;
    for (int i = 0; i < value->user_count; i++) {
        const ScValue *user = value->users[i];
        double index = 0;
        if (!user->is_live)
            continue;
        if (user->op == SC_OP_ASSIGN && depth < MAX_DEPTH)
            channels |= channels_used(user, depth + 1);
        else if (user->op == SC_OP_EXTRACT && sc_value_number(user->args[1], &index) && index >= 0 && index < 4)
            channels |= 1U << (unsigned)index;
        else if (user->op != SC_OP_SWIZZLE || user->arg_count != 1)
            return ALL_CHANNELS;
        for (int c = 0; user->op == SC_OP_SWIZZLE && c < user->type->scalars; c++)
            channels |= 1U << (user->swizzle[c] & 3U);
    }
    return channels;
}

/* Whether the value has one use, which scales it by what is the same for all threads and then adds it to something. */
static bool is_term_of_sum(const ScValue *value)
{
    for (int depth = 0; depth < MAX_DEPTH && value->user_count == 1; depth++) {
        const ScValue *user = value->users[0];
        if (user->op == SC_OP_ADD)
            return true;
        const bool is_scaled = (user->op == SC_OP_MUL || (user->op == SC_OP_DIV && user->args[0] == value)) &&
                               user->args[user->args[0] == value]->uniformity != SC_PER_THREAD;
        if (!is_scaled && user->op != SC_OP_ASSIGN && user->op != SC_OP_SWIZZLE && user->op != SC_OP_EXTRACT)
            return false;
        value = user;
    }
    return false;
}

/* A loop that scales a thread's place, as for octaves or a radial blur, does not step from texel to texel. */
static bool scales_place(const ScValue *value)
{
    if (!value->varies_with || (value->op != SC_OP_MUL && value->op != SC_OP_DIV && value->op != SC_OP_MATRIX_MUL))
        return false;
    for (int i = 0; i < value->arg_count; i++) {
        const ScValue *factor = sc_value_origin(value->args[i]);
        if (factor->uniformity == SC_PER_THREAD && (!factor->varies_with || factor->op == SC_OP_LOOP_PHI))
            return true;
    }
    return false;
}

/* Nor are samples that a texel or a sine places a grid of neighbours. */
static bool scatters_samples(const ScValue *value)
{
    return sc_op_class(value->op) == SC_CLASS_TEXTURE
               ? value->op != SC_OP_QUERY_SIZE
               : value->op == SC_OP_SIN || value->op == SC_OP_COS || scales_place(value);
}

/* The layers of an array, or octaves that are written out. */
static bool samples_other_detail(const ScValue *sample)
{
    const ScValue *coordinate = sc_value_origin(sample->texture->coordinate);
    return sample->texture->type->is_arrayed ||
           (coordinate->op == SC_OP_MUL &&
            (sc_value_magnitude(coordinate->args[0]) > 1 || sc_value_magnitude(coordinate->args[1]) > 1));
}

/* WebGL and OpenGL ES 3.0 have none. */
static bool has_gather(const ScGraph *graph)
{
    bool is_es = false;
    const int version = graph->preprocessed ? sc_source_version(graph->preprocessed, &is_es) : SC_UNKNOWN;
    return !graph->preprocessed || version >= (is_es ? 310 : 400);
}

static void cure_taps(ScCureSearch *search, const Taps *taps)
{
    const ScValue *first = taps->samples->pdata[0];
    g_autofree char *name = sc_quote_variable(first->variable, "one texture");
    const int line = first->line;
    const bool can_be_filtered = first->type->base == SC_BASE_FLOAT && !first->texture->type->is_multisampled;
    const bool has_one_channel = taps->channels != 0 && (taps->channels & (taps->channels - 1)) == 0;
    if (taps->taps < LEAST_TAPS || taps->is_scattered)
        return;
    if (taps->is_filtered && taps->is_in_a_grid && taps->taps >= LEAST_SEPARABLE_TAPS && !first->texture->reference)
        sc_cure_state(search, line, taps->share,
                      "%.0f samples of %s are a 2D filter; if its weights separate, as a box's and a Gaussian's do, "
                      "two 1D passes take about %.0f",
                      taps->taps, name, 2 * round(sqrt(taps->taps)));
    else if (taps->is_filtered && can_be_filtered && sc_samples_are_neighbours(taps->samples))
        sc_cure_state(search, line, taps->share,
                      "%.0f samples of %s are only weighted and added, and are of neighbouring texels; one bilinear "
                      "sample between two does both",
                      taps->taps, name);
    else if (has_one_channel && !first->texture->reference && !first->texture->type->is_multisampled &&
             has_gather(search->graph) && sc_samples_are_neighbours(taps->samples))
        sc_cure_state(search, line, taps->share,
                      "%.0f samples of %s use one channel of neighbouring texels; `textureGather` takes "
                      "a square of four at once",
                      taps->taps, name);
}

void sc_find_texture_cures(ScCureSearch *search)
{
    const ScGraph *graph = search->graph;
    g_autofree Taps *by_variable = g_new0(Taps, graph->variables->len + 1);
    g_autofree bool *is_scattered = sc_find_dependents(graph, scatters_samples);
    SC_EACH (const ScValue, value, graph->values) {
        if (search->shares[value->id] == 0 || !value->variable || value->op == SC_OP_GATHER ||
            value->texture->type->dimension != SC_DIM_2D)
            continue;
        Taps *taps = &by_variable[value->variable->id];
        const ScLoop *loop = value->varies_with;
        taps->is_filtered = (taps->is_filtered || !taps->samples) && is_term_of_sum(value);
        taps->samples = taps->samples ? taps->samples : g_ptr_array_new();
        g_ptr_array_add(taps->samples, (void *)value);
        taps->taps += sc_cure_runs(search, value);
        taps->share += search->shares[value->id];
        taps->channels |= channels_used(value, 0);
        taps->is_in_a_grid |= loop && loop->parent && loop->trip_count == loop->parent->trip_count;
        taps->is_scattered |= is_scattered[value->texture->coordinate->id] || samples_other_detail(value);
    }
    for (guint i = 0; i < graph->variables->len; i++) {
        if (by_variable[i].samples)
            cure_taps(search, &by_variable[i]);
        g_clear_pointer(&by_variable[i].samples, g_ptr_array_unref);
    }
}
