/* Rates are from Arm's GPU datasheet and recorded malioc reports. Where real chips vary (G31, G51, G52, G310, G510),
 * they are the configuration that malioc assumes. */
#include "shadercost/cores.h"

const char *const sc_architecture_words[] = {"Midgard", "Bifrost", "Valhall", "5th Generation", NULL};

static const ScCore cores[] = {
    {"Mali-T720", SC_MIDGARD, false, 1, 1, 0, SC_LIKE_MIDGARD},
    {"Mali-T760", SC_MIDGARD, true, 2, 1, 0, SC_LIKE_MIDGARD},
    {"Mali-T820", SC_MIDGARD, true, 1, 1, 0, SC_LIKE_MIDGARD},
    {"Mali-T830", SC_MIDGARD, true, 2, 1, 0, SC_LIKE_MIDGARD},
    {"Mali-T860", SC_MIDGARD, true, 2, 1, 0, SC_LIKE_MIDGARD},
    {"Mali-T880", SC_MIDGARD, true, 3, 1, 0, SC_LIKE_MIDGARD},
    {"Mali-G31", SC_BIFROST, true, 8, 2, 8, SC_LIKE_G76},
    {"Mali-G51", SC_BIFROST, true, 12, 2, 8, SC_LIKE_G76},
    {"Mali-G52", SC_BIFROST, true, 24, 2, 8, SC_LIKE_G76},
    {"Mali-G71", SC_BIFROST, true, 12, 1, 4, SC_LIKE_G71},
    {"Mali-G72", SC_BIFROST, true, 12, 1, 4, SC_LIKE_G76},
    {"Mali-G76", SC_BIFROST, true, 24, 2, 8, SC_LIKE_G76},
    {"Mali-G57", SC_VALHALL, true, 32, 4, 8, SC_LIKE_G78},
    {"Mali-G68", SC_VALHALL, true, 32, 4, 8, SC_LIKE_G78},
    {"Mali-G77", SC_VALHALL, true, 32, 4, 8, SC_LIKE_G78},
    {"Mali-G78", SC_VALHALL, true, 32, 4, 8, SC_LIKE_G78},
    {"Mali-G78AE", SC_VALHALL, true, 32, 4, 8, SC_LIKE_G78},
    {"Mali-G310", SC_VALHALL, true, 32, 4, 8, SC_LIKE_G710},
    {"Mali-G510", SC_VALHALL, true, 48, 8, 16, SC_LIKE_G710},
    {"Mali-G610", SC_VALHALL, true, 64, 8, 16, SC_LIKE_G710},
    {"Mali-G710", SC_VALHALL, true, 64, 8, 16, SC_LIKE_G710},
    {"Mali-G615", SC_VALHALL, true, 128, 8, 32, SC_LIKE_G715},
    {"Mali-G715", SC_VALHALL, true, 128, 8, 32, SC_LIKE_G715},
    {"Immortalis-G715", SC_VALHALL, true, 128, 8, 32, SC_LIKE_G715},
    {"Mali-G620", SC_FIFTH_GEN, true, 128, 8, 32, SC_LIKE_G715},
    {"Mali-G720", SC_FIFTH_GEN, true, 128, 8, 32, SC_LIKE_G715},
    {"Immortalis-G720", SC_FIFTH_GEN, true, 128, 8, 32, SC_LIKE_G715},
    {"Mali-G625", SC_FIFTH_GEN, true, 128, 8, 32, SC_LIKE_G715},
    {"Mali-G725", SC_FIFTH_GEN, true, 128, 8, 32, SC_LIKE_G715},
    {"Immortalis-G925", SC_FIFTH_GEN, true, 128, 8, 32, SC_LIKE_G715},
    {"Mali-G1", SC_FIFTH_GEN, true, 128, 8, 32, SC_LIKE_G1},
    {"Mali-G2", SC_FIFTH_GEN, true, 128, 8, 32, SC_LIKE_G2},
};

const ScCore *sc_cores(size_t *count)
{
    *count = G_N_ELEMENTS(cores);
    return cores;
}

static int folded(char c)
{
    return c == ' ' ? '-' : g_ascii_tolower(c);
}

bool sc_core_names_equal(const char *a, const char *b)
{
    while (*a && folded(*a) == folded(*b)) {
        a++;
        b++;
    }
    return *a == '\0' && *b == '\0';
}

const ScCore *sc_core_find(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(cores); i++) {
        if (sc_core_names_equal(cores[i].name, name))
            return &cores[i];
    }
    return NULL;
}

const char *sc_core_spelling(const char *name)
{
    const ScCore *core = sc_core_find(name);
    return core ? core->name : name;
}
