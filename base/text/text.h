/* What every layer shares: errors, messages, and lists of strings. */
#pragma once

#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* An unknown integer figure. An unknown real is NAN. Neither is ever shown as 0. */
#define SC_UNKNOWN (-1)

#define SC_MIB ((size_t)1024 * 1024)

/* Walks a GPtrArray: SC_EACH (const ScResult, result, results->results) { ... }. `break` and `continue` work. */
#define SC_EACH(Type, item, array)                                                                                     \
    for (Type *item = NULL, **item##_at = (Type **)(array)->pdata,                                                     \
              **item##_end = item##_at ? item##_at + (array)->len : NULL;                                              \
         item##_at != item##_end && (item = *item##_at, true); item##_at++)

#define SC_ERROR (sc_error_quark())
GQuark sc_error_quark(void);

/* Sets a message for the user (where, what, and what to do) and returns false. */
bool sc_fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A control character, or one that sets the direction of the text round it. */
bool sc_is_control(gunichar c);

/* Text that cannot drive a terminal or a CI log: controls other than line breaks and tabs, and the start of a workflow
 * command, are written as escapes. */
char *sc_printable(const char *raw);

/* One line of progress or diagnosis on stderr. */
void sc_note(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* `; did you mean "x"?` for the nearest of the NULL-terminated `known`, else `; expected one of ...`. */
char *sc_suggest(const char *word, const char *const *known);

/* The index of `word` in the NULL-terminated `words`, whatever its case, or -1. */
int sc_word_index(const char *word, const char *const *words);

/* 1 for true, yes and on; 0 for false, no and off; whatever their case. Else -1. */
int sc_truth_of_word(const char *word);

/* Case is ignored, and a space equals a hyphen. */
bool sc_names_equal(const char *a, const char *b);

/* "s" unless `count` is 1. */
const char *sc_plural(size_t count);

/* Replaces the owned string in `slot` with a copy of `text`. */
void sc_set_text(char **slot, const char *text);

/* Lists of owned strings. sc_texts_add() copies, and leaves out a string that the list already has. */
GPtrArray *sc_texts_new(void);
void sc_texts_add(GPtrArray *texts, const char *text);
void sc_texts_add_all(GPtrArray *texts, const GPtrArray *others); /* in linear time */
bool sc_texts_has(const GPtrArray *texts, const char *text);
void sc_texts_sort(GPtrArray *texts);
void sc_texts_make_set(GPtrArray *texts); /* sorts, and drops the repeats */
bool sc_texts_set_has(const GPtrArray *sorted, const char *text);
char *sc_texts_join(const GPtrArray *texts, const char *separator);

/* Appends a space and `word`, quoted for a shell if it needs that. */
void sc_shell_append(GString *command, const char *word);

/* Adds a sentence to `notices`, unless it is there. */
void sc_notice(GPtrArray *notices, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* "a, b, c and 4 more". */
char *sc_name_some(const GPtrArray *names);

/* A set of owned strings, and a map between them. */
GHashTable *sc_name_set_new(void);
GHashTable *sc_name_map_new(void);

/* A map from owned strings to lists, which borrow their items. sc_list_under() takes over `key`. */
GHashTable *sc_lists_new(void);
void sc_list_under(GHashTable *lists, char *key, void *item);

/* -1, 0 or 1, for comparison functions. */
#define SC_ORDER(a, b) (((a) > (b)) - ((a) < (b)))
