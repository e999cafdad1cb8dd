/* Unity's compiled dumps. Each variant has headings, and then both stages as `#ifdef VERTEX` and `#ifdef FRAGMENT`
 * blocks. */
#include "parsers/source/pieces.h"

typedef struct {
    GPtrArray *pieces;
    GHashTable *labels; /* label -> how many pieces have had it */
    int subshader;
    int pass;
    char *pass_name;
    GPtrArray *keywords;
    char *tier;
    char *platform;
    char *version;
    int line;
} Dump;

bool sc_is_unity_dump(const char *text)
{
    return strstr(text, "SubShader") &&
           (strstr(text, "// Compiled shader for") || strstr(text, " shader for \"") || strstr(text, "SubProgram \""));
}

static char *quoted_word(const char *line)
{
    const char *open = strchr(line, '"');
    return open ? g_strdelimit(g_strstrip(g_strndup(open + 1, strcspn(open + 1, "\""))), " ", '_') : NULL;
}

static ScPiece *add_piece(Dump *dump, ScStage stage)
{
    g_autoptr(GString) label = g_string_new(NULL);
    g_string_append_printf(label, "subshader=%d pass=", MAX(dump->subshader, 0));
    if (dump->pass_name)
        g_string_append(label, dump->pass_name);
    else
        g_string_append_printf(label, "%d", MAX(dump->pass, 0));
    sc_texts_sort(dump->keywords);
    g_autofree char *keywords = sc_texts_join(dump->keywords, "+");
    const char *const parts[][2] = {{"keywords", keywords},
                                    {"tier", dump->tier},
                                    {"platform", dump->platform},
                                    {"stage", stage ? sc_stage_words[stage] : NULL}};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (parts[i][1] && *parts[i][1])
            g_string_append_printf(label, " %s=%s", parts[i][0], parts[i][1]);
    }
    /* Two passes can have one name. */
    const int copies = GPOINTER_TO_INT(g_hash_table_lookup(dump->labels, label->str)) + 1;
    g_hash_table_replace(dump->labels, g_strdup(label->str), GINT_TO_POINTER(copies));
    if (copies > 1)
        g_string_append_printf(label, " copy=%d", copies);

    ScPiece *piece = SC_NEW(ScPiece);
    piece->stage = stage;
    piece->label = g_strdup(label->str);
    piece->first_line = dump->line;
    piece->version = g_strdup(dump->version);
    g_ptr_array_add(dump->pieces, piece);
    return piece;
}

static void add_refused(Dump *dump, ScStatus status, const char *reason)
{
    ScPiece *piece = add_piece(dump, SC_STAGE_UNKNOWN);
    piece->status = status;
    piece->reason = g_strdup(reason);
}

static bool is_gles(const Dump *dump)
{
    return dump->platform && g_str_has_prefix(dump->platform, "gles");
}

static void start_platform(Dump *dump, const char *line)
{
    g_free(dump->platform);
    dump->platform = quoted_word(line);
    g_clear_pointer(&dump->version, g_free);
}

static void read_keywords(Dump *dump, const char *line)
{
    if (!g_str_has_prefix(line, "Local"))
        g_ptr_array_set_size(dump->keywords, 0);
    g_auto(GStrv) words = g_strsplit_set(line + strcspn(line, ":{"), " :{}\"", 1000);
    for (char **word = words; *word; word++) {
        if (**word && strcmp(*word, "<none>") != 0)
            sc_texts_add(dump->keywords, *word);
    }
}

static void read_heading(Dump *dump, const char *line)
{
    if (sc_find_word(line, "SubShader") == line) {
        dump->subshader++;
        dump->pass = -1;
    } else if (sc_find_word(line, "Pass") == line && line[strspn(line + 4, " {") + 4] == '\0') {
        dump->pass++;
        g_clear_pointer(&dump->pass_name, g_free);
        g_ptr_array_set_size(dump->keywords, 0);
    } else if (g_str_has_prefix(line, "Name \"")) {
        g_free(dump->pass_name);
        dump->pass_name = quoted_word(line);
    } else if (g_str_has_prefix(line, "Keywords") || g_str_has_prefix(line, "Global Keywords") ||
               g_str_has_prefix(line, "Local Keywords") || g_str_has_prefix(line, "No keywords")) {
        read_keywords(dump, line);
    } else if (g_str_has_prefix(line, "//////")) {
        g_clear_pointer(&dump->tier, g_free);
    } else if (g_str_has_prefix(line, "-- Hardware tier variant")) {
        sc_set_text(&dump->tier, strrchr(line, ' ') + 1);
    } else if (g_str_has_prefix(line, "SubProgram \"")) {
        g_ptr_array_set_size(dump->keywords, 0);
        start_platform(dump, line);
    } else if (g_str_has_prefix(line, "-- ") && strstr(line, " shader for \"")) {
        start_platform(dump, line);
        if (!is_gles(dump) && g_str_has_prefix(line, "-- Vertex"))
            add_refused(dump, SC_STATUS_UNSUPPORTED,
                        "only the GLES variants of a Unity dump hold source that can be compiled");
    } else if (g_str_has_prefix(line, "#version ")) {
        sc_set_text(&dump->version, line + strlen("#version "));
    } else if (is_gles(dump) && g_str_has_prefix(line, "// Compile errors generating this shader")) {
        add_refused(dump, SC_STATUS_ERROR, "Unity could not compile this variant");
    }
}

static const char *next_line(const char *at)
{
    at += strcspn(at, "\n");
    return at + (*at != '\0');
}

/* `body` follows the `#ifdef`. Returns the place of its `#endif`. */
static const char *read_block(Dump *dump, ScStage stage, const char *body)
{
    const char *at = body;
    int lines = 0;
    for (int depth = 1; *at; at = next_line(at), lines++) {
        const char *mark = at + strspn(at, " \t");
        const char *name = *mark == '#' ? mark + 1 + strspn(mark + 1, " \t") : "";
        depth += (strncmp(name, "if", 2) == 0) - (strncmp(name, "endif", 5) == 0);
        if (depth == 0)
            break;
    }
    if (is_gles(dump)) {
        ScPiece *piece = add_piece(dump, stage);
        piece->first_line++;
        piece->text = g_strndup(body, (size_t)(at - body));
    }
    dump->line += lines;
    return at;
}

GPtrArray *sc_split_unity_dump(const ScScanned *file)
{
    g_autoptr(GHashTable) labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) keywords = sc_texts_new();
    Dump dump = {
        .pieces = sc_records_new(), .labels = labels, .keywords = keywords, .subshader = -1, .pass = -1, .line = 1};
    for (const char *at = file->text; *at; dump.line++) {
        g_autofree char *whole = g_strstrip(g_strndup(at, strcspn(at, "\n")));
        const char *line = whole + (*whole == '"');
        at = next_line(at);
        const bool is_vertex = strcmp(line, "#ifdef VERTEX") == 0;
        if (is_vertex || strcmp(line, "#ifdef FRAGMENT") == 0)
            at = read_block(&dump, is_vertex ? SC_STAGE_VERTEX : SC_STAGE_FRAGMENT, at);
        else
            read_heading(&dump, line);
    }
    g_free(dump.pass_name);
    g_free(dump.tier);
    g_free(dump.platform);
    g_free(dump.version);
    return dump.pieces;
}
