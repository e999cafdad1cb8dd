/* Walks the graph's blocks, unrolling loops and turning every early exit into plain if/else.
 *
 * Each construct that is being walked has slots: whether it has been left, and the values of its phis. An EXIT fills
 * them, and the end of a branch merges the slots of its two arms. What follows a construct that may have been left
 * for an outer one goes into a branch of its own, a guard. */
#include "pipeline/estimate/lower.h"

/* Past this depth, the code after an early exit gets a guard, which needs no recursion. */
#define MAX_NESTING 64
#define MAX_WORK (8L * MAX_GRAPH_SCALARS)

typedef struct {
    Ref ref;
    int lane;
    bool is_bool;
    bool is_half;
} Slot;

typedef struct {
    const ScValue *target;
    ScOp reached_by; /* EXIT or REPEAT */
    const ScValue **phis;
    int phi_count;
    int first_slot; /* whether it has been reached; the phis' scalars follow */
    int outer_escape;
} Frame;

typedef struct {
    Lowering *lowering;
    Builder *builder;
    const bool *unrolled;
    GArray *slots;  /* Slot */
    GArray *frames; /* Frame */
    int escape;     /* the outermost frame that was reached since the innermost was opened */
    int nesting;
} Walk;

typedef struct {
    Ref condition;
    int region; /* its first; 0 for a guard that is not open */
    int line;
    Slot *other_arm;
} Branch;

static void walk_block(Walk *walk, const ScBlock *block, int from, Ref is_reached);

static Slot *slot_at(const Walk *walk, int index)
{
    return &g_array_index(walk->slots, Slot, index);
}

static Frame *frame_at(const Walk *walk, int index)
{
    return &g_array_index(walk->frames, Frame, index);
}

static Frame *innermost(const Walk *walk)
{
    return frame_at(walk, (int)walk->frames->len - 1);
}

static bool is_over_limit(const Walk *walk)
{
    return walk->builder->is_full || walk->lowering->work > MAX_WORK;
}

static Slot *copy_slots(Walk *walk)
{
    walk->lowering->work += walk->slots->len;
    return g_memdup2(walk->slots->data, walk->slots->len * sizeof(Slot));
}

static Ref mark(Walk *walk, Op op, Ref a, Ref b, int detail)
{
    walk->builder->is_half = false;
    return sc_build_unique(walk->builder, op, a, b, REF_NONE, detail);
}

static Branch open_branch(Walk *walk, Ref condition, BranchKind kind, int line)
{
    GArray *regions = walk->builder->program->regions;
    const Branch branch = {condition, (int)regions->len, line, copy_slots(walk)};
    const Region arms[] = {{walk->builder->region, kind, true}, {walk->builder->region, kind, false}};
    g_array_append_vals(regions, arms, 2);
    walk->builder->line = line;
    mark(walk, OP_IF, condition, REF_NONE, branch.region);
    walk->builder->region = branch.region;
    return branch;
}

static void switch_arm(Walk *walk, Branch *branch)
{
    walk->builder->line = branch->line;
    mark(walk, OP_ELSE, REF_NONE, REF_NONE, branch->region);
    for (int i = 0; i < (int)walk->slots->len; i++) {
        const Slot first = *slot_at(walk, i);
        *slot_at(walk, i) = branch->other_arm[i];
        branch->other_arm[i] = first;
    }
    program_region(walk->builder->program, branch->region)->is_open = false;
    program_region(walk->builder->program, branch->region + 1)->is_open = true;
    walk->builder->region = branch->region + 1;
}

static void close_branch(Walk *walk, Branch *branch)
{
    Builder *builder = walk->builder;
    Region *second = program_region(builder->program, branch->region + 1);
    second->is_open = false;
    builder->region = second->parent;
    builder->line = branch->line;
    mark(walk, OP_END_IF, REF_NONE, REF_NONE, branch->region);
    for (int i = 0; i < (int)walk->slots->len; i++) {
        Slot *slot = slot_at(walk, i);
        sc_builder_start_lane(builder, slot->lane);
        builder->is_half = slot->is_half;
        slot->ref = (slot->is_bool ? sc_build_bool_choice : sc_build)(builder, OP_MERGE, branch->condition,
                                                                      branch->other_arm[i].ref, slot->ref, branch->region);
    }
    g_free(branch->other_arm);
    branch->region = 0;
}

static void close_guard(Walk *walk, Branch *guard)
{
    if (guard->region) {
        switch_arm(walk, guard);
        close_branch(walk, guard);
    }
}

