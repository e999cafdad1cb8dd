/* The source can show that two samples are a texel apart by `textureOffset`, by `texelFetch`, or by dividing by
 * `textureSize`. A step that is a uniform or a bare number shows nothing, whatever its name.
 *
 * To see through any way of writing those, each coordinate is worked out with an arbitrary number for every unknown,
 * the texture's size among them. A distance that then comes to exactly one texel does not depend on them. */
#include "rules/analyses/cures/neighbours.h"

enum {
    PROBED_LOOPS = 2, /* round a sample, from the innermost */
    PROBED_TRIPS = 4,
    MOST_PLACES = 128,
    MOST_JUDGED = 32, /* the last places that are probed may have their neighbours among those that are not */
    MOST_STEPS = 500, /* for one place */
};

#define TOLERANCE 1e-6

typedef struct {
    const ScLoop *loops[PROBED_LOOPS];
    int trips[PROBED_LOOPS]; /* that each has behind it */
    int steps;
} Probe;

typedef struct {
    double texture; /* which one of an array, and which level */
    double x, y;    /* in texels */
} Place;

/* Between 1 and 2, and the same for the same arguments. */
static double arbitrary(double identity, double part)
{
    return 1.5 + sin(identity * 12.9898 + part * 78.233 + 1) / 2;
}

/* NAN stands for what cannot be followed. */
static double component_of(Probe *probe, const ScValue *value, int component);

/* What is read from the same place is the same, though each reading is a value of its own. */
static double loaded(Probe *probe, const ScValue *load, int component)
{
    double identity = arbitrary(load->variable->id, 0);
    for (int i = 0; i < load->path_length; i++)
        identity = arbitrary(identity, component_of(probe, load->args[i], 0));
    return arbitrary(identity, component);
}

static double level_of(Probe *probe, const ScValue *access)
{
    return access->texture->lod ? component_of(probe, access->texture->lod, 0) : 0;
}

static double size_of(Probe *probe, const ScValue *access, int axis)
{
    return 1000 * arbitrary(component_of(probe, access->args[0], 0), axis) * exp2(-level_of(probe, access));
}

static double looped(Probe *probe, const ScValue *phi, int component)
{
    for (int i = 0; i < PROBED_LOOPS; i++) {
        if (probe->loops[i] != phi->target->loop)
            continue;
        if (probe->trips[i] == 0)
            return component_of(probe, phi->args[0], component);
        probe->trips[i]--;
        const double number = component_of(probe, phi->args[1], component);
        probe->trips[i]++;
        return number;
    }
    return arbitrary(-phi->id, component);
}

/* Of values whose components follow one another. */
static double joined(Probe *probe, const ScValue *whole, int component)
{
    for (int i = 0; i < whole->arg_count; component -= whole->args[i++]->type->scalars) {
        if (component < whole->args[i]->type->scalars)
            return component_of(probe, whole->args[i], component);
    }
    return NAN;
}

/* Where the part that an EXTRACT or INSERT names starts in the whole, or SC_UNKNOWN. */
static int start_of_part(Probe *probe, const ScValue *value)
{
    const ScType *whole = value->args[0]->type;
    const double index = component_of(probe, value->args[1], 0);
    const bool is_known = whole->element && index >= 0 && index < whole->length && index == floor(index);
    return is_known ? (int)index * whole->element->scalars : SC_UNKNOWN;
}

static double part_of(Probe *probe, const ScValue *value, int component)
{
    const int start = start_of_part(probe, value);
    if (start == SC_UNKNOWN)
        return NAN;
    if (value->op == SC_OP_EXTRACT)
        return component_of(probe, value->args[0], start + component);
    const bool is_inserted = component >= start && component < start + value->args[2]->type->scalars;
    return is_inserted ? component_of(probe, value->args[2], component - start)
                       : component_of(probe, value->args[0], component);
}

static double argument_of(Probe *probe, const ScValue *value, int index, int component)
{
    return component_of(probe, value->args[index], value->args[index]->type->scalars > 1 ? component : 0);
}

/* Anything else is an unknown of its own, and so must be the same in every trip that is probed. */
static double unknown(const Probe *probe, const ScValue *value, int component)
{
    for (int i = 0; i < PROBED_LOOPS; i++) {
        if (probe->loops[i] && !sc_loop_is_invariant(probe->loops[i], value))
            return NAN;
    }
    return arbitrary(-value->id, component);
}

