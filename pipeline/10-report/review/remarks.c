#include "pipeline/10-report/review/remarks.h"

#include "pipeline/10-report/review/text.h"

enum { MAX_MESSAGE = 2000, MAX_CORES_NAMED = 12, FINGERPRINT_DIGITS = 32 };

static const char *const rule_summaries[][2] = {
    {"compile/error", "The shader does not compile"},
    {"compile/warning", "The compiler warns about the shader"},
    {"compile/failed", "The compiler crashed or timed out"},
    {"check/regression", "The change makes the shader slower"},
    {"check/incomparable", "The shader could not be compared with its base"},
    {"check/stale-baseline", "The baseline must be refreshed"},
    {"check/costliest-new-shader", "A new shader is costlier than any other of its stage"},
    {"skipped/unsupported", "The core or the compiler cannot take the shader"},
    {"skipped/file", "The file looks like a shader and was left out"},
    {"skipped/source-rules", "The source rules could not read the shader"},
};

const char *sc_remark_rule_summary(const char *rule)
{
    for (size_t i = 0; i < G_N_ELEMENTS(rule_summaries); i++) {
        if (strcmp(rule_summaries[i][0], rule) == 0)
            return rule_summaries[i][1];
    }
    return NULL;
}

/* A remark while results are still being folded into it. */
typedef struct {
    ScRemark remark;
    GPtrArray *cores;
    const char *shader; /* the first, with its permutation */
    const char *permutation;
    const char *last_shader;
    size_t shaders;
    size_t count;
} Fold;

typedef struct {
    const ScResults *results;
    GPtrArray *folds;
    GHashTable *index;
} Collector;

static void fold_free(void *data)
{
    Fold *fold = data;
    g_free(fold->remark.rule);
    g_free(fold->remark.path);
    g_free(fold->remark.message);
    g_free(fold->remark.words);
    g_free(fold->remark.fingerprint);
    g_clear_pointer(&fold->remark.likewise, g_ptr_array_unref);
    g_ptr_array_unref(fold->cores);
    g_free(fold);
}

/* `identity` holds no line and no figure, and becomes the fingerprint. */
static Fold *add(Collector *collector, ScRemark remark, const char *rule, const char *path, const char *identity)
{
    Fold *fold = g_new(Fold, 1);
    *fold = (Fold){.remark = remark, .cores = sc_texts_new()};
    fold->remark.rule = sc_one_line(*rule ? rule : "unnamed", MAX_MESSAGE);
    fold->remark.path = path ? sc_results_repository_path(collector->results, path) : NULL;
    fold->remark.line = remark.line > 0 ? remark.line : SC_UNKNOWN;
    fold->remark.fingerprint = g_strjoin("\n", rule, identity, fold->remark.path, NULL);
    g_ptr_array_add(collector->folds, fold);
    return fold;
}

static void count_in(Fold *fold, const ScSubject *subject)
{
    if (fold->count++ == 0) {
        fold->shader = subject->shader;
        fold->permutation = subject->permutation;
    }
    fold->shaders += g_strcmp0(fold->last_shader, subject->shader) != 0;
    fold->last_shader = subject->shader;
    if (subject->core && fold->cores->len <= MAX_CORES_NAMED)
        sc_texts_add(fold->cores, subject->core);
}

/* A gap is about its reason, so all the shaders that have it share one remark. */
static void fold_in(Collector *collector, const ScSubject *subject, ScRemark remark, const char *rule, const char *path,
                    const char *text)
{
    g_autofree char *key = g_strdup_printf("%s %d %d %s\n%s", rule, remark.fails, remark.line,
                                           remark.kind == SC_REMARK_GAP ? "" : path, text);
    Fold *fold = g_hash_table_lookup(collector->index, key);
    if (!fold) {
        fold = add(collector, remark, rule, path, text);
        fold->remark.message = g_strdup(text);
        fold->remark.words = g_strdup(text);
        g_hash_table_insert(collector->index, g_steal_pointer(&key), fold);
    }
    count_in(fold, subject);
}

