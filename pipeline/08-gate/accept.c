/* Applies the trailers of a change's commits to what fails. */
#include "pipeline/08-gate/gate.h"
#include "pipeline/08-gate/trailer.h"

typedef struct {
    const ScAcceptRequest *request;
    ScFailures all;
    GHashTable *reasons;  /* an accepted finding -> the reason */
    GHashTable *outgrown; /* a change or finding that has grown since its trailer -> the commit */
} Acceptor;

static ScFailures failures_new(void)
{
    return (ScFailures){g_ptr_array_new(), g_ptr_array_new()};
}

static void failures_clear(ScFailures *failures)
{
    g_ptr_array_unref(failures->changes);
    g_ptr_array_unref(failures->findings);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScFailures, failures_clear)

static bool is_switched_off(const Acceptor *acceptor, const void *failure)
{
    return acceptor->request->switched_off && g_hash_table_contains(acceptor->request->switched_off, failure);
}

/* No reason makes a shader that is in use compile, nor brings back what a runner lacks. But a change that cannot be
 * compared, for whatever cause that lies in the shaders, must be able to pass. */
static bool can_be_accepted(const Acceptor *acceptor, const ScChange *change)
{
    if (!change->after || change->stale || change->after->status == SC_STATUS_FAILED)
        return false;
    if (!change->core && !change->before && change->blocks)
        return false;
    return change->after->status != SC_STATUS_ERROR || change->blocks || is_switched_off(acceptor, change);
}

/* A rule that is still in force would go on failing every sweep, so a trailer must name it. */
static bool needs_naming(const Acceptor *acceptor, const ScFinding *finding)
{
    return !finding->about_change && !is_switched_off(acceptor, finding);
}

static bool covers_finding(const ScAcceptance *acceptance, const ScFinding *finding, const ScResults *results)
{
    bool names_all = finding->shaders->len > 0;
    SC_EACH (const char, shader, finding->shaders)
        names_all = names_all && sc_acceptance_names(acceptance, shader, results);
    bool is_on_core = true;
    SC_EACH (const char, core, finding->cores)
        is_on_core &= !*acceptance->core || sc_names_equal(acceptance->core, core);
    return is_on_core && (names_all || sc_acceptance_names(acceptance, finding->path, results));
}

/* Puts what it could accept, and nothing has accepted yet, in `open`. Returns whether it names any failure. */
static bool find_named(const Acceptor *acceptor, const ScAcceptance *acceptance, const ScFailures *open)
{
    const ScResults *results = acceptor->request->results;
    bool names_any = false;
    bool is_refused = false;
    SC_EACH (ScChange, change, acceptor->all.changes) {
        if (!sc_acceptance_covers(acceptance, change, results))
            continue;
        names_any = true;
        is_refused |= !can_be_accepted(acceptor, change) && !change->stale;
        if (can_be_accepted(acceptor, change) && !change->accepted)
            g_ptr_array_add(open->changes, change);
    }
    SC_EACH (ScFinding, finding, acceptor->all.findings) {
        if (!covers_finding(acceptance, finding, results) ||
            (needs_naming(acceptor, finding) && !sc_acceptance_has_rule(acceptance, finding->rule)))
            continue;
        names_any = true;
        if (!g_hash_table_contains(acceptor->reasons, finding))
            g_ptr_array_add(open->findings, finding);
    }
    if (is_refused)
        sc_notice(results->check->notices,
                  "The " SC_TRAILER " trailer for %s cannot accept a shader that does not compile or was not seen.",
                  acceptance->name);
    return names_any;
}

static bool accept_open(const Acceptor *acceptor, const ScAcceptance *acceptance, const ScFailures *open,
                        const char *commit, GError **error)
{
    const ScAcceptRequest *request = acceptor->request;
    if (open->changes->len + open->findings->len == 0)
        return true;
    if (!*acceptance->reason) {
        sc_notice(request->results->check->notices,
                  "The " SC_TRAILER " trailer for %s gives no reason, so it accepts nothing.", acceptance->name);
        return true;
    }
    g_autoptr(GHashTable) grown = g_hash_table_new(NULL, NULL);
    if (commit && request->find_grown && !request->find_grown(request->context, commit, open, grown, error))
        return false;
    SC_EACH (ScChange, change, open->changes) {
        if (!g_hash_table_contains(grown, change))
            sc_set_text(&change->accepted, acceptance->reason);
        else if (!g_hash_table_contains(acceptor->outgrown, change))
            g_hash_table_insert(acceptor->outgrown, change, (char *)commit);
    }
    SC_EACH (ScFinding, finding, open->findings) {
        if (!g_hash_table_contains(grown, finding))
            g_hash_table_insert(acceptor->reasons, finding, g_strdup(acceptance->reason));
        else if (!g_hash_table_contains(acceptor->outgrown, finding))
            g_hash_table_insert(acceptor->outgrown, finding, (char *)commit);
    }
    return true;
}

