/* Builds the node tree from libyaml's events. libyaml's own loader has no limit on nesting or aliases. */
#include "base/records/yaml_node.h"

#include "base/files/encoding.h"

#include <yaml.h>

enum { MAX_DEPTH = 64, MAX_NODES = 200000 };

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event;
    const char *text;
    size_t length;
    const char *path;
    GPtrArray *nodes;
    GHashTable *anchors;
    GError **error;
} Loader;

static void node_free(void *data)
{
    ScYamlNode *node = data;
    g_free(node->text);
    g_ptr_array_unref(node->children);
    g_free(node);
}

static void *refuse(const Loader *loader, const char *problem)
{
    sc_fail(loader->error, "%s:%zu:%zu: %s", loader->path, loader->event.start_mark.line + 1,
            loader->event.start_mark.column + 1, problem);
    return NULL;
}

/* libyaml names the rule that was broken, which is seldom the slip that was made. */
static const char *hint_for(const Loader *loader)
{
    const yaml_parser_t *parser = &loader->parser;
    g_autofree char *text = g_strndup(loader->text, loader->length);
    g_auto(GStrv) lines = g_strsplit(text, "\n", (int)MIN(parser->problem_mark.line, MAX_NODES) + 2);
    const bool has_line = parser->problem_mark.line < MIN(g_strv_length(lines), MAX_NODES);
    const char *line = has_line ? lines[parser->problem_mark.line] : "";
    const char *previous = has_line && parser->problem_mark.line > 0 ? lines[parser->problem_mark.line - 1] : "";
    if (g_str_has_prefix(line, "```"))
        return "; remove the ``` lines, which belong to Markdown";
    if (strstr(parser->problem, "escape") || strstr(parser->problem, "hexdecimal"))
        return "; a backslash in double quotes starts an escape, so put a Windows path in single quotes";
    if (parser->context && strstr(parser->context, "alias"))
        return "; put a glob that starts with * in quotes";
    if (strstr(line, "\xC2\xA0") || strstr(previous, "\xC2\xA0"))
        return "; this line or the one before has a no-break space, as from a web page; type a plain space";
    if (strstr(parser->problem, "cannot start any token"))
        return "; indent with spaces, not tabs, and quote a value that starts with % or @";
    return "";
}

static bool advance(Loader *loader)
{
    yaml_event_delete(&loader->event);
    if (yaml_parser_parse(&loader->parser, &loader->event))
        return true;
    const yaml_parser_t *parser = &loader->parser;
    if (parser->error == YAML_READER_ERROR) {
        size_t line = 1;
        for (size_t i = 0; i < parser->problem_offset; i++)
            line += loader->text[i] == '\n';
        return sc_fail(loader->error, "%s:%zu: %s; save the file as UTF-8 text", loader->path, line, parser->problem);
    }
    return sc_fail(loader->error, "%s:%zu:%zu: %s%s%s%s", loader->path, parser->problem_mark.line + 1,
                   parser->problem_mark.column + 1, parser->problem, parser->context ? " " : "",
                   parser->context ? parser->context : "", hint_for(loader));
}

static ScYamlNode *node_new(Loader *loader, ScYamlKind kind)
{
    ScYamlNode *node = g_new(ScYamlNode, 1);
    *node = (ScYamlNode){
        kind, NULL, g_ptr_array_new(), loader->event.start_mark.line + 1, loader->event.start_mark.column + 1, 1};
    g_ptr_array_add(loader->nodes, node);
    return node;
}

static ScYamlNode *load_scalar(Loader *loader)
{
    static const char *const nulls[] = {"", "~", "null", NULL};
    const char *text = (const char *)loader->event.data.scalar.value;
    const bool is_null = loader->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE && sc_word_index(text, nulls) >= 0;
    ScYamlNode *node = node_new(loader, is_null ? SC_YAML_NULL : SC_YAML_SCALAR);
    node->text = g_strdup(text);
    /* Long text counts for more, or aliases of it could fill memory. */
    node->weight += loader->event.data.scalar.length / 256;
    return node;
}

