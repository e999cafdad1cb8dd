#include "rules/rewrite/draft.h"

ScDraft *sc_draft_new(const ScSyntax *syntax)
{
    ScDraft *draft = g_new(ScDraft, 1);
    *draft = (ScDraft){syntax, sc_records_new(), g_string_new(""), g_string_new(""), g_string_chunk_new(256), false};
    return draft;
}

void sc_draft_free(ScDraft *draft)
{
    g_ptr_array_unref(draft->edits);
    g_string_free(draft->before, TRUE);
    g_string_free(draft->after, TRUE);
    g_string_chunk_free(draft->texts);
    g_free(draft);
}

static const char *source_at(const ScDraft *draft, int offset)
{
    return draft->syntax->tokens->source + offset;
}

static int line_start(const ScDraft *draft, int line)
{
    return sc_tokens_line_start(draft->syntax->tokens, line);
}

static int indentation(const ScDraft *draft, int line)
{
    return (int)strspn(source_at(draft, line_start(draft, line)), " \t");
}

static const char *line_text(const ScDraft *draft, int line)
{
    return source_at(draft, line_start(draft, line) + indentation(draft, line));
}

static bool can_cut(ScDraft *draft, const ScNode *node)
{
    draft->is_spoilt |= node->first->start == SC_UNKNOWN || node->last->end == SC_UNKNOWN;
    return !draft->is_spoilt;
}

/* Replaces the bytes from `start`, which is on `line`, to `end`. */
static void add_edits(ScDraft *draft, int line, int start, int end, const char *text)
{
    do {
        const int stop = MIN(end, line_start(draft, line + 1));
        ScEdit *edit = SC_NEW(ScEdit);
        edit->line = line;
        edit->column = start - line_start(draft, line);
        edit->length = stop - start;
        edit->text = g_strdup(text);
        g_ptr_array_add(draft->edits, edit);
        text = "";
        start = stop;
        line++;
    } while (start < end);
}

/* The same, for code that is dropped: a comment in it would be lost. */
static void replace_code(ScDraft *draft, int line, int start, int end, const char *text)
{
    const char *code = source_at(draft, start);
    draft->is_spoilt |= g_strstr_len(code, end - start, "//") || g_strstr_len(code, end - start, "/*");
    if (start < end)
        add_edits(draft, line, start, end, text);
}

const char *sc_draft_quote(ScDraft *draft, const ScNode *node)
{
    if (!can_cut(draft, node))
        return "";
    return g_string_chunk_insert_len(draft->texts, source_at(draft, node->first->start),
                                     node->last->end - node->first->start);
}

const char *sc_draft_fresh_name(ScDraft *draft, const ScToken *stem, const char *suffix)
{
    /* Names with `gl_` in front or two underscores are reserved. */
    const int skipped = g_str_has_prefix(stem->text, "gl_") ? 3 : 0;
    g_autoptr(GString) name = g_string_new_len(stem->text + skipped, stem->length - skipped);
    if (name->str[name->len - 1] != '_')
        g_string_append_c(name, '_');
    const gsize length = g_string_append(name, suffix)->len;
    for (int number = 2; strstr(source_at(draft, 0), name->str) || strstr(draft->before->str, name->str); number++)
        g_string_append_printf(g_string_truncate(name, length), "%d", number);
    return g_string_chunk_insert(draft->texts, name->str);
}

void sc_draft_replace(ScDraft *draft, const ScNode *node, const char *text)
{
    if (can_cut(draft, node))
        replace_code(draft, node->first->line, node->first->start, node->last->end, text);
}

void sc_draft_keep_only(ScDraft *draft, const ScNode *outer, const ScNode *kept)
{
    if (!can_cut(draft, outer) || !can_cut(draft, kept))
        return;
    replace_code(draft, outer->first->line, outer->first->start, kept->first->start, "");
    replace_code(draft, kept->last->line, kept->last->end, outer->last->end, "");
}

static bool starts_line(const ScDraft *draft, const ScNode *node)
{
    return source_at(draft, node->first->start) == line_text(draft, node->first->line);
}

