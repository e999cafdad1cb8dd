/* Finds a variant's tasks and ranks them, from the data flow alone.
 *
 * A walk back from the effects ranks the nodes: each comes straight after its operands, the deepest operand first, and
 * the components of a vector stay together. A first walk goes through branches and loops as if they were not there. Its
 * order settles every tie in the second, which takes each of them whole. */
#include "pipeline/02-compile/estimator/tasks.h"

/* A loop holds many registers, so it counts as a long chain, and goes while few other values are live. */
#define LOOP_HEIGHT 32

typedef struct {
    Ref user;
    Ref operand;
} Use;

static bool is_result(const Code *code, const Node *node)
{
    return node->op == OP_AFTER || (node->op == OP_MERGE && !code_selects(code, node));
}

/* Whether the node has a place in the schedule. */
static bool is_placed(const Code *code, Ref ref)
{
    const Node *node = &code->program->nodes[ref];
    if (op_within(node->op, OP_IF, OP_END_IF))
        return code->is_branch[(int)node->detail];
    return code_runs(code, ref) && !code_is_transparent(code, ref);
}

/* An input is read once for all the scopes that need it. */
static bool is_input(const Code *code, Ref ref)
{
    const Node *node = &code->program->nodes[ref];
    if (node->op == OP_LANE)
        return is_input(code, node->args[0]);
    return (node->op == OP_VARYING || node->op == OP_ATTRIBUTE || node->op == OP_PRELOADED) &&
           !code_runs(code, node->args[0]);
}

static int open_scope(Tasks *tasks, Ref header, int *blocks)
{
    const Scope scope = {header, .depth = tasks_scope(tasks, tasks->of[header].scope)->depth + 1,
                         .last_block = ++*blocks};
    g_array_append_val(tasks->scopes, scope);
    return (int)tasks->scopes->len - 1;
}

static void put_in_scope(Tasks *tasks, Ref ref, int scope)
{
    tasks->of[ref].scope = scope;
    tasks->of[ref].block = tasks_scope(tasks, scope)->last_block;
}

/* Work that is also done after its branch has been hoisted out of it, though its node still lies within. */
static int hoisted_scope(const Tasks *tasks, const Node *node, int scope)
{
    int least_depth = 0;
    for (int i = 0; i < 3; i++)
        least_depth = MAX(least_depth, tasks_scope(tasks, tasks->of[node->args[i]].scope)->depth);
    while (tasks_scope(tasks, scope)->depth > least_depth) {
        const Ref header = tasks_scope(tasks, scope)->header;
        const Node *branch = &tasks->code->program->nodes[header];
        if (branch->op != OP_IF || node->region >= (int)branch->detail)
            break;
        scope = tasks->of[header].scope;
    }
    return scope;
}

/* A loop's CARRY nodes come before its LOOP, but belong to its body. */
static void find_scopes(Tasks *tasks)
{
    const Code *code = tasks->code;
    g_autoptr(GArray) carries = g_array_new(false, false, sizeof(Ref));
    int scope = 0, blocks = 0;
    for (Ref ref = 0; ref < code->program->count; ref++) {
        const Op op = code->program->nodes[ref].op;
        if (!(is_placed(code, ref) || code_runs(code, ref)) || is_input(code, ref))
            continue;
        if (op == OP_BARRIER)
            tasks_scope(tasks, scope)->last_block = ++blocks;
        put_in_scope(tasks, ref, hoisted_scope(tasks, &code->program->nodes[ref], scope));
        if (!is_placed(code, ref))
            continue;
        const Ref header = tasks_scope(tasks, scope)->header;
        if (op == OP_CARRY) {
            g_array_append_val(carries, ref);
        } else if (op == OP_IF || op == OP_LOOP) {
            scope = tasks->of[ref].body = open_scope(tasks, ref, &blocks);
            for (; op == OP_LOOP && carries->len > 0; carries->len--)
                put_in_scope(tasks, g_array_index(carries, Ref, carries->len - 1), scope);
        } else if (op > OP_IF) {
            const int next = op == OP_ELSE ? open_scope(tasks, header, &blocks) : tasks->of[header].scope;
            tasks_scope(tasks, scope)->closer = ref;
            tasks_scope(tasks, scope)->second_arm = op == OP_ELSE ? next : 0;
            scope = next;
        }
    }
}