static ScYamlNode *load_node(Loader *loader, int depth);

static ScYamlNode *load_children(Loader *loader, ScYamlKind kind, int depth)
{
    if (depth >= MAX_DEPTH)
        return refuse(loader, "nested deeper than the limit of 64 levels");
    ScYamlNode *node = node_new(loader, kind);
    while (advance(loader)) {
        if (loader->event.type == YAML_SEQUENCE_END_EVENT || loader->event.type == YAML_MAPPING_END_EVENT)
            return node;
        ScYamlNode *child = load_node(loader, depth + 1);
        if (!child)
            return NULL;
        g_ptr_array_add(node->children, child);
        node->weight += child->weight;
        if (node->weight > MAX_NODES)
            return refuse(loader, "more values than the limit of 200000, with aliases expanded");
    }
    return NULL;
}

/* An anchor counts once its node is complete, so an alias cannot make a cycle. */
static ScYamlNode *load_node(Loader *loader, int depth)
{
    const yaml_event_t *event = &loader->event;
    g_autofree char *anchor = NULL;
    ScYamlNode *node = NULL;
    switch (event->type) {
    case YAML_ALIAS_EVENT:
        node = g_hash_table_lookup(loader->anchors, event->data.alias.anchor);
        return node ? node
                    : refuse(loader, "an alias with no anchor before it; put a glob that starts with * in quotes");
    case YAML_SCALAR_EVENT:
        anchor = g_strdup((const char *)event->data.scalar.anchor);
        node = load_scalar(loader);
        break;
    case YAML_SEQUENCE_START_EVENT:
        anchor = g_strdup((const char *)event->data.sequence_start.anchor);
        node = load_children(loader, SC_YAML_LIST, depth);
        break;
    default:
        anchor = g_strdup((const char *)event->data.mapping_start.anchor);
        node = load_children(loader, SC_YAML_MAPPING, depth);
    }
    if (node && anchor)
        g_hash_table_replace(loader->anchors, g_steal_pointer(&anchor), node);
    return node;
}

static const ScYamlNode *load_stream(Loader *loader)
{
    if (!advance(loader))
        return NULL;
    const ScYamlNode *root = node_new(loader, SC_YAML_NULL);
    while (advance(loader)) {
        if (loader->event.type == YAML_STREAM_END_EVENT)
            return root;
        if (loader->event.type == YAML_DOCUMENT_START_EVENT || loader->event.type == YAML_DOCUMENT_END_EVENT)
            continue;
        const ScYamlNode *node = load_node(loader, 0);
        if (!node)
            return NULL;
        if (node->kind != SC_YAML_NULL && root->kind != SC_YAML_NULL) {
            sc_fail(loader->error, "%s:%zu:%zu: a second YAML document; remove the --- before it", loader->path,
                    node->line, node->column);
            return NULL;
        }
        if (node->kind != SC_YAML_NULL)
            root = node;
    }
    return NULL;
}

const ScYamlNode *sc_yaml_load(const char *text, size_t length, const char *path, GPtrArray **nodes, GError **error)
{
    *nodes = g_ptr_array_new_with_free_func(node_free);
    g_autoptr(GBytes) stored = g_bytes_new_static(text, length);
    g_autoptr(GBytes) written = sc_text_as_written(stored, path, error);
    if (!written)
        return NULL;
    g_autoptr(GHashTable) anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Loader loader = {
        .text = g_bytes_get_data(written, NULL), .path = path, .nodes = *nodes, .anchors = anchors, .error = error};
    loader.length = g_bytes_get_size(written);
    yaml_parser_initialize(&loader.parser);
    yaml_parser_set_input_string(&loader.parser, (const unsigned char *)loader.text, loader.length);
    const ScYamlNode *root = load_stream(&loader);
    yaml_event_delete(&loader.event);
    yaml_parser_delete(&loader.parser);
    return root;
}
