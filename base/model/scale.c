#include "shadercost/scale.h"

#include "shadercost/cores.h"

#include <stdlib.h>

/* As major * 10000 + minor * 100 + patch. No report is known from between the two. */
enum { LAST_HALVED_RELEASE = 70799, FIRST_FULL_RELEASE = 80801 };

bool sc_scale_varies_on(const char *core)
{
    const ScCore *known = core ? sc_core_find(core) : NULL;
    return known && known->architecture == SC_VALHALL;
}

double sc_scale_of_release(ScCompilerKind kind, const char *version)
{
    if (kind == SC_COMPILER_ESTIMATE)
        return g_strcmp0(version, "1") == 0 ? 2 : 1;
    if (!version || !g_ascii_isdigit(*version))
        return NAN;
    double release = 0;
    for (int part = 0; part < 3; part++) {
        char *end = NULL;
        release = release * 100 + (double)strtol(version, &end, 10);
        version = *end == '.' ? end + 1 : end;
    }
    return release <= LAST_HALVED_RELEASE ? 2 : release >= FIRST_FULL_RELEASE ? 1 : NAN;
}

static void add_note(ScResults *results, const char *version, double factor)
{
    g_autofree char *compiler = sc_compiler_name(results->compiler, version);
    g_autofree char *note =
        isnan(factor)
            ? g_strdup_printf("It is not known whether %s gives Valhall's arithmetic in the hardware's cycles, or half "
                              "of them as releases up to 7.7 do. Its figures are used as printed, so budgets and "
                              "frame times may be too kind; malioc 8.8.1 or later settles it.",
                              compiler)
            : g_strdup_printf("On Valhall, %s gives arithmetic half the cycles that the hardware takes. Its figures "
                              "are shown as printed; budgets, frame times and frame shares count that arithmetic "
                              "twice.",
                              compiler);
    sc_texts_add(results->notes, note);
}

void sc_scale_mark(ScResults *results, double measured)
{
    for (guint i = 0; results->compiler && i < results->results->len; i++) {
        ScResult *result = results->results->pdata[i];
        if (result->status != SC_STATUS_OK || !isnan(result->arithmetic_factor))
            continue;
        const char *version = result->compiler_version ? result->compiler_version : results->compiler->version;
        const double by_release = sc_scale_of_release(results->compiler->kind, version);
        if (by_release == 1 || !sc_scale_varies_on(result->core))
            continue;
        result->arithmetic_factor = isnan(by_release) ? measured : by_release;
        if (result->arithmetic_factor != 1)
            add_note(results, version, result->arithmetic_factor);
    }
}

static ScPath *scaled_path(const ScPath *path, double factor)
{
    ScPath *copy = sc_clone(path);
    for (guint i = 0; i < path->cycles->len; i++) {
        const ScFigure *figure = sc_figure_at(path->cycles, i);
        if (sc_unit_is_part(figure->name) || g_str_equal(figure->name, "A"))
            sc_figure_set(copy->cycles, figure->name, figure->value * factor);
    }
    sc_path_find_bound(copy);
    for (guint i = copy->bound->len; i-- > 0 && sc_texts_has(copy->bound, "A");) {
        if (sc_unit_is_part(copy->bound->pdata[i]))
            g_ptr_array_remove_index(copy->bound, i);
    }
    return copy;
}

ScResult *sc_result_scaled(const ScResult *result, double factor)
{
    ScResult *copy = sc_clone(result);
    g_ptr_array_set_size(copy->variants, 0);
    SC_EACH (const ScVariant, original, result->variants) {
        ScVariant *variant = sc_clone(original);
        g_ptr_array_add(copy->variants, variant);
        for (size_t i = 0; i < ScVariant_type.field_count; i++) {
            const ScField *field = &ScVariant_type.fields[i];
            if (field->kind != SC_FIELD_RECORD || field->type != &ScPath_type)
                continue;
            g_autoptr(ScPath) path = G_STRUCT_MEMBER(ScPath *, variant, field->offset);
            G_STRUCT_MEMBER(ScPath *, variant, field->offset) = path ? scaled_path(path, factor) : NULL;
        }
    }
    return copy;
}

ScResult *sc_result_on_hardware(const ScResult *result)
{
    if (!(result->arithmetic_factor > 1))
        return sc_ref(result);
    ScResult *copy = sc_result_scaled(result, result->arithmetic_factor);
    copy->arithmetic_factor = 1;
    return copy;
}

ScLoad sc_result_hardware_load(const ScResult *result)
{
    g_autoptr(ScResult) corrected = sc_result_on_hardware(result);
    return sc_result_load(corrected);
}
