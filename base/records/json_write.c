/* Writes records straight from their field tables. Building a Jansson tree first would take most of a warm sweep's
 * time, and more memory than the results themselves. */
#include "base/records/json.h"

#include "base/files/files.h"
#include "base/records/field.h"
#include "base/records/json_lines.h"

/* Most of what is written is a few bytes long, and g_string_append_len() takes longer to call than to copy them. So
 * this gives room for `length` more, and end_at() says how much of it was used. */
static inline char *room_for(GString *out, size_t length)
{
    const size_t used = out->len;
    if (used + length >= out->allocated_len)
        g_string_set_size(out, used + length);
    return out->str + used;
}

static inline void end_at(GString *out, char *end)
{
    out->len = (size_t)(end - out->str);
    *end = '\0';
}

static inline void put(GString *out, const char *bytes, size_t length)
{
    char *at = room_for(out, length);
    memcpy(at, bytes, length);
    end_at(out, at + length);
}

static inline void put_word(GString *out, const char *word)
{
    put(out, word, strlen(word));
}

/* Returns what follows the character. A file name need not be UTF-8, but JSON must be. */
static const char *put_special(GString *out, const char *at)
{
    static const char hex_digits[] = "0123456789abcdef";
    const bool is_ascii = (unsigned char)*at < 0x80;
    if (!is_ascii && g_unichar_validate(g_utf8_get_char_validated(at, -1))) {
        if (sc_is_control(g_utf8_get_char(at)))
            g_string_append_printf(out, "\\u%04x", g_utf8_get_char(at));
        else
            put(out, at, (size_t)(g_utf8_next_char(at) - at));
        return g_utf8_next_char(at);
    }
    if (*at == '\n' || *at == '"' || *at == '\\')
        put(out, (const char[]){'\\', (char)(*at == '\n' ? 'n' : *at)}, 2);
    else if (is_ascii)
        put(out, (const char[]){'\\', 'u', '0', '0', hex_digits[*at / 16], hex_digits[*at % 16]}, 6);
    else
        put_word(out, "\\ufffd");
    return at + 1;
}

/* Whether none of the eight bytes is a control, a quote, a backslash or outside ASCII. */
static bool are_plain(const char *bytes)
{
    const uint64_t ones = 0x0101010101010101U;
    uint64_t word = 0;
    memcpy(&word, bytes, sizeof word);
    const uint64_t borrows = (word - ' ' * ones) | ((word ^ '"' * ones) - ones) | ((word ^ '\\' * ones) - ones);
    return ((word | borrows) & 0x80 * ones) == 0;
}

static void put_text(GString *out, const char *text)
{
    if (!text) {
        put_word(out, "null");
        return;
    }
    const char *const end = text + strlen(text);
    char *at = room_for(out, (size_t)(end - text) + 2);
    *at++ = '"';
    for (;;) {
        for (; end - text >= 8 && are_plain(text); text += 8, at += 8)
            memcpy(at, text, 8);
        while ((signed char)*text >= ' ' && *text != '"' && *text != '\\')
            *at++ = *text++;
        if (text == end)
            break;
        end_at(out, at);
        text = put_special(out, text);
        at = room_for(out, (size_t)(end - text) + 1);
    }
    *at++ = '"';
    end_at(out, at);
}

static void put_millionths(GString *out, int64_t millionths)
{
    char *at = room_for(out, sizeof "-1000000000000.000000");
    if (millionths < 0)
        *at++ = '-';
    const uint64_t whole = (uint64_t)ABS(millionths) / 1000000;
    for (uint64_t left = whole; left >= 10; left /= 10)
        at++;
    char *digit = ++at;
    for (uint64_t left = whole; digit == at || left > 0; left /= 10)
        *--digit = (char)('0' + left % 10);
    unsigned fraction = (unsigned)((uint64_t)ABS(millionths) % 1000000);
    if (fraction > 0)
        *at++ = '.';
    for (; fraction > 0; fraction = fraction % 100000 * 10)
        *at++ = (char)('0' + fraction / 100000);
    end_at(out, at);
}

/* Reading the number back gives the same double, so merged shards equal one sweep. */
static void put_long_real(GString *out, double value)
{
    char buffer[G_ASCII_DTOSTR_BUF_SIZE];
    const bool is_enough = g_ascii_strtod(g_ascii_formatd(buffer, sizeof buffer, "%.15g", value), NULL) == value;
    put_word(out, is_enough ? buffer : g_ascii_dtostr(buffer, sizeof buffer, value));
}

