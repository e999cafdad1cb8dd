/* Records: plain structs whose fields are described once, in a table.
 *
 * The table drives allocation, copying and freeing, the results file (json.h), config and rule files (yaml.h), and
 * the packed form that the cache and the worker processes use. A member's name is its key in JSON and YAML. */
#pragma once

#include "base/text/text.h"

#include <stddef.h>

/* A yes or no that may be unknown. */
typedef enum { SC_FLAG_UNKNOWN, SC_FLAG_NO, SC_FLAG_YES } ScFlag;

/* A named value. The names are open, so a pipeline or property that a new malioc reports is kept. */
typedef struct {
    const char *name; /* interned */
    double value;     /* NAN if unknown */
    const char *word; /* interned: "true" or "false" (the value is 1 or 0), other text, or NULL for a number */
} ScFigure;

/* A GArray of ScFigure, in the order they were set. */
typedef GArray ScFigures;

ScFigures *sc_figures_new(void);
const ScFigure *sc_figure_at(const ScFigures *figures, guint index);
const ScFigure *sc_figure_find(const ScFigures *figures, const char *name);
double sc_figure(const ScFigures *figures, const char *name); /* NAN if absent */
void sc_figure_set(ScFigures *figures, const char *name, double value);
void sc_figure_set_flag(ScFigures *figures, const char *name, bool value);
void sc_figure_set_word(ScFigures *figures, const char *name, const char *word);

typedef enum {                   /* member type, and its value in a new record */
               SC_FIELD_BOOL,    /* bool: false */
               SC_FIELD_FLAG,    /* ScFlag: unknown */
               SC_FIELD_INT,     /* int: SC_UNKNOWN */
               SC_FIELD_REAL,    /* double: NAN */
               SC_FIELD_ENUM,    /* an enum, written as one of `words`: the first */
               SC_FIELD_TEXT,    /* char *, owned: NULL */
               SC_FIELD_BYTES,   /* GBytes *, packed only: NULL */
               SC_FIELD_TEXTS,   /* GPtrArray of owned strings: empty */
               SC_FIELD_REALS,   /* GArray of double: empty */
               SC_FIELD_FIGURES, /* ScFigures: empty */
               SC_FIELD_RECORD,  /* pointer to a record: NULL */
               SC_FIELD_RECORDS, /* GPtrArray of records: empty */
               SC_FIELD_MAP,     /* GPtrArray of ScEntry, from a YAML mapping whose keys are the user's: empty */
} ScFieldKind;

typedef enum {
    SC_PLAIN = 0,
    SC_OPTIONAL = 1 << 0, /* left out of JSON while it has its first value */
    SC_REQUIRED = 1 << 1, /* readers refuse a record without it */
    SC_INTERNAL = 1 << 2, /* in neither JSON nor YAML */
    SC_POSITIVE = 1 << 3, /* YAML: must be above zero */
    SC_SIGNED = 1 << 4,   /* YAML: a real that may be negative */
} ScFieldFlags;

typedef struct ScRecordType ScRecordType;

typedef struct {
    const char *name;
    size_t name_length;
    ScFieldKind kind;
    size_t offset;
    unsigned flags;
    const ScRecordType *type;
    const char *const *words;
} ScField;

struct ScRecordType {
    size_t size;
    const ScField *fields;
    size_t field_count;
};

/* _Generic makes a table that disagrees with its struct fail to compile. */
#define SC_FIELD(T, m, C, kind, flags, type, words)                                                                    \
    {                                                                                                                  \
#m, sizeof #m - 1, _Generic(((T *)0)->m, C : kind), offsetof(T, m), flags, type, words                         \
    }
