#include "tests/unit/check.h"

#include "pipeline/findings/ledger.h"
#include "shadercost/json.h"
#include "shadercost/sweep.h"

static const char *pick(GRand *random, const char *a, const char *b)
{
    return g_rand_boolean(random) ? a : b;
}

static void add_rewrite(GRand *random, ScSighting *sighting)
{
    ScFileEdit *edit = SC_NEW(ScFileEdit);
    edit->path = g_strdup(sighting->path);
    edit->edit = SC_NEW(ScEdit);
    edit->edit->line = g_rand_int_range(random, 0, 8) ? 1 : 2;
    edit->edit->subject = g_strdup("x");
    g_ptr_array_add(sighting->edits, edit);
    sighting->rewrite = g_strdup_printf("%d", edit->edit->line);
    sighting->obstacle = g_rand_int_range(random, 0, 8) ? SC_OBSTACLE_NONE : SC_OBSTACLE_BREAKS;
    if (!sighting->gains_nothing && !sighting->obstacle)
        sighting->finding->patch = g_strdup(sighting->rewrite);
}

/* Few choices, so that many sightings are of one thing and many figures tie. */
static ScSighting *random_sighting(GRand *random)
{
    const char *path = pick(random, "a.glsl", "b.glsl");
    if (g_rand_int_range(random, 0, 10) == 0) {
        ScSighting *veto = sc_sighting_new(SC_SIGHTING_VETO, "r", path, SC_UNKNOWN, NULL);
        sc_texts_add(veto->names, pick(random, "2 x", "1 y"));
        return veto;
    }
    ScSighting *sighting = sc_sighting_new(SC_SIGHTING_PROBLEM, "r", path, g_rand_int_range(random, 1, 3), NULL);
    ScFinding *finding = sighting->finding = SC_NEW(ScFinding);
    finding->rule = g_strdup("r");
    finding->path = g_strdup(path);
    finding->line = g_rand_int_range(random, 5, 7);
    finding->message = g_strdup(pick(random, "one", "two"));
    finding->severity = (ScSeverity)g_rand_int_range(random, 0, 2);
    sc_texts_add(finding->shaders, pick(random, "s.frag", "t.frag"));
    sc_texts_add(finding->cores, pick(random, "G1", "G2"));
    ScSaving *saving = SC_NEW(ScSaving);
    saving->core = g_strdup(finding->cores->pdata[0]);
    saving->shader = g_strdup(finding->shaders->pdata[0]);
    saving->before = g_rand_int_range(random, 3, 5);
    saving->after = g_rand_int_range(random, 1, 3);
    g_ptr_array_add(finding->savings, saving);
    sighting->cause = g_strdup("precision highp float;");
    sighting->weight = saving->before - saving->after;
    sighting->is_on_bound = g_rand_boolean(random);
    sighting->gains_nothing = g_rand_boolean(random);
    sighting->units = 1;
    if (g_rand_int_range(random, 0, 8))
        add_rewrite(random, sighting);
    return sighting;
}

/* Deals the sightings to shards in a random order, merges each shard's, and folds what their JSON holds. */
static char *fold_in_shards(guint32 seed, int shard_count, GRand *order)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (int i = 0; i < 12; i++) {
        ScSighting *sighting = random_sighting(random);
        g_ptr_array_insert(all, g_rand_int_range(order, 0, i + 1), sighting);
    }
    g_autoptr(GPtrArray) read_back = sc_records_new();
    for (int shard = 0; shard < shard_count; shard++) {
        g_autoptr(ScLedger) ledger = sc_ledger_new();
        for (int i = shard; i < (int)all->len; i += shard_count)
            sc_ledger_add(ledger, all->pdata[i]);
        g_autoptr(GPtrArray) merged = sc_ledger_close(ledger);
        SC_EACH (const ScSighting, sighting, merged) {
            g_autoptr(GString) json = g_string_new(NULL);
            sc_json_write(sighting, json);
            g_ptr_array_add(read_back, sc_json_parse(&ScSighting_type, json->str, json->len, "shard", NULL));
        }
    }
    g_autoptr(ScResults) results = sc_results_new();
    sc_findings_fold(results, read_back);
    GString *json = g_string_new(NULL);
    sc_json_write(results, json);
    return g_string_free(json, FALSE);
}

TEST(neither_order_nor_sharding_changes_the_findings)
{
    g_autoptr(GRand) order = g_rand_new_with_seed(1);
    int with_findings = 0;
    for (guint32 seed = 0; seed < 300; seed++) {
        g_autofree char *whole = fold_in_shards(seed, 1, order);
        g_autofree char *sharded = fold_in_shards(seed, 1 + (int)seed % 5, order);
        CHECK_TEXT(sharded, whole);
        with_findings += strstr(whole, "fingerprint") != NULL;
    }
    CHECK(with_findings > 250);
}

TEST(a_fingerprint_follows_a_rename)
{
    g_autoptr(ScFinding) finding = SC_NEW(ScFinding);
    finding->path = g_strdup("lib.glsl");
    sc_texts_add(finding->shaders, "new.frag");
    finding->fingerprint = sc_fingerprint_new("essence", "new.frag");
    CHECK_TEXT(sc_finding_home(finding), "new.frag");
    g_autofree char *old = sc_fingerprint_new("essence", "old.frag");
    g_autofree char *moved = sc_finding_fingerprint_at(finding, "old.frag");
    CHECK_TEXT(moved, old);
    CHECK(strcmp(old, finding->fingerprint) != 0);
}
