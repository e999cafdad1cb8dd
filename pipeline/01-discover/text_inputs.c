/* Inputs from text: tells its language and its stages, and expands each. */
#include "parsers/source/arms.h"
#include "parsers/source/sniff.h"
#include "pipeline/01-discover/inputs.h"

static void add_opencl(ScFile *file, ScCompileInput *input, const char *words)
{
    input->source->language = SC_LANGUAGE_OPENCL_C;
    g_autoptr(GPtrArray) found = sc_opencl_entry_points(words);
    g_autoptr(GPtrArray) entries = sc_records_new();
    SC_EACH (const ScEntry, entry, found) {
        if (!sc_entry_find(entries, entry->name))
            g_ptr_array_add(entries, sc_ref(entry));
    }
    if (entries->len > 0) {
        sc_file_add_entry_points(file, input, entries, words);
    } else if (strstr(words, "kernel")) {
        /* A macro names the kernel, so malioc must find it. */
        input->source->api = SC_API_OPENCL;
        sc_file_add_permutations(file, input, words);
    } else {
        sc_file_skip(file, SC_SKIPPED_NO_SHADER, "not a whole shader: it has no kernel");
    }
}

static void raise_to_essl_310(ScCompileInput *input)
{
    const size_t length = g_bytes_get_size(input->source->code);
    char *text = g_strdup(sc_source_text(input->source));
    text[strcspn(text, "3") + 1] = '1';
    g_bytes_unref(input->source->code);
    input->source->code = g_bytes_new_take(text, length);
    sc_texts_add(input->adjustments,
                 "#version 300 es was raised to 310 es, which uniforms with a location or binding need");
}

static void add_glsl(ScFile *file, ScCompileInput *input, const char *words, bool has_own_version)
{
    ScSource *source = input->source;
    /* With a #version it means to be a whole shader, so a missing main() is for the compiler to report. */
    if (!has_own_version && !sc_find_word(words, "main")) {
        sc_file_skip(file, SC_SKIPPED_NO_SHADER, "not a whole shader: it has no #version and no main()");
        return;
    }
    if (source->api == SC_API_UNKNOWN)
        source->api = sc_glsl_api(words);
    if (source->api == SC_API_UNKNOWN)
        source->api = sc_finder_usual_api(file->finder, file->path);
    if (sc_needs_essl_310(words)) {
        raise_to_essl_310(input);
        input->is_verbatim = false;
    }
    sc_file_add_permutations(file, input, words);
}

static const ScScanned *find_include(void *context, const ScScanned *from, const char *name, GError **error)
{
    const ScFile *file = context;
    const ScScanned *found = sc_library_include(file->finder->library, file->finder->search, from, name, error);
    return found ? sc_library_rewrite(file->finder->library, file->preset, found) : NULL;
}

static bool has_version(const ScScanned *text)
{
    for (guint i = 0; i < text->directives->len; i++) {
        if (strcmp(sc_directive_at(text, i)->name, "version") == 0)
            return true;
    }
    return false;
}

static ScScanned *scan_like(const ScScanned *original, const char *text, int first_line)
{
    ScScanned *scanned = sc_scan(original->path, text, first_line);
    scanned->is_generated = original->is_generated;
    return scanned;
}

/* NULL if there is no text. */
static ScScanned *scan_presets_text(const ScCompileInput *input, const char *text)
{
    ScScanned *scanned = text && *text ? sc_scan(input->shader, text, 1) : NULL;
    if (scanned)
        scanned->is_generated = true;
    return scanned;
}

static ScScanned *header_for(const ScFile *file, const ScCompileInput *input)
{
    const ScPreset *preset = file->preset;
    g_autoptr(GString) text = g_string_new(file->header);
    for (guint i = 0; preset && i < preset->headers->len; i++) {
        const ScEntry *header = preset->headers->pdata[i];
        if (strcmp(header->name, "all") == 0 || sc_stage_of_word(header->name) == input->source->stage)
            g_string_append(text, header->values->pdata[0]);
    }
    return scan_presets_text(input, text->str);
}

/* As sc_expand(). */
static bool expand(const ScFile *file, ScCompileInput *input, ScExpansion expansion, const GArray *arms)
{
    const ScFinder *finder = file->finder;
    g_autoptr(ScScanned) header = header_for(file, input);
    g_autoptr(ScScanned) footer = scan_presets_text(input, file->preset ? file->preset->footer : NULL);
    g_autoptr(GPtrArray) prelude = g_ptr_array_new();
    if (header)
        g_ptr_array_add(prelude, header);
    SC_EACH (const ScScanned, part, finder->prelude)
        g_ptr_array_add(prelude, (void *)sc_library_rewrite(finder->library, file->preset, part));
    const ScExpandOptions options = {.find = find_include,
                                     .context = (void *)file,
                                     .prelude = prelude,
                                     .macros = finder->macros,
                                     .default_version = expansion.version,
                                     .footer = footer,
                                     .stage = input->source->stage,
                                     .arms = arms};
    const bool has_conditional_line = sc_expand(expansion.text, &options, input);
    sc_finder_trace_text(finder, input);
    return has_conditional_line;
}