static void add_gap(Collector *collector, const ScSubject *subject, const char *rule, const char *what,
                    const char *reason)
{
    g_autofree char *text = g_strdup_printf("%s: %s", what, reason ? reason : "no reason was given");
    fold_in(collector, subject, (ScRemark){.kind = SC_REMARK_GAP}, rule, subject->shader, text);
}

/* A baseline keeps no messages, so there every warning about an edited shader counts as new. */
static bool is_new_message(const ScChange *change, const ScMessage *message)
{
    if (!change || !change->before || !change->after)
        return change != NULL;
    if (change->before->input && g_strcmp0(change->before->input, change->after->input) == 0)
        return false;
    int gained = 0;
    SC_EACH (const ScMessage, other, change->after->messages)
        gained += strcmp(other->text, message->text) == 0;
    SC_EACH (const ScMessage, other, change->before->messages)
        gained -= strcmp(other->text, message->text) == 0;
    return gained > 0;
}

/* A check blames a change only for what is new, so there an old error is a warning and old warnings are left out. */
static void add_result(Collector *collector, const ScSubject *subject)
{
    const ScResult *result = subject->result;
    const ScRemark broken = {.kind = SC_REMARK_COMPILER,
                             .severity = subject->fails ? SC_SEVERITY_ERROR : SC_SEVERITY_WARNING,
                             .fails = subject->fails};
    bool is_explained = false;
    SC_EACH (const ScMessage, message, result->messages) {
        const bool is_error = message->severity == SC_SEVERITY_ERROR && result->status == SC_STATUS_ERROR;
        const bool is_warning = message->severity == SC_SEVERITY_WARNING &&
                                (!collector->results->check || is_new_message(subject->change, message));
        ScRemark remark = is_error ? broken : (ScRemark){.kind = SC_REMARK_COMPILER, .severity = SC_SEVERITY_WARNING};
        remark.line = message->line;
        if (is_error || is_warning)
            fold_in(collector, subject, remark, is_error ? "compile/error" : "compile/warning",
                    message->path ? message->path : result->shader, message->text);
        is_explained |= is_error;
    }
    if (result->status == SC_STATUS_FAILED)
        fold_in(collector, subject, broken, "compile/failed", result->shader,
                result->reason ? result->reason : "the compiler failed");
    else if (result->status == SC_STATUS_ERROR && !is_explained)
        fold_in(collector, subject, broken, "compile/error", result->shader,
                result->reason ? result->reason : "it does not compile");
    else if (result->status == SC_STATUS_UNSUPPORTED)
        add_gap(collector, subject, "skipped/unsupported", "unsupported", result->reason);
    if (result->rules_skipped)
        add_gap(collector, subject, "skipped/source-rules", "source rules skipped", result->rules_skipped);
}

static void append_cores(GString *text, const GPtrArray *cores)
{
    for (guint i = 0; i < MIN(cores->len, MAX_CORES_NAMED); i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "", (const char *)cores->pdata[i]);
    if (cores->len > MAX_CORES_NAMED)
        g_string_append(text, " and others");
}

/* Adds to the message which shaders and cores it is about, where its place does not tell. */
static void name_subjects(const ScResults *results, Fold *fold)
{
    g_autofree char *shader = sc_results_repository_path(results, fold->shader);
    g_autofree char *label = sc_shader_label(shader, fold->permutation);
    g_autoptr(GString) about = g_string_new(NULL);
    if (strcmp(label, fold->remark.path) != 0 || fold->shaders > 1)
        g_string_append_printf(about, "in %s", label);
    if (fold->shaders > 1)
        g_string_append_printf(about, " and %zu more", fold->shaders - 1);
    if (fold->cores->len > 0)
        g_string_append(about, about->len ? "; on " : "on ");
    append_cores(about, fold->cores);
    g_autofree char *text = sc_one_line(fold->remark.message, MAX_MESSAGE / 4);
    g_free(fold->remark.message);
    fold->remark.message = about->len ? g_strdup_printf("%s (%s)", text, about->str) : g_steal_pointer(&text);
}

