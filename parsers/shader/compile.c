/* Chooses the dialect to read a source in, and turns glslang's log into a verdict. */
#include "parsers/shader/debug_lines.h"
#include "parsers/shader/glslang.h"
#include "parsers/source/lexer.h"

#include <stdlib.h>

enum { MAX_MESSAGES = 20, MAX_OWN_NAMES = 32 };

/* The rest of the line after `marker`, or NULL. */
static char *find_after(const char *log, const char *marker)
{
    const char *at = strstr(log, marker);
    return at ? g_strstrip(g_strndup(at + strlen(marker), strcspn(at + strlen(marker), "\n"))) : NULL;
}

static bool is_noise(const char *text)
{
    return strstr(text, "compilation terminated") || strstr(text, "No code generated") ||
           strstr(text, "all default precisions are highp");
}

static bool has_message(const ScResult *outcome, int line, const char *text)
{
    SC_EACH (const ScMessage, message, outcome->messages) {
        if (message->line == line && g_str_equal(message->text, text))
            return true;
    }
    return false;
}

/* Reads `0:12: 'token' : text`. The first number is negative for the preamble, which has no line of the user's. */
static void add_message(ScResult *outcome, ScSeverity severity, char *entry)
{
    char *end = NULL;
    int line = SC_UNKNOWN;
    const long string = strtol(entry, &end, 10);
    if (end != entry && *end == ':') {
        const long number = strtol(end + 1, &end, 10);
        line = string == 0 && number > 0 && number < G_MAXINT ? (int)number : SC_UNKNOWN;
        entry = end + strspn(end, ": ");
    }
    if (g_str_has_prefix(entry, "'' :"))
        entry += strlen("'' :");
    g_autofree char *text = g_strstrip(g_utf8_make_valid(entry, -1));
    if (!is_noise(text) && !has_message(outcome, line, text))
        sc_result_add_message(outcome, severity, line, text);
}

static void add_messages(ScResult *outcome, const char *log, const char *prefix, ScSeverity severity)
{
    g_auto(GStrv) lines = g_strsplit(log, "\n", -1);
    for (char **line = lines; *line && outcome->messages->len < MAX_MESSAGES; line++)
        if (g_str_has_prefix(*line, prefix))
            add_message(outcome, severity, *line + strlen(prefix));
}

static void refuse(ScResult *outcome, const char *log)
{
    g_autofree char *gap = find_after(log, SC_GLSLANG_GAP);
    g_autofree char *extension = find_after(log, "extension not supported: ");
    if (gap) {
        sc_result_refuse(outcome, SC_STATUS_UNSUPPORTED, "glslang cannot translate the shader: %s", gap);
    } else if (extension) {
        sc_result_refuse(outcome, SC_STATUS_UNSUPPORTED, "the shader uses %s, which this build's glslang does not know",
                         extension);
    } else {
        sc_result_refuse(outcome, SC_STATUS_ERROR, "the shader did not compile");
        add_messages(outcome, log, "ERROR: ", SC_SEVERITY_ERROR);
    }
}

/* A precision statement that a desktop compiler would see marks the shader as meant for OpenGL ES alone. */
static bool states_precision(const char *preprocessed)
{
    g_autoptr(GArray) tokens = sc_lex(preprocessed, NULL);
    for (guint i = 0; i < tokens->len; i++)
        if (sc_token_is(&g_array_index(tokens, ScToken, i), "precision"))
            return true;
    return false;
}

/* Each line that ends in a backslash is joined to the next, and blank lines follow to keep the later lines' numbers. */
static char *join_lines(const char *text)
{
    GString *joined = g_string_new("");
    for (int owed = 0; *text; text++) {
        if (text[0] == '\\' && text[1] == '\n') {
            owed++;
            text++;
            continue;
        }
        g_string_append_c(joined, *text);
        for (; *text == '\n' && owed > 0; owed--)
            g_string_append_c(joined, '\n');
    }
    return g_string_free(joined, false);
}

