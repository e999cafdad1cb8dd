/* The table of costs: a row for each shader, by stage and then costliest first, and a column for each core. */
#include "pipeline/10-report/terminal/terminal.h"

#include "pipeline/10-report/permutations.h"
#include "pipeline/10-report/shares.h"
#include "shadercost/cores.h"
#include "shadercost/scale.h"

enum { MAX_ROWS = 60, MAX_UNFOLDED_ROWS = 24, CELL_WIDTH = 12, LABEL_WIDTH = 44 };

/* Results are sorted, so those of one permutation of one shader lie side by side. */
typedef struct {
    const ScResult *const *results;
    guint count;
    double shader_share;
    double share;
    double cycles; /* on the first core of the table, if it has that */
    bool is_shown;
    guint alike;        /* how many permutations it stands for */
    const char *shared; /* the part of their names that they share */
    guint folded;       /* how many further permutations of its shader have no row, as they rank lower */
} Row;

static int compare_rows(const void *left, const void *right)
{
    const Row *a = left;
    const Row *b = right;
    if (a->results[0]->stage != b->results[0]->stage)
        return SC_ORDER(sc_stage_rank(a->results[0]->stage), sc_stage_rank(b->results[0]->stage));
    if (a->shader_share != b->shader_share)
        return a->shader_share > b->shader_share ? -1 : 1;
    if (a->share != b->share)
        return a->share > b->share ? -1 : 1;
    return a->cycles > b->cycles ? -1 : a->cycles < b->cycles;
}

static const ScResult *result_on(const Row *row, const char *core)
{
    for (guint i = 0; i < row->count; i++) {
        if (g_strcmp0(row->results[i]->core, core) == 0)
            return row->results[i];
    }
    return NULL;
}

static GArray *rows_of(const ScResults *results, const GArray *all_twins, const char *first_core)
{
    g_autoptr(GHashTable) shares = sc_shares_by_result(results);
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(Row));
    for (guint i = 0; i < all_twins->len; i++) {
        const ScTwins *twins = &g_array_index(all_twins, ScTwins, i);
        Row row = {twins->results, twins->count, -1, -1, -1, false, twins->alike->len, twins->shared, 0};
        for (guint core = 0; core < row.count; core++) {
            row.shader_share = fmax(row.shader_share, sc_whole_share(shares, row.results[core]));
            row.share = fmax(row.share, row.results[core]->frame_share);
        }
        const ScResult *first = result_on(&row, first_core);
        const double on_first = first ? sc_result_load(first).cycles : NAN;
        row.cycles = fmax(row.cycles, on_first);
        for (guint core = 0; isnan(on_first) && core < row.count; core++)
            row.cycles = fmax(row.cycles, sc_result_load(row.results[core]).cycles);
        g_array_append_val(rows, row);
    }
    g_array_sort(rows, compare_rows);
    return rows;
}

/* Keeps only the first row of each shader in each stage. */
static void fold_permutations(GArray *rows)
{
    g_autoptr(GHashTable) firsts = sc_name_set_new();
    guint kept = 0;
    for (guint i = 0; i < rows->len; i++) {
        const Row row = g_array_index(rows, Row, i);
        g_autofree char *key = g_strdup_printf("%u %s\n%s", row.results[0]->stage, row.results[0]->shader,
                                               row.count == 1 && row.results[0]->core ? row.results[0]->core : "");
        Row *first = g_hash_table_lookup(firsts, key);
        if (first) {
            first->folded += row.alike;
            continue;
        }
        g_array_index(rows, Row, kept) = row;
        g_hash_table_insert(firsts, g_steal_pointer(&key), &g_array_index(rows, Row, kept++));
    }
    g_array_set_size(rows, kept);
}

/* Every unit that ties for busiest, leaving out the parts of A where A itself is known. */
static char *bound_units(const ScResult *result, ScLoad load)
{
    g_autoptr(GPtrArray) units = sc_texts_new();
    sc_texts_add(units, load.unit);
    const bool has_sum = !isnan(sc_result_unit_cycles(result, "A"));
    SC_EACH (const ScVariant, variant, result->variants) {
        const ScPath *path = sc_variant_path(variant);
        for (guint i = 0; path && i < path->bound->len; i++) {
            const char *unit = path->bound->pdata[i];
            const bool ties = result->variants->len == 1 || sc_result_unit_cycles(result, unit) == load.cycles;
            if (ties && !(has_sum && sc_unit_is_part(unit)))
                sc_texts_add(units, unit);
        }
    }
    return sc_texts_join(units, "+");
}

typedef struct {
    bool from_total;
    bool spills;
    bool is_scaled;
    bool is_open;
} Marks;

