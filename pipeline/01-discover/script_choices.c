/* Only a preset's script can follow a shader's imports, so it is asked which macros the shader reads, and which sets
 * of them to try. With `--survey` and a `--configured=NAME` for each macro that the config names, it writes a line
 * with those that are read, and then a line for each set, such as `A=true B=false`. It is given such a set again as
 * `--tried=A=true --tried=B=false`, and tells itself whether a fault there is an error. */
#include "pipeline/01-discover/inputs.h"

/* The lines that it wrote. NULL, with the file refused, if it fails. */
static char **survey(const ScFile *file, const ScCompileInput *base, const ScChoice *choice)
{
    g_autoptr(ScCompileInput) input = sc_input_branch(base);
    SC_EACH (const char, define, choice->defines)
        sc_texts_add(input->source->defines, define);
    g_autoptr(GPtrArray) flags = sc_texts_new();
    sc_texts_add(flags, "--survey");
    SC_EACH (const char, name, file->finder->macros)
        g_ptr_array_add(flags, g_strconcat("--configured=", name, NULL));
    g_autoptr(GBytes) output = sc_prepare(file->finder, input, flags);
    if (!output) {
        sc_file_add_refused(file, base, input->refusal->status, SC_UNKNOWN, input->refusal->reason);
        return NULL;
    }
    g_autofree char *text = g_strndup(g_bytes_get_data(output, NULL), g_bytes_get_size(output));
    return g_strsplit(text, "\n", -1);
}

/* `line` is NULL if nothing is known, so that any macro may be read. */
static void record_read(ScFinder *finder, const char *line)
{
    SC_EACH (const char, name, finder->macros) {
        if (!line || sc_find_word(line, name))
            sc_finder_record_macro(finder, name);
    }
}

static ScChoice *choice_with(const ScChoice *base, const char *set)
{
    ScChoice *choice = sc_clone(base);
    g_autofree char *label = g_strjoin(" ", set, base->label, NULL);
    sc_set_text(&choice->label, g_strchomp(label));
    g_auto(GStrv) settings = g_strsplit(set, " ", -1);
    for (char **setting = settings; *setting; setting++)
        g_ptr_array_add(choice->flags, g_strconcat("--tried=", *setting, NULL));
    return choice;
}

GPtrArray *sc_file_script_choices(const ScFile *file, const ScCompileInput *base)
{
    ScFinder *finder = file->finder;
    const bool has_variants = finder->set->variants->len > 0;
    g_autoptr(GPtrArray) choices = sc_records_new();
    SC_EACH (ScChoice, choice, file->choices) {
        const guint first = choices->len;
        g_ptr_array_add(choices, sc_ref(choice));
        if (has_variants && first > 0)
            continue;
        g_auto(GStrv) lines = survey(file, base, choice);
        record_read(finder, lines ? lines[0] : NULL);
        if (!lines)
            return NULL;
        for (guint i = 1; !has_variants && lines[0] && lines[i] && *lines[i]; i++)
            g_ptr_array_add(choices, choice_with(choice, lines[i]));
        if (choices->len - first - 1 > SC_MAX_SWITCHES || choices->len > SC_MAX_PERMUTATIONS) {
            sc_file_add_refused(
                file, base, SC_STATUS_ERROR, SC_UNKNOWN,
                "its branches need more than the limit of " G_STRINGIFY(
                    SC_MAX_SWITCHES) " sets of features or " G_STRINGIFY(SC_MAX_PERMUTATIONS) " permutations; list the "
                                                                                              "sets that ship in "
                                                                                              "`variants`");
            return NULL;
        }
    }
    return g_steal_pointer(&choices);
}