static void put_real(GString *out, double value)
{
    const int64_t millionths = fabs(value) < 1e12 ? (int64_t)(value * 1e6 + (value < 0 ? -0.5 : 0.5)) : 0;
    if (!isfinite(value))
        put_word(out, "null");
    else if ((double)millionths / 1e6 == value)
        put_millionths(out, millionths);
    else
        put_long_real(out, value);
}

static inline void put_separator(GString *out, guint index, const char *line_break)
{
    if (index > 0)
        put_word(out, ",");
    if (line_break)
        put_word(out, line_break);
    else if (index > 0)
        put_word(out, " ");
}

static void put_figures(GString *out, const ScFigures *figures)
{
    put_word(out, "{");
    for (guint i = 0; i < figures->len; i++) {
        const ScFigure *figure = &g_array_index(figures, ScFigure, i);
        put_separator(out, i, NULL);
        put_text(out, figure->name);
        put_word(out, ": ");
        if (!figure->word)
            put_real(out, figure->value);
        else if (isnan(figure->value))
            put_text(out, figure->word);
        else
            put_word(out, figure->word);
    }
    put_word(out, "}");
}

static void drain(GString *out, FILE *stream)
{
    sc_produce_string(out, stream);
    g_string_truncate(out, 0);
}

static void put_items(GString *out, const GPtrArray *items, ScFieldKind kind, const char *line_break)
{
    for (guint i = 0; i < items->len; i++) {
        put_separator(out, i, line_break);
        if (kind == SC_FIELD_TEXTS)
            put_text(out, items->pdata[i]);
        else
            sc_json_write_compact(items->pdata[i], out);
    }
}

static void put_list(GString *out, const void *record, const ScField *field, const char *line_break, FILE *stream)
{
    put_word(out, "[");
    if (field->kind == SC_FIELD_REALS) {
        const GArray *reals = SC_MEMBER(GArray *, record, field);
        for (guint i = 0; i < reals->len; i++) {
            put_separator(out, i, NULL);
            put_real(out, g_array_index(reals, double, i));
        }
    } else {
        const GPtrArray *items = SC_MEMBER(GPtrArray *, record, field);
        if (stream && field->kind != SC_FIELD_TEXTS) {
            drain(out, stream);
            sc_json_produce_lines(items, line_break, stream);
        } else {
            put_items(out, items, field->kind, line_break);
        }
        if (line_break && items->len > 0)
            put_word(out, "\n ");
    }
    put_word(out, "]");
}

static inline bool is_unset(const void *record, const ScField *field)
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

static void put_value(GString *out, const void *record, const ScField *field, const char *line_break, FILE *stream)
{
    static const char *const flags[] = {"null", "false", "true"};
    switch (field->kind) {
    case SC_FIELD_BOOL:
        put_word(out, flags[1 + SC_MEMBER(bool, record, field)]);
        break;
    case SC_FIELD_FLAG:
        put_word(out, flags[SC_MEMBER(ScFlag, record, field)]);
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
            put_word(out, "null");
        else
            sc_json_write_compact(SC_MEMBER(void *, record, field), out);
        break;
    default:
        put_list(out, record, field, line_break, stream);
    }
}

static void put_record(GString *out, const void *record, bool spread, FILE *stream)
{
    guint count = 0;
    put_word(out, "{");
    SC_FOR_FIELDS (field, sc_record_type(record)) {
        if ((field->flags & SC_INTERNAL) || ((field->flags & SC_OPTIONAL) && is_unset(record, field)))
            continue;
        put_separator(out, count++, spread ? "\n " : NULL);
        put_word(out, "\"");
        put(out, field->name, field->name_length);
        put_word(out, "\": ");
        put_value(out, record, field, spread ? "\n  " : NULL, stream);
    }
    put_word(out, spread ? "\n}\n" : "}");
}

void sc_json_write(const void *record, GString *out)
{
    put_record(out, record, true, NULL);
}

void sc_json_produce(const void *record, FILE *stream)
{
    g_autoptr(GString) out = g_string_new(NULL);
    put_record(out, record, true, stream);
    drain(out, stream);
}

void sc_json_write_compact(const void *record, GString *out)
{
    put_record(out, record, false, NULL);
}

void sc_json_write_text(const char *text, GString *out)
{
    put_text(out, text);
}

void sc_json_append_dump(GString *out, const char *json)
{
    while (*json) {
        const char *end = json;
        while ((signed char)*end > 0)
            end++;
        put(out, json, (size_t)(end - json));
        json = *end ? put_special(out, end) : end;
    }
}
