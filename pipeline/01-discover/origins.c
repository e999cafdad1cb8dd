/* From what a generator says of its output, in `#line` or in debug information, to the files that authors edit.
 *
 * A file that is absent, out of bounds or changed since is shown from what the input itself holds of it. That text goes
 * by the file's own name only if no file has it, so a line is never shown against text that it was not compiled from.
 */
#include "base/files/files.h"
#include "parsers/shader/debug_lines.h"
#include "pipeline/01-discover/finder.h"

/* A `#line` can name any line, and the lines before it take room too. */
enum { MAX_REBUILT_LINES = 1000000, MAX_PATH_BYTES = 1024, MAX_STATED_FILES = 2000 };

/* One file that is stated. */
typedef struct {
    char *name; /* as results name it */
    bool is_in_tree;
    const char *embedded; /* its text, if the input holds it whole */
    GPtrArray *lines;     /* otherwise those that the input holds, with NULL for the rest */
} Origin;

typedef struct {
    const ScFinder *finder;
    ScCompileInput *input;
    GHashTable *embedded; /* stated name -> text */
    GHashTable *origins;  /* stated name -> Origin */
    char **code;          /* the expanded lines; NULL for SPIR-V */
    int rebuilt_lines;
} Tracer;

static void origin_free(void *data)
{
    Origin *origin = data;
    g_free(origin->name);
    g_ptr_array_unref(origin->lines);
    g_free(origin);
}

static char *text_at(const ScFinder *finder, const char *path)
{
    g_autoptr(GBytes) bytes = sc_tree_read(finder->tree, path, NULL);
    return bytes ? sc_text_decode(bytes, path, NULL) : NULL;
}

static char *with_plain_ends(const char *text)
{
    GString *plain = g_string_new(text + (g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0));
    size_t kept = 0;
    for (size_t i = 0; i < plain->len; i++) {
        if (plain->str[i] != '\r' || plain->str[i + 1] != '\n')
            plain->str[kept++] = plain->str[i];
    }
    return g_string_free(g_string_truncate(plain, kept), FALSE);
}

/* A file outside the roots is taken only if the module shows its text already. */
static bool is_source(const ScFinder *finder, const char *path, const char *embedded)
{
    if (!sc_tree_has_file(finder->tree, path))
        return false;
    const bool may_read = sc_library_may_read(finder->library, path);
    if (!embedded)
        return may_read;
    g_autofree char *text = may_read || sc_path_is_within(path, finder->config->folder) ? text_at(finder, path) : NULL;
    g_autofree char *now = text ? with_plain_ends(text) : NULL;
    g_autofree char *then = with_plain_ends(embedded);
    return now && strcmp(g_strchomp(now), g_strchomp(then)) == 0;
}

/* Where the generator is likeliest to have run, first. */
static GPtrArray *folders_to_try(const Tracer *tracer)
{
    const ScFinder *finder = tracer->finder;
    g_autofree char *shader = sc_config_resolve(finder->config, tracer->input->shader);
    g_autofree char *beside = g_path_get_dirname(shader);
    GPtrArray *folders = sc_texts_new();
    sc_texts_add(folders, finder->set->prepare ? finder->config->folder : beside);
    sc_texts_add(folders, finder->set->prepare ? beside : finder->config->folder);
    while (strlen(beside) > strlen(finder->config->folder) && sc_path_is_within(beside, finder->config->folder)) {
        g_autofree char *parent = g_path_get_dirname(beside);
        sc_set_text(&beside, parent);
        sc_texts_add(folders, beside);
    }
    SC_EACH (const char, folder, finder->search)
        sc_texts_add(folders, folder);
    g_ptr_array_add(folders, sc_path_absolute("/", finder->config->folder));
    return folders;
}

static bool is_from_elsewhere(const char *name)
{
    return g_path_is_absolute(name) || g_str_has_prefix(name, "../") || (name[0] && name[1] == ':');
}

/* A path from another machine or folder is matched by its longest tail. */
static char *find_source(const Tracer *tracer, const GPtrArray *folders, const char *name, const char *embedded)
{
    for (const char *tail = name; tail; tail = strchr(tail, '/') ? strchr(tail, '/') + 1 : NULL) {
        SC_EACH (const char, folder, folders) {
            g_autofree char *path = sc_path_absolute(tail, folder);
            if (is_source(tracer->finder, path, embedded))
                return g_steal_pointer(&path);
        }
        if (!embedded && !is_from_elsewhere(name))
            break;
    }
    return NULL;
}

