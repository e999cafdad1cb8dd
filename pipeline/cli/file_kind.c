#include "pipeline/cli/file_kind.h"

#include "base/files/files.h"
#include "parsers/source/sniff.h"
#include "shadercost/malioc.h"

enum { START_BYTES = 65536 };

/* A formatter may have put the keys in any order. */
#define RESULTS                                                                                                        \
    "\\s*+\\{\\s*+\"(format|compiler|root|fail_on|settings|results|skipped|findings|captures|check|changes)\":"

/* As this release writes a sweep that is no shard and was compared with no baseline. */
#define PLAIN_SWEEP "\\{\\s*+\"format\":(?s:(?!\"(settings|shard|skipped)\":).)*?\"sketch\": \"[^\"]*\", \"command\":"

/* The first that matches the start of a file tells its kind. Reports come early, as they may quote any input. */
static const struct {
    const char *pattern;
    ScContentKind kind;
} starts[] = {
    {RESULTS, SC_KIND_RESULTS},
    {"<[!?]|\\{\"\\$schema\"|### \\S+ shadercost|diff --git |--- |shader,permutation,stage,core,|capture,core,metric,",
     SC_KIND_OTHER},
    {"\\s*+(#(version|extension|include|pragma|define|if)|//|/\\*|\\w+ \\w+ ?\\(.*\\)\\s*{|"
     "(precision|uniform|const|layout|struct|in|out)\\b.*[;{])",
     SC_KIND_SOURCE},
    {"(\\s*+(#.*|---))*+\\s*+(version|targets|shaders|rules|counters|duration_s):", SC_KIND_YAML},
    {"(?i)(.*\\n){0,200}?\"?(Index \\(s\\)|Frame ID|EID|ts)\"?[,;\\t]|.*[,;\\t]\"?(Workload type|invocations)\\b",
     SC_KIND_TABLE},
};

bool sc_has_extension(const char *path, const char *const *extensions)
{
    const char *dot = strrchr(path, '.');
    return dot && sc_word_index(dot, extensions) >= 0;
}

/* Where the disk ignores letter case, it can tell two such names to be one file only once that exists. */
bool sc_is_same_file(const char *left_path, const char *right_path)
{
    g_autofree char *left = sc_path_destination(left_path);
    g_autofree char *right = sc_path_destination(right_path);
    ScFileStatus a, b;
    return strcmp(left, right) == 0 ||
           (sc_file_status(left, &a) && sc_file_status(right, &b) && a.device == b.device && a.inode == b.inode);
}

static ScContentKind kind_by_name(const char *path)
{
    static const char *const sources[] = {".glsl", ".essl",     ".glsli",       ".glslh", ".h",      ".inc",
                                          ".vs",   ".fs",       ".gs",          ".cs",    ".shader", ".shader_test",
                                          ".spv",  ".hlsl",     ".hlsli",       ".cginc", ".slang",  ".wgsl",
                                          ".sc",   ".gdshader", ".gdshaderinc", NULL};
    static const char *const yaml[] = {".yml", ".yaml", NULL};
    if (sc_stage_of_name(path) || sc_has_extension(path, sources))
        return SC_KIND_SOURCE;
    return sc_has_extension(path, yaml) ? SC_KIND_YAML : SC_KIND_OTHER;
}

/* In every release, a baseline's rows have the digest of their input and, unlike a sweep's, no command. A check's
 * report is a baseline once it has been put in the place of the one that it was compared with. */
static bool is_baseline(const ScResults *results, const char *path)
{
    if (results->check)
        return results->check->base && sc_is_same_file(results->check->base, path);
    if (results->incomplete || results->history)
        return false;
    bool has_input = false;
    SC_EACH (const ScResult, row, results->results) {
        if (row->command)
            return false;
        has_input |= row->input != NULL;
    }
    return has_input || results->settings;
}

static ScContentKind kind_of_results(const char *path, const char *start)
{
    /* It may be large, and is replaced on every run. */
    if (g_regex_match_simple(PLAIN_SWEEP, start, G_REGEX_ANCHORED, 0))
        return SC_KIND_RESULTS;
    g_autoptr(ScResults) results = sc_results_read_frozen(path, NULL);
    /* It may be cut short, or have a merge conflict. */
    if (!results)
        return strstr(start, "\"input\":") && !strstr(start, "\"command\":") ? SC_KIND_BASELINE : SC_KIND_RESULTS;
    if (results->shard)
        return SC_KIND_SHARD;
    return is_baseline(results, path) ? SC_KIND_BASELINE : SC_KIND_RESULTS;
}

static ScContentKind kind_by_start(const char *path, const char *bytes, size_t size)
{
    static const char *const tables[] = {".csv", ".tsv", NULL};
    g_autoptr(GBytes) stored = g_bytes_new_static(bytes, size);
    g_autofree char *text = sc_text_decode(stored, path, NULL);
    /* A patch has the NUL that its shader ends in. */
    g_autofree char *start = text ? g_strdup(text) : g_utf8_make_valid(bytes, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
        if (g_regex_match_simple(starts[i].pattern, start, G_REGEX_ANCHORED, 0))
            return starts[i].kind == SC_KIND_RESULTS ? kind_of_results(path, start) : starts[i].kind;
    }
    if (!text)
        return SC_KIND_BINARY;
    if (sc_malioc_has_report(text))
        return SC_KIND_MALIOC_REPORT;
    const bool has_rows =
        g_regex_match_simple("^[^,;\\t\\n]*+[,;\\t].*+\\n[^,;\\t\\n]*+[,;\\t]", text, G_REGEX_MULTILINE, 0);
    return has_rows && sc_has_extension(path, tables) ? SC_KIND_TABLE : SC_KIND_OTHER;
}

ScContentKind sc_content_kind(const char *path)
{
    g_autofree char *destination = sc_path_destination(path);
    ScFileStatus status;
    if (!sc_file_status(destination, &status) || status.kind != SC_FILE_REGULAR || status.size == 0)
        return SC_KIND_OTHER;
    const ScContentKind named = kind_by_name(destination);
    FILE *file = named == SC_KIND_OTHER ? sc_stream_open(destination, "r") : NULL;
    if (!file)
        return named;
    g_autofree char *bytes = g_malloc0(START_BYTES + 1);
    const size_t size = fread(bytes, 1, START_BYTES, file);
    fclose(file);
    return kind_by_start(destination, bytes, size);
}

const char *sc_content_kind_name(ScContentKind kind)
{
    static const char *const names[] = {
        [SC_KIND_OTHER] = "a report",
        [SC_KIND_RESULTS] = "a results file",
        [SC_KIND_SHARD] = "a shard",
        [SC_KIND_BASELINE] = "a baseline, which `check --update` refreshes",
        [SC_KIND_SOURCE] = "a shader or an include",
        [SC_KIND_YAML] = "a config, a rule file or other YAML",
        [SC_KIND_TABLE] = "a capture or a workload",
        [SC_KIND_MALIOC_REPORT] = "a saved malioc report",
        [SC_KIND_BINARY] = "a history or other binary data",
    };
    return names[kind];
}
