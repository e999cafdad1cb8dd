/* What a tree was asked, and what it answered. Work that sees the disk only through the tree would come out the same
 * wherever the journal still holds. tree.c writes it. */
#pragma once

#include "base/files/tree.h"

typedef enum {
    SC_QUERY_CONTENT = 'c',
    SC_QUERY_READ_ERROR = 'e',
    SC_QUERY_HAS_FILE = 'h',
    SC_QUERY_FILES_BELOW = 'l',
    SC_QUERY_NAMES = 'n',
    SC_QUERY_REAL_PATH = 'r',
    SC_QUERY_SPELLING = 's',
} ScTreeQuery;

typedef struct ScJournal ScJournal;

/* From now until it is closed, the journal has all that `tree` is asked. A tree has one at a time, and no other
 * thread may be using the tree when that is opened or closed. */
ScJournal *sc_journal_open(ScTree *tree);
void sc_journal_close(ScJournal *journal);

/* Leaves out a file's content, for a caller that compares it in another way. */
void sc_journal_omit_content(ScJournal *journal, const char *path);

/* NULL if one question had two answers, as the disk changed meanwhile. */
GBytes *sc_journal_bytes(const ScJournal *journal);

/* Asks `tree` again, on up to `threads` threads. Answers are compared whole: no date or digest is trusted. */
bool sc_journal_holds(GBytes *bytes, ScTree *tree, guint threads);

/* For tree.c. They take a NULL journal, and are safe from several threads. */
void sc_tree_set_journal(ScTree *tree, ScJournal *journal);
void sc_journal_note(ScJournal *journal, ScTreeQuery query, const char *path, GBytes *answer);
void sc_journal_note_text(ScJournal *journal, ScTreeQuery query, const char *path, const char *answer);
void sc_journal_note_texts(ScJournal *journal, ScTreeQuery query, const char *path, const GPtrArray *answer);
