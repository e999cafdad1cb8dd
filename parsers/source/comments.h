/* Which comments can be addressed to a tool. One that went out of use with the code around it cannot. */
#pragma once

#include "base/text/text.h"

typedef struct ScComments ScComments;

/* It borrows the text, and does not read it before the first question. */
ScComments *sc_comments_new(const char *text);
void sc_comments_free(ScComments *comments);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScComments, sc_comments_free)

typedef enum {
    SC_WORD_IN_CODE,
    SC_WORD_DISUSED, /* it is under `#if 0`, or starts a comment that is itself commented out */
    SC_WORD_WITHIN_COMMENT,
    SC_WORD_LEADS_COMMENT, /* it is the first of a comment, or of a line of a block comment */
} ScWordPlace;

/* Of the word that starts at `at`, which points into the text. */
ScWordPlace sc_comments_place(ScComments *comments, const char *at);
