/* Inputs from a `prepare` command. It runs for each entry point and permutation, so its output needs no defines. */
#include "parsers/source/sniff.h"
#include "parsers/source/switches.h"
#include "pipeline/01-discover/inputs.h"
#include "pipeline/01-discover/scripts.h"

bool sc_finder_prepares_each_entry(const ScFinder *finder)
{
    for (guint i = 0; finder->set->prepare && i < finder->set->prepare->command->len; i++) {
        if (strstr(finder->set->prepare->command->pdata[i], "{entry}"))
            return true;
    }
    return false;
}

static void append_text(const ScFinder *finder, const char *name, GString *all)
{
    g_autofree char *path = sc_config_resolve(finder->config, name);
    g_autoptr(GBytes) bytes = sc_tree_read(finder->tree, path, NULL);
    g_autofree char *text = bytes ? sc_text_decode(bytes, path, NULL) : NULL;
    g_string_append_printf(all, "%s\n", text ? text : "");
}

/* From all the text that the command can read. */
static ScSwitches *switches_of(const ScFinder *finder, const ScCompileInput *input)
{
    g_autoptr(GString) all = g_string_new(NULL);
    SC_EACH (const char, name, input->files)
        append_text(finder, name, all);
    SC_EACH (const char, path, finder->depends)
        append_text(finder, path, all);
    return sc_switches_new(all->str);
}

/* `entry_point` may be NULL. */
static void add_outputs(ScFile *file, const GPtrArray *choices, const ScCompileInput *base, const char *entry_point)
{
    g_autoptr(GPtrArray) plain = sc_records_new();
    g_ptr_array_add(plain, SC_NEW(ScChoice));
    ((ScChoice *)plain->pdata[0])->label = g_strdup("");
    ScFile output_file = {file->finder, file->path, file->plan, .choices = plain};
    g_autoptr(ScSwitches) switches = NULL;
    SC_EACH (const ScChoice, choice, choices) {
        g_autoptr(ScCompileInput) input = sc_input_branch(base);
        input->is_generated = true;
        input->source->entry_point = g_strdup(entry_point);
        sc_input_add_label(input, "", choice->label);
        SC_EACH (const char, define, choice->defines)
            sc_texts_add(input->source->defines, define);
        /* A preset's scripts read true and false themselves. */
        if (!switches && sc_has_switch(choice->defines) && !sc_finder_runs_scripts(file->finder))
            switches = switches_of(file->finder, base);
        g_autoptr(ScSwitchFault) fault = switches ? sc_switches_spell(switches, input->source->defines, NULL) : NULL;
        if (fault)
            sc_input_refuse(input, fault->status, input->shader, SC_UNKNOWN, fault->text);
        g_autoptr(GBytes) output = fault ? NULL : sc_prepare(file->finder, input, choice->flags);
        g_clear_pointer(&input->source->entry_point, g_free);
        if (output) {
            sc_file_add_content(&output_file, input, output);
        } else {
            sc_input_trace_refusal(input);
            sc_file_add_permutations(&output_file, input, NULL);
        }
    }
    if (output_file.skipped)
        sc_file_skip(file, output_file.skip_kind, output_file.skipped);
}

/* The entry points to run the command for, if any. For HLSL, what the file includes is added to the input's files. */
static GPtrArray *entries_to_prepare(ScFile *file, ScCompileInput *input, const char *text)
{
    if (text && file->preset->language == SC_LANGUAGE_HLSL) {
        g_autoptr(ScScanned) scanned = sc_scan(input->shader, text, 1);
        g_autoptr(ScCompileInput) expanded = sc_input_branch(input);
        GPtrArray *entries = sc_file_outline_hlsl(file, expanded, scanned);
        SC_EACH (const char, name, expanded->files)
            sc_texts_add(input->files, name);
        return entries;
    }
    GPtrArray *entries = sc_records_new();
    const GPtrArray *named = file->finder->set->entry_points;
    for (guint i = 0; sc_finder_prepares_each_entry(file->finder) && i < named->len; i++)
        sc_add_entry_point(entries, named->pdata[i], input->source->stage);
    if (entries->len == 0)
        sc_add_entry_point(entries, NULL, input->source->stage);
    return entries;
}

void sc_file_add_prepared(ScFile *file, const ScCompileInput *base, GBytes *bytes)
{
    g_autofree char *text = file->preset ? sc_text_decode(bytes, base->shader, NULL) : NULL;
    /* A carriage return alone ends a comment too. */
    g_autofree char *lines = text ? g_strdelimit(g_strdup(text), "\r", '\n') : NULL;
    g_autofree char *words = lines ? sc_source_blank_comments(lines) : NULL;
    if (words && !sc_file_suits_preset(file, words))
        return;
    g_autoptr(GPtrArray) choices = words && sc_finder_runs_scripts(file->finder)
                                       ? sc_file_script_choices(file, base)
                                       : g_ptr_array_ref((GPtrArray *)file->choices);
    if (!choices)
        return;
    g_autoptr(ScCompileInput) whole = sc_input_branch(base);
    g_autoptr(GPtrArray) entries = entries_to_prepare(file, whole, text);
    SC_EACH (const ScEntry, entry, entries) {
        g_autoptr(ScCompileInput) input = sc_input_branch(whole);
        input->source->stage = sc_stage_of_word(entry->values->pdata[0]);
        sc_input_add_label(input, "entry=", entries->len > 1 ? entry->name : "");
        add_outputs(file, choices, input, entry->name);
    }
}