/* glslang would read any file that an #include names, so one that is still there becomes an #error. NULL if none is. */
static char *disarm_includes(const char *text)
{
    if (!strstr(text, "include") && !strstr(text, "\\\n"))
        return NULL;
    g_autofree char *joined = join_lines(text);
    g_autofree char *code = sc_source_blank_comments(joined);
    bool has_include = false;
    for (const char *mark = strchr(code, '#'); mark; mark = strchr(mark + 1, '#')) {
        const char *word = mark + 1 + strspn(mark + 1, " \t\n\v\f\r");
        if (g_str_has_prefix(word, "include")) {
            sc_glsl_overwrite(joined + (word - code), "error  ");
            has_include = true;
        }
    }
    return has_include ? g_steal_pointer(&joined) : NULL;
}

/* glslang's preprocessor writes a string out with its escapes undone, and its parser then refuses that. A string costs
 * nothing, so they become question marks. NULL if the text can have no string. */
static char *without_escapes(const char *text)
{
    if (!strstr(text, "debugPrintf"))
        return NULL;
    char *plain = g_strdup(text);
    bool is_in_string = false;
    for (char *at = plain; *at; at++) {
        if (is_in_string && at[0] == '\\' && at[1] && !strchr("\r\n", at[1]))
            sc_glsl_overwrite(at, strchr("\\\"", at[1]) ? "??" : "?");
        is_in_string = *at != '\n' && is_in_string != (*at == '"');
    }
    return plain;
}

typedef struct {
    const ScSource *source;
    const char *text;
    ScFrontEndOutput *compiled;
    bool joined_lines;
} Attempt;

/* glslang stops at the first clash, so each name costs a try. */
static bool compile_text(const Attempt *attempt, const char *text, ScDialect dialect, GString *log)
{
    g_autoptr(GPtrArray) own_names = sc_texts_new();
    dialect.own_names = own_names;
    while (!sc_glslang_compile(attempt->source, text, dialect, attempt->compiled, g_string_truncate(log, 0))) {
        if (own_names->len >= MAX_OWN_NAMES || !sc_own_names_find(log->str, text, own_names))
            return false;
    }
    return true;
}

/* Line continuation is optional before ESSL 3.00 and GLSL 4.20. Drivers have it, and glslang does not. */
static bool try_dialect(Attempt *attempt, ScDialect dialect, GString *log)
{
    attempt->joined_lines = false;
    if (compile_text(attempt, attempt->text, dialect, log))
        return true;
    if (!strstr(log->str, "'line continuation' : not supported"))
        return false;
    g_autofree char *joined = join_lines(attempt->text);
    attempt->joined_lines = true;
    return compile_text(attempt, joined, dialect, log);
}

static bool retry_as_desktop(Attempt *attempt, ScResult *outcome, GString *log)
{
    static const int versions[] = {120, 130, 140};
    for (size_t i = 0; i < G_N_ELEMENTS(versions) && !sc_glsl_version(attempt->text); i++) {
        g_autoptr(GString) said = g_string_new("");
        if (!try_dialect(attempt, (ScDialect){.api = SC_API_OPENGLES, .version = versions[i]}, said))
            continue;
        if (states_precision(attempt->compiled->preprocessed))
            return false;
        g_autofree char *sentence = g_strdup_printf(
            "with no #version it is not valid ESSL 1.00, so it was read as desktop GLSL %d", versions[i]);
        sc_texts_add(outcome->adjustments, sentence);
        g_string_assign(log, said->str);
        return true;
    }
    return false;
}

/* Many builds have their compiler number the inputs, outputs and bindings. */
static bool retry_with_locations(Attempt *attempt, ScResult *outcome, GString *log)
{
    if (!strstr(log->str, "requires location") && !strstr(log->str, "layout(binding=X)"))
        return false;
    const ScDialect dialect = {.api = SC_API_VULKAN, .version = 100, .assigns_locations = true};
    if (!try_dialect(attempt, dialect, g_string_truncate(log, 0)))
        return false;
    sc_texts_add(outcome->adjustments,
                 "the locations and bindings that Vulkan needs were assigned where it gives none");
    return true;
}

