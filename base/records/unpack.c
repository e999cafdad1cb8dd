/* Reads the packed form, which may be damaged. */
#include "base/records/pack.h"
#include "base/records/share.h"

typedef struct {
    const char *at;
    size_t left;
    bool damaged;
    GBytes *lender; /* what is read, if the records are to be frozen; they then share these empty lists */
    GPtrArray *no_texts;
    GPtrArray *no_records;
    ScFigures *no_figures;
} Reader;

static const char *take(Reader *reader, size_t size)
{
    reader->damaged |= size > reader->left;
    if (reader->damaged)
        return NULL;
    reader->at += size;
    reader->left -= size;
    return reader->at - size;
}

static void take_into(Reader *reader, void *target, size_t size)
{
    const char *data = take(reader, size);
    if (data)
        memcpy(target, data, size);
}

static size_t take_count(Reader *reader)
{
    const char *small = take(reader, 1);
    uint32_t count = small ? (uint8_t)*small : 0;
    if (count == UINT8_MAX)
        take_into(reader, &count, sizeof count);
    return reader->damaged ? 0 : count;
}

static const char *take_text(Reader *reader)
{
    const size_t size = take_count(reader);
    const char *text = size ? take(reader, size) : NULL;
    reader->damaged |= text && text[size - 1] != '\0';
    return reader->damaged ? NULL : text;
}

/* Interning takes a lock and a hash lookup, and a warm sweep meets the same few names a million times. */
static const char *intern(const char *name)
{
    static _Thread_local const char *recent[64];
    if (!name)
        return NULL;
    const char **slot = &recent[g_str_hash(name) % G_N_ELEMENTS(recent)];
    if (!*slot || strcmp(*slot, name) != 0)
        *slot = g_intern_string(name);
    return *slot;
}

/* Of a list, whose every item takes a byte at least. */
static guint take_length(Reader *reader)
{
    const size_t count = take_count(reader);
    reader->damaged |= count > reader->left;
    return reader->damaged ? 0 : (guint)count;
}

static GPtrArray *list_for(const Reader *reader, guint length, GDestroyNotify free_item, GPtrArray **empty)
{
    if (length > 0 || !reader->lender)
        return g_ptr_array_new_full(length, free_item);
    if (!*empty)
        *empty = g_ptr_array_new_with_free_func(free_item);
    return g_ptr_array_ref(*empty);
}

static ScFigures *take_figures(Reader *reader)
{
    const guint count = take_length(reader);
    if (count == 0 && reader->lender) {
        reader->no_figures = reader->no_figures ? reader->no_figures : sc_figures_new();
        return g_array_ref(reader->no_figures);
    }
    ScFigures *figures = g_array_set_size(sc_figures_new(), count);
    for (guint i = 0; i < count; i++) {
        ScFigure *figure = &g_array_index(figures, ScFigure, i);
        figure->name = intern(take_text(reader));
        figure->word = intern(take_text(reader));
        take_into(reader, &figure->value, sizeof(double));
        reader->damaged |= !figure->name;
    }
    return figures;
}

static GArray *take_reals(Reader *reader)
{
    const guint count = take_length(reader);
    const char *data = take(reader, count * sizeof(double));
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(double)), data, data ? count : 0);
}

static GPtrArray *take_texts(Reader *reader)
{
    const guint count = take_length(reader);
    GPtrArray *texts = list_for(reader, count, g_free, &reader->no_texts);
    while (texts->len < count && !reader->damaged)
        g_ptr_array_add(texts, g_strdup(take_text(reader)));
    return texts;
}

static void take_bytes(Reader *reader, GBytes **member)
{
    const size_t size = take_count(reader);
    const char *data = size ? take(reader, size - 1) : NULL;
    if (data)
        *member = g_string_free_to_bytes(g_string_new_len(data, (gssize)size - 1));
}

static void *take_record(Reader *reader, const ScRecordType *type);

static void *take_member_record(Reader *reader, const ScField *field, void **last)
{
    const size_t kind = take_count(reader);
    if (kind == OWN_RECORD)
        return *last = take_record(reader, field->type);
    reader->damaged |= kind != NO_RECORD && (kind != SAME_RECORD || !*last || sc_record_type(*last) != field->type);
    return kind == SAME_RECORD && !reader->damaged ? sc_ref(*last) : NULL;
}

static GPtrArray *take_records(Reader *reader, const ScRecordType *type)
{
    const guint count = take_length(reader);
    GPtrArray *records = list_for(reader, count, sc_unref, &reader->no_records);
    while (records->len < count && !reader->damaged)
        g_ptr_array_add(records, take_record(reader, type));
    return records;
}

static void take_field(Reader *reader, void *record, const ScField *field, void **last)
{
    switch (field->kind) {
    case SC_FIELD_TEXT: {
        const char *text = take_text(reader);
        SC_MEMBER(char *, record, field) = reader->lender ? (char *)text : g_strdup(text);
        break;
    }
    case SC_FIELD_BYTES:
        take_bytes(reader, &SC_MEMBER(GBytes *, record, field));
        break;
    case SC_FIELD_TEXTS:
        SC_MEMBER(GPtrArray *, record, field) = take_texts(reader);
        break;
    case SC_FIELD_REALS:
        SC_MEMBER(GArray *, record, field) = take_reals(reader);
        break;
    case SC_FIELD_FIGURES:
        SC_MEMBER(ScFigures *, record, field) = take_figures(reader);
        break;
    case SC_FIELD_RECORD:
        SC_MEMBER(void *, record, field) = take_member_record(reader, field, last);
        break;
    case SC_FIELD_RECORDS:
    case SC_FIELD_MAP:
        SC_MEMBER(GPtrArray *, record, field) = take_records(reader, field->type);
        break;
    default:
        take_into(reader, &SC_MEMBER(char, record, field), scalar_size(field->kind));
        if (field->kind == SC_FIELD_ENUM)
            reader->damaged |= SC_MEMBER(unsigned, record, field) >= g_strv_length((char **)field->words);
    }
}

static void *take_record(Reader *reader, const ScRecordType *type)
{
    void *record = sc_record_allocate(type, reader->lender);
    void *last = NULL;
    SC_FOR_FIELDS (field, type)
        take_field(reader, record, field, &last);
    return record;
}

static void *take_all(Reader reader, const ScRecordType *type)
{
    void *record = take_record(&reader, type);
    if (reader.damaged || reader.left > 0)
        g_clear_pointer(&record, sc_unref);
    g_clear_pointer(&reader.no_texts, g_ptr_array_unref);
    g_clear_pointer(&reader.no_records, g_ptr_array_unref);
    g_clear_pointer(&reader.no_figures, g_array_unref);
    return record;
}

void *sc_unpack(const ScRecordType *type, const void *data, size_t length)
{
    return take_all((Reader){.at = data, .left = length}, type);
}

void *sc_unpack_frozen(const ScRecordType *type, GBytes *packed)
{
    return take_all((Reader){g_bytes_get_data(packed, NULL), g_bytes_get_size(packed), .lender = packed}, type);
}