char *sc_change_sentence(const ScResults *results, const ScChange *change)
{
    g_autofree char *cost = sc_change_cost_text(change);
    GString *text = g_string_new(NULL);
    g_string_append_printf(text, "%s on %s%s", sc_verdict_words[change->verdict],
                           change->core ? change->core : "an unstated core", sc_results_estimate_tag(results));
    if (change->before || change->after)
        g_string_append_printf(text, ": %s", cost);
    if (!isnan(change->frame_ms))
        g_string_append_printf(text, ", %+.3f ms a frame", change->frame_ms);
    SC_EACH (const char, reason, change->reasons)
        g_string_append_printf(text, "; %s", reason);
    if (change->accepted)
        g_string_append_printf(text, "; accepted: %s", change->accepted);
    return g_string_free(text, FALSE);
}

static const ScLineCost *costliest_line(const ScChange *change)
{
    SC_EACH (const ScLineCost, line, change->lines) {
        if (line->line > 0)
            return line;
    }
    return NULL;
}

/* One remark for each shader, about its worst change, placed on the costliest line that the change touched. */
static void add_change(Collector *collector, const ScChange *change)
{
    const bool fails = collector->results->check && sc_change_fails(change);
    const bool is_incomparable = change->verdict == SC_VERDICT_INCOMPARABLE;
    const bool compiler_said_it = change->after && change->after->status == SC_STATUS_ERROR && !change->accepted;
    if (compiler_said_it || !(fails || change->accepted || is_incomparable))
        return;
    const char *rule = is_incomparable || change->blocks ? "check/incomparable"
                       : change->stale                   ? "check/stale-baseline"
                                                         : "check/regression";
    g_autofree char *key = g_strdup_printf("%s %d %s", rule, fails, change->shader);
    Fold *fold = g_hash_table_lookup(collector->index, key);
    if (!fold) {
        const ScLineCost *line = costliest_line(change);
        const ScRemark remark = {.kind = SC_REMARK_CHANGE,
                                 .severity = fails ? SC_SEVERITY_ERROR : SC_SEVERITY_NOTE,
                                 .fails = fails,
                                 .line = line ? line->line : SC_UNKNOWN,
                                 .accepted = change->accepted};
        fold = add(collector, remark, rule, line && line->path ? line->path : change->shader, change->shader);
        g_autofree char *shader = sc_results_repository_path(collector->results, change->shader);
        g_autofree char *label = sc_shader_label(shader, change->permutation);
        g_autofree char *sentence = sc_change_sentence(collector->results, change);
        fold->remark.message = g_strdup_printf("%s %s", label, sentence);
        g_hash_table_insert(collector->index, g_steal_pointer(&key), fold);
    }
    count_in(fold, &(ScSubject){.shader = change->shader, .core = change->core});
}

char *sc_step_sentence(const ScResults *results, const ScStep *step)
{
    g_autofree char *since = sc_night_label(sc_history_night(results->history, step->since));
    g_autofree char *what = sc_step_describe(step);
    return g_strdup_printf("%s on %s%s since %s: %s", sc_verdict_words[step->verdict],
                           *step->core ? step->core : "an unstated core", sc_results_estimate_tag(results), since,
                           what);
}

/* One remark for each shader that fails the night, about its worst step. A compile error has a remark already. */
static void add_step(Collector *collector, const ScStep *step)
{
    if (!sc_history_fails_by(collector->results->history, step) || g_strcmp0(step->detail, SC_STEP_NO_COMPILE) == 0)
        return;
    const char *rule = step->verdict == SC_VERDICT_INCOMPARABLE ? "check/incomparable" : "check/regression";
    g_autofree char *key = g_strdup_printf("%s night %s", rule, step->shader);
    Fold *fold = g_hash_table_lookup(collector->index, key);
    if (!fold) {
        const ScRemark remark = {.kind = SC_REMARK_CHANGE, .severity = SC_SEVERITY_ERROR, .fails = true};
        fold = add(collector, remark, rule, step->shader, step->shader);
        g_autofree char *label = sc_shader_label(fold->remark.path, step->permutation);
        g_autofree char *sentence = sc_step_sentence(collector->results, step);
        fold->remark.message = g_strdup_printf("%s %s", label, sentence);
        g_hash_table_insert(collector->index, g_steal_pointer(&key), fold);
    }
    count_in(fold, &(ScSubject){.shader = step->shader, .core = step->core});
}