static bool apply_trailer(const Acceptor *acceptor, const char *value, const char *commit, GError **error)
{
    GPtrArray *notices = acceptor->request->results->check->notices;
    g_autoptr(GError) cause = NULL;
    g_autoptr(GPtrArray) readings = sc_trailer_read(value, &cause);
    if (!readings) {
        sc_notice(notices, "%s", cause->message);
        return true;
    }
    SC_EACH (const ScAcceptance, acceptance, readings) {
        g_auto(ScFailures) open = failures_new();
        if (find_named(acceptor, acceptance, &open))
            return accept_open(acceptor, acceptance, &open, commit, error);
    }
    sc_notice(notices, "The trailer \"" SC_TRAILER ": %s\" names no regression of this change.", value);
    return true;
}

/* A finding that only repeats a regression would fail the check all the same. `shaders` have regressed. */
static bool repeats_regression(const ScFinding *finding, GHashTable *shaders)
{
    if (!finding->about_change && !strstr(finding->rule, "spill") && !strstr(finding->rule, "occupancy"))
        return false;
    SC_EACH (const char, shader, finding->shaders) {
        if (!g_hash_table_contains(shaders, shader))
            return false;
    }
    return finding->shaders->len > 0;
}

static void excuse_findings(const Acceptor *acceptor)
{
    ScResults *results = acceptor->request->results;
    g_autoptr(GHashTable) accepted = g_hash_table_new(g_str_hash, g_str_equal);
    SC_EACH (const ScChange, change, acceptor->all.changes) {
        if (change->accepted)
            g_hash_table_add(accepted, change->shader);
    }
    g_autoptr(GPtrArray) all = g_steal_pointer(&results->findings);
    results->findings = sc_records_new();
    SC_EACH (const ScFinding, finding, all) {
        const char *reason = g_hash_table_lookup(acceptor->reasons, finding);
        if (reason)
            sc_notice(results->check->notices, "A trailer accepts %s in %s: %s", finding->rule,
                      finding->path ? finding->path : "the run", reason);
        const bool is_excused = reason || repeats_regression(finding, accepted);
        g_ptr_array_add(is_excused ? results->check->findings : results->findings, sc_ref(finding));
    }
}

static void want_path(const Acceptor *acceptor, const void *failure, const char *path, GHashTable *paths)
{
    const char *commit = g_hash_table_lookup(acceptor->outgrown, failure);
    if (g_hash_table_add(paths, (char *)path) && commit)
        sc_notice(acceptor->request->results->check->notices,
                  "The trailer in %.10s accepts %s as it was in that commit, and it has changed for the worse since.",
                  commit, path);
}

static void suggest_trailer(const Acceptor *acceptor)
{
    const ScResults *results = acceptor->request->results;
    g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);
    SC_EACH (const ScChange, change, acceptor->all.changes) {
        if (!change->accepted && can_be_accepted(acceptor, change))
            want_path(acceptor, change, change->shader, paths);
    }
    g_autoptr(GPtrArray) rules = sc_texts_new();
    SC_EACH (const ScFinding, finding, results->findings) {
        if (!sc_finding_fails(finding, results->fail_on) || !finding->path || repeats_regression(finding, paths))
            continue;
        if (needs_naming(acceptor, finding))
            sc_texts_add(rules, finding->rule);
        want_path(acceptor, finding, sc_finding_home(finding), paths);
    }
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, paths);
    for (void *path; g_hash_table_iter_next(&each, &path, NULL);)
        g_ptr_array_add(sorted, path);
    sc_texts_sort(sorted);
    g_autofree char *trailer = sorted->len > 0 ? sc_trailer_suggest(sorted, rules, results) : NULL;
    if (trailer)
        sc_notice(results->check->advice, "If this is intended, say why at the end of a commit message: %s", trailer);
    if (trailer && sc_texts_has(rules, "budget/cycles"))
        sc_texts_add(results->check->advice,
                     "Then raise the budget too, or `shadercost run` will go on failing on it.");
}

bool sc_gate_accept(const ScAcceptRequest *request, GError **error)
{
    const ScResults *results = request->results;
    g_auto(ScFailures) all = failures_new();
    SC_EACH (ScChange, change, results->changes) {
        if (sc_change_fails(change))
            g_ptr_array_add(all.changes, change);
    }
    SC_EACH (ScFinding, finding, results->findings) {
        if (sc_finding_fails(finding, results->fail_on))
            g_ptr_array_add(all.findings, finding);
    }
    g_autoptr(GHashTable) reasons = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) outgrown = g_hash_table_new(NULL, NULL);
    const Acceptor acceptor = {request, all, reasons, outgrown};
    SC_EACH (const ScCommit, commit, request->commits) {
        g_autoptr(GPtrArray) values = sc_trailer_values(commit->message);
        SC_EACH (const char, value, values) {
            if (!apply_trailer(&acceptor, value, commit->id, error))
                return false;
        }
    }
    excuse_findings(&acceptor);
    suggest_trailer(&acceptor);
    return true;
}

void sc_accept_trailers(ScResults *results, const char *messages)
{
    g_autoptr(GPtrArray) commits = sc_records_new();
    g_ptr_array_add(commits, SC_NEW(ScCommit));
    ((ScCommit *)commits->pdata[0])->message = g_strdup(messages);
    sc_gate_accept(&(ScAcceptRequest){results, .commits = commits}, NULL);
}
