#include "pipeline/history/logbook.h"

static const ScState absent = {
    .cycles = NAN, .total = NAN, .spill_bytes = SC_UNKNOWN, .occupancy = SC_UNKNOWN, .status = SC_STATUS_ABSENT};

static void track_free(void *track)
{
    g_array_unref(((ScTrack *)track)->points);
    g_free(track);
}

ScLogbook *sc_logbook_new(void)
{
    ScLogbook *logbook = g_new(ScLogbook, 1);
    *logbook = (ScLogbook){g_array_new(FALSE, FALSE, sizeof(ScRun)), g_ptr_array_new_with_free_func(track_free),
                           g_string_chunk_new(SC_MIB / 16)};
    return logbook;
}

void sc_logbook_free(ScLogbook *logbook)
{
    g_array_unref(logbook->nights);
    g_ptr_array_unref(logbook->tracks);
    g_string_chunk_free(logbook->strings);
    g_free(logbook);
}

const char *sc_logbook_keep(ScLogbook *logbook, const char *text)
{
    return text ? g_string_chunk_insert_const(logbook->strings, text) : NULL;
}

static ScTrack key_of(ScLogbook *logbook, const char *shader, const char *permutation, ScStage stage, const char *core)
{
    return (ScTrack){.shader = sc_logbook_keep(logbook, shader),
                     .permutation = sc_logbook_keep(logbook, permutation ? permutation : ""),
                     .core = sc_logbook_keep(logbook, core ? core : ""),
                     .stage = stage};
}

ScTrack *sc_logbook_add_track(ScLogbook *logbook, const char *shader, const char *permutation, ScStage stage,
                              const char *core)
{
    ScTrack *track = g_new(ScTrack, 1);
    *track = key_of(logbook, shader, permutation, stage, core);
    track->points = g_array_new(FALSE, FALSE, sizeof(ScPoint));
    g_ptr_array_add(logbook->tracks, track);
    return track;
}

ScRun *sc_logbook_night(const ScLogbook *logbook, int index)
{
    return &g_array_index(logbook->nights, ScRun, index);
}

int sc_logbook_last(const ScLogbook *logbook)
{
    return (int)logbook->nights->len - 1;
}

int sc_logbook_night_at(const ScLogbook *logbook, int64_t date)
{
    int index = sc_logbook_last(logbook);
    while (index >= 0 && sc_logbook_night(logbook, index)->date > date)
        index--;
    return index;
}

const ScPoint *sc_track_point(const ScTrack *track, int index)
{
    return &g_array_index(track->points, ScPoint, index);
}

int sc_track_find(const ScTrack *track, int night)
{
    int index = (int)track->points->len - 1;
    while (index >= 0 && sc_track_point(track, index)->night > night)
        index--;
    return index;
}

static double total_of(const ScResult *result, const char *unit)
{
    double sum = 0;
    SC_EACH (const ScVariant, variant, result->variants)
        sum += variant->total ? fmax(sc_figure(variant->total->cycles, unit), 0) : NAN;
    return sum;
}

ScState sc_state_of(const ScResult *result)
{
    const ScLoad load = sc_result_load(result);
    ScState state = absent;
    state.status = (int8_t)result->status;
    if (result->status != SC_STATUS_OK)
        return state;
    state.cycles = load.cycles;
    state.unit = g_intern_string(load.unit);
    state.from_total = load.from_total;
    state.spills = sc_result_spills(result);
    SC_EACH (const ScVariant, variant, result->variants) {
        for (guint i = 0; variant->total && i < variant->total->cycles->len; i++)
            state.total = fmax(state.total, total_of(result, sc_figure_at(variant->total->cycles, i)->name));
        if (variant->spill_bytes >= 0)
            state.spill_bytes = (int)MIN((int64_t)MAX(state.spill_bytes, 0) + variant->spill_bytes, G_MAXINT);
        if (variant->occupancy >= 0 && (state.occupancy < 0 || variant->occupancy < state.occupancy))
            state.occupancy = (int16_t)MIN(variant->occupancy, G_MAXINT16);
    }
    return state;
}

