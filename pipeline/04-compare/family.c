/* Pairs the results of one family whose names no longer match, as a value, an axis or the files have changed.
 *
 * Results are grouped by the values that both sides still have, and paired within a group by rank: the cheapest with
 * the cheapest. If any pairing shows no regression, this one does; and if one result rises, some rank rises. */
#include "pipeline/04-compare/pairing.h"

#include "base/model/permutation.h"

/* Names that share fewer letters in a row are no more alike than any others. */
enum { LEAST_LIKE_LETTERS = 3 };

typedef enum {
    KEPT,   /* its values tell which results belong together */
    RANKED, /* only cost does: it was renamed, or stands for the files of a split */
    ALONE,  /* it is new, or was dropped */
} Role;

typedef struct {
    char *name;
    GHashTable *values[SC_SIDE_COUNT]; /* with "" where some permutation leaves it out */
    guint uses[SC_SIDE_COUNT];
    bool is_ignored; /* by some shader: two of its permutations differ in it, and compile to the same */
    guint likeness;  /* to an axis that only the other side has */
    Role role;
} Axis;

typedef struct Member {
    ScCandidate *candidate;
    GHashTable *values;         /* Axis -> "=VALUE" */
    const struct Member *model; /* another with the same input, whose partner it takes */
} Member;

typedef struct {
    GPtrArray *members[SC_SIDE_COUNT];
    guint shaders[SC_SIDE_COUNT];
    GPtrArray *axes;
    GHashTable *axis_named;
} Family;

static void axis_free(void *data)
{
    Axis *axis = data;
    g_hash_table_unref(axis->values[SC_BEFORE]);
    g_hash_table_unref(axis->values[SC_AFTER]);
    g_free(axis->name);
    g_free(axis);
}

static void member_free(void *member)
{
    g_hash_table_unref(((Member *)member)->values);
    g_free(member);
}

static const char *value_on(const Member *member, const Axis *axis)
{
    const char *value = g_hash_table_lookup(member->values, axis);
    return value ? value : "";
}

static Axis *find_axis(const Family *family, const char *name)
{
    Axis *axis = g_hash_table_lookup(family->axis_named, name);
    if (axis)
        return axis;
    axis = g_new(Axis, 1);
    *axis = (Axis){g_strdup(name), .values = {sc_name_set_new(), sc_name_set_new()}};
    g_ptr_array_add(family->axes, axis);
    g_hash_table_insert(family->axis_named, axis->name, axis);
    return axis;
}