#define SC_BOOL(T, m, flags) SC_FIELD(T, m, bool, SC_FIELD_BOOL, flags, NULL, NULL)
#define SC_FLAG(T, m, flags) SC_FIELD(T, m, ScFlag, SC_FIELD_FLAG, flags, NULL, NULL)
#define SC_INT(T, m, flags) SC_FIELD(T, m, int, SC_FIELD_INT, flags, NULL, NULL)
#define SC_REAL(T, m, flags) SC_FIELD(T, m, double, SC_FIELD_REAL, flags, NULL, NULL)
#define SC_ENUM(T, m, words, flags) SC_FIELD(T, m, unsigned, SC_FIELD_ENUM, flags, NULL, words)
#define SC_TEXT(T, m, flags) SC_FIELD(T, m, char *, SC_FIELD_TEXT, flags, NULL, NULL)
#define SC_BYTES(T, m) SC_FIELD(T, m, GBytes *, SC_FIELD_BYTES, SC_INTERNAL, NULL, NULL)
#define SC_TEXTS(T, m, flags) SC_FIELD(T, m, GPtrArray *, SC_FIELD_TEXTS, flags, NULL, NULL)
#define SC_REALS(T, m, flags) SC_FIELD(T, m, GArray *, SC_FIELD_REALS, flags, NULL, NULL)
#define SC_FIGURES(T, m, flags) SC_FIELD(T, m, ScFigures *, SC_FIELD_FIGURES, flags, NULL, NULL)
#define SC_RECORD(T, m, Of, flags) SC_FIELD(T, m, Of *, SC_FIELD_RECORD, flags, &Of##_type, NULL)
#define SC_RECORDS(T, m, Of, flags) SC_FIELD(T, m, GPtrArray *, SC_FIELD_RECORDS, flags, &Of##_type, NULL)
#define SC_MAP(T, m, flags) SC_FIELD(T, m, GPtrArray *, SC_FIELD_MAP, flags, &ScEntry_type, NULL)

/* In a header, after the struct. It makes g_autoptr(T) work. */
#define SC_DECLARE_RECORD(T)                                                                                           \
    extern const ScRecordType T##_type;                                                                                \
    G_DEFINE_AUTOPTR_CLEANUP_FUNC(T, sc_unref)

/* In a source file: the table of T's fields. */
#define SC_DEFINE_RECORD(T, ...)                                                                                       \
    static const ScField T##_fields[] = {__VA_ARGS__};                                                                 \
    const ScRecordType T##_type = {sizeof(T), T##_fields, G_N_ELEMENTS(T##_fields)}

/* Records are reference counted, and the caller owns a new one. */
#define SC_NEW(T) ((T *)sc_record_new(&T##_type))
void *sc_record_new(const ScRecordType *type);
void *sc_ref(const void *record);
void sc_unref(void *record); /* takes NULL */
const ScRecordType *sc_record_type(const void *record);

/* A copy with its own strings and lists. The records inside are shared: clone them too before changing them. */
void *sc_clone(const void *record);

/* For records that are many and repeat their texts: equal texts become one in memory, and must not be changed or
 * replaced afterwards. A clone's may be. Returns the record. */
void *sc_share_texts(void *record);

/* "file:line:column" of the value that `key` had in the YAML that the record came from. With no such key, or NULL,
 * it is the place of the record itself, and "command line" if that came from no file. */
const char *sc_place(const void *record, const char *key);
void sc_set_place(void *record, const char *key, const char *place);

/* An empty list that owns the records put in it. */
GPtrArray *sc_records_new(void);

/* The record as bytes that only this build can read back. Equal records give equal bytes. */
void sc_pack(const void *record, GByteArray *out);
GBytes *sc_pack_bytes(const void *record);
void sc_pack_as(const ScRecordType *type, const void *fields, GByteArray *out); /* of a struct that is no record */

/* Quick, and no defence against malice. */
uint64_t sc_packed_hash(GBytes *packed);

/* NULL if the bytes are damaged. */
void *sc_unpack(const ScRecordType *type, const void *data, size_t length);

/* SHA-256 of the packed record, in hex. */
char *sc_digest(const void *record);

/* The same for the fields that `type` lists, of a struct that need not be a record. */
char *sc_digest_as(const ScRecordType *type, const void *fields);

/* One key of an SC_FIELD_MAP, with its value or list of values. YAML's null is a NULL value. */
typedef struct {
    char *name;
    GPtrArray *values;
} ScEntry;
SC_DECLARE_RECORD(ScEntry)
