/* The tokens that the compiler saw, each tied to the place where the author wrote it.
 *
 * They come from the preprocessed text, so inactive branches are gone and macros are expanded. A rewrite may cut the
 * source only between tokens whose places are known. */
#pragma once

#include "shadercost/base.h"

typedef enum { SC_TOKEN_END, SC_TOKEN_WORD, SC_TOKEN_NUMBER, SC_TOKEN_STRING, SC_TOKEN_MARK } ScTokenKind;

typedef struct {
    ScTokenKind kind;
    const char *text; /* not NUL-terminated */
    int length;
    int line;
    /* Byte offsets in the source, or SC_UNKNOWN. Of a macro's tokens, the first has a start and the last an end. */
    int start;
    int end;
    bool is_written;    /* it stands in the source as it is */
    bool follows_macro; /* even one that expands to nothing */
    bool is_unsettled;  /* from a macro with several definitions, so other permutations may read something else */
} ScToken;

typedef struct {
    const char *source;
    GArray *list;        /* ScToken, ending in one of kind END */
    GArray *line_starts; /* int: line N starts at entry N - 1, and the last entry is the end of the source */
    GArray *directives;  /* int: the lines that hold one, in order */
} ScTokens;

/* Both texts must outlive the result. */
ScTokens *sc_tokens_new(const char *source, const char *preprocessed);
void sc_tokens_free(ScTokens *tokens);

bool sc_token_is(const ScToken *token, const char *text);

/* `words` are separated by single spaces. */
bool sc_token_in(const ScToken *token, const char *words);

/* For tables whose keys are tokens, compared by their text. */
guint sc_token_hash(const void *token);
gboolean sc_token_equal(const void *a, const void *b);

int sc_tokens_line_start(const ScTokens *tokens, int line);
bool sc_tokens_have_directive(const ScTokens *tokens, int first_line, int last_line);