/* Where a file that cannot be shown has its place: where one of that name is now or, with none, as it is stated. */
static char *place_of_other(const Tracer *tracer, const GPtrArray *folders, const char *name)
{
    const char *top = tracer->finder->config->folder;
    SC_EACH (const char, folder, folders) {
        g_autofree char *path = sc_path_absolute(name, folder);
        if (sc_path_is_within(path, top) && sc_tree_has_file(tracer->finder->tree, path))
            return g_steal_pointer(&path);
    }
    return sc_path_absolute(name, is_from_elsewhere(name) ? folders->pdata[0] : top);
}

static void name_origin(const Tracer *tracer, const ScSpan *span, Origin *origin)
{
    const ScConfig *config = tracer->finder->config;
    const char *holder = span->path ? span->path : tracer->input->shader;
    const bool is_number = tracer->code && span->stated_file[strspn(span->stated_file, G_CSET_DIGITS)] == '\0';
    if (is_number) {
        /* What a command writes under the first string's number is from its input. */
        origin->is_in_tree = !span->path && strcmp(span->stated_file, "0") == 0;
        origin->name =
            origin->is_in_tree ? g_strdup(holder) : g_strdup_printf("%s (source %.20s)", holder, span->stated_file);
        return;
    }
    g_autofree char *name = g_strdelimit(
        g_utf8_make_valid(span->stated_file, (gssize)MIN(strlen(span->stated_file), MAX_PATH_BYTES)), "\\", '/');
    g_autoptr(GPtrArray) folders = folders_to_try(tracer);
    g_autofree char *found = find_source(tracer, folders, name, origin->embedded);
    g_autofree char *path = found ? g_strdup(found) : place_of_other(tracer, folders, name);
    g_autofree char *shown = sc_path_relative(path, config->folder);
    if (!found && is_from_elsewhere(name) && !sc_path_is_within(path, config->folder))
        sc_set_text(&shown, name);
    g_autofree char *meant = sc_config_resolve(config, shown);
    /* A file that renumbers its own lines does not have that text at those numbers. */
    origin->is_in_tree = found && g_strcmp0(shown, span->path) != 0;
    g_autofree char *on_disk = sc_tree_real_path(tracer->finder->tree, meant);
    const bool is_taken = on_disk || sc_tree_has_file(tracer->finder->tree, meant);
    origin->name =
        origin->is_in_tree || !is_taken ? g_steal_pointer(&shown) : g_strdup_printf("%s (in %s)", shown, holder);
}

static Origin *origin_of(Tracer *tracer, const ScSpan *span)
{
    g_autofree char *key = g_strjoin("\n", span->stated_file, span->path, NULL);
    Origin *origin = g_hash_table_lookup(tracer->origins, key);
    if (origin || g_hash_table_size(tracer->origins) >= MAX_STATED_FILES)
        return origin;
    origin = g_new0(Origin, 1);
    origin->lines = g_ptr_array_new();
    origin->embedded = g_hash_table_lookup(tracer->embedded, span->stated_file);
    name_origin(tracer, span, origin);
    g_hash_table_insert(tracer->origins, g_steal_pointer(&key), origin);
    return origin;
}

/* Puts the span's `count` lines where it says that they stood. False if other text stands there, or it is too far. */
static bool rebuild(Tracer *tracer, Origin *origin, const ScSpan *span, int count)
{
    GPtrArray *lines = origin->lines;
    const int growth = MAX(span->stated_line + count - (int)lines->len, 0);
    if (growth > MAX_REBUILT_LINES - tracer->rebuilt_lines)
        return false;
    tracer->rebuilt_lines += growth;
    g_ptr_array_set_size(lines, (int)lines->len + growth);
    for (int pass = 0; tracer->code && pass < 2; pass++) {
        for (int i = 0; i < count; i++) {
            char *text = tracer->code[span->first - 1 + i];
            void **slot = &lines->pdata[span->stated_line + i];
            if (*text && *slot && strcmp(*slot, text) != 0)
                return false;
            if (*text && pass == 1)
                *slot = text;
        }
    }
    return true;
}

