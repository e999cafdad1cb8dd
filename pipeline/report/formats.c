#include "shadercost/report.h"

#define SC_LISTED(name) extern const ScFormat sc_format_##name;
#include "formats.inc"
#undef SC_LISTED

#define SC_LISTED(name) &sc_format_##name,
static const ScFormat *const formats[] = {
#include "formats.inc"
};

const ScFormat *sc_format_find(const char *name, GError **error)
{
    const char *names[G_N_ELEMENTS(formats) + 1] = {NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        names[i] = formats[i]->name;
    const int index = sc_word_index(g_ascii_strcasecmp(name, "text") == 0 ? "terminal" : name, names);
    if (index >= 0)
        return formats[index];
    g_autofree char *suggestion = sc_suggest(name, names);
    sc_fail(error, "unknown format \"%s\"%s", name, suggestion);
    return NULL;
}