static void add_cells(ScTable *table, const ScResult *result, Marks *marks)
{
    const ScLoad load = result ? sc_result_load(result) : (ScLoad){NAN, NULL, false, false};
    if (!load.unit) {
        sc_table_cell(table, SC_COLOUR_DIM, "-");
        sc_table_cell(table, SC_COLOUR_DIM, "%s",
                      result && result->status != SC_STATUS_OK ? sc_status_words[result->status] : "");
        return;
    }
    const Marks own = {sc_result_has_only_total(result), sc_result_spills(result), sc_result_is_scaled(result),
                       load.is_open};
    *marks = (Marks){marks->from_total || own.from_total, marks->spills || own.spills,
                     marks->is_scaled || own.is_scaled, marks->is_open || own.is_open};
    g_autofree char *units = bound_units(result, load);
    sc_table_cell(table,
                  sc_result_hardware_load(result).cycles > result->budget_cycles ? SC_COLOUR_YELLOW : SC_COLOUR_PLAIN,
                  "%s%.2f", own.is_open ? ">" : "", load.cycles);
    sc_table_cell(table, own.spills ? SC_COLOUR_RED : SC_COLOUR_BLUE, "%s%s%s%s", units, own.from_total ? "*" : "",
                  own.is_scaled ? "~" : "", own.spills ? "!" : "");
}

/* The cost of a shader that has a loop with no known count, and where that is. */
static void add_open_loop(ScTable *table, const ScResult *result)
{
    const ScLoopCount *loop = result ? sc_result_open_loop(result) : NULL;
    g_autofree char *cost = loop ? sc_side_cost_text(result, sc_side_load(result, false)) : NULL;
    if (!loop || loop->line == SC_UNKNOWN)
        sc_table_cell(table, SC_COLOUR_DIM, "%s", loop ? cost : "");
    else if (!loop->path || g_str_equal(loop->path, result->shader))
        sc_table_cell(table, SC_COLOUR_DIM, "%s, line %d", cost, loop->line);
    else
        sc_table_cell(table, SC_COLOUR_DIM, "%s, %s:%d", cost, loop->path, loop->line);
}

static void add_label(ScTable *table, const Row *row)
{
    g_autofree char *label = sc_shader_label(row->results[0]->shader, row->shared);
    if (row->folded > 0)
        sc_table_cell(table, SC_COLOUR_PLAIN, "%s (top of %u)", label, row->alike + row->folded);
    else if (row->alike > 1)
        sc_table_cell(table, SC_COLOUR_PLAIN, "%s (%u alike)", label, row->alike);
    else
        sc_table_cell(table, SC_COLOUR_PLAIN, "%s", label);
}

static const Row *row_at(const GArray *rows, guint index)
{
    return &g_array_index(rows, Row, index);
}

static bool starts_stage(const GArray *rows, guint index)
{
    return index == 0 || row_at(rows, index - 1)->results[0]->stage != row_at(rows, index)->results[0]->stage;
}

static guint stage_end(const GArray *rows, guint start)
{
    guint end = start + 1;
    while (end < rows->len && !starts_stage(rows, end))
        end++;
    return end;
}

/* "fragment shader", or "fragment shader: 8 of 146". */
static void add_stage_heading(ScTable *table, const GArray *rows, guint start)
{
    const ScStage stage = row_at(rows, start)->results[0]->stage;
    const guint count = stage_end(rows, start) - start;
    guint shown = 0;
    while (shown < count && row_at(rows, start + shown)->is_shown)
        shown++;
    sc_table_cell(table, SC_COLOUR_BOLD, shown < count ? "%s%sshader: %u of %u" : "%s%sshader",
                  stage ? sc_stage_words[stage] : "", stage ? " " : "", shown, count);
}

static void write_by_core(const GArray *rows, char *const *cores, guint count, const ScStyle *style, Marks *marks,
                          GString *out)
{
    g_autoptr(GString) alignment = g_string_new("l");
    for (guint i = 0; i < count; i++)
        g_string_append(alignment, "rl");
    g_autoptr(ScTable) table = sc_table_new(g_string_append_c(alignment, 'l')->str);
    for (guint r = 0; r < rows->len; r++) {
        const Row *row = row_at(rows, r);
        if (!row->is_shown)
            continue;
        if (starts_stage(rows, r)) {
            add_stage_heading(table, rows, r);
            for (guint i = 0; i <= 2 * count; i++)
                sc_table_cell(table, SC_COLOUR_BOLD, "%s", i % 2 == 0 && i < 2 * count ? cores[i / 2] : "");
        }
        add_label(table, row);
        for (guint i = 0; i < count; i++)
            add_cells(table, result_on(row, cores[i]), marks);
        add_open_loop(table, result_on(row, cores[0]));
    }
    sc_table_write(table, style, out);
}

/* For imported reports, where each row has a core of its own. */
static void write_as_list(const GArray *rows, const ScStyle *style, Marks *marks, GString *out)
{
    g_autoptr(ScTable) table = sc_table_new("llrl");
    static const char *const headings[] = {"core", "cycles", ""};
    for (guint r = 0; r < rows->len; r++) {
        const ScResult *result = row_at(rows, r)->results[0];
        if (!row_at(rows, r)->is_shown)
            continue;
        if (starts_stage(rows, r)) {
            add_stage_heading(table, rows, r);
            for (size_t i = 0; i < G_N_ELEMENTS(headings); i++)
                sc_table_cell(table, SC_COLOUR_BOLD, "%s", headings[i]);
        }
        add_label(table, row_at(rows, r));
        sc_table_cell(table, SC_COLOUR_PLAIN, "%s", result->core ? result->core : "not stated");
        add_cells(table, result, marks);
    }
    sc_table_write(table, style, out);
}

