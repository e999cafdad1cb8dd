/* A rewrite in the making: edits that keep the author's comments and layout.
 *
 * A step that would have to cut through a macro spoils the draft, so callers need not check each one. */
#pragma once

#include "rules/rewrite/syntax.h"
#include "shadercost/observation.h"

typedef struct {
    const ScSyntax *syntax;
    GPtrArray *edits; /* ScEdit */
    GString *before;  /* lines to put before the loop, each ending in a line break */
    GString *after;
    GStringChunk *texts;
    bool is_spoilt;
} ScDraft;

ScDraft *sc_draft_new(const ScSyntax *syntax);
void sc_draft_free(ScDraft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScDraft, sc_draft_free)

/* The author's text for the node. The draft owns it. */
const char *sc_draft_quote(ScDraft *draft, const ScNode *node);

/* A name that the source does not use anywhere, made from `stem` and `suffix`. The draft owns it. */
const char *sc_draft_fresh_name(ScDraft *draft, const ScToken *stem, const char *suffix);

void sc_draft_replace(ScDraft *draft, const ScNode *node, const char *text);

/* Leaves of `outer` only its descendant `kept`. */
void sc_draft_keep_only(ScDraft *draft, const ScNode *outer, const ScNode *kept);

/* Takes a statement out, with the comments that belong to it, and adds its lines to `to`. `rewording` may be NULL;
 * otherwise the moved statement has `rewording`'s text for each of its uses of `name`. */
void sc_draft_move(ScDraft *draft, const ScNode *statement, GString *to, const ScName *name, const char *rewording);

/* Puts the waiting lines around `loop`, and hands the edits to `edits`. False if the draft is spoilt. */
bool sc_draft_finish(ScDraft *draft, const ScNode *loop, GPtrArray *edits);
