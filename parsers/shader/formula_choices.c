/* The choices in a formula: by a branch, by a switch or an early return, or from a table. */
#include "parsers/shader/formulas.h"

ScSum sc_formula_choice(ScFormulas *formulas, ScPart part, const char *condition, ScSum if_true, ScSum if_false)
{
    if (g_str_equal(condition, "true") || g_str_equal(condition, "false"))
        return *condition == 't' ? if_true : if_false;
    if (!sc_sum_is_known(&if_true) || !sc_sum_is_known(&if_false))
        return sc_formula_term(formulas, part, NULL);
    return sc_formula_term(formulas, part, "if(%s, %s, %s)", condition, sc_sum_text(&if_true, false, formulas->strings),
                           sc_sum_text(&if_false, false, formulas->strings));
}

static bool is_in_arm(const ScValue *exit, const ScBlock *arm)
{
    const ScBlock *block = exit->block;
    while (block->owner && block->owner != arm->owner)
        block = block->owner->block;
    return block == arm;
}

bool sc_phi_is_choice(const ScValue *phi)
{
    const ScValue *branch = phi->target;
    return branch->op == SC_OP_IF && phi->arg_count == 2 && is_in_arm(branch->exits[0], branch->body) &&
           is_in_arm(branch->exits[1], branch->otherwise);
}

/* Whether an earlier exit of the construct can take a thread past `exit`, which is in its `block`. */
static bool can_be_passed(const ScValue *exit, const ScBlock *block)
{
    for (int i = 0; i < block->owner->exit_count; i++) {
        if (block->owner->exits[i]->id < exit->id && is_in_arm(block->owner->exits[i], block))
            return true;
    }
    return false;
}

/* That a thread leaves the construct by this exit, if by none before it: as for a `case`, or an early `return`. */
static const char *condition_of_exit(ScFormulas *formulas, const ScValue *exit)
{
    const char *condition = "true";
    for (const ScBlock *block = exit->block; block->owner; block = block->owner->block) {
        const ScValue *construct = block->owner;
        if (construct->op == SC_OP_IF)
            condition = sc_formula_both(
                formulas,
                sc_formula_of_truth(formulas, (ScPart){.value = construct->args[0]}, block == construct->body),
                condition);
        if (construct == exit->target)
            break;
        if (construct->op == SC_OP_LOOP || can_be_passed(exit, block))
            condition = sc_formula_both(formulas, SC_FORMULA_MAYBE, condition);
    }
    return condition;
}

ScSum sc_formula_of_phi(ScFormulas *formulas, ScPart part)
{
    const ScValue *phi = part.value;
    ScSum sum = sc_formula_of_number(formulas, sc_part_argument(part, phi->arg_count - 1));
    for (int i = phi->arg_count - 1; i-- > 0 && sc_sum_is_known(&sum);)
        sum = sc_formula_choice(formulas, part, condition_of_exit(formulas, phi->target->exits[i]),
                                sc_formula_of_number(formulas, sc_part_argument(part, i)), sum);
    return sc_sum_is_known(&sum) ? sum : sc_formula_term(formulas, part, NULL);
}

static ScSum of_row(ScFormulas *formulas, ScPart part, int row)
{
    part.indices[part.depth++] = row;
    return sc_formula_of_number(formulas, sc_part_argument(part, 0));
}

ScSum sc_formula_of_table(ScFormulas *formulas, ScPart part)
{
    const int rows = part.value->args[0]->type->length;
    if (rows < 1 || part.depth == SC_MAX_ACCESS_DEPTH || !sc_loop_is_invariant(formulas->loop, part.value->args[1]))
        return sc_formula_term(formulas, part, NULL);
    const ScSum index = sc_formula_of_number(formulas, (ScPart){.value = part.value->args[1]});
    ScSum sum = of_row(formulas, part, rows - 1);
    for (int row = rows - 1; row-- > 0 && sc_sum_is_known(&sum);) {
        const ScSum beyond = sc_sum_add(sc_sum_constant(-row), 1, &index);
        const char *is_row = index.count > 0 && sc_sum_is_known(&index)
                                 ? sc_sum_comparison(&beyond, "<=", formulas->strings)
                                 : SC_FORMULA_MAYBE;
        sum = sc_formula_choice(formulas, part, is_row, of_row(formulas, part, row), sum);
    }
    return sum;
}

/* `a && b` and `a || b` are branches, in which one arm gives what the condition already says. */
const char *sc_formula_truth_of_choice(ScFormulas *formulas, ScPart part, bool wanted)
{
    const ScPart condition = {.value = part.value->target->args[0]};
    const char *ways[2];
    for (int arm = 0; arm < 2; arm++) {
        const char *taken = sc_formula_of_truth(formulas, condition, arm == 0);
        const char *given = sc_formula_of_truth(formulas, sc_part_argument(part, arm), wanted);
        const bool is_contradicted = !g_str_equal(given, SC_FORMULA_MAYBE) &&
                                     g_str_equal(given, sc_formula_of_truth(formulas, condition, arm != 0));
        ways[arm] = is_contradicted ? "false" : sc_formula_both(formulas, taken, given);
    }
    return sc_formula_either(formulas, ways[0], ways[1]);
}