/* glslang would say so too, but on stdout, and it would spoil its tables for the shaders that follow. */
static bool is_too_old(const ScSource *source, ScResult *outcome)
{
    const int version = sc_glsl_version(sc_source_text(source));
    if (source->stage != SC_STAGE_COMPUTE || version == 310 || version == 320 || version >= 420)
        return false;
    sc_result_refuse(outcome, SC_STATUS_ERROR, "the shader did not compile");
    sc_result_add_message(outcome, SC_SEVERITY_ERROR, 1, "a compute shader needs #version 310 es, 420 or later");
    return true;
}

bool sc_compile_glsl(const ScSource *source, ScFrontEndOutput *compiled, ScResult *outcome)
{
    if (is_too_old(source, outcome))
        return false;
    g_autofree char *plain = without_escapes(sc_source_text(source));
    const char *text = plain ? plain : sc_source_text(source);
    g_autofree char *disarmed = disarm_includes(text);
    Attempt attempt = {.source = source, .text = disarmed ? disarmed : text, .compiled = compiled};
    const ScDialect dialect = {.api = source->api == SC_API_VULKAN ? SC_API_VULKAN : SC_API_OPENGLES, .version = 100};
    g_autoptr(GString) log = g_string_new("");
    const ScDialect quick = {dialect.api, dialect.version, .in_one_pass = true};
    if (compiled->is_brief && sc_glslang_compile(source, attempt.text, quick, compiled, log))
        return true;
    if (!try_dialect(&attempt, dialect, log) &&
        !(dialect.api == SC_API_VULKAN ? retry_with_locations : retry_as_desktop)(&attempt, outcome, log)) {
        refuse(outcome, log->str);
        return false;
    }
    if (attempt.joined_lines)
        sc_texts_add(outcome->adjustments,
                     "lines that end in a backslash were joined, which its version leaves to the driver");
    add_messages(outcome, log->str, "WARNING: ", SC_SEVERITY_WARNING);
    return true;
}

/* The optimizer moves code, so only what the module says of each instruction holds. It names one text, the expanded. */
static GArray *lines_of_hlsl(GBytes *module)
{
    g_autoptr(ScDebugLines) debug = sc_debug_lines_read(module);
    for (guint i = 0; i < debug->numbers->len; i++) {
        int *number = &g_array_index(debug->numbers, int, i);
        if (*number != SC_UNKNOWN)
            *number = g_array_index(debug->places, ScDebugPlace, *number - 1).line;
    }
    return g_array_ref(debug->numbers);
}

bool sc_compile_hlsl(const ScSource *source, ScFrontEndOutput *compiled, ScResult *outcome)
{
    if (source->stage > SC_STAGE_TESSELLATION_EVALUATION) {
        sc_result_decline(outcome, "glslang does not read %s shaders in HLSL; use `preset: dxc`",
                          sc_stage_words[source->stage]);
        return false;
    }
    g_autofree char *disarmed = disarm_includes(sc_source_text(source));
    g_autoptr(GString) log = g_string_new("");
    if (!sc_glslang_compile_hlsl(source, disarmed ? disarmed : sc_source_text(source), compiled, log)) {
        if (g_str_equal(log->str, SC_GLSLANG_NO_ENTRY))
            sc_result_decline(outcome, "an #if leaves its entry point out with these defines");
        else
            refuse(outcome, log->str);
        if (outcome->status == SC_STATUS_ERROR)
            sc_set_text(&outcome->reason, "glslang did not compile the shader; for newer HLSL, use `preset: dxc`");
        return false;
    }
    add_messages(outcome, log->str, "WARNING: ", SC_SEVERITY_WARNING);
    compiled->lines = lines_of_hlsl(compiled->spirv);
    return true;
}