/* Where the node's last line ends, if only a comment follows the node there; otherwise SC_UNKNOWN. */
static int end_of_line(const ScDraft *draft, const ScNode *node)
{
    const char *rest = source_at(draft, node->last->end);
    const int length = (int)strcspn(rest, "\n");
    const char *text = rest + strspn(rest, " \t");
    const char *close = g_str_has_prefix(text, "/*") ? g_strstr_len(rest, length, "*/") : NULL;
    if (close)
        text = close + 2 + strspn(close + 2, " \t");
    const bool is_clear = *text == '\n' || (g_str_has_prefix(text, "//") && rest[length - 1] != '\\');
    return is_clear && rest[length] ? node->last->end + length : SC_UNKNOWN;
}

/* The first of the `//` lines straight above `line`, or `line` itself. */
static int heading_line(const ScDraft *draft, int line)
{
    while (line > 1 && g_str_has_prefix(line_text(draft, line - 1), "//") &&
           !g_strstr_len(line_text(draft, line - 1), line_text(draft, line) - line_text(draft, line - 1), "*/"))
        line--;
    return line;
}

static void copy_reworded(ScDraft *draft, const ScNode *statement, int start, int end, GString *to, const ScName *name,
                          const char *rewording)
{
    SC_EACH_NODE(node, statement)
    {
        if (!rewording || node->name != name || !can_cut(draft, node))
            continue;
        g_string_append(g_string_append_len(to, source_at(draft, start), node->first->start - start), rewording);
        start = node->last->end;
    }
    g_string_append_len(to, source_at(draft, start), end - start);
}

void sc_draft_move(ScDraft *draft, const ScNode *statement, GString *to, const ScName *name, const char *rewording)
{
    if (!can_cut(draft, statement))
        return;
    int line = statement->first->line, start = statement->first->start, end = statement->last->end;
    const bool is_alone = starts_line(draft, statement) && end_of_line(draft, statement) != SC_UNKNOWN;
    if (is_alone) {
        /* A comment above a paragraph of several statements is about them all, and stays. */
        if (strchr("\n/}", *line_text(draft, statement->last->line + 1)))
            line = heading_line(draft, line);
        start = line_start(draft, line);
        end = end_of_line(draft, statement);
    }
    const int margin = indentation(draft, statement->first->line);
    g_autoptr(GString) text = g_string_new("");
    copy_reworded(draft, statement, start, end, text, name, rewording);
    g_auto(GStrv) lines = g_strsplit(text->str, "\n", -1);
    for (char **moved = lines; *moved; moved++)
        g_string_append_printf(to, "%s\n", *moved + MIN(margin, (int)strspn(*moved, " \t")));
    add_edits(draft, line, start, end + (is_alone ? 1 : (int)strspn(source_at(draft, end), " \t")), "");
}

/* Inserts `lines` at `offset`, each between `lead` and `trail`. */
static void insert_lines(ScDraft *draft, int line, int offset, const GString *lines, const char *lead,
                         const char *trail)
{
    g_autoptr(GString) text = g_string_new("");
    for (const char *at = lines->str; *at; at += strcspn(at, "\n") + 1)
        g_string_append_printf(text, "%s%.*s%s", lead, (int)strcspn(at, "\n"), at, trail);
    if (text->len)
        add_edits(draft, line, offset, offset, text->str);
}

bool sc_draft_finish(ScDraft *draft, const ScNode *loop, GPtrArray *edits)
{
    if (!can_cut(draft, loop))
        return false;
    const int first = loop->first->line, heading = heading_line(draft, first), end = end_of_line(draft, loop);
    g_autofree char *margin = g_strndup(source_at(draft, line_start(draft, first)), (gsize)indentation(draft, first));
    g_autofree char *new_line = g_strconcat("\n", margin, NULL);
    if (starts_line(draft, loop))
        insert_lines(draft, heading, line_start(draft, heading), draft->before, margin, "\n");
    else
        insert_lines(draft, first, loop->first->start, draft->before, "", new_line);
    if (end != SC_UNKNOWN)
        insert_lines(draft, loop->last->line, end, draft->after, new_line, "");
    else
        insert_lines(draft, loop->last->line, loop->last->end, draft->after, " ", new_line);
    g_ptr_array_extend_and_steal(edits, draft->edits);
    draft->edits = sc_records_new();
    return true;
}