/* What follows runs only if `is_reached`, and only if what the guard already asks holds too. */
static void narrow_guard(Walk *walk, Branch *guard, Ref is_reached, int line)
{
    if (is_reached == REF_ONE || is_reached == REF_NONE)
        return;
    const Ref earlier = guard->region ? guard->condition : REF_ONE;
    close_guard(walk, guard);
    *guard = open_branch(walk, sc_build(walk->builder, OP_LOGIC, earlier, is_reached, REF_NONE, LOGIC_AND),
                         BRANCH_OPTIONAL, line);
}

/* The phis are those that start at `block->values[from]`. */
static void open_frame(Walk *walk, const ScValue *target, ScOp reached_by, const ScBlock *block, int from)
{
    Frame frame = {target, reached_by, block->values + from, 0, (int)walk->slots->len, walk->escape};
    const Slot is_reached = {.ref = REF_ZERO, .is_bool = true};
    g_array_append_val(walk->slots, is_reached);
    for (; from + frame.phi_count < block->count; frame.phi_count++) {
        const ScValue *phi = frame.phis[frame.phi_count];
        if (phi->op != (reached_by == SC_OP_EXIT ? SC_OP_PHI : SC_OP_LOOP_PHI))
            break;
        for (int i = 0; phi->is_live && i < phi->type->scalars; i++) {
            const Slot slot = {REF_NONE, i % vector_length(phi->type), phi->type->base == SC_BASE_BOOL,
                               is_half_float(phi)};
            g_array_append_val(walk->slots, slot);
        }
    }
    walk->lowering->work += walk->slots->len - (guint)frame.first_slot;
    walk->escape = (int)walk->frames->len;
    g_array_append_val(walk->frames, frame);
}

/* Gives the frame's phis their argument `index`, by way of the slots, so that phis which swap values stay right. */
static void fill_slots(Walk *walk, const Frame *frame, int index)
{
    int at = frame->first_slot;
    slot_at(walk, at++)->ref = REF_ONE;
    for (int i = 0; i < frame->phi_count; i++) {
        const ScValue *phi = frame->phis[i];
        for (int lane = 0; phi->is_live && lane < phi->type->scalars; lane++)
            slot_at(walk, at++)->ref = lanes_of(walk->lowering, phi->args[index])[lane];
    }
    walk->lowering->work += at - frame->first_slot;
}

/* Moves the slots' values to the frame's phis, and returns whether the frame was reached. */
static Ref empty_slots(Walk *walk, const Frame *frame)
{
    int at = frame->first_slot;
    const Ref is_reached = slot_at(walk, at)->ref;
    slot_at(walk, at++)->ref = REF_ZERO;
    for (int i = 0; i < frame->phi_count; i++) {
        const ScValue *phi = frame->phis[i];
        for (int lane = 0; phi->is_live && lane < phi->type->scalars; lane++) {
            lanes_of(walk->lowering, phi)[lane] = slot_at(walk, at)->ref;
            slot_at(walk, at++)->ref = REF_NONE;
        }
    }
    return is_reached;
}

static void drop_frame(Walk *walk)
{
    const Frame frame = *innermost(walk);
    g_array_set_size(walk->slots, (guint)frame.first_slot);
    g_array_set_size(walk->frames, walk->frames->len - 1);
    walk->escape = MIN(walk->escape, frame.outer_escape);
}

/* Returns whether control goes on after the construct. */
static Ref close_frame(Walk *walk)
{
    const Ref is_reached = empty_slots(walk, innermost(walk));
    const bool is_only_way_out = walk->escape >= (int)walk->frames->len - 1;
    drop_frame(walk);
    return is_only_way_out ? REF_ONE : is_reached;
}

static int find_frame(const Walk *walk, const ScValue *exit)
{
    int index = (int)walk->frames->len - 1;
    while (index >= 0 && (frame_at(walk, index)->target != exit->target || frame_at(walk, index)->reached_by != exit->op))
        index--;
    return index;
}

static void take_exit(Walk *walk, const ScValue *exit)
{
    const int index = find_frame(walk, exit);
    if (index < 0)
        return;
    fill_slots(walk, frame_at(walk, index), exit->op == SC_OP_EXIT ? exit->exit_index : 1);
    walk->escape = MIN(walk->escape, index);
}

static void unroll(Walk *walk, const ScValue *loop)
{
    Branch guard = {0};
    fill_slots(walk, innermost(walk), 0);
    for (int trip = 0; trip <= loop->loop->trip_count && !is_over_limit(walk); trip++) {
        const Ref repeats = empty_slots(walk, innermost(walk));
        if (repeats == REF_ZERO)
            break;
        narrow_guard(walk, &guard, repeats, loop->line);
        walk_block(walk, loop->body, 0, REF_ONE);
    }
    close_guard(walk, &guard);
}

