/* The life of a record: making, copying and freeing it. */
#include "base/records/field.h"
#include "base/records/share.h"

#include <stdatomic.h>

typedef enum { OWN_TEXTS, SHARED_TEXTS, LENT_TEXTS } TextOwner;

/* The header that is allocated in front of each record. */
typedef struct {
    const ScRecordType *type;
    union {
        GHashTable *places;
        GBytes *lender; /* with LENT_TEXTS */
    };
    atomic_int references;
    TextOwner texts;
} Header;

SC_DEFINE_RECORD(ScEntry, SC_TEXT(ScEntry, name, SC_PLAIN), SC_TEXTS(ScEntry, values, SC_PLAIN));

static Header *header_of(const void *record)
{
    return (Header *)record - 1;
}

static GHashTable *places_of(const void *record)
{
    return header_of(record)->texts == LENT_TEXTS ? NULL : header_of(record)->places;
}

const ScRecordType *sc_record_type(const void *record)
{
    return header_of(record)->type;
}

GPtrArray *sc_records_new(void)
{
    return g_ptr_array_new_with_free_func(sc_unref);
}

void *sc_record_allocate(const ScRecordType *type, GBytes *lender)
{
    /* calloc() passes over the allocator's quick per-thread lists. */
    Header *header = g_malloc(sizeof(Header) + type->size);
    header->type = type;
    header->lender = lender ? g_bytes_ref(lender) : NULL;
    header->texts = lender ? LENT_TEXTS : OWN_TEXTS;
    atomic_init(&header->references, 1);
    memset(header + 1, 0, type->size);
    return header + 1;
}

void *sc_record_new(const ScRecordType *type)
{
    void *record = sc_record_allocate(type, NULL);
    SC_FOR_FIELDS (field, type) {
        switch (field->kind) {
        case SC_FIELD_INT:
            SC_MEMBER(int, record, field) = SC_UNKNOWN;
            break;
        case SC_FIELD_REAL:
            SC_MEMBER(double, record, field) = NAN;
            break;
        case SC_FIELD_TEXTS:
            SC_MEMBER(GPtrArray *, record, field) = sc_texts_new();
            break;
        case SC_FIELD_REALS:
            SC_MEMBER(GArray *, record, field) = g_array_new(FALSE, FALSE, sizeof(double));
            break;
        case SC_FIELD_FIGURES:
            SC_MEMBER(ScFigures *, record, field) = sc_figures_new();
            break;
        case SC_FIELD_RECORDS:
        case SC_FIELD_MAP:
            SC_MEMBER(GPtrArray *, record, field) = sc_records_new();
            break;
        default:
            break;
        }
    }
    return record;
}

void *sc_ref(const void *record)
{
    if (record)
        header_of(record)->references++;
    return (void *)record;
}

void *sc_share_texts(void *record)
{
    if (header_of(record)->texts != OWN_TEXTS)
        return record;
    SC_FOR_FIELDS (field, sc_record_type(record)) {
        if (field->kind != SC_FIELD_TEXT)
            continue;
        g_autofree char *own = SC_MEMBER(char *, record, field);
        SC_MEMBER(char *, record, field) = own ? g_ref_string_new_intern(own) : NULL;
    }
    header_of(record)->texts = SHARED_TEXTS;
    return record;
}

static void free_text(char *text, TextOwner owner)
{
    if (text && owner == OWN_TEXTS)
        g_free(text);
    else if (text && owner == SHARED_TEXTS)
        g_ref_string_release(text);
}

void sc_unref(void *record)
{
    if (!record || --header_of(record)->references > 0)
        return;
    Header *header = header_of(record);
    SC_FOR_FIELDS (field, sc_record_type(record)) {
        switch (field->kind) {
        case SC_FIELD_TEXT:
            free_text(SC_MEMBER(char *, record, field), header->texts);
            break;
        case SC_FIELD_BYTES:
            g_bytes_unref(SC_MEMBER(GBytes *, record, field));
            break;
        case SC_FIELD_REALS:
        case SC_FIELD_FIGURES:
            g_array_unref(SC_MEMBER(GArray *, record, field));
            break;
        case SC_FIELD_RECORD:
            sc_unref(SC_MEMBER(void *, record, field));
            break;
        case SC_FIELD_TEXTS:
        case SC_FIELD_RECORDS:
        case SC_FIELD_MAP:
            g_ptr_array_unref(SC_MEMBER(GPtrArray *, record, field));
            break;
        default:
            break;
        }
    }
    if (header->texts == LENT_TEXTS)
        g_bytes_unref(header->lender);
    else if (header->places)
        g_hash_table_unref(header->places);
    g_free(header);
}

static void *copy_text(const void *text, G_GNUC_UNUSED void *unused)
{
    return g_strdup(text);
}

static void *share_record(const void *record, G_GNUC_UNUSED void *unused)
{
    return sc_ref(record);
}

static void *clone_record(const void *record, bool shares_lists)
{
    const ScRecordType *type = sc_record_type(record);
    void *copy = memcpy(sc_record_allocate(type, NULL), record, type->size);
    if (places_of(record))
        header_of(copy)->places = g_hash_table_ref(places_of(record));
    SC_FOR_FIELDS (field, type) {
        void **member = &SC_MEMBER(void *, copy, field);
        switch (field->kind) {
        case SC_FIELD_TEXT:
            *member = g_strdup(*member);
            break;
        case SC_FIELD_BYTES:
            *member = *member ? g_bytes_ref(*member) : NULL;
            break;
        case SC_FIELD_REALS:
        case SC_FIELD_FIGURES: {
            GArray *from = *member;
            *member = shares_lists ? g_array_ref(from)
                                   : g_array_append_vals(g_array_new(FALSE, FALSE, g_array_get_element_size(from)),
                                                         from->data, from->len);
            break;
        }
        case SC_FIELD_RECORD:
            sc_ref(*member);
            break;
        case SC_FIELD_TEXTS:
            *member = shares_lists ? g_ptr_array_ref(*member) : g_ptr_array_copy(*member, copy_text, NULL);
            break;
        case SC_FIELD_RECORDS:
        case SC_FIELD_MAP:
            *member = shares_lists ? g_ptr_array_ref(*member) : g_ptr_array_copy(*member, share_record, NULL);
            break;
        default:
            break;
        }
    }
    return copy;
}

void *sc_clone(const void *record)
{
    return clone_record(record, false);
}

void *sc_clone_sharing_lists(const void *record)
{
    return clone_record(record, true);
}

const char *sc_place(const void *record, const char *key)
{
    GHashTable *places = places_of(record);
    const char *place = places && key ? g_hash_table_lookup(places, key) : NULL;
    if (places && !place)
        place = g_hash_table_lookup(places, "");
    return place ? place : "command line";
}

void sc_set_place(void *record, const char *key, const char *place)
{
    Header *header = header_of(record);
    if (!header->places)
        header->places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_hash_table_replace(header->places, g_strdup(key ? key : ""), g_strdup(place));
}