/* A whole number stays as it is. A float that loses its fraction becomes another unknown. */
static double converted(Probe *probe, const ScValue *value, int component)
{
    const bool is_from_float = value->args[0]->type->base == SC_BASE_FLOAT;
    const bool is_to_float = value->type->base == SC_BASE_FLOAT;
    if (value->op == SC_OP_BITCAST && (is_from_float || is_to_float || value->type->bits != value->args[0]->type->bits))
        return unknown(probe, value, component);
    const double number = argument_of(probe, value, 0, component);
    return is_from_float && !is_to_float && number != floor(number) ? arbitrary(number, 0) : number;
}

static double component_of(Probe *probe, const ScValue *value, int component)
{
    if (++probe->steps > MOST_STEPS)
        return NAN;
    const bool is_float = value->type->base == SC_BASE_FLOAT;
    switch (value->op) {
    case SC_OP_CONSTANT:
        if (value->arg_count > 0)
            return joined(probe, value, component);
        return component < (int)G_N_ELEMENTS(value->constant) ? value->constant[component] : NAN;
    case SC_OP_ASSIGN:
    case SC_OP_COMBINE:
        return component_of(probe, value->args[0], component);
    case SC_OP_CONSTRUCT:
        return joined(probe, value, component);
    case SC_OP_SWIZZLE:
        return joined(probe, value, value->swizzle[component]);
    case SC_OP_EXTRACT:
    case SC_OP_INSERT:
        return part_of(probe, value, component);
    case SC_OP_LOOP_PHI:
        return looped(probe, value, component);
    case SC_OP_LOAD:
        return loaded(probe, value, component);
    case SC_OP_QUERY_SIZE:
        return size_of(probe, value, component);
    case SC_OP_NEGATE:
        return -argument_of(probe, value, 0, component);
    case SC_OP_ADD:
        return argument_of(probe, value, 0, component) + argument_of(probe, value, 1, component);
    case SC_OP_SUB:
        return argument_of(probe, value, 0, component) - argument_of(probe, value, 1, component);
    case SC_OP_MUL:
        return argument_of(probe, value, 0, component) * argument_of(probe, value, 1, component);
    case SC_OP_DIV:
        return is_float ? argument_of(probe, value, 0, component) / argument_of(probe, value, 1, component)
                        : unknown(probe, value, component);
    case SC_OP_CONVERT:
    case SC_OP_BITCAST:
        return converted(probe, value, component);
    default:
        return unknown(probe, value, component);
    }
}

static double texels_along(Probe *probe, const ScValue *sample, int axis)
{
    const ScTexture *texture = sample->texture;
    const double scale = sample->op == SC_OP_FETCH ? 1 : size_of(probe, sample, axis);
    /* The divisor of a projective coordinate is not followed, so only offsets tell there. */
    const double coordinate = component_of(probe, texture->coordinate, axis);
    return (texture->is_projective ? 1000 * arbitrary(coordinate, axis) : coordinate * scale) +
           (texture->offset ? component_of(probe, texture->offset, axis) : 0);
}

static int trips_to_probe(const ScLoop *loop)
{
    if (!loop)
        return 1;
    return loop->trip_count == SC_UNKNOWN ? PROBED_TRIPS : CLAMP(loop->trip_count, 1, PROBED_TRIPS);
}

static void add_places(const ScValue *sample, GArray *places)
{
    const ScLoop *inner = sample->block->loop;
    const ScLoop *outer = inner ? inner->parent : NULL;
    const int row = trips_to_probe(inner);
    for (int i = 0; i < row * trips_to_probe(outer) && places->len < MOST_PLACES; i++) {
        Probe probe = {{inner, outer}, {i % row, i / row}, 0};
        Place place = {.texture = arbitrary(component_of(&probe, sample->args[0], 0), level_of(&probe, sample))};
        place.x = texels_along(&probe, sample, 0);
        place.y = texels_along(&probe, sample, 1);
        g_array_append_val(places, place);
    }
}

static bool has_neighbour(const Place *place, const GArray *places)
{
    for (guint i = 0; i < places->len; i++) {
        const Place *other = &g_array_index(places, Place, i);
        const double across = fabs(other->x - place->x), down = fabs(other->y - place->y);
        if (other->texture == place->texture && fabs(across + down - 1) < TOLERANCE && fmin(across, down) < TOLERANCE)
            return true;
    }
    return false;
}

bool sc_samples_are_neighbours(const GPtrArray *samples)
{
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(Place));
    SC_EACH (const ScValue, sample, samples)
        add_places(sample, places);
    for (guint i = 0; i < MIN(places->len, MOST_JUDGED); i++) {
        if (!has_neighbour(&g_array_index(places, Place, i), places))
            return false;
    }
    return places->len > 0;
}