/* A product that is written both ways round is one node, so its factors go by height and not as they were first met. */
static void add_operands(const Tasks *tasks, Ref ref, GArray *refs, guint first)
{
    const Code *code = tasks->code;
    const Node *node = &code->program->nodes[ref];
    const bool is_swapped = node->op == OP_MUL && tasks->of[program_source(code->program, node->args[0])].height <
                                                      tasks->of[program_source(code->program, node->args[1])].height;
    for (int i = 0; i < 3; i++) {
        const Ref arg = node->args[is_swapped && i < 2 ? 1 - i : i];
        bool is_new = code_runs(code, arg);
        for (guint at = first; at < refs->len && is_new; at++)
            is_new = g_array_index(refs, Ref, at) != arg;
        if (is_new && code_is_transparent(code, arg))
            add_operands(tasks, arg, refs, first);
        else if (is_new)
            g_array_append_val(refs, arg);
    }
}

static int compare_heights(const void *a, const void *b, void *tasks)
{
    return ((const Task *)tasks)[*(const Ref *)b].height - ((const Task *)tasks)[*(const Ref *)a].height;
}

/* Keeps the order of equals, which is their place in the expression. */
static void sort_deepest_first(Ref *refs, int count, Task *tasks)
{
    bool is_sorted = true;
    for (int i = 1; i < count && is_sorted; i++)
        is_sorted = compare_heights(&refs[i - 1], &refs[i], tasks) <= 0;
    if (!is_sorted)
        g_qsort_with_data(refs, count, sizeof(Ref), compare_heights, tasks);
}

/* What each node reads, in whatever scope. Also sets the heights. */
static Edges find_operands(Tasks *tasks, Precedence precedence)
{
    const Code *code = tasks->code;
    GArray *refs = g_array_sized_new(false, false, sizeof(Ref), (guint)code->program->count);
    int *starts = g_new0(int, (gsize)code->program->count + 1);
    for (Ref ref = 0; ref < code->program->count; ref++) {
        if (is_placed(code, ref))
            add_operands(tasks, ref, refs, (guint)starts[ref]);
        starts[ref + 1] = (int)refs->len;
        Ref *operands = (Ref *)refs->data + starts[ref];
        const int count = starts[ref + 1] - starts[ref];
        const int own = code->program->nodes[ref].op == OP_AFTER ? LOOP_HEIGHT : 1;
        for (int i = 0; i < count; i++)
            tasks->of[ref].height = MAX(tasks->of[ref].height, tasks->of[operands[i]].height + own);
        if (precedence == DEEPEST_FIRST)
            sort_deepest_first(operands, count, tasks->of);
    }
    return (Edges){starts, (Ref *)g_array_free(refs, false)};
}

static void find_siblings(Tasks *tasks)
{
    const Code *code = tasks->code;
    Task *of = tasks->of;
    Ref last = REF_NONE;
    for (Ref ref = 0; ref < code->program->count; ref++) {
        const Node *node = &code->program->nodes[ref], *before = &code->program->nodes[last];
        if (!op_within(node->op, OP_ADD, OP_LOGIC) || !is_placed(code, ref))
            continue;
        const bool is_next = before->step == node->step && before->op == node->op && of[last].block == of[ref].block;
        of[ref].sibling = is_next ? of[last].sibling : ref;
        if (is_next)
            of[last].sibling = ref;
        last = ref;
    }
}

typedef struct {
    const Tasks *tasks;
    Edges operands;
    bool keeps_to_scope;
    int *visited; /* by node: how many of its operands the walk has been through, or -1 once it is ranked */
    GArray *stack;
    GArray *ranked;
} Ranking;