static bool same_figure(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

static bool same_state(const ScState *a, const ScState *b)
{
    return a->status == b->status && same_figure(a->cycles, b->cycles) && same_figure(a->total, b->total) &&
           a->unit == b->unit && a->from_total == b->from_total && a->spills == b->spills &&
           a->spill_bytes == b->spill_bytes && a->occupancy == b->occupancy;
}

/* Imported reports may each name a version of their own. */
static char *compiler_of(const ScResults *results)
{
    g_autoptr(GPtrArray) versions = sc_texts_new();
    if (results->compiler->version)
        sc_texts_add(versions, results->compiler->version);
    SC_EACH (const ScResult, result, results->results) {
        if (result->compiler_version && !results->compiler->version)
            sc_texts_add(versions, result->compiler_version);
    }
    sc_texts_sort(versions);
    g_autofree char *joined = sc_texts_join(versions, ", ");
    return g_strjoin(" ", sc_compiler_words[results->compiler->kind], *joined ? joined : NULL, NULL);
}

/* The digest covers what was compiled and what it cost, so it is the same with or without listings or history. */
ScRun sc_logbook_identify(ScLogbook *logbook, const ScResults *results)
{
    g_autofree char *compiler = compiler_of(results);
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    g_autoptr(GString) line = g_string_new(NULL);
    g_checksum_update(digest, (const guchar *)compiler, -1);
    SC_EACH (const ScResult, result, results->results) {
        const ScState state = sc_state_of(result);
        const char *const texts[] = {result->shader, result->permutation, result->core, result->input, state.unit};
        g_string_printf(line, "\n%s %s %.0f %.0f %d %d %d %d", sc_stage_words[result->stage],
                        sc_status_words[result->status], fmax(state.cycles * 1e6, -1), fmax(state.total * 1e6, -1),
                        state.from_total, state.spills, state.spill_bytes, state.occupancy);
        for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
            g_string_append(g_string_append_c(line, '\0'), texts[i] ? texts[i] : "");
        g_checksum_update(digest, (const guchar *)line->str, (gssize)line->len);
    }
    return (ScRun){.compiler = sc_logbook_keep(logbook, compiler),
                   .digest = sc_logbook_keep(logbook, g_checksum_get_string(digest))};
}

static guint hash_track(const void *key)
{
    const ScTrack *track = key;
    return (g_direct_hash(track->shader) * 7919 + g_direct_hash(track->permutation)) * 104729 +
           g_direct_hash(track->core) + track->stage;
}

static gboolean same_track(const void *left, const void *right)
{
    const ScTrack *a = left;
    const ScTrack *b = right;
    return a->shader == b->shader && a->permutation == b->permutation && a->core == b->core && a->stage == b->stage;
}

static ScState state_on(const ScTrack *track, int night)
{
    const int index = sc_track_find(track, night);
    return index < 0 ? absent : sc_track_point(track, index)->state;
}

/* Gives the night a point exactly if `state` differs from the night before. */
static void settle(ScTrack *track, int night, ScState state, GArray *entered)
{
    const ScState before = state_on(track, night - 1);
    const int index = sc_track_find(track, night);
    const bool has_point = index >= 0 && sc_track_point(track, index)->night == night;
    if (has_point != same_state(&before, &state))
        return;
    const ScEntered entry = {track, {night, state}, has_point};
    if (has_point)
        g_array_remove_index(track->points, (guint)index);
    else
        g_array_insert_val(track->points, (guint)(index + 1), entry.point);
    g_array_append_val(entered, entry);
}

/* The night that follows, if there is one, keeps its state though what comes before it has changed. */
static void enter_state(ScTrack *track, int night, bool is_last, const ScState *state, GArray *entered)
{
    const ScState following = state_on(track, night);
    for (guint i = track->points->len; i > 0 && sc_track_point(track, (int)i - 1)->night >= night; i--)
        g_array_index(track->points, ScPoint, i - 1).night++;
    if (state)
        settle(track, night, *state, entered);
    if (!is_last)
        settle(track, night + 1, following, entered);
}

GArray *sc_logbook_enter(ScLogbook *logbook, int index, const ScRun *run, const ScResults *results, bool whole)
{
    GArray *entered = g_array_new(FALSE, FALSE, sizeof(ScEntered));
    g_array_insert_vals(logbook->nights, (guint)index, run, 1);
    const bool is_last = index == sc_logbook_last(logbook);

    g_autoptr(GHashTable) unseen = g_hash_table_new(hash_track, same_track);
    SC_EACH (ScTrack, track, logbook->tracks)
        g_hash_table_add(unseen, track);
    SC_EACH (const ScResult, result, results->results) {
        const ScTrack key = key_of(logbook, result->shader, result->permutation, result->stage, result->core);
        const ScState state = sc_state_of(result);
        void *track = NULL;
        if (!g_hash_table_steal_extended(unseen, &key, &track, NULL))
            track = sc_logbook_add_track(logbook, key.shader, key.permutation, key.stage, key.core);
        enter_state(track, index, is_last, &state, entered);
    }
    SC_EACH (ScTrack, track, logbook->tracks) {
        if (g_hash_table_contains(unseen, track))
            enter_state(track, index, is_last, whole ? &absent : NULL, entered);
    }
    return entered;
}