static void name_other_changes(Fold *fold)
{
    g_autoptr(GString) text = g_string_new(fold->remark.message);
    g_string_append_printf(text, ". That is the worst of %zu results, on ", fold->count);
    append_cores(text, fold->cores);
    sc_set_text(&fold->remark.message, text->str);
}

/* A finding that names no shader comes from a capture, which is a measurement. The numbers in one about a line are
 * the source's own, unless its message mentions cycles, registers or the like. */
static bool quotes_compiler(const ScFinding *finding)
{
    static const char *const words[] = {"cycle", "register", "spill", "occupancy", "%"};
    bool is_about_cost = finding->line <= 0;
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        is_about_cost |= strstr(finding->message, words[i]) != NULL;
    return is_about_cost && finding->shaders->len > 0 && strpbrk(finding->message, G_CSET_DIGITS);
}

static const ScSaving *best_saving(const ScFinding *finding)
{
    const ScSaving *best = NULL;
    SC_EACH (const ScSaving, saving, finding->savings) {
        if (!best || sc_saving_cycles(saving) > sc_saving_cycles(best))
            best = saving;
    }
    return best;
}

static void add_sentence(GString *text, const char *sentence)
{
    if (!sentence || !*sentence)
        return;
    if (!g_str_has_suffix(text->str, "."))
        g_string_append_c(text, g_ascii_islower(*sentence) ? ';' : '.');
    g_string_append_printf(text, " %s", sentence);
}

/* Code scanning and Code Quality refuse a result with no file. */
static const char *place_of(const ScResults *results, const ScFinding *finding)
{
    if (finding->path && *finding->path)
        return finding->path;
    if (finding->shaders->len > 0)
        return finding->shaders->pdata[0];
    return results->captures->len > 0 ? ((const ScCapture *)results->captures->pdata[0])->path : NULL;
}

static void add_finding(Collector *collector, const ScFinding *finding)
{
    const ScResults *results = collector->results;
    const ScRemark remark = {.kind = SC_REMARK_FINDING,
                             .severity = finding->severity,
                             .fails = sc_finding_fails(finding, results->fail_on),
                             .line = finding->line,
                             .finding = finding};
    const ScSaving *best = best_saving(finding);
    g_autofree char *saving = best ? sc_saving_describe(best, sc_results_are_estimates(results)) : NULL;
    saving = !saving && finding->stake ? sc_stake_describe(finding->stake) : saving;
    GString *text = g_string_new(finding->message);
    if (sc_results_are_estimates(results) && quotes_compiler(finding) && !strstr(text->str, "estimate"))
        g_string_append(text, SC_ESTIMATE_TAG);
    SC_EACH (const ScHotPlace, place, finding->places) {
        g_autofree char *where = sc_hot_place_text(place);
        g_autofree char *sentence =
            g_strdup_printf("%.0f%% is at %s%s%s%s", 100 * place->share, where, place->why ? " (" : "",
                            place->why ? place->why : "", place->why ? ")" : "");
        add_sentence(text, sentence);
    }
    g_autofree char *others = sc_name_some(finding->also_in);
    g_autofree char *likewise = *others ? g_strconcat("Likewise in ", others, NULL) : NULL;
    add_sentence(text, finding->advice);
    add_sentence(text, likewise);
    add_sentence(text, saving);
    add(collector, remark, finding->rule, place_of(results, finding),
        finding->fingerprint ? finding->fingerprint : finding->message)
        ->remark.message = g_string_free(text, FALSE);
}

