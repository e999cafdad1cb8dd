#include "tests/unit/check.h"

#include "shadercost/discover.h"

enum { SHARDS = 7, UNITS = 500 };

/* Sets the shard of each of `count` units, and checks that each has one and that the shards are even. */
static void split(int count, int *shard_of)
{
    for (int index = 1; index <= SHARDS; index++) {
        g_autoptr(ScPlan) plan = SC_NEW(ScPlan);
        for (int i = 0; i < count; i++) {
            ScUnit *unit = SC_NEW(ScUnit);
            unit->shader = g_strdup_printf("%d", i);
            unit->permutation = g_strdup("");
            g_ptr_array_add(plan->units, unit);
        }
        sc_plan_keep_shard(plan, index, SHARDS);
        CHECK_NEAR(plan->units->len, (double)count / SHARDS, 1);
        SC_EACH (const ScUnit, unit, plan->units) {
            int *slot = &shard_of[g_ascii_strtoll(unit->shader, NULL, 10)];
            CHECK_INT(*slot, 0);
            *slot = index;
        }
    }
}

TEST(shards_are_even_and_a_new_shader_moves_few)
{
    int before[UNITS] = {0};
    int after[UNITS + 1] = {0};
    split(UNITS, before);
    split(UNITS + 1, after);
    int moved = 0;
    for (int i = 0; i < UNITS; i++) {
        CHECK(before[i] > 0);
        moved += before[i] != after[i];
    }
    CHECK(moved < SHARDS);
}
