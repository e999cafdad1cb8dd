/* Chooses the dialect to read GLSL in, and turns glslang's log into a verdict. */
#include "parsers/shader/glslang.h"

#include <stdlib.h>

enum { MAX_MESSAGES = 20 };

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
    g_autoptr(GArray) tokens = sc_glsl_tokens(preprocessed);
    for (guint i = 0; i < tokens->len; i++)
        if (sc_glsl_token_is(&g_array_index(tokens, ScGlslToken, i), "precision"))
            return true;
    return false;
}

static bool retry_as_desktop(const ScSource *source, ScCompiled *compiled, ScResult *outcome, GString *log)
{
    static const int versions[] = {120, 130};
    for (size_t i = 0; i < G_N_ELEMENTS(versions); i++) {
        g_autoptr(GString) said = g_string_new("");
        if (!sc_glslang_compile(source, sc_source_text(source), (ScDialect){SC_API_OPENGLES, versions[i]}, compiled,
                                said))
            continue;
        if (states_precision(compiled->preprocessed))
            return false;
        g_autofree char *sentence = g_strdup_printf(
            "It has no #version and is not valid ESSL 1.00, so it was read as desktop GLSL %d.", versions[i]);
        sc_texts_add(outcome->adjustments, sentence);
        g_string_assign(log, said->str);
        return true;
    }
    return false;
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

bool sc_compile_glsl(const ScSource *source, ScCompiled *compiled, ScResult *outcome)
{
    if (is_too_old(source, outcome))
        return false;
    const char *text = sc_source_text(source);
    const bool is_vulkan = source->api == SC_API_VULKAN;
    g_autoptr(GString) log = g_string_new("");
    const ScDialect dialect = {is_vulkan ? SC_API_VULKAN : SC_API_OPENGLES, 100};
    const bool is_compiled = sc_glslang_compile(source, text, dialect, compiled, log) ||
                             (!is_vulkan && !sc_glsl_version(text) && retry_as_desktop(source, compiled, outcome, log));
    if (is_compiled)
        add_messages(outcome, log->str, "WARNING: ", SC_SEVERITY_WARNING);
    else
        refuse(outcome, log->str);
    return is_compiled;
}