static void add_members(Family *family, const GPtrArray *candidates, ScPairSide side)
{
    const char *shader = NULL;
    SC_EACH (ScCandidate, candidate, candidates) {
        Member *member = g_new(Member, 1);
        *member = (Member){candidate, .values = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
        g_ptr_array_add(family->members[side], member);
        family->shaders[side] += g_strcmp0(shader, candidate->result->shader) != 0;
        shader = candidate->result->shader;
        g_autofree char *permutation = sc_plain_permutation(candidate->result->permutation);
        g_auto(GStrv) words = g_strsplit(permutation, " ", -1);
        for (char **word = words; *word; word++) {
            const size_t length = strcspn(*word, "=");
            g_autofree char *name = g_strndup(*word, length);
            const char *value = (*word)[length] ? *word + length : "=1";
            Axis *axis = find_axis(family, name);
            axis->uses[side] += (guint)g_hash_table_insert(member->values, axis, g_strdup(value));
            g_hash_table_add(axis->values[side], g_strdup(value));
        }
    }
}

static ScPairSide other_side(ScPairSide side)
{
    return side == SC_BEFORE ? SC_AFTER : SC_BEFORE;
}

static bool has_several_shaders(const Family *family)
{
    return family->shaders[SC_BEFORE] > 1 || family->shaders[SC_AFTER] > 1;
}

/* An axis names the permutations even of a shader that does not read it, as each part of a split no longer does. Among
 * several shaders, such repeats would upset the ranks, so they follow the first. */
static void find_repeats(const Family *family, ScPairSide side)
{
    g_autoptr(GHashTable) by_input = sc_name_set_new();
    SC_EACH (Member, member, family->members[side]) {
        const ScResult *result = member->candidate->result;
        if (member->candidate->is_settled || !result->input)
            continue;
        g_autofree char *key = g_strconcat(result->input, result->shader, NULL);
        const Member *first = g_hash_table_lookup(by_input, key);
        if (!first) {
            g_hash_table_insert(by_input, g_steal_pointer(&key), member);
            continue;
        }
        member->model = has_several_shaders(family) ? first : NULL;
        SC_EACH (Axis, axis, family->axes)
            axis->is_ignored |= strcmp(value_on(member, axis), value_on(first, axis)) != 0;
    }
}

static guint count_like_letters(const char *a, const char *b)
{
    guint most = 0;
    for (; *a; a++) {
        for (const char *start = b; *start; start++) {
            guint length = 0;
            while (a[length] && g_ascii_tolower(a[length]) == g_ascii_tolower(start[length]))
                length++;
            most = MAX(most, length);
        }
    }
    return most >= LEAST_LIKE_LETTERS ? most : 0;
}

static int likest_first(const void *left, const void *right)
{
    return SC_ORDER((*(const Axis *const *)right)->likeness, (*(const Axis *const *)left)->likeness);
}

/* Each of the `fewer` axes, which one side alone has, is taken to be one of `more` under another name: the one with as
 * many values and the likest name, or any of those that tie. */
static void find_renamed_axes(const GPtrArray *fewer, GPtrArray *more, ScPairSide side_of_more)
{
    if (fewer->len == 0)
        return;
    SC_EACH (Axis, other, fewer) {
        other->role = RANKED;
        SC_EACH (Axis, axis, more) {
            const bool is_as_long = g_hash_table_size(axis->values[side_of_more]) ==
                                    g_hash_table_size(other->values[other_side(side_of_more)]);
            const guint likeness = 2 * count_like_letters(axis->name, other->name) + is_as_long;
            axis->likeness = MAX(axis->likeness, likeness);
        }
    }
    g_ptr_array_sort(more, likest_first);
    const guint enough = ((const Axis *)more->pdata[fewer->len - 1])->likeness;
    SC_EACH (Axis, axis, more)
        axis->role = axis->likeness >= enough ? RANKED : axis->role;
}

static void assign_roles(const Family *family)
{
    g_autoptr(GPtrArray) lost = g_ptr_array_new();
    g_autoptr(GPtrArray) gained = g_ptr_array_new();
    SC_EACH (Axis, axis, family->axes) {
        for (ScPairSide side = 0; side < SC_SIDE_COUNT; side++) {
            if (axis->uses[side] < family->members[side]->len)
                g_hash_table_add(axis->values[side], g_strdup(""));
        }
        if (axis->uses[SC_BEFORE] > 0 && axis->uses[SC_AFTER] > 0) {
            axis->role = axis->is_ignored && has_several_shaders(family) ? RANKED : KEPT;
            continue;
        }
        const ScPairSide side = axis->uses[SC_BEFORE] > 0 ? SC_BEFORE : SC_AFTER;
        axis->role = family->shaders[other_side(side)] > 1 ? RANKED : ALONE;
        if (!axis->is_ignored)
            g_ptr_array_add(side == SC_BEFORE ? lost : gained, axis);
    }
    if (lost->len <= gained->len)
        find_renamed_axes(lost, gained, SC_AFTER);
    else
        find_renamed_axes(gained, lost, SC_BEFORE);
}

/* The most lenient choice across an axis that only one side has: the cheapest that an old permutation has become, and
 * the costliest that a new one came from. The others are simply added or removed. */
static GPtrArray *choose_members(const Family *family, ScPairSide side)
{
    g_autoptr(GHashTable) places = sc_name_set_new();
    GPtrArray *chosen = g_ptr_array_new();
    SC_EACH (Member, member, family->members[side]) {
        if (member->candidate->is_settled || member->model)
            continue;
        g_autoptr(GString) key = g_string_new(member->candidate->result->shader);
        SC_EACH (const Axis, axis, family->axes)
            g_string_append(g_string_append_c(key, '\n'), axis->role == ALONE ? "" : value_on(member, axis));
        const guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, key->str));
        if (place == 0) {
            g_ptr_array_add(chosen, member);
            g_hash_table_insert(places, g_strdup(key->str), GUINT_TO_POINTER(chosen->len));
            continue;
        }
        const double rise = member->candidate->rank - ((Member *)chosen->pdata[place - 1])->candidate->rank;
        if (side == SC_BEFORE ? rise > 0 : rise < 0)
            chosen->pdata[place - 1] = member;
    }
    return chosen;
}

static bool is_on_both_sides(const Axis *axis, const char *value)
{
    return g_hash_table_contains(axis->values[SC_BEFORE], value) &&
           g_hash_table_contains(axis->values[SC_AFTER], value);
}

static GHashTable *group_members(const Family *family, const GPtrArray *members)
{
    GHashTable *groups = sc_lists_new();
    SC_EACH (Member, member, members) {
        GString *key = g_string_new(NULL);
        SC_EACH (const Axis, axis, family->axes) {
            const char *value = value_on(member, axis);
            g_string_append(g_string_append_c(key, '\n'),
                            axis->role == KEPT && is_on_both_sides(axis, value) ? value : "*");
        }
        sc_list_under(groups, g_string_free(key, FALSE), member);
    }
    return groups;
}

