/* Turns SPIR-V's structured branches into the graph's tree. A branch to a label that an open construct owns is an EXIT;
 * any other label is simply the next thing in the current block. */
#include "parsers/shader/builder.h"

/* In place of a label: the current block has ended. */
enum { ENDED = 0 };

static void run(ScBuilder *b, uint32_t label);

static ScOpen *owner_of(ScBuilder *b, uint32_t label)
{
    for (ScOpen *open = b->open; open && !open->result_type; open = open->outer)
        if (open->label == label)
            return open;
    return NULL;
}

static const ScInstruction *first_instruction(ScBuilder *b, uint32_t label)
{
    const ScInstruction *definition = sc_module_definition(b->module, label);
    if (definition->opcode == SpvOpLabel)
        return definition + 1;
    sc_builder_fail(b, "the shader branches to something that is not a block");
    return &b->module->instructions[b->module->count];
}

/* An OpPhi is a slot that each branch to its block writes. */
static uint32_t take_edge(ScBuilder *b, uint32_t from, uint32_t to)
{
    for (const ScInstruction *phi = first_instruction(b, to); phi->opcode == SpvOpPhi; phi++)
        for (int word = 3; word < phi->count && sc_builder_spend(b, 1); word += 2)
            if (sc_word(phi, word + 1) == from)
                sc_write_slots(b, sc_type_of(b, phi->type), sc_binding(b, phi->result)->slot,
                               sc_value_of(b, sc_word(phi, word)), false);
    return to;
}

/* One arm of an IF. It follows the edge to `to`, or simply ends if that is ENDED. */
static const ScBlock *run_arm(ScBuilder *b, ScOpen *branch, uint32_t from, uint32_t to)
{
    const guint start = b->pending->len;
    if (to == ENDED)
        sc_exit(b, branch);
    else
        run(b, take_edge(b, from, to));
    return sc_close_block(b, start);
}

static bool run_if(ScBuilder *b, const ScValue *condition, uint32_t from, const uint32_t arms[2], uint32_t merge)
{
    const ScInstruction *instruction = b->instruction;
    ScOpen branch;
    sc_open(b, &branch, SC_OP_IF, condition, merge);
    /* The branch itself can carry the line of whatever glslang wrote last. */
    if (condition->line != SC_UNKNOWN && condition->op != SC_OP_ASSIGN && condition->op != SC_OP_PHI &&
        condition->op != SC_OP_LOOP_PHI && condition->call == b->call)
        branch.node->value.line = condition->line;
    const size_t size = b->state->len * sizeof(gpointer);
    g_autofree gpointer *before = g_memdup2(b->state->pdata, size);
    branch.node->value.body = run_arm(b, &branch, from, arms[0]);
    if (size)
        memcpy(b->state->pdata, before, size);
    sc_visit(b, instruction);
    branch.node->value.otherwise = run_arm(b, &branch, from, arms[1]);
    return sc_close(b, &branch);
}

/* A branch with no merge block, such as a loop's test: one side leaves, and the other goes on after the IF. */
static uint32_t run_test(ScBuilder *b, const ScValue *condition, uint32_t from, uint32_t arms[2])
{
    if (condition->op == SC_OP_CONSTANT || arms[0] == arms[1])
        return take_edge(b, from, arms[condition->constant[0] != 0 ? 0 : 1]);
    const ScOpen *left_if_true = owner_of(b, arms[0]), *left_if_false = owner_of(b, arms[1]);
    const int staying = !left_if_true || (left_if_false && left_if_true->depth > left_if_false->depth) ? 0 : 1;
    const uint32_t next = arms[staying];
    arms[staying] = ENDED;
    return run_if(b, condition, from, arms, ENDED) ? take_edge(b, from, next) : ENDED;
}

static const ScValue *either(ScBuilder *b, const ScValue *left, const ScValue *right)
{
    return left && right ? SC_EMIT(b, SC_OP_OR, b->bool_type, left, right) : left ? left : right;
}