static void start_carrying(Walk *walk, const ScValue *phi)
{
    Builder *builder = walk->builder;
    Ref *lanes = lanes_of(walk->lowering, phi);
    if (phi->type->kind == SC_TYPE_ARRAY) {
        const Ref memory = sc_lower_to_stack(walk->lowering, phi->args[0], phi->variable);
        const Ref carried = sc_build_unique(builder, OP_CARRY, memory, REF_NONE, REF_NONE, 0);
        builder->program->nodes[carried].is_memory = carried != REF_NONE;
        set_lanes(lanes, phi->type->scalars, scalar(carried));
        return;
    }
    builder->is_half = is_half_float(phi);
    for (int i = 0; i < phi->type->scalars; i++) {
        sc_builder_start_lane(builder, i % vector_length(phi->type));
        lanes[i] = sc_build_unique(builder, OP_CARRY, lanes_of(walk->lowering, phi->args[0])[i], REF_NONE, REF_NONE, 0);
    }
}

static void finish_carrying(Walk *walk, const Frame *frame)
{
    int at = frame->first_slot + 1;
    for (int i = 0; i < frame->phi_count; i++) {
        const ScValue *phi = frame->phis[i];
        for (int lane = 0; phi->is_live && lane < phi->type->scalars; lane++, at++) {
            const Ref carry = lanes_of(walk->lowering, phi)[lane];
            if (carry != REF_NONE)
                walk->builder->program->nodes[carry].args[1] = slot_at(walk, at)->ref;
        }
    }
}

static void enter_rolled_loop(Builder *builder, const ScLoop *loop)
{
    const Repeats outer = g_array_index(builder->program->loops, Repeats, builder->loop);
    const bool is_counted = loop->trip_count != SC_UNKNOWN;
    const Repeats repeats = {outer.least * (is_counted && !loop->has_other_exits ? loop->trip_count : 1),
                             is_counted ? outer.most * loop->trip_count : NAN};
    builder->loop = (int)builder->program->loops->len;
    g_array_append_val(builder->program->loops, repeats);
}

static void keep_rolled(Walk *walk, const ScValue *loop)
{
    Builder *builder = walk->builder;
    const int outer_loop = builder->loop;
    const Frame frame = *innermost(walk);
    g_autofree Slot *before = copy_slots(walk);
    walk->lowering->writes++;

    enter_rolled_loop(builder, loop->loop);
    for (int i = 0; i < frame.phi_count; i++) {
        if (frame.phis[i]->is_live)
            start_carrying(walk, frame.phis[i]);
    }
    const Ref top = mark(walk, OP_LOOP, REF_NONE, REF_NONE, 0);
    walk_block(walk, loop->body, 0, REF_ONE);
    finish_carrying(walk, &frame);
    builder->line = loop->line;
    const Ref end = mark(walk, OP_END_LOOP, slot_at(walk, frame.first_slot)->ref, top, 0);
    builder->loop = outer_loop;

    for (int i = 0; i < frame.first_slot; i++) {
        Slot *slot = slot_at(walk, i);
        const Node inside = *builder_node(builder, slot->ref);
        sc_builder_start_lane(builder, slot->lane);
        builder->is_half = inside.is_half;
        if (inside.is_memory && i > 0 && builder_node(builder, slot[-1].ref)->op == OP_AFTER &&
            builder_node(builder, slot[-1].ref)->args[0] == slot->ref) {
            slot->ref = slot[-1].ref;
        } else if (slot->ref != before[i].ref) {
            slot->ref = sc_build_unique(builder, OP_AFTER, slot->ref, end, REF_NONE, 0);
            builder->program->nodes[slot->ref].is_memory = inside.is_memory && slot->ref != REF_NONE;
        }
    }
}

static Ref condition_of(const Walk *walk, const ScValue *branch)
{
    return lanes_of(walk->lowering, branch->args[0])[0];
}

static bool is_decided(const Walk *walk, const ScValue *branch)
{
    return builder_node(walk->builder, condition_of(walk, branch))->op <= OP_CONSTANT;
}

static const ScValue *last_of(const ScBlock *block)
{
    return block->values[block->count - 1];
}