/* Whether the old member has a value that is gone, from its axis and from any that this may have become. */
static bool has_lost_value(const Family *family, const Member *member)
{
    SC_EACH (const Axis, axis, family->axes) {
        const char *value = value_on(member, axis);
        bool is_left = axis->role == ALONE || axis->uses[SC_BEFORE] == 0 || is_on_both_sides(axis, value);
        for (guint i = 0; !is_left && axis->role == RANKED && i < family->axes->len; i++) {
            const Axis *heir = family->axes->pdata[i];
            is_left = heir->role == RANKED && g_hash_table_contains(heir->values[SC_AFTER], value);
        }
        if (!is_left)
            return true;
    }
    return false;
}

static int cheapest_first(const void *left, const void *right)
{
    return SC_ORDER((*(const Member *const *)left)->candidate->rank, (*(const Member *const *)right)->candidate->rank);
}

/* Where there were more, the cheapest old ones are left over. Where there are more now, the costliest new ones are
 * added or, if they `replace` something, compared with the costliest old one. */
static void pair_by_rank(GPtrArray *before, GPtrArray *after, bool replace)
{
    g_ptr_array_sort(before, cheapest_first);
    g_ptr_array_sort(after, cheapest_first);
    const guint left_over = before->len - MIN(before->len, after->len);
    for (guint i = 0; i < after->len && before->len > 0; i++) {
        ScCandidate *candidate = ((Member *)after->pdata[i])->candidate;
        if (i < before->len || replace)
            sc_candidates_pair(((Member *)before->pdata[MIN(left_over + i, before->len - 1)])->candidate, candidate);
        candidate->is_settled = true;
    }
}

static void drop_settled(GPtrArray *members)
{
    guint kept = 0;
    SC_EACH (Member, member, members) {
        if (!member->candidate->is_settled)
            members->pdata[kept++] = member;
    }
    g_ptr_array_set_size(members, (int)kept);
}

static char *ranked_values(const Family *family, const Member *member)
{
    GString *values = g_string_new(NULL);
    SC_EACH (const Axis, axis, family->axes)
        g_string_append(values, axis->role == RANKED ? value_on(member, axis) : "");
    return g_string_free(values, FALSE);
}

/* Where a renamed axis has lost some values, ranks cannot tell which. If those that are left keep their spelling, the
 * others are the removed ones. */
static void drop_lost_values(const Family *family, GPtrArray *before, const GPtrArray *after)
{
    if (before->len <= after->len || has_several_shaders(family))
        return;
    g_autoptr(GHashTable) left = sc_name_set_new();
    SC_EACH (const Member, member, after)
        g_hash_table_add(left, ranked_values(family, member));
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    SC_EACH (Member, member, before) {
        g_autofree char *values = ranked_values(family, member);
        if (g_hash_table_contains(left, values))
            g_ptr_array_add(kept, member);
    }
    if (kept->len < after->len)
        return;
    g_ptr_array_set_size(before, 0);
    g_ptr_array_extend(before, kept, NULL, NULL);
}

static void pair_members(const Family *family)
{
    g_autoptr(GPtrArray) before = choose_members(family, SC_BEFORE);
    g_autoptr(GPtrArray) after = choose_members(family, SC_AFTER);
    g_autoptr(GHashTable) old_groups = group_members(family, before);
    g_autoptr(GHashTable) new_groups = group_members(family, after);
    GHashTableIter groups;
    g_hash_table_iter_init(&groups, old_groups);
    for (void *key, *group; g_hash_table_iter_next(&groups, &key, &group);) {
        bool replace = has_several_shaders(family);
        SC_EACH (const Member, member, (GPtrArray *)group)
            replace = replace || has_lost_value(family, member);
        GPtrArray *successors = g_hash_table_lookup(new_groups, key);
        if (!successors)
            continue;
        drop_lost_values(family, group, successors);
        pair_by_rank(group, successors, replace);
    }
    drop_settled(before);
    drop_settled(after);
    pair_by_rank(before, after, true);
    SC_EACH (const Member, member, family->members[SC_AFTER]) {
        if (member->model && member->model->candidate->partner)
            sc_candidates_pair(member->model->candidate->partner, member->candidate);
    }
}

void sc_pair_family(GPtrArray *const sides[SC_SIDE_COUNT])
{
    if (!sc_any_unsettled(sides[SC_BEFORE]) || !sc_any_unsettled(sides[SC_AFTER]))
        return;
    g_autoptr(GPtrArray) before = g_ptr_array_new_with_free_func(member_free);
    g_autoptr(GPtrArray) after = g_ptr_array_new_with_free_func(member_free);
    g_autoptr(GPtrArray) axes = g_ptr_array_new_with_free_func(axis_free);
    g_autoptr(GHashTable) axis_named = g_hash_table_new(g_str_hash, g_str_equal);
    Family family = {{before, after}, .axes = axes, .axis_named = axis_named};
    for (ScPairSide side = 0; side < SC_SIDE_COUNT; side++)
        add_members(&family, sides[side], side);
    for (ScPairSide side = 0; side < SC_SIDE_COUNT; side++)
        find_repeats(&family, side);
    assign_roles(&family);
    pair_members(&family);
}
