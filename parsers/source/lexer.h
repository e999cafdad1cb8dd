/* The one reader of GLSL's words. It evaluates nothing, and takes text that need not compile. */
#pragma once

#include "base/text/text.h"

typedef enum {
    SC_TOKEN_END,
    SC_TOKEN_WORD,
    SC_TOKEN_NUMBER,
    SC_TOKEN_STRING,
    SC_TOKEN_MARK,
    SC_TOKEN_DIRECTIVE, /* from the `#` to the end of its line and of that line's continuations */
} ScTokenKind;

typedef struct {
    ScTokenKind kind;
    const char *text; /* not NUL-terminated; "" at the end */
    int length;
    int line; /* G_MAXINT at the end */

    /* Where the author wrote a token of preprocessed text. Only rules/rewrite/tokens.c works that out. */
    int start;          /* byte offsets in the source, or SC_UNKNOWN; of a macro's tokens, the first has a start */
    int end;            /* and the last an end */
    bool is_written;    /* it stands in the source as it is */
    bool follows_macro; /* even one that expands to nothing */
    bool is_unsettled;  /* from a macro with several definitions, so other permutations may read something else */
} ScToken;

/* A place in text that has no comments: see sc_source_blank_comments(). */
typedef struct {
    const char *at;
    int line;
} ScLexer;

ScToken sc_lexer_next(ScLexer *lexer);

/* Moves to the end of the line, and of its continuations, on which `token` starts. */
void sc_lexer_skip_line(ScLexer *lexer, const ScToken *token);

/* A lexer at the word after a directive's `#`. It does not stop at the directive's end. */
ScLexer sc_lexer_within(const ScToken *directive);

/* All the ScToken but directives, and then one of kind END. The directives go to `directives`, unless that is NULL. */
GArray *sc_lex(const char *code, GArray *directives);

bool sc_token_is(const ScToken *token, const char *text);

/* `words` are separated by single spaces. */
bool sc_token_in(const ScToken *token, const char *words);

/* For tables whose keys are tokens, compared by their text. */
guint sc_token_hash(const void *token);
gboolean sc_token_equal(const void *a, const void *b);

bool sc_is_word_character(char c);

/* The length of the identifier that `text` starts with. */
size_t sc_identifier_length(const char *text);

/* The first place where `word` stands as a whole identifier, or NULL. */
const char *sc_find_word(const char *text, const char *word);

/* The start of the first comment in GLSL or C text, or NULL. Sets `end` to just past it. */
const char *sc_find_comment(const char *text, const char **end);

/* A copy of GLSL or C text with comments turned to spaces. Every other byte keeps its offset. */
char *sc_source_blank_comments(const char *text);