static Ranking start_ranking(const Tasks *tasks, Edges operands, bool keeps_to_scope)
{
    return (Ranking){tasks,
                     operands,
                     keeps_to_scope,
                     g_new0(int, (gsize)tasks->code->program->count),
                     g_array_new(false, false, sizeof(Ref)),
                     g_array_sized_new(false, false, sizeof(Ref), (guint)tasks->code->program->count)};
}

static GArray *finish_ranking(Ranking *ranking)
{
    g_free(ranking->visited);
    g_array_unref(ranking->stack);
    return ranking->ranked;
}

/* Ranks what `root` needs, and then `root`. What a loop carries from its last iteration is not needed first. */
static void rank_from(Ranking *ranking, Ref root)
{
    const Node *nodes = ranking->tasks->code->program->nodes;
    const Task *of = ranking->tasks->of;
    GArray *stack = ranking->stack;
    if (ranking->visited[root] < 0)
        return;
    g_array_append_val(stack, root);
    while (stack->len > 0) {
        const Ref ref = g_array_index(stack, Ref, stack->len - 1);
        int *visited = &ranking->visited[ref];
        const int at = ranking->operands.starts[ref] + *visited;
        if (*visited >= 0 && at < ranking->operands.starts[ref + 1]) {
            const Ref operand = ranking->operands.refs[at];
            /* A sibling may bring the walk back here before the operand is done, so it is passed only once ranked. */
            const bool is_outside = ranking->keeps_to_scope && of[operand].scope != of[ref].scope;
            if (ranking->visited[operand] < 0 || is_outside || (nodes[ref].op == OP_CARRY && operand >= ref))
                ++*visited;
            else
                g_array_append_val(stack, operand);
            continue;
        }
        stack->len--;
        if (*visited < 0)
            continue;
        *visited = -1;
        g_array_append_val(ranking->ranked, ref);
        if (of[ref].sibling != REF_NONE && ranking->visited[of[ref].sibling] >= 0)
            g_array_append_val(stack, of[ref].sibling);
    }
}

/* Outputs can be written in any order, so they go by kind, and then the deepest first. Other effects go before them. */
static int compare_effects(const void *a, const void *b, void *data)
{
    const Tasks *tasks = data;
    const Op first = tasks->code->program->nodes[*(const Ref *)a].op;
    const Op second = tasks->code->program->nodes[*(const Ref *)b].op;
    if (first < OP_COLOUR_OUTPUT && second < OP_COLOUR_OUTPUT)
        return 0;
    return first != second ? (int)first - (int)second : compare_heights(a, b, tasks->of);
}

/* The first walk. After each effect come the tests of the branches and loops that it met, and what those loops carry.
 */
static GArray *rank_nodes(Tasks *tasks, Edges operands)
{
    const Code *code = tasks->code;
    g_autoptr(GArray) effects = g_array_new(false, false, sizeof(Ref));
    for (Ref ref = 0; ref < code->program->count; ref++) {
        if (op_is_effect(code->program->nodes[ref].op) && code_runs(code, ref))
            g_array_append_val(effects, ref);
    }
    g_array_sort_with_data(effects, compare_effects, tasks);
    Ranking ranking = start_ranking(tasks, operands, false);
    for (guint i = 0, done = 0; i < effects->len; i++) {
        rank_from(&ranking, g_array_index(effects, Ref, i));
        for (; done < ranking.ranked->len; done++) {
            const Ref ref = g_array_index(ranking.ranked, Ref, done);
            const Scope *scope = tasks_scope(tasks, tasks->of[ref].scope);
            if (scope->header != REF_NONE)
                rank_from(&ranking, scope->header);
            if (code->program->nodes[scope->closer].op == OP_END_LOOP)
                rank_from(&ranking, scope->closer);
            EACH_EDGE (operand, operands, ref)
                rank_from(&ranking, *operand);
        }
    }
    /* What is left is in loops and branches that nothing depends on. */
    for (Ref ref = 0; ref < code->program->count; ref++) {
        const Op op = code->program->nodes[ref].op;
        if (is_placed(code, ref) && op != OP_ELSE && op != OP_END_IF)
            rank_from(&ranking, ref);
    }
    return finish_ranking(&ranking);
}