static BranchKind kind_of(const Walk *walk, const ScValue *branch)
{
    const ScLoop *loop = branch->block->loop;
    if (!loop || walk->unrolled[loop->id])
        return BRANCH_OPTIONAL;
    if (loop->test == branch && loop->trip_count != SC_UNKNOWN)
        return BRANCH_COUNTED;
    const bool leaves = last_of(branch->body)->target == loop->value || last_of(branch->otherwise)->target == loop->value;
    return leaves ? BRANCH_EXIT : BRANCH_OPTIONAL;
}

/* Returns whether control goes on after `block->values[at]`. */
static Ref walk_construct(Walk *walk, const ScBlock *block, int at)
{
    const ScValue *value = block->values[at];
    walk->builder->line = value->line;
    open_frame(walk, value, SC_OP_EXIT, block, at + 1);
    if (value->op == SC_OP_LOOP) {
        open_frame(walk, value, SC_OP_REPEAT, value->body, 0);
        (walk->unrolled[value->loop->id] ? unroll : keep_rolled)(walk, value);
        drop_frame(walk);
    } else if (value->op == SC_OP_SCOPE) {
        walk_block(walk, value->body, 0, REF_ONE);
    } else if (is_decided(walk, value)) {
        walk_block(walk, condition_of(walk, value) == REF_ZERO ? value->otherwise : value->body, 0, REF_ONE);
    } else {
        Branch branch = open_branch(walk, condition_of(walk, value), kind_of(walk, value), value->line);
        walk_block(walk, value->body, 0, REF_ONE);
        switch_arm(walk, &branch);
        walk_block(walk, value->otherwise, 0, REF_ONE);
        close_branch(walk, &branch);
    }
    return close_frame(walk);
}

/* Whether one arm of the IF always jumps away, so that the rest of its block belongs in the other. A discard does not
 * jump: the thread runs on, as its neighbours may need it. */
static bool is_early_exit(const Walk *walk, const ScValue *value)
{
    if (value->op != SC_OP_IF || value->exit_count != 1 || is_decided(walk, value) || walk->nesting >= MAX_NESTING)
        return false;
    const ScBlock *staying = value->exits[0]->block;
    return staying->owner == value &&
           last_of(staying == value->body ? value->otherwise : value->body)->op != SC_OP_DISCARD;
}

static void walk_early_exit(Walk *walk, const ScBlock *block, int at)
{
    const ScValue *value = block->values[at];
    const ScBlock *arms[] = {value->body, value->otherwise};
    Branch branch = open_branch(walk, condition_of(walk, value), kind_of(walk, value), value->line);
    walk->nesting++;
    for (int i = 0; i < 2; i++) {
        if (i == 1)
            switch_arm(walk, &branch);
        if (arms[i] != value->exits[0]->block) {
            walk_block(walk, arms[i], 0, REF_ONE);
            continue;
        }
        open_frame(walk, value, SC_OP_EXIT, block, at + 1);
        walk_block(walk, arms[i], 0, REF_ONE);
        walk_block(walk, block, at + 1, close_frame(walk));
    }
    walk->nesting--;
    close_branch(walk, &branch);
}

static void walk_block(Walk *walk, const ScBlock *block, int from, Ref is_reached)
{
    Branch guard = {0};
    for (int at = from; at < block->count && is_reached != REF_ZERO && !is_over_limit(walk); at++) {
        const ScValue *value = block->values[at];
        narrow_guard(walk, &guard, is_reached, walk->builder->line);
        is_reached = REF_ONE;
        walk->lowering->work++;
        if (value->op == SC_OP_EXIT || value->op == SC_OP_REPEAT) {
            take_exit(walk, value);
        } else if (value->op == SC_OP_DISCARD) {
            walk->builder->line = value->line;
            mark(walk, OP_DISCARD, REF_NONE, REF_NONE, 0);
        } else if (!value->is_live || value->op == SC_OP_PHI || value->op == SC_OP_LOOP_PHI) {
            continue;
        } else if (is_early_exit(walk, value)) {
            walk_early_exit(walk, block, at);
            break;
        } else if (value->body) {
            is_reached = walk_construct(walk, block, at);
        } else {
            sc_lower_value(walk->lowering, value);
        }
    }
    close_guard(walk, &guard);
}

bool sc_lower_body(Lowering *lowering, const bool *unrolled)
{
    g_autoptr(GArray) slots = g_array_new(false, false, sizeof(Slot));
    g_autoptr(GArray) frames = g_array_new(false, false, sizeof(Frame));
    Walk walk = {lowering, &lowering->builder, unrolled, slots, frames, 0, 0};
    walk_block(&walk, lowering->graph->body, 0, REF_ONE);
    return !is_over_limit(&walk);
}