void sc_file_renumber(const ScFile *file, ScCompileInput *input)
{
    g_autoptr(GArray) arms = sc_find_arms(input->source);
    g_autoptr(GBytes) code = g_steal_pointer(&input->source->code);
    g_ptr_array_set_size(input->spans, 0);
    g_ptr_array_set_size(input->texts, 0);
    expand(file, input, file->renumbered, arms);
    /* The text is the same but for what was adjusted since, and the permutations share one copy. */
    g_bytes_unref(input->source->code);
    input->source->code = g_steal_pointer(&code);
}

static const char *default_version_of(const ScFile *file)
{
    const char *version = file->finder->set->default_version;
    return version || !file->preset ? version : file->preset->settings->default_version;
}

/* `bytes` is the file as it is stored. */
static void add_stage(ScFile *file, const ScCompileInput *base, const ScScanned *text, GBytes *bytes,
                      const char *version)
{
    const bool is_opencl = base->source->stage == SC_STAGE_KERNEL;
    g_autoptr(ScCompileInput) input = sc_input_branch(base);
    const ScExpansion expansion = {text, is_opencl ? NULL : version ? version : default_version_of(file)};
    if (expand(file, input, expansion, NULL))
        file->renumbered = expansion;
    input->is_verbatim = !input->is_generated && !sc_language_is_translated(input->source->language) &&
                         g_bytes_equal(bytes, input->source->code);
    /* One copy of the text then serves both. */
    if (input->is_verbatim) {
        g_bytes_unref(input->source->code);
        input->source->code = g_bytes_ref(bytes);
    }

    g_autofree char *words = sc_source_words(sc_source_text(input->source));
    if (!input->refusal)
        sc_finder_assume(file->finder, input);
    if (input->refusal)
        sc_file_add_permutations(file, input, NULL);
    else if (is_opencl)
        add_opencl(file, input, words);
    else
        add_glsl(file, input, words, has_version(text));
    file->renumbered.text = NULL;
}

static void add_pieces(ScFile *file, const ScCompileInput *base, const ScScanned *whole, const GPtrArray *pieces,
                       GBytes *bytes)
{
    SC_EACH (const ScPiece, piece, pieces) {
        g_autoptr(ScCompileInput) input = sc_input_branch(base);
        input->source->stage = piece->stage;
        if (pieces->len > 1 || base->is_generated)
            sc_input_add_label(input, "", piece->label);
        g_autoptr(ScScanned) text = piece->text ? scan_like(whole, piece->text, piece->first_line) : NULL;
        if (text)
            add_stage(file, input, text, bytes, piece->version);
        else
            sc_file_add_refused(file, input, piece->status, piece->first_line, piece->reason);
    }
}

static void add_macro_stages(ScFile *file, const ScCompileInput *base, const ScScanned *text, const char *words,
                             GBytes *bytes)
{
    sc_file_skip(file, SC_SKIPPED_UNREAD, "it names none of the `stage_macros`");
    const GPtrArray *macros = file->finder->set->stage_macros;
    guint named = 0;
    SC_EACH (const ScEntry, entry, macros)
        named += sc_find_word(words, entry->values->pdata[0]) != NULL;
    /* With two mains and one macro, the other stage is its `#else`. */
    const char *first_main = sc_find_word(words, "main");
    const bool has_else_stage = named == 1 && first_main && sc_find_word(first_main + strlen("main"), "main");
    SC_EACH (const ScEntry, entry, macros) {
        const bool is_implied = has_else_stage && sc_stage_of_word(entry->name) <= SC_STAGE_FRAGMENT;
        if (!is_implied && !sc_find_word(words, entry->values->pdata[0]))
            continue;
        g_autoptr(ScCompileInput) input = sc_input_branch(base);
        input->source->stage = sc_stage_of_word(entry->name);
        g_ptr_array_add(input->source->defines, g_strconcat(entry->values->pdata[0], "=1", NULL));
        sc_input_add_label(input, "stage=", sc_stage_words[input->source->stage]);
        add_stage(file, input, text, bytes, NULL);
    }
}