static Ref header_of(const Tasks *tasks, Ref ref)
{
    return tasks_scope(tasks, tasks->of[ref].scope)->header;
}

/* Turns a use by one node of another into a use between two tasks of one scope, unless a single task holds both. */
static void add_use(Tasks *tasks, Ref user, Ref operand, GArray *uses)
{
    /* An arm can be the last to need a value from just outside it. */
    const Ref header = header_of(tasks, user);
    const Use direct = {user, operand};
    if (tasks->code->program->nodes[header].op == OP_IF && tasks->of[header].scope == tasks->of[operand].scope)
        g_array_append_val(uses, direct);
    while (tasks->of[user].scope != tasks->of[operand].scope) {
        if (tasks_scope(tasks, tasks->of[user].scope)->depth >= tasks_scope(tasks, tasks->of[operand].scope)->depth) {
            user = header_of(tasks, user);
        } else {
            tasks->of[operand].is_kept = true;
            operand = header_of(tasks, operand);
        }
    }
    const Use use = {user, operand};
    if (user != operand)
        g_array_append_val(uses, use);
}

/* The task whose value `ref` is a part of, or REF_NONE. `branches` holds each region's IF. */
static Ref whole_of(const Code *code, Ref ref, const Ref *branches)
{
    const Node *nodes = code->program->nodes, *node = &nodes[ref];
    if (node->op == OP_LANE)
        return nodes[node->args[0]].op >= OP_VARYING ? node->args[0] : REF_NONE;
    if (!is_result(code, node))
        return REF_NONE;
    return node->op == OP_AFTER ? nodes[node->args[1]].args[1] : branches[(int)node->detail];
}

/* Also sets the sizes: a task takes the registers of all its parts at once. */
static GArray *find_uses(Tasks *tasks, Edges operands, const GArray *nodes)
{
    const Code *code = tasks->code;
    g_autofree Ref *branches = g_new0(Ref, code->program->regions->len);
    for (guint i = 1; i < tasks->scopes->len; i++) {
        const Ref header = tasks_scope(tasks, (int)i)->header;
        branches[(int)code->program->nodes[header].detail] = header;
    }
    GArray *uses = g_array_sized_new(false, false, sizeof(Use), (guint)operands.starts[code->program->count]);
    for (guint i = 0; i < nodes->len; i++) {
        const Ref ref = g_array_index(nodes, Ref, i), whole = whole_of(code, ref, branches);
        const Node *node = &code->program->nodes[ref];
        Task *task = &tasks->of[ref];
        task->halves = code_halves(code, ref);
        task->is_part = whole != REF_NONE;
        tasks->of[task->is_part ? whole : ref].size += task->halves;
        if (task->is_part)
            add_use(tasks, ref, whole, uses);
        const Ref user = node->op == OP_END_LOOP ? node->args[1] : task->is_part ? whole : ref;
        EACH_EDGE (operand, operands, ref) {
            if (node->op == OP_CARRY && tasks->of[*operand].block >= task->block)
                tasks->of[*operand].is_kept = true;
            else
                add_use(tasks, user, *operand, uses);
        }
    }
    return uses;
}

/* Lists `uses` by their `user`, in their order and without repeats. */
static Edges group_uses(const GArray *uses, int count)
{
    g_autofree int *ends = g_new0(int, (gsize)count + 1);
    g_autofree Ref *last_user = g_new0(Ref, (gsize)count);
    const Edges edges = {g_new0(int, (gsize)count + 1), g_new0(Ref, uses->len + 1)};
    for (guint i = 0; i < uses->len; i++)
        ends[g_array_index(uses, Use, i).user + 1]++;
    for (Ref ref = 0; ref < count; ref++)
        ends[ref + 1] += ends[ref];
    for (guint i = 0; i < uses->len; i++)
        edges.refs[ends[g_array_index(uses, Use, i).user]++] = g_array_index(uses, Use, i).operand;
    for (int ref = 0, from = 0, to = 0; ref < count; ref++) {
        for (; from < ends[ref]; from++) {
            if (last_user[edges.refs[from]] != ref)
                edges.refs[to++] = edges.refs[from];
            last_user[edges.refs[from]] = ref;
        }
        edges.starts[ref + 1] = to;
    }
    return edges;
}

