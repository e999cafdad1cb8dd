/* Writes the packed form, and digests it. */
#include "base/records/pack.h"

enum { ROOM_BYTES = 1024 };

/* Most fields take a few bytes, so the array is grown ahead of them, and cut back to `length` at the end. */
typedef struct {
    GByteArray *bytes;
    guint length;
} Writer;

static inline void put(Writer *out, const void *data, size_t size)
{
    if (size > out->bytes->len - out->length)
        g_byte_array_set_size(out->bytes, out->length + (guint)size + ROOM_BYTES);
    if (size > 0)
        memcpy(out->bytes->data + out->length, data, size);
    out->length += (guint)size;
}

static void put_record(Writer *out, const ScRecordType *type, const void *fields);

/* Counts are nearly always small, so one byte holds those below 255. */
static void put_count(Writer *out, size_t count)
{
    const uint8_t small = (uint8_t)MIN(count, UINT8_MAX);
    const uint32_t large = (uint32_t)count;
    put(out, &small, sizeof small);
    if (small == UINT8_MAX)
        put(out, &large, sizeof large);
}

/* With its NUL, so that a length of 0 can stand for NULL. */
static void put_text(Writer *out, const char *text)
{
    const size_t size = text ? strlen(text) + 1 : 0;
    put_count(out, size);
    put(out, text, size);
}

/* Where the last member that is a record was packed. */
typedef struct {
    const ScField *field;
    guint start;
    guint length;
} Packed;

/* A shader with no branch has three equal paths. They are packed once, and share one record when they are read. */
static void put_member_record(Writer *out, const void *record, const ScField *field, Packed *last)
{
    const void *member = SC_MEMBER(void *, record, field);
    put_count(out, member ? OWN_RECORD : NO_RECORD);
    if (!member)
        return;
    const guint start = out->length;
    put_record(out, sc_record_type(member), member);
    const guint length = out->length - start;
    if (last->field && last->field->type == field->type && last->length == length &&
        memcmp(out->bytes->data + last->start, out->bytes->data + start, length) == 0) {
        out->length = start;
        out->bytes->data[start - 1] = SAME_RECORD;
    } else {
        *last = (Packed){field, start, length};
    }
}

static void put_field(Writer *out, const void *record, const ScField *field, Packed *last)
{
    switch (field->kind) {
    case SC_FIELD_TEXT:
        put_text(out, SC_MEMBER(char *, record, field));
        break;
    case SC_FIELD_BYTES: {
        GBytes *bytes = SC_MEMBER(GBytes *, record, field);
        put_count(out, bytes ? g_bytes_get_size(bytes) + 1 : 0);
        if (bytes)
            put(out, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
        break;
    }
    case SC_FIELD_TEXTS:
        put_count(out, SC_MEMBER(GPtrArray *, record, field)->len);
        SC_EACH (const char, text, SC_MEMBER(GPtrArray *, record, field))
            put_text(out, text);
        break;
    case SC_FIELD_REALS: {
        const GArray *reals = SC_MEMBER(GArray *, record, field);
        put_count(out, reals->len);
        put(out, reals->data, reals->len * sizeof(double));
        break;
    }
    case SC_FIELD_FIGURES: {
        const ScFigures *figures = SC_MEMBER(ScFigures *, record, field);
        put_count(out, figures->len);
        for (guint i = 0; i < figures->len; i++) {
            put_text(out, sc_figure_at(figures, i)->name);
            put_text(out, sc_figure_at(figures, i)->word);
            put(out, &sc_figure_at(figures, i)->value, sizeof(double));
        }
        break;
    }
    case SC_FIELD_RECORD:
        put_member_record(out, record, field, last);
        break;
    case SC_FIELD_RECORDS:
    case SC_FIELD_MAP:
        put_count(out, SC_MEMBER(GPtrArray *, record, field)->len);
        SC_EACH (const void, item, SC_MEMBER(GPtrArray *, record, field))
            put_record(out, sc_record_type(item), item);
        break;
    default:
        put(out, &SC_MEMBER(char, record, field), scalar_size(field->kind));
    }
}

static void put_record(Writer *out, const ScRecordType *type, const void *fields)
{
    Packed last = {0};
    SC_FOR_FIELDS (field, type)
        put_field(out, fields, field, &last);
}

void sc_pack_as(const ScRecordType *type, const void *fields, GByteArray *out)
{
    Writer writer = {out, out->len};
    put_record(&writer, type, fields);
    g_byte_array_set_size(out, writer.length);
}

void sc_pack(const void *record, GByteArray *out)
{
    sc_pack_as(sc_record_type(record), record, out);
}

GBytes *sc_pack_bytes(const void *record)
{
    g_autoptr(GByteArray) packed = g_byte_array_new();
    sc_pack(record, packed);
    return g_bytes_new(packed->data, packed->len);
}

static uint64_t mixed(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 32;
}

/* Four words at a time, in lanes that do not wait for each other. */
uint64_t sc_packed_hash(GBytes *packed)
{
    size_t size = 0;
    const char *data = g_bytes_get_data(packed, &size);
    uint64_t lanes[4] = {size}, words[4];
    size_t at = 0;
    for (; size - at >= sizeof words; at += sizeof words) {
        memcpy(words, data + at, sizeof words);
        for (size_t i = 0; i < G_N_ELEMENTS(lanes); i++)
            lanes[i] = mixed(lanes[i], words[i]);
    }
    memset(words, 0, sizeof words);
    if (at < size)
        memcpy(words, data + at, size - at);
    uint64_t hash = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(lanes); i++)
        hash = mixed(hash, mixed(lanes[i], words[i]));
    return hash;
}

char *sc_digest_as(const ScRecordType *type, const void *fields)
{
    g_autoptr(GByteArray) packed = g_byte_array_new();
    sc_pack_as(type, fields, packed);
    return g_compute_checksum_for_data(G_CHECKSUM_SHA256, packed->data, packed->len);
}

char *sc_digest(const void *record)
{
    return sc_digest_as(sc_record_type(record), record);
}
