/* Reads of an image that take a slower way than they need. */
#include "rules/analyses/pass.h"

static bool is_same(const ScValue *a, const ScValue *b)
{
    a = sc_value_origin(a);
    b = sc_value_origin(b);
    return a == b || (a->op == SC_OP_LOAD && b->op == SC_OP_LOAD && a->variable == b->variable &&
                      a->variable->kind == SC_VARIABLE_INPUT && a->path_length + b->path_length == 0);
}

/* Whether it is the gradient that `texture` would find. One taken before a branch or a loop is there for that reason.
 */
static bool is_own_gradient(const ScValue *sample, const ScValue *given, ScOp op)
{
    const ScValue *gradient = sc_value_origin(given);
    return gradient->op == op && is_same(gradient->args[0], sample->texture->coordinate) &&
           !sample->block->is_divergent;
}

void sc_find_needless_gradient(ScPass *pass)
{
    SC_EACH (const ScValue, value, pass->graph->values) {
        if (value->op != SC_OP_SAMPLE || !value->texture->dx || !sc_value_matters(value))
            continue;
        const ScTexture *texture = value->texture;
        const bool are_own =
            is_own_gradient(value, texture->dx, SC_OP_DFDX) && is_own_gradient(value, texture->dy, SC_OP_DFDY);
        const bool are_zero = sc_value_magnitude(sc_value_origin(texture->dx)) == 0 &&
                              sc_value_magnitude(sc_value_origin(texture->dy)) == 0;
        ScObservation *observation =
            are_own || (are_zero && !texture->reference) ? sc_pass_observe_once(pass, value, NULL, "T") : NULL;
        if (!observation)
            continue;
        observation->stalls = true;
        observation->message =
            g_strdup(are_own ? "`textureGrad` is given the gradients that `texture` finds by itself, and is much slower"
                             : "`textureGrad` is given gradients of zero, and is much slower than `textureLod`");
        observation->advice = g_strdup(are_own ? "use `texture`" : "use `textureLod` with a level of 0");
    }
}

static ScObservation *observe_image(ScPass *pass, const ScValue *load)
{
    g_autofree char *name = sc_quote_variable(load->variable, "an image");
    ScObservation *observation = sc_pass_observe(pass, load->line, load->variable->name, "LS", 1);
    observation->message = g_strdup_printf("%s is only read, and `imageLoad` takes the load/store unit", name);
    observation->advice = g_strdup("bind it as a sampler, and use `texelFetch`");
    return observation;
}

void sc_find_read_only_image(ScPass *pass)
{
    g_autoptr(GHashTable) written = sc_list_writes(pass->graph);
    g_autoptr(GHashTable) by_image = g_hash_table_new(NULL, NULL);
    SC_EACH (const ScValue, value, pass->graph->values) {
        if (value->op != SC_OP_IMAGE_LOAD || !value->variable || value->texture->type->dimension == SC_DIM_SUBPASS ||
            !sc_value_matters(value) || g_hash_table_contains(written, value->variable))
            continue;
        ScObservation *observation = g_hash_table_lookup(by_image, value->variable);
        if (!observation)
            g_hash_table_insert(by_image, (void *)value->variable, observation = observe_image(pass, value));
        sc_pass_stake(pass, observation, value);
    }
}