static int compare_blocks(const void *a, const void *b, void *tasks)
{
    return ((const Task *)tasks)[*(const Ref *)a].block - ((const Task *)tasks)[*(const Ref *)b].block;
}

/* The second walk, from each scope's effects and from what it gives to other scopes. */
static GArray *rank_tasks(Tasks *tasks, const GArray *nodes)
{
    const Node *all = tasks->code->program->nodes;
    Ranking ranking = start_ranking(tasks, tasks->operands, true);
    for (guint i = 0; i < nodes->len; i++) {
        Ref ref = g_array_index(nodes, Ref, i);
        const bool is_effect = op_is_effect(all[ref].op);
        if (all[ref].op != OP_END_LOOP && (is_effect || tasks->of[ref].is_kept))
            rank_from(&ranking, ref);
        while (is_effect && (ref = header_of(tasks, ref)) != REF_NONE)
            rank_from(&ranking, ref);
    }
    for (guint i = 0; i < nodes->len; i++) {
        if (all[g_array_index(nodes, Ref, i)].op != OP_END_LOOP)
            rank_from(&ranking, g_array_index(nodes, Ref, i));
    }
    GArray *ranked = finish_ranking(&ranking);
    g_array_sort_with_data(ranked, compare_blocks, tasks->of);
    return ranked;
}

static Edges find_users(const Tasks *tasks)
{
    const int count = tasks->code->program->count;
    g_autoptr(GArray) reversed = g_array_sized_new(false, false, sizeof(Use), (guint)tasks->operands.starts[count]);
    for (guint i = 0; i < tasks->ranked->len; i++) {
        const Ref user = g_array_index(tasks->ranked, Ref, i);
        EACH_EDGE (operand, tasks->operands, user) {
            const Use use = {*operand, user};
            g_array_append_val(reversed, use);
        }
    }
    return group_uses(reversed, count);
}

static void free_edges(Edges edges)
{
    g_free(edges.starts);
    g_free(edges.refs);
}

Tasks *sc_tasks_new(const Code *code, Precedence precedence)
{
    const int count = code->program->count;
    Tasks *tasks = g_new(Tasks, 1);
    *tasks = (Tasks){code, g_new0(Task, (gsize)count), .scopes = g_array_new(false, true, sizeof(Scope))};
    g_array_set_size(tasks->scopes, 1);
    find_scopes(tasks);
    find_siblings(tasks);
    const Edges operands = find_operands(tasks, precedence);
    g_autoptr(GArray) nodes = rank_nodes(tasks, operands);
    g_autoptr(GArray) uses = find_uses(tasks, operands, nodes);
    free_edges(operands);
    const Edges lifted = tasks->operands = group_uses(uses, count);
    for (Ref ref = 0; ref < count; ref++) {
        if (tasks->of[ref].body != 0 && precedence == DEEPEST_FIRST)
            sort_deepest_first(lifted.refs + lifted.starts[ref], lifted.starts[ref + 1] - lifted.starts[ref],
                               tasks->of);
    }
    tasks->ranked = rank_tasks(tasks, nodes);
    tasks->users = find_users(tasks);
    return tasks;
}

void sc_tasks_free(Tasks *tasks)
{
    g_free(tasks->of);
    g_array_unref(tasks->scopes);
    free_edges(tasks->operands);
    free_edges(tasks->users);
    g_array_unref(tasks->ranked);
    g_free(tasks);
}
