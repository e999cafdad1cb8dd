#include "parsers/source/switches.h"

#include "parsers/source/arms.h"
#include "parsers/source/name_uses.h"

SC_DEFINE_RECORD(ScSwitchFault, SC_ENUM(ScSwitchFault, status, sc_status_words, SC_PLAIN),
                 SC_INT(ScSwitchFault, line, SC_PLAIN), SC_TEXT(ScSwitchFault, text, SC_PLAIN));

struct ScSwitches {
    GHashTable *names; /* word -> ScNameUses */
    bool pastes;
};

static const char *value_of(const char *define)
{
    return strchr(define, '=') + 1;
}

bool sc_has_switch(const GPtrArray *defines)
{
    SC_EACH (const char, define, defines) {
        if (sc_truth_of_word(value_of(define)) >= 0)
            return true;
    }
    return false;
}

ScSwitches *sc_switches_new(const char *source_text)
{
    g_autofree char *code = sc_source_blank_comments(source_text);
    ScSwitches *switches = g_new(ScSwitches, 1);
    *switches = (ScSwitches){sc_find_name_uses(code), strstr(code, "##")};
    return switches;
}

void sc_switches_free(ScSwitches *switches)
{
    g_hash_table_unref(switches->names);
    g_free(switches);
}

/* What the other defines mean for a switch. */
typedef struct {
    GHashTable *names;       /* of them all */
    GHashTable *passed_uses; /* a value -> the uses of the macros that have it, as for SHADOWS in USE_MAP=SHADOWS */
} Neighbours;

static bool is_defined(const ScSwitches *switches, const Neighbours *neighbours, const char *word)
{
    const ScNameUses *name = g_hash_table_lookup(switches->names, word);
    return (name && name->is_macro) || g_hash_table_contains(neighbours->names, word);
}

static unsigned uses_of(const ScSwitches *switches, const Neighbours *neighbours, const char *macro)
{
    return sc_value_uses(g_hash_table_lookup(switches->names, macro)) |
           GPOINTER_TO_UINT(g_hash_table_lookup(neighbours->passed_uses, macro));
}

static const char *spelling_of(const ScSwitches *switches, const Neighbours *neighbours, const char *macro,
                               const char *value)
{
    const bool is_on = sc_truth_of_word(value) == 1;
    const unsigned uses = uses_of(switches, neighbours, macro);
    if (is_defined(switches, neighbours, value))
        return value;
    /* A comparison is a number to the preprocessor, and a bool to the compiler. */
    if (uses & SC_USED_IN_DIRECTIVE && uses & SC_USED_AS_CONDITION)
        return is_on ? "(1>0)" : "(0>1)";
    if (uses & SC_USED_IN_DIRECTIVE)
        return is_on ? "1" : "0";
    /* The word may be the shader's own constant, or a part of a name. */
    if (!uses || switches->pastes || g_hash_table_contains(switches->names, value))
        return value;
    return is_on ? "true" : "false";
}

static ScSwitchFault *fault_new(ScStatus status, int line, char *text)
{
    ScSwitchFault *fault = SC_NEW(ScSwitchFault);
    fault->status = status;
    fault->line = line;
    fault->text = text;
    return fault;
}

/* The shader may be sound, so this is no compile error, which a later change could be taken to have mended. */
static ScSwitchFault *cannot_switch_off(const char *macro, const ScNameUses *name)
{
    return fault_new(
        SC_STATUS_FAILED, name->tested_line,
        g_strdup_printf("%s cannot be switched off: an #ifdef takes any value for on, and another line "
                        "needs a value. Write `#if %s` for the #ifdef, or give %s as 0 or null, as the engine does",
                        macro, macro, macro));
}

static ScSwitchFault *is_always_on(const char *macro, const ScNameUses *name)
{
    return fault_new(SC_STATUS_FAILED, name->forced_line,
                     g_strdup_printf("%s cannot be switched off: the shader defines it when nothing else does, and an "
                                     "#ifdef takes any value for on. Write `#if %s` here and give the #define a value, "
                                     "or remove the #define",
                                     macro, macro));
}