static int switch_stride(const ScValue *selector)
{
    return selector->type->bits == 64 ? 3 : 2;
}

/* Whether the selector has one of the values that go to `label` or, if `is_inverse`, that go elsewhere. */
static const ScValue *match_cases(ScBuilder *b, uint32_t label, bool is_inverse)
{
    const ScInstruction *instruction = b->instruction;
    const ScValue *selector = sc_operand(b, 1), *matches = NULL;
    const int stride = switch_stride(selector);
    for (int word = 3; word < instruction->count && sc_builder_spend(b, 1); word += stride) {
        if ((sc_word(instruction, word + stride - 1) == label) == is_inverse)
            continue;
        const uint32_t bits = sc_word(instruction, word);
        const double number = selector->type->base == SC_BASE_INT ? (double)(int32_t)bits : bits;
        ScValue *equal = SC_EMIT(b, SC_OP_EQUAL, b->bool_type, selector, sc_number(b, selector->type, number));
        equal->precision = selector->precision;
        matches = either(b, matches, equal);
    }
    return matches;
}

static int compare_addresses(const void *left, const void *right)
{
    const ScInstruction *a = *(const ScInstruction *const *)left, *b = *(const ScInstruction *const *)right;
    return (a > b) - (a < b);
}

/* The labels of a switch's cases, once each and in the order that they fall through. */
static GPtrArray *list_cases(ScBuilder *b, uint32_t merge)
{
    GPtrArray *cases = g_ptr_array_new();
    const int stride = switch_stride(sc_operand(b, 1));
    for (int word = 2; word < b->instruction->count && sc_builder_spend(b, cases->len); word += stride) {
        const ScInstruction *label = sc_module_definition(b->module, sc_word(b->instruction, word));
        if (label->result != merge && !g_ptr_array_find(cases, label, NULL))
            g_ptr_array_add(cases, (ScInstruction *)label);
    }
    g_ptr_array_sort(cases, compare_addresses);
    return cases;
}

/* Each case is an IF that a fall-through leaves by its end, so the next one's condition includes this one's. */
static bool run_switch(ScBuilder *b, uint32_t from, uint32_t merge)
{
    const ScInstruction *instruction = b->instruction;
    const uint32_t fallback = sc_word(instruction, 2);
    g_autoptr(GPtrArray) cases = list_cases(b, merge);
    const bool can_skip = fallback == merge || match_cases(b, merge, false);
    take_edge(b, from, merge);
    SC_EACH (const ScInstruction, label, cases)
        take_edge(b, from, label->result);

    ScOpen scope;
    sc_open(b, &scope, SC_OP_SCOPE, NULL, merge);
    const ScValue *fallen = NULL;
    uint32_t last = merge;
    for (guint i = 0; i < cases->len && !b->failure; i++) {
        const uint32_t label = ((const ScInstruction *)cases->pdata[i])->result;
        const uint32_t next = i + 1 < cases->len ? ((const ScInstruction *)cases->pdata[i + 1])->result : ENDED;
        sc_visit(b, instruction);
        const ScValue *matches = next == ENDED && !can_skip ? NULL : match_cases(b, label, label == fallback);
        if (!matches) {
            last = label;
            break;
        }
        matches = either(b, fallen, label == fallback ? SC_EMIT(b, SC_OP_NOT, b->bool_type, matches) : matches);
        const guint position = b->pending->len;
        run_if(b, matches, ENDED, (const uint32_t[]){label, ENDED}, next);
        fallen = ((const ScValue *)b->pending->pdata[position])->exit_count > 1 ? matches : NULL;
    }
    run(b, last);
    return sc_close(b, &scope);
}

static void run_return(ScBuilder *b)
{
    ScOpen *function = b->open;
    while (!function->result_type)
        function = function->outer;
    if (b->instruction->opcode == SpvOpReturnValue)
        sc_write_slots(b, function->result_type, function->result_slot, sc_operand(b, 1), true);
    sc_exit(b, function);
}