static void trace_span(Tracer *tracer, ScSpan *span, int count)
{
    const bool says_nothing_new = span->path && span->stated_line == span->line && strcmp(span->stated_file, "0") == 0;
    Origin *origin = *span->stated_file && count > 0 && !says_nothing_new ? origin_of(tracer, span) : NULL;
    if (!origin || span->stated_line < 0 ||
        (!origin->is_in_tree && !origin->embedded && !rebuild(tracer, origin, span, count)))
        return;
    sc_set_text(&span->path, origin->name);
    span->line = span->stated_line;
    tracer->input->is_generated = true;
    if (origin->is_in_tree)
        sc_texts_add(tracer->input->files, origin->name);
}

static void add_text(ScCompileInput *input, const Origin *origin)
{
    GString *text = g_string_new(origin->embedded);
    for (guint line = 1; line < origin->lines->len; line++) {
        if (origin->lines->pdata[line])
            g_string_append(text, origin->lines->pdata[line]);
        g_string_append_c(text, '\n');
    }
    ScSourceFile *file = SC_NEW(ScSourceFile);
    file->path = g_strdup(origin->name);
    file->text = g_string_free(text, FALSE);
    g_ptr_array_add(input->texts, file);
}

/* `line_count` is of the expanded source. */
static void trace(Tracer *tracer, int line_count)
{
    g_autoptr(GHashTable) origins = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, origin_free);
    tracer->origins = origins;
    const GPtrArray *spans = tracer->input->spans;
    for (guint i = 0; i < spans->len; i++) {
        ScSpan *span = spans->pdata[i];
        const int end = i + 1 < spans->len ? ((const ScSpan *)spans->pdata[i + 1])->first : G_MAXINT;
        if (span->stated_file)
            trace_span(tracer, span, MIN(end, line_count + 1) - span->first);
    }
    GHashTableIter each;
    g_hash_table_iter_init(&each, origins);
    for (void *origin; g_hash_table_iter_next(&each, NULL, &origin);) {
        if (!((const Origin *)origin)->is_in_tree)
            add_text(tracer->input, origin);
    }
    tracer->origins = NULL;
}

void sc_finder_trace_text(const ScFinder *finder, ScCompileInput *input)
{
    bool has_statement = false;
    SC_EACH (const ScSpan, span, input->spans)
        has_statement |= span->stated_file != NULL;
    if (!has_statement)
        return;
    g_auto(GStrv) code = g_strsplit(sc_source_text(input->source), "\n", -1);
    g_autoptr(GHashTable) embedded = g_hash_table_new(g_str_hash, g_str_equal);
    trace(&(Tracer){finder, input, embedded, .code = code}, (int)g_strv_length(code));
}

void sc_finder_trace_module(const ScFinder *finder, ScCompileInput *input)
{
    g_autoptr(ScDebugLines) debug = sc_debug_lines_read(input->source->code);
    g_autoptr(GHashTable) embedded = g_hash_table_new(g_str_hash, g_str_equal);
    SC_EACH (const ScSourceFile, file, debug->files)
        g_hash_table_insert(embedded, file->path, file->text);
    for (guint i = 0; i < debug->places->len; i++) {
        const ScDebugPlace *place = &g_array_index(debug->places, ScDebugPlace, i);
        if (i > 0 && place[-1].file == place->file && place[-1].line + 1 == place->line)
            continue;
        ScSpan *span = SC_NEW(ScSpan);
        span->first = (int)i + 1;
        span->stated_file = g_strndup(((const ScSourceFile *)debug->files->pdata[place->file])->path, MAX_PATH_BYTES);
        span->stated_line = place->line;
        g_ptr_array_add(input->spans, span);
    }
    trace(&(Tracer){finder, input, embedded, .code = NULL}, (int)debug->places->len);
}

/* Compilers write "file:12" or "file(12". */
static int line_named(const char *text, const char *name, const char **where)
{
    for (const char *at = strstr(text, name); at; at = strstr(at + 1, name)) {
        const char *after = at + strlen(name);
        const bool starts_name = at == text || !(sc_is_word_character(at[-1]) || strchr(".-", at[-1]));
        if (starts_name && (*after == ':' || *after == '(') && g_ascii_isdigit(after[1])) {
            *where = at;
            return (int)MIN(g_ascii_strtoull(after + 1, NULL, 10), G_MAXINT);
        }
    }
    return SC_UNKNOWN;
}

/* A message is shown after its place and severity, so its text need not start with them. */
static void drop_stated_place(ScMessage *message)
{
    g_autofree char *start = g_strdup_printf("%s:%d: error: ", message->path, message->line);
    if (g_str_has_prefix(message->text, start))
        memmove(message->text, message->text + strlen(start), strlen(message->text) - strlen(start) + 1);
}