/* Whether a line that is compiled reads the macro, which is undefined. In an #if, only ESSL minds. */
static bool is_read_undefined(const ScSource *source, const ScNameUses *name)
{
    bool is_es = false;
    sc_source_version(sc_source_text(source), &is_es);
    g_autoptr(GArray) arms = name->reads->len > 0 && !name->is_macro ? sc_find_arms(source) : NULL;
    for (guint i = 0, arm = 0; arms && i < name->reads->len; i++) {
        const ScNameRead *read = &g_array_index(name->reads, ScNameRead, i);
        while (arm + 1 < arms->len && g_array_index(arms, ScArm, arm + 1).line < read->line)
            arm++;
        if (g_array_index(arms, ScArm, arm).is_compiled && (is_es || !read->is_in_directive))
            return true;
    }
    return false;
}

/* The fault, if any, of a switch that has been spelt. */
static ScSwitchFault *check_switch(const ScSwitches *switches, const Neighbours *neighbours, const char *define,
                                   const ScSource *source)
{
    g_autofree char *macro = g_strndup(define, strcspn(define, "="));
    const ScNameUses *name = g_hash_table_lookup(switches->names, macro);
    if (!name)
        return NULL;
    if (source && source->language != SC_LANGUAGE_OPENCL_C && name->compared_with &&
        !is_defined(switches, neighbours, name->compared_with))
        return fault_new(
            SC_STATUS_ERROR, name->compared_line,
            g_strdup("#if reads a word such as `true` as 0, so this cannot tell on from off; write `#if NAME`"));
    if (sc_truth_of_word(value_of(define)) == 1 || !name->tested_line)
        return NULL;
    if (name->forced_line)
        return is_always_on(macro, name);
    if (!uses_of(switches, neighbours, macro))
        return NULL;
    const bool needs_value = name->has_default || is_defined(switches, neighbours, value_of(define)) ||
                             (source && is_read_undefined(source, name));
    return needs_value ? cannot_switch_off(macro, name) : NULL;
}

static bool stays_undefined(const ScSwitches *switches, const Neighbours *neighbours, const char *macro,
                            const char *value)
{
    const ScNameUses *name = g_hash_table_lookup(switches->names, macro);
    return name && sc_truth_of_word(value) == 0 &&
           (name->tested_line || (name->is_tested && !uses_of(switches, neighbours, macro)));
}

static void add_neighbour(const ScSwitches *switches, const Neighbours *neighbours, const char *define)
{
    char *macro = g_strndup(define, strcspn(define, "="));
    const char *value = value_of(define);
    if (sc_identifier_length(value) > 0 && sc_truth_of_word(value) < 0) {
        const unsigned uses = sc_value_uses(g_hash_table_lookup(switches->names, macro));
        const unsigned earlier = GPOINTER_TO_UINT(g_hash_table_lookup(neighbours->passed_uses, value));
        g_hash_table_insert(neighbours->passed_uses, g_strdup(value), GUINT_TO_POINTER(uses | earlier));
    }
    g_hash_table_add(neighbours->names, macro);
}

ScSwitchFault *sc_switches_spell(const ScSwitches *switches, GPtrArray *defines, const ScSource *source)
{
    g_autoptr(GHashTable) names = sc_name_set_new();
    g_autoptr(GHashTable) passed_uses = sc_name_set_new();
    const Neighbours neighbours = {names, passed_uses};
    SC_EACH (const char, define, defines)
        add_neighbour(switches, &neighbours, define);
    g_autoptr(GPtrArray) as_given = sc_texts_new();
    guint kept = 0;
    for (guint i = 0; i < defines->len; i++) {
        char *define = g_steal_pointer(&defines->pdata[i]);
        const char *value = value_of(define);
        if (sc_truth_of_word(value) < 0) {
            defines->pdata[kept++] = define;
            continue;
        }
        g_ptr_array_add(as_given, define);
        g_autofree char *macro = g_strndup(define, strcspn(define, "="));
        if (!stays_undefined(switches, &neighbours, macro, value))
            defines->pdata[kept++] = g_strjoin("=", macro, spelling_of(switches, &neighbours, macro, value), NULL);
    }
    g_ptr_array_set_size(defines, (int)kept);
    SC_EACH (const char, define, as_given) {
        ScSwitchFault *fault = check_switch(switches, &neighbours, define, source);
        if (fault)
            return fault;
    }
    return NULL;
}