/* In the table's order, which is by age; then cores that it does not have. */
static int compare_cores(const void *left, const void *right)
{
    const ScCore *a = sc_core_find(*(const char *const *)left);
    const ScCore *b = sc_core_find(*(const char *const *)right);
    return a && b ? (int)(a - b) : !a - !b;
}

static bool is_list(const GArray *rows, const GPtrArray *cores)
{
    for (guint r = 0; r < rows->len; r++) {
        const Row *row = row_at(rows, r);
        if (row->count > 1 || !row->results[0]->core)
            return row->count == 1;
    }
    return cores->len != 1;
}

/* The stages take turns, and fragment shaders get two rows in each. Returns the lines that they take, with headings. */
static guint choose_rows(GArray *rows, guint lines)
{
    guint taken = 0;
    for (guint turn = 0, before = 1; before != taken; turn++) {
        before = taken;
        for (guint start = 0, end = 0; start < rows->len; start = end) {
            end = stage_end(rows, start);
            const guint each = turn > 0 && row_at(rows, start)->results[0]->stage == SC_STAGE_FRAGMENT ? 2 : 1;
            const guint first = start + (each == 2 ? 2 * turn - 1 : turn);
            for (guint r = first; r < MIN(first + each, end) && (taken + (r == start) < lines || taken == 0); r++) {
                g_array_index(rows, Row, r).is_shown = true;
                taken += r == start ? 2 : 1;
            }
        }
    }
    return taken;
}

static guint show_all(GArray *rows)
{
    for (guint r = 0; r < rows->len; r++)
        g_array_index(rows, Row, r).is_shown = true;
    return 0;
}

static void write_key(const Marks *marks, bool has_more, const ScStyle *style, GString *out)
{
    g_autoptr(GPtrArray) parts = sc_texts_new();
    if (marks->is_open)
        sc_texts_add(parts, "> with one trip of a loop that has no known count; `assume` states one");
    if (marks->from_total)
        sc_texts_add(parts, "* the total, which counts each loop once, as the longest path is unknown");
    if (marks->is_scaled)
        sc_texts_add(parts, "~ malioc's figures, times the loops' counts, by estimated shares");
    if (marks->spills)
        sc_texts_add(parts, "! spills registers");
    g_autofree char *text = sc_texts_join(parts, "; ");
    sc_paint(out, style, SC_COLOUR_DIM,
             "A arithmetic, LS load/store, V varying, T texture; on the longest path, for one fragment, vertex or "
             "thread.%s\n%s%s",
             has_more ? " --verbose shows all." : "", text, *text ? "\n" : "");
}

void sc_terminal_costs(const ScResults *results, const ScStyle *style, GString *out)
{
    enum { OTHER_LINES = 4 }; /* the title, the key and the gap */
    g_autoptr(GArray) twins = results->check ? NULL : sc_twins_of(results);
    if (!twins || twins->len == 0)
        return;
    g_autoptr(GPtrArray) cores = sc_results_cores(results);
    g_ptr_array_sort(cores, compare_cores);
    g_autoptr(GArray) rows = rows_of(results, twins, cores->len > 0 ? cores->pdata[0] : NULL);
    const guint lines = style->room > 0 ? style->room - MIN(style->room, OTHER_LINES) : MAX_ROWS;
    if (!style->verbose && rows->len >= MIN(lines, MAX_UNFOLDED_ROWS))
        fold_permutations(rows);
    const guint taken = style->verbose ? show_all(rows) : choose_rows(rows, lines);
    bool has_more = false, has_shares = false;
    for (guint r = 0; r < rows->len; r++) {
        has_more |= !row_at(rows, r)->is_shown || row_at(rows, r)->folded > 0;
        has_shares |= row_at(rows, r)->share >= 0;
    }
    const guint across = (guint)MAX((style->width - LABEL_WIDTH) / CELL_WIDTH, 4);
    const guint shown_cores = is_list(rows, cores) || style->room == 0
                                  ? cores->len
                                  : MIN(cores->len, across * MAX((lines + 1) / (taken + 1), 1));
    g_autofree char *compiler = sc_results_compiler_label(results);
    sc_paint(out, style, SC_COLOUR_BOLD, "Cycles on the busiest unit (%s), %s first", compiler,
             has_shares ? "largest share of the frame" : "costliest");
    if (shown_cores < cores->len)
        g_string_append_printf(out, ", on %u of %u cores", shown_cores, cores->len);
    g_string_append_c(out, '\n');

    Marks marks = {0};
    for (guint first = 0; first < shown_cores && !is_list(rows, cores); first += across) {
        g_string_append(out, first > 0 ? "\n" : "");
        write_by_core(rows, (char *const *)cores->pdata + first, MIN(across, cores->len - first), style, &marks, out);
    }
    if (is_list(rows, cores))
        write_as_list(rows, style, &marks, out);
    write_key(&marks, has_more || shown_cores < cores->len, style, out);
    g_string_append_c(out, '\n');
}