void sc_input_trace_refusal(ScCompileInput *input)
{
    SC_EACH (ScMessage, message, input->refusal->messages) {
        /* Warnings and "included from" lines may come before the error, so the search starts on its line. */
        g_autofree char *lower = g_ascii_strdown(message->text, -1);
        const char *error = strstr(lower, "error");
        const char *line_start = error ? g_strrstr_len(lower, error - lower, "\n") : NULL;
        const char *from = message->text + (line_start ? line_start - lower : 0), *first = NULL;
        SC_EACH (const char, name, input->files) {
            const char *where = NULL;
            const int line = line_named(from, name, &where);
            if (line > 0 && (!first || where < first)) {
                first = where;
                sc_set_text(&message->path, name);
                message->line = line;
            }
        }
        /* Some tools leave out the input's folder. */
        g_autofree char *base_name = g_path_get_basename(input->shader);
        const int line = first ? SC_UNKNOWN : line_named(from, base_name, &first);
        if (line > 0 && (first == message->text || !strchr("/\\", first[-1])))
            message->line = line;
        drop_stated_place(message);
    }
}

/* The offset of the only copy of `text` that takes up whole lines of `output`, or SC_UNKNOWN. */
static gssize offset_of_copy(const GString *output, const char *text)
{
    const char *at = *text ? strstr(output->str, text) : NULL;
    if (!at || strstr(at + 1, text) || (at > output->str && at[-1] != '\n') || !strchr("\n", at[strlen(text)]))
        return SC_UNKNOWN;
    return at - output->str;
}

char *sc_finder_mark_copies(const ScFinder *finder, const ScCompileInput *input, const char *output)
{
    g_autofree char *plain = with_plain_ends(output);
    if (g_regex_match_simple("^[ \\t]*#[ \\t]*(line\\b|\\d)", plain, G_REGEX_MULTILINE | G_REGEX_RAW, 0))
        return g_steal_pointer(&plain);
    GString *marked = g_string_new(plain);
    g_autoptr(GString) unclaimed = g_string_new(plain);
    SC_EACH (const char, name, input->files) {
        g_autofree char *path = sc_config_resolve(finder->config, name);
        g_autofree char *stored = strpbrk(name, "\"\\\n") ? NULL : text_at(finder, path);
        g_autofree char *text = with_plain_ends(stored ? stored : "");
        if (g_str_has_suffix(text, "\n"))
            text[strlen(text) - 1] = '\0';
        const gssize offset = offset_of_copy(unclaimed, text);
        if (offset == SC_UNKNOWN)
            continue;
        g_autofree char *copy = g_strdup_printf("#line 1 \"%s\"\n%s\n#line 1 \"\"", name, text);
        g_string_insert(g_string_erase(marked, offset, (gssize)strlen(text)), offset, copy);
        memset(copy, ' ', strlen(copy));
        g_string_insert(g_string_erase(unclaimed, offset, (gssize)strlen(text)), offset, copy);
    }
    return g_string_free(marked, FALSE);
}

/* Two inputs may hold different text under one name. The spans and texts of one file's permutations are shared. */
static void rename_text(const ScCompileInput *input, ScSourceFile *file)
{
    g_autofree char *label = sc_shader_label(input->shader, input->permutation);
    g_autofree char *name = g_strdup_printf("%s (in %s)", file->path, label);
    SC_EACH (ScSpan, span, input->spans) {
        if (g_strcmp0(span->path, file->path) == 0)
            sc_set_text(&span->path, name);
    }
    sc_set_text(&file->path, name);
}

void sc_plan_supply_texts(const ScPlan *plan, const ScConfig *config, ScTree *tree)
{
    g_autoptr(GHashTable) supplied = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    SC_EACH (const ScCompileInput, input, plan->inputs) {
        SC_EACH (ScSourceFile, file, input->texts) {
            const char *earlier = g_hash_table_lookup(supplied, file->path);
            if (earlier && (earlier == file->text || strcmp(earlier, file->text) == 0))
                continue;
            if (earlier)
                rename_text(input, file);
            g_hash_table_insert(supplied, g_strdup(file->path), file->text);
            g_autofree char *path = sc_config_resolve(config, file->path);
            sc_tree_supply(tree, path, file->text);
        }
    }
}