/* Translates one SPIR-V block and any selection that it heads, and returns the label that follows. */
static uint32_t run_block(ScBuilder *b, uint32_t label)
{
    uint32_t merge = ENDED;
    for (const ScInstruction *at = first_instruction(b, label); sc_builder_spend(b, 8); at++) {
        sc_visit(b, at);
        switch (at->opcode) {
        case SpvOpSelectionMerge:
            merge = sc_word(at, 1);
            break;
        case SpvOpLoopMerge:
            break;
        case SpvOpFunctionCall:
            if (!sc_inline_call(b))
                return ENDED;
            break;
        case SpvOpBranch:
            return take_edge(b, label, sc_word(at, 1));
        case SpvOpBranchConditional: {
            uint32_t arms[] = {sc_word(at, 2), sc_word(at, 3)};
            if (merge == ENDED)
                return run_test(b, sc_operand(b, 1), label, arms);
            return run_if(b, sc_operand(b, 1), label, arms, merge) ? merge : ENDED;
        }
        case SpvOpSwitch:
            return run_switch(b, label, merge) ? merge : ENDED;
        case SpvOpReturn:
        case SpvOpReturnValue:
            run_return(b);
            return ENDED;
        case SpvOpKill:
        case SpvOpTerminateInvocation:
            sc_emit(b, SC_OP_DISCARD, b->void_type, 0, NULL);
            return ENDED;
        case SpvOpUnreachable:
        case SpvOpFunctionEnd:
            sc_emit(b, SC_OP_UNREACHABLE, b->void_type, 0, NULL);
            return ENDED;
        default:
            sc_translate(b);
        }
    }
    return ENDED;
}

static const ScInstruction *find_loop_merge(ScBuilder *b, uint32_t label)
{
    const ScInstruction *at = first_instruction(b, label);
    while (at->opcode != SpvOpLoopMerge && at->opcode != SpvOpLabel && at->opcode != SpvOpFunctionEnd)
        at++;
    return at->opcode == SpvOpLoopMerge ? at : NULL;
}

/* Two scopes catch the branches to the continue target and back to the header. Most loops need neither. */
static bool run_loop(ScBuilder *b, uint32_t header, const ScInstruction *merge)
{
    const uint32_t continue_target = sc_word(merge, 2);
    ScOpen loop, iteration, body;
    sc_visit(b, merge);
    sc_open(b, &loop, SC_OP_LOOP, NULL, sc_word(merge, 1));
    ScLoop *facts = SC_ALLOC(b, ScLoop, 1);
    facts->forbids_unrolling = sc_word(merge, 3) & SpvLoopControlDontUnrollMask;
    loop.node->value.loop = facts;
    sc_open(b, &iteration, SC_OP_SCOPE, NULL, header);
    sc_open(b, &body, SC_OP_SCOPE, NULL, continue_target);
    run(b, run_block(b, header));
    if (sc_close(b, &body))
        run(b, continue_target);
    if (sc_close(b, &iteration))
        sc_repeat(b, &loop);
    return sc_close(b, &loop);
}

/* Goes on from `label` until the current block ends. */
static void run(ScBuilder *b, uint32_t label)
{
    while (label != ENDED && !b->failure) {
        ScOpen *left = owner_of(b, label);
        if (left) {
            sc_exit(b, left);
            return;
        }
        const ScInstruction *merge = find_loop_merge(b, label);
        if (merge)
            label = run_loop(b, label, merge) ? sc_word(merge, 1) : ENDED;
        else
            label = run_block(b, label);
    }
}

bool sc_run_function(ScBuilder *b, const ScInstruction *first_label, const ScType *result_type, int result_slot,
                     guint outer_slots)
{
    ScOpen scope;
    sc_open(b, &scope, SC_OP_SCOPE, NULL, ENDED);
    scope.result_type = result_type;
    scope.result_slot = result_slot;
    scope.slot_count = outer_slots;
    run(b, first_label->result);
    return sc_close(b, &scope);
}
