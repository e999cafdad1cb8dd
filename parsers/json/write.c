/* Writes records straight from their field tables. Building a Jansson tree first would take most of a warm sweep's
 * time, and more memory than the results themselves. */
#include "shadercost/json.h"

#include "model/field.h"

static void put_text(GString *out, const char *text)
{
    if (!text) {
        g_string_append(out, "null");
        return;
    }
    /* A file name need not be UTF-8, but JSON must be. */
    g_autofree char *mended = g_utf8_validate(text, -1, NULL) ? NULL : g_utf8_make_valid(text, -1);
    g_string_append_c(out, '"');
    for (const char *at = mended ? mended : text; *at; at++) {
        if (*at == '\n') {
            g_string_append(out, "\\n");
        } else if ((unsigned char)*at < ' ') {
            g_string_append_printf(out, "\\u%04x", (unsigned)*at);
        } else {
            if (*at == '"' || *at == '\\')
                g_string_append_c(out, '\\');
            g_string_append_c(out, *at);
        }
    }
    g_string_append_c(out, '"');
}

static void put_millionths(GString *out, int64_t millionths)
{
    char digits[32];
    char *const end = digits + sizeof digits;
    char *at = end;
    int64_t left = ABS(millionths);
    for (int place = 0; place < 6; place++, left /= 10) {
        if (at != end || left % 10 != 0)
            *--at = (char)('0' + left % 10);
    }
    if (at != end)
        *--at = '.';
    do {
        *--at = (char)('0' + left % 10);
        left /= 10;
    } while (left > 0);
    if (millionths < 0)
        *--at = '-';
    g_string_append_len(out, at, end - at);
}

/* Reading the number back gives the same double, so merged shards equal one sweep. */
static void put_real(GString *out, double value)
{
    char buffer[G_ASCII_DTOSTR_BUF_SIZE];
    if (!isfinite(value))
        g_string_append(out, "null");
    else if (fabs(value) < 1e12 && round(value * 1e6) / 1e6 == value)
        put_millionths(out, llround(value * 1e6));
    else if (g_ascii_strtod(g_ascii_formatd(buffer, sizeof buffer, "%.15g", value), NULL) == value)
        g_string_append(out, buffer);
    else
        g_string_append(out, g_ascii_dtostr(buffer, sizeof buffer, value));
}

static void put_separator(GString *out, guint index, const char *line_break)
{
    if (index > 0)
        g_string_append_c(out, ',');
    if (line_break)
        g_string_append(out, line_break);
    else if (index > 0)
        g_string_append_c(out, ' ');
}

static void put_figures(GString *out, const ScFigures *figures)
{
    g_string_append_c(out, '{');
    for (guint i = 0; i < figures->len; i++) {
        const ScFigure *figure = sc_figure_at(figures, i);
        put_separator(out, i, NULL);
        put_text(out, figure->name);
        g_string_append_len(out, ": ", 2);
        if (!figure->word)
            put_real(out, figure->value);
        else if (isnan(figure->value))
            put_text(out, figure->word);
        else
            g_string_append(out, figure->word);
    }
    g_string_append_c(out, '}');
}

static void put_list(GString *out, const void *record, const ScField *field, const char *line_break)
{
    g_string_append_c(out, '[');
    if (field->kind == SC_FIELD_REALS) {
        const GArray *reals = SC_MEMBER(GArray *, record, field);
        for (guint i = 0; i < reals->len; i++) {
            put_separator(out, i, NULL);
            put_real(out, g_array_index(reals, double, i));
        }
    } else {
        const GPtrArray *items = SC_MEMBER(GPtrArray *, record, field);
        for (guint i = 0; i < items->len; i++) {
            put_separator(out, i, line_break);
            if (field->kind == SC_FIELD_TEXTS)
                put_text(out, items->pdata[i]);
            else
                sc_json_write_compact(items->pdata[i], out);
        }
        if (line_break && items->len > 0)
            g_string_append(out, "\n ");
    }
    g_string_append_c(out, ']');
}

static bool is_unset(const void *record, const ScField *field)
{
    switch (field->kind) {
    case SC_FIELD_BOOL:
        return !SC_MEMBER(bool, record, field);
    case SC_FIELD_FLAG:
    case SC_FIELD_ENUM:
        return SC_MEMBER(unsigned, record, field) == 0;
    case SC_FIELD_INT:
        return SC_MEMBER(int, record, field) == SC_UNKNOWN;
    case SC_FIELD_REAL:
        return isnan(SC_MEMBER(double, record, field));
    case SC_FIELD_REALS:
    case SC_FIELD_FIGURES:
        return SC_MEMBER(GArray *, record, field)->len == 0;
    case SC_FIELD_TEXTS:
    case SC_FIELD_RECORDS:
    case SC_FIELD_MAP:
        return SC_MEMBER(GPtrArray *, record, field)->len == 0;
    default:
        return !SC_MEMBER(void *, record, field);
    }
}

static void put_value(GString *out, const void *record, const ScField *field, const char *line_break)
{
    static const char *const flags[] = {"null", "false", "true"};
    switch (field->kind) {
    case SC_FIELD_BOOL:
        g_string_append(out, flags[1 + SC_MEMBER(bool, record, field)]);
        break;
    case SC_FIELD_FLAG:
        g_string_append(out, flags[SC_MEMBER(ScFlag, record, field)]);
        break;
    case SC_FIELD_INT:
        put_real(out, is_unset(record, field) ? NAN : (double)SC_MEMBER(int, record, field));
        break;
    case SC_FIELD_REAL:
        put_real(out, SC_MEMBER(double, record, field));
        break;
    case SC_FIELD_ENUM: {
        const char *word = field->words[SC_MEMBER(unsigned, record, field)];
        put_text(out, strcmp(word, "unknown") == 0 ? NULL : word);
        break;
    }
    case SC_FIELD_TEXT:
        put_text(out, SC_MEMBER(char *, record, field));
        break;
    case SC_FIELD_FIGURES:
        put_figures(out, SC_MEMBER(ScFigures *, record, field));
        break;
    case SC_FIELD_RECORD:
        if (is_unset(record, field))
            g_string_append(out, "null");
        else
            sc_json_write_compact(SC_MEMBER(void *, record, field), out);
        break;
    default:
        put_list(out, record, field, line_break);
    }
}

static void put_record(GString *out, const void *record, bool spread)
{
    guint count = 0;
    g_string_append_c(out, '{');
    SC_FOR_FIELDS (field, sc_record_type(record)) {
        if ((field->flags & SC_INTERNAL) || ((field->flags & SC_OPTIONAL) && is_unset(record, field)))
            continue;
        put_separator(out, count++, spread ? "\n " : NULL);
        g_string_append_c(out, '"');
        g_string_append(out, field->name);
        g_string_append_len(out, "\": ", 3);
        put_value(out, record, field, spread ? "\n  " : NULL);
    }
    g_string_append(out, spread ? "\n}\n" : "}");
}

void sc_json_write(const void *record, GString *out)
{
    put_record(out, record, true);
}

void sc_json_write_compact(const void *record, GString *out)
{
    put_record(out, record, false);
}

void sc_json_write_text(const char *text, GString *out)
{
    put_text(out, text);
}