/* What an engine handed its driver or wrote for people to read. */
static void add_dump(ScFile *file, const ScCompileInput *base, const ScScanned *text, GBytes *bytes, bool is_unity)
{
    g_autoptr(GPtrArray) pieces = is_unity ? sc_split_unity_dump(text) : sc_split_shader_test(text);
    g_autoptr(ScCompileInput) input = sc_input_branch(base);
    input->is_generated = true;
    if (!is_unity)
        input->source->api = SC_API_OPENGLES;
    add_pieces(file, input, text, pieces, bytes);
    if (pieces->len == 0 && is_unity)
        sc_file_skip(file, SC_SKIPPED_LANGUAGE, "a Unity dump with no GLES variant");
    else if (pieces->len == 0)
        sc_file_skip(file, SC_SKIPPED_NO_SHADER, "it has no section such as [vertex shader]");
}

static ScStage stage_of_entry(const ScFile *file, const ScCompileInput *input, const ScEntry *entry, guint count)
{
    const ScStage told = sc_stage_of_word(entry->values->pdata[0]);
    /* A name such as a.tese knows better than semantics do, but it cannot speak for several entry points. */
    if (input->source->stage && (count == 1 || !told))
        return told && input->source->stage == file->finder->set->stage ? told : input->source->stage;
    return told ? told : sc_stage_hinted_by_name(file->path);
}

GPtrArray *sc_file_outline_hlsl(ScFile *file, ScCompileInput *input, const ScScanned *text)
{
    const ScExpansion expansion = {text, NULL};
    /* A command follows the directives itself. */
    if (expand(file, input, expansion, NULL) && !file->finder->set->prepare)
        file->renumbered = expansion;
    const GPtrArray *named = file->finder->set->entry_points;
    g_autoptr(GPtrArray) found = sc_hlsl_entry_points(sc_source_text(input->source), named);
    GPtrArray *entries = sc_records_new();
    SC_EACH (const ScEntry, entry, found) {
        const ScStage stage = stage_of_entry(file, input, entry, found->len);
        if (stage)
            sc_add_entry_point(entries, entry->name, stage);
        else
            sc_input_refuse(
                input, SC_STATUS_ERROR, input->shader, SC_UNKNOWN,
                "neither semantics nor the file's name tell an entry point's stage; set `stages` or `stage`");
    }
    if (input->refusal) {
        sc_file_add_permutations(file, input, NULL);
        g_ptr_array_set_size(entries, 0);
    } else if (entries->len == 0) {
        sc_file_skip(file, SC_SKIPPED_NO_SHADER,
                     named->len ? "it has none of the `entry_points`"
                                : "not a whole shader: no entry point was found; `entry_points` names them");
    }
    return entries;
}

static void add_hlsl(ScFile *file, const ScCompileInput *base, const ScScanned *text)
{
    g_autoptr(ScCompileInput) input = sc_input_branch(base);
    g_autoptr(GPtrArray) entries = sc_file_outline_hlsl(file, input, text);
    if (entries->len == 0)
        return;
    sc_finder_assume(file->finder, input);
    g_autofree char *words = sc_source_words(sc_source_text(input->source));
    sc_file_add_entry_points(file, input, entries, words);
}

/* GLSL or OpenCL C, in one stage or several. */
static void add_stages(ScFile *file, const ScCompileInput *base, const ScScanned *text, GBytes *bytes)
{
    g_autoptr(GPtrArray) pieces = sc_split_stages(text, find_include, file);
    if (pieces->len > 0) {
        add_pieces(file, base, text, pieces, bytes);
        return;
    }
    if (base->source->stage) {
        add_stage(file, base, text, bytes, NULL);
        return;
    }
    g_autofree char *words = sc_source_blank_comments(text->text);
    const bool has_main = sc_find_word(words, "main") != NULL;
    const bool is_wanted = strcmp(file->path, file->finder->root) == 0 || g_str_has_suffix(file->path, ".spv");
    if (!is_wanted && !has_main && !has_version(text))
        return;
    g_autoptr(ScCompileInput) hinted = sc_input_branch(base);
    hinted->source->stage = has_main ? sc_stage_hinted_by_name(file->path) : SC_STAGE_UNKNOWN;
    if (file->finder->set->stage_macros->len > 0)
        add_macro_stages(file, base, text, words, bytes);
    else if (hinted->source->stage)
        add_stage(file, hinted, text, bytes, NULL);
    else
        sc_file_skip(file, has_main ? SC_SKIPPED_UNREAD : SC_SKIPPED_NO_SHADER,
                     "its name does not tell its stage; set `stages` or `stage_macros`, or pass --stage");
}

