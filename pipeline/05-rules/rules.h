/* What the files of the rules stage share, and what the patch stage asks of them. */
#pragma once

#include "pipeline/05-rules/drafts.h"

/* What is worked out once for a file, however many compiler inputs are made from it. */
typedef struct {
    char *path;
    char *real_path;             /* worked out when asked */
    GBytes *bytes;               /* as the file is stored; NULL if it cannot be patched */
    GBytes *written;             /* owns `text`, unless `converted` does */
    const char *text;            /* after any byte-order mark; "" if it cannot be read as text */
    char *converted;             /* owns `text` where its line ends had to change */
    GPtrArray *lines;            /* where each line starts; built when asked */
    GPtrArray *ignores;          /* ScMark */
    GHashTable *ignores_by_rule; /* a rule's id -> those that name it, in order; NULL if there are none at all */
    guint8 *scopes;              /* for each rule, what its `paths` and `exclude` say of this file */
    GHashTable *matches;         /* ScLoadedRule -> its ScMatch list; built when asked */
} ScFileView;

/* files.c */
ScFileView *sc_view(const ScSweep *sweep, const char *path);
void sc_view_free(ScFileView *view);
/* The one name of a file that links give several. It too is relative to the config's folder. */
const char *sc_view_real_path(const ScSweep *sweep, const char *path);
/* The line without its end; an empty one if there is no such line. */
const char *sc_view_line(ScFileView *view, int line, size_t *length);
const GPtrArray *sc_view_matches(ScFileView *view, const ScLoadedRule *rule, GError **error);
bool sc_view_is_excluded(const ScSweep *sweep, ScFileView *view, const ScLoadedRule *rule);
/* Whether the rule's `paths` and `exclude` let it report on `path` as a part of `shader`. */
bool sc_rule_covers(const ScSweep *sweep, const ScLoadedRule *rule, const char *shader, const char *path);
/* Records in `drafts` what the input needs of each of its files. `inspection` is NULL if it was not analysed. */
void sc_record_file_uses(const ScSweep *sweep, const ScCompileInput *input, const ScInspection *inspection,
                         ScDraftSet *drafts);

/* suppress.c: whether a comment silences the rule at this line or, for SC_UNKNOWN, anywhere in the file. */
bool sc_is_silenced(const ScSweep *sweep, const ScLoadedRule *rule, const char *path, int line);
void sc_draft_unused_suppressions(const ScSweep *sweep, const ScCompiled *compiled);

/* apply.c: a draft worded for the worst of the results for which the rule holds, or NULL if it holds for none.
 * `facts` gives what is the same for all of them. */
ScFindingDraft *sc_draft_new(const ScSweep *sweep, const ScLoadedRule *rule, const GPtrArray *results, ScFacts facts);
/* Makes the draft about one line of one shader. */
void sc_draft_place(const ScSweep *sweep, ScFindingDraft *draft, const char *shader, ScLocation place,
                    const char *subject);
bool sc_any_compiled(const GPtrArray *results);
/* Makes a proposal of what an analysis found in the input, unless the rule or a comment leaves it out. */
void sc_propose(const ScSweep *sweep, const ScLoadedRule *rule, const ScCompiled *compiled,
                const ScObservation *observation);

/* link.c: applies the rules about programs to one of their stages. */
void sc_apply_link_rules(const ScSweep *sweep, const ScCompiled *compiled);

/* stakes.c: works out the cycles at stake in an observation that has a share, and whether it could save anything. */
void sc_draft_weigh(const ScSweep *sweep, const ScLoadedRule *rule, ScFindingDraft *draft, const GPtrArray *results,
                    const ScObservation *observation);

/* The busiest unit other than `bound`. */
ScLoad sc_next_busiest(const ScResult *result, const char *bound);

/* Whether a capture shows the unit under pressure on one of the results' cores. */
bool sc_is_under_pressure(const ScSweep *sweep, const GPtrArray *results, const char *unit);