/* `seen` counts equal identities, such as one error on two lines, which consumers would otherwise show as one. */
static void finish(const ScResults *results, Fold *fold, GHashTable *seen)
{
    ScRemark *remark = &fold->remark;
    if (remark->kind == SC_REMARK_COMPILER || remark->kind == SC_REMARK_GAP)
        name_subjects(results, fold);
    else if (fold->count > 1)
        name_other_changes(fold);
    g_autofree char *whole = remark->message;
    remark->message = sc_one_line(whole, MAX_MESSAGE);
    if (!*remark->message)
        sc_set_text(&remark->message, remark->rule);

    const guint earlier = GPOINTER_TO_UINT(g_hash_table_lookup(seen, remark->fingerprint));
    g_autofree char *identity = g_strdup_printf("%u\n%s", earlier, remark->fingerprint);
    g_hash_table_insert(seen, remark->fingerprint, GUINT_TO_POINTER(earlier + 1));
    remark->fingerprint = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1);
    remark->fingerprint[FINGERPRINT_DIGITS] = '\0';
}

static int compare_urgency(const void *left, const void *right)
{
    const ScRemark *a = *(const ScRemark *const *)left;
    const ScRemark *b = *(const ScRemark *const *)right;
    if (a->fails != b->fails)
        return a->fails ? -1 : 1;
    return a->severity != b->severity ? (int)b->severity - (int)a->severity : (int)a->kind - (int)b->kind;
}

GPtrArray *sc_remarks(const ScResults *results)
{
    g_autoptr(GHashTable) index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Collector collector = {results, g_ptr_array_new_with_free_func(fold_free), index};
    g_autoptr(GPtrArray) subjects = sc_subjects(results);
    SC_EACH (const ScSubject, subject, subjects) {
        if (subject->result)
            add_result(&collector, subject);
    }
    SC_EACH (const ScSkipped, skipped, results->skipped)
        add_gap(&collector, &(ScSubject){.shader = skipped->path}, "skipped/file", "skipped", skipped->reason);
    g_autoptr(GPtrArray) changes = sc_changes_worst_first(results->changes);
    SC_EACH (const ScChange, change, changes)
        add_change(&collector, change);
    for (guint i = 0; results->history && i < results->history->steps->len; i++)
        add_step(&collector, results->history->steps->pdata[i]);
    SC_EACH (const ScFinding, finding, results->findings) {
        if (sc_finding_is_listed(finding, results->fail_on))
            add_finding(&collector, finding);
    }

    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    SC_EACH (Fold, fold, collector.folds)
        finish(results, fold, seen);
    g_ptr_array_sort(collector.folds, compare_urgency);
    return collector.folds;
}

static void name_other_places(ScRemark *remark)
{
    g_autoptr(GPtrArray) places = sc_texts_new();
    SC_EACH (const ScRemark, other, remark->likewise)
        g_ptr_array_add(places,
                        other->line > 0 ? g_strdup_printf("%s:%d", other->path, other->line) : g_strdup(other->path));
    g_autofree char *named = sc_name_some(places);
    g_autofree char *whole = g_strdup_printf("%s; likewise at %s", remark->message, named);
    g_free(remark->message);
    remark->message = sc_one_line(whole, MAX_MESSAGE);
}

void sc_remarks_fold_errors(GPtrArray *remarks)
{
    g_autoptr(GHashTable) firsts = sc_name_set_new();
    guint kept = 0;
    for (guint i = 0; i < remarks->len; i++) {
        ScRemark *remark = g_steal_pointer(&remarks->pdata[i]);
        const bool is_error = remark->kind == SC_REMARK_COMPILER && strcmp(remark->rule, "compile/error") == 0;
        g_autofree char *key = is_error ? g_strdup_printf("%d %s", remark->fails, remark->words) : NULL;
        ScRemark *first = key ? g_hash_table_lookup(firsts, key) : NULL;
        if (first && strcmp(first->path, remark->path) != 0) {
            first->likewise = first->likewise ? first->likewise : g_ptr_array_new_with_free_func(fold_free);
            g_ptr_array_add(first->likewise, remark);
            continue;
        }
        if (key && !first)
            g_hash_table_insert(firsts, g_steal_pointer(&key), remark);
        remarks->pdata[kept++] = remark;
    }
    /* The places that are cut off are empty. */
    g_ptr_array_set_free_func(remarks, NULL);
    g_ptr_array_set_size(remarks, (int)kept);
    g_ptr_array_set_free_func(remarks, fold_free);
    SC_EACH (ScRemark, remark, remarks) {
        if (remark->likewise)
            name_other_places(remark);
    }
}