bool sc_file_suits_preset(ScFile *file, const char *words)
{
    if (file->preset->whole && !sc_text_rule_finds(file->preset->whole, words))
        return false;
    SC_EACH (const ScTextRule, rule, file->preset->skips) {
        if (sc_text_rule_finds(rule, words)) {
            sc_file_skip(file, SC_SKIPPED_LANGUAGE, rule->reason);
            return false;
        }
    }
    return true;
}

GPtrArray *sc_file_declared_choices(const ScFile *file, const ScCompileInput *base, const char *words)
{
    GPtrArray *choices = sc_declared_choices(file->finder, file->preset, words);
    if (!choices) {
        sc_file_add_refused(
            file, base, SC_STATUS_ERROR, SC_UNKNOWN,
            "it declares more than the limit of " G_STRINGIFY(SC_MAX_SWITCHES) " specializations or " G_STRINGIFY(
                SC_MAX_PERMUTATIONS) " permutations");
    }
    return choices;
}

static void add_by_preset(ScFile *file, const ScCompileInput *base, const ScScanned *text, GBytes *bytes)
{
    g_autofree char *words = sc_source_blank_comments(text->text);
    g_autofree char *all_words = file->preset->reads_includes ? sc_finder_all_words(file->finder, file->path) : NULL;
    if (!sc_file_suits_preset(file, all_words ? all_words : words))
        return;
    g_autoptr(GPtrArray) choices = sc_file_declared_choices(file, base, words);
    if (!choices)
        return;
    g_autofree char *rewritten = sc_preset_rewrite(file->preset, text->text);
    g_autoptr(ScScanned) scanned = scan_like(text, rewritten, text->first_line);
    g_autoptr(ScCompileInput) input = sc_input_branch(base);
    if (!input->source->stage)
        input->source->stage = file->preset->settings->stage;
    g_autofree char *header = sc_preset_header(file->preset, words);
    file->header = header;
    file->choices = choices;
    input->source->language = file->preset->language;
    if (input->source->language == SC_LANGUAGE_HLSL)
        add_hlsl(file, input, scanned);
    else
        add_stages(file, input, scanned, bytes);
    file->choices = file->finder->choices;
    file->header = NULL;
    file->renumbered.text = NULL;
}

/* The preset that the file needs and its set does not name. A prelude may supply what a preset would. */
static const ScPreset *missing_preset(const ScFile *file, const ScCompileInput *base, const ScScanned *text)
{
    const ScShaderSet *set = file->finder->set;
    if (set->prepare || (base->source->stage && has_version(text)))
        return NULL;
    g_autofree char *words = sc_source_blank_comments(text->text);
    const ScPreset *preset = sc_finder_recognise(file->finder, file->path, words);
    return preset && set->prelude->len > 0 && preset->language != SC_LANGUAGE_HLSL ? NULL : preset;
}

static void add_recognised(ScFile *file, const ScCompileInput *base, const ScScanned *text, GBytes *bytes,
                           const ScPreset *preset)
{
    /* Where a config gives the file no stage, it is likelier a part of some shader than a shader. */
    const bool may_be_part = file->finder->config->path && preset->is_automatic && preset->settings->stage &&
                             !base->source->stage && strcmp(file->path, file->finder->root) != 0;
    if (!preset->is_automatic || may_be_part) {
        sc_file_skip(file, SC_SKIPPED_LANGUAGE, preset->advice);
        return;
    }
    sc_notice(file->plan->notes, "Some files were known by their text, and read as with `preset: %s`.", preset->name);
    file->preset = preset;
    add_by_preset(file, base, text, bytes);
}

void sc_file_add_text(ScFile *file, const ScCompileInput *base, const char *decoded, GBytes *bytes)
{
    const bool is_prepared = file->finder->set->prepare != NULL;
    g_autofree char *marked = is_prepared ? sc_finder_mark_copies(file->finder, base, decoded) : NULL;
    g_autoptr(ScScanned) text = sc_scan(base->shader, marked ? marked : decoded, 1);
    text->is_generated = is_prepared;
    const bool is_unity = !base->source->stage && sc_is_unity_dump(text->text);
    const bool is_dump = is_unity || (!is_prepared && sc_is_shader_test(file->path));
    const ScPreset *missing = is_dump || file->preset ? NULL : missing_preset(file, base, text);
    if (is_dump)
        add_dump(file, base, text, bytes, is_unity);
    else if (file->preset)
        add_by_preset(file, base, text, bytes);
    else if (missing)
        add_recognised(file, base, text, bytes, missing);
    else
        add_stages(file, base, text, bytes);
}
