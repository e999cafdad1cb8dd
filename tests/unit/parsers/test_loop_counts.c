/* What each kind of loop is counted as. */
#include "shadercost/assume.h"
#include "shadercost/trips.h"
#include "tests/unit/check.h"

static ScGraph *graph_of(const char *body)
{
    g_autofree char *text = g_strdup_printf(
        "#version 310 es\nprecision highp float;\nlayout(local_size_x = 16) in;\n"
        "uniform int n; uniform int m; uniform uint u; uniform float r; uniform bool fine; uniform vec4 params;\n"
        "struct Light { int count; vec3 colour; }; uniform Light lights[2]; uniform Scene { ivec2 size; } scene;\n"
        "uniform sampler2D image; layout(std430) buffer Data { float sum; int offsets[]; };\n"
        "int taps(int radius) { return 2 * radius + 1; }\n"
        "int tier(int q) { if (q == 0) return 4; if (q == 1) return 8; return 32; }\n"
        "#define WORK s += texture(image, vec2(s)).x;\n"
        "void main() { float s = sum; int id = int(gl_GlobalInvocationID.x);\n%s\nsum = s; }\n",
        body);
    g_autoptr(ScSource) source = sc_source_from_text(text, SC_STAGE_COMPUTE, SC_API_OPENGLES);
    int line = 0;
    g_ptr_array_extend_and_steal(source->assumptions, sc_assumptions_from_comments(text, &line, NULL));
    g_autoptr(ScResult) outcome = SC_NEW(ScResult);
    ScGraph *graph = sc_graph_build(source, outcome);
    test_check(graph != NULL, __FILE__, __LINE__, "%s", outcome->reason);
    return graph;
}

#define ASSUME(what) "// shadercost: assume " what "\n"

TEST(the_last_loop_has_its_count)
{
    static const struct {
        const char *body;
        ScTripsKind kind;
        double trips;
    } cases[] = {
        {"for (int i = 3; i <= 20; i += 4) WORK", SC_TRIPS_EXACT, 5},
        {ASSUME("n = 9") "for (int i = 0; i < n; i++) WORK", SC_TRIPS_EXACT, 9},
        {ASSUME("n = 9") "for (int i = n; i >= 0; i -= 2) WORK", SC_TRIPS_EXACT, 5},
        {ASSUME("n = 9") "for (int i = 0; i != n; i++) WORK", SC_TRIPS_EXACT, 9},
        {ASSUME("n = 99") "for (int i = 0; 3 * i != n; i++) WORK", SC_TRIPS_EXACT, 33},
        {ASSUME("n = 99, m = 2") "for (int i = 0; i < (m == 2 ? n : 7); i++) WORK", SC_TRIPS_EXACT, 99},
        {ASSUME("m = 2") "int k = 1; switch (m) { case 1: k = 50; break; case 2: k += 2; case 3: k *= 2; break; "
                         "default: k = 9; }"
                         "for (int i = 0; i < k; i++) WORK",
         SC_TRIPS_EXACT, 6},
        {ASSUME("m = 1") "for (int i = 0; i < tier(m); i++) WORK", SC_TRIPS_EXACT, 8},
        {ASSUME("m = 5") "for (int i = 0; i < tier(m); i++) WORK", SC_TRIPS_EXACT, 32},
        {ASSUME("m = 1") "int k = 40; switch (m) { case 1: if (s > 0.0) break; k = 3; break; default: k = 9; }"
                         "for (int i = 0; i < k; i++) WORK",
         SC_TRIPS_AT_MOST, 40},
        {ASSUME("m = 1") "const int rows[] = int[](4, 8, 16); for (int i = 0; i < rows[m]; i++) WORK", SC_TRIPS_EXACT,
         8},
        {"const ivec2 rows[] = ivec2[](ivec2(1, 7), ivec2(9, 2)); for (int i = 0; i < rows[id & 1].y; i++) WORK",
         SC_TRIPS_AT_MOST, 7},
        {ASSUME("u = 29") "for (uint i = 0u; i < (u & 12u); i++) WORK", SC_TRIPS_EXACT, 12},
        {ASSUME("n = 9, m = 0") "for (int i = 0; i < n; i++) { if (m != 3) break; WORK }", SC_TRIPS_EXACT, 0},
        {ASSUME("n = 9") "int i = 0; while (i++ < n) WORK", SC_TRIPS_EXACT, 9},
        {ASSUME("n = 9") "int i = 0; do { WORK } while (++i < n);", SC_TRIPS_EXACT, 9},
        {ASSUME("n = 0") "int i = 0; do { WORK } while (++i < n);", SC_TRIPS_EXACT, 1},
        {ASSUME("n = 0") "for (int i = 0; i < n; i++) WORK", SC_TRIPS_EXACT, 0},
        {ASSUME("n = 3000000") "for (int i = 0; i < n; i++) WORK", SC_TRIPS_EXACT, 3000000},
        {ASSUME("n = 4") "for (int i = 0; i < taps(n); i++) WORK", SC_TRIPS_EXACT, 9},
        {ASSUME("n = 9") "for (int i = 0; i < n / 3; i++) WORK", SC_TRIPS_EXACT, 3},
        {ASSUME("n = 9, m = 4") "for (int i = m; i < max(n, 2) * 2; i++) WORK", SC_TRIPS_EXACT, 14},
        {ASSUME("n = 9") "for (int i = 0; i < n && i < 6; i++) WORK", SC_TRIPS_EXACT, 6},
        {ASSUME("u = 3") "for (uint i = 0u; i < (1u << u); i++) WORK", SC_TRIPS_EXACT, 8},
        {ASSUME("n = 100") "for (int i = 1; i < n; i *= 2) WORK", SC_TRIPS_EXACT, 7},
        {ASSUME("n = 100") "for (int i = n; i > 0; i >>= 1) WORK", SC_TRIPS_EXACT, 7},
        {ASSUME("n = 50") "for (int i = 0; i * i < n; i++) WORK", SC_TRIPS_EXACT, 8},
        {ASSUME("r = 3") "for (float x = -r; x <= r; x += 0.5) WORK", SC_TRIPS_EXACT, 13},
        {ASSUME("r = 1") "for (float x = 0.0; x < r; x += 0.1) WORK", SC_TRIPS_EXACT, 10},
        {ASSUME("r = 0.125") "for (float x = 0.0; x < 1.0; x += r) WORK", SC_TRIPS_EXACT, 8},
        {ASSUME("r = 3") "for (float x = 1.0; x < r; x += 1.0 / x) WORK", SC_TRIPS_EXACT, 4},
        {ASSUME("r = 2.5") "for (int i = 0; i < int(ceil(r)); i++) WORK", SC_TRIPS_EXACT, 3},
        {ASSUME("params.y = 7") "for (int i = 0; i < int(params.y); i++) WORK", SC_TRIPS_EXACT, 7},
        {ASSUME("size = 5") "for (int i = 0; i < scene.size.x * scene.size.y; i++) WORK", SC_TRIPS_EXACT, 25},
        {ASSUME("lights[1].count = 6") "Light l = lights[1]; for (int i = 0; i < l.count; i++) WORK", SC_TRIPS_EXACT,
         6},
        {ASSUME("offsets.length = 7") "for (int i = 0; i < offsets.length(); i++) WORK", SC_TRIPS_EXACT, 7},
        {ASSUME("offsets = 7") "for (int i = 0; i < offsets[id]; i++) WORK", SC_TRIPS_EXACT, 7},
        {"for (int y = 0; y < 1024; y++) for (int x = 0; x < y; x++) WORK", SC_TRIPS_EXACT, 512},
        {"for (uint i = 9u; i >= 0u; i--) WORK", SC_TRIPS_UNKNOWN, NAN},
        {ASSUME("fine = false") "for (int i = 0; i < (fine ? 32 : 8); i++) WORK", SC_TRIPS_EXACT, 8},
        {ASSUME("n = 5") "for (int i = 0; i < 16; i++) { if (i >= n) break; WORK }", SC_TRIPS_EXACT, 5},
        {ASSUME("n = 5") "for (int i = 0; i < 16; i++) { WORK if (i == n - 1) break; }", SC_TRIPS_EXACT, 5},
        {ASSUME("n = 5") "for (int i = 0;;) { if (i < n) { WORK i++; continue; } else { break; } }", SC_TRIPS_EXACT, 5},
        {ASSUME("n = 5") "for (int i = 0; i < n; i++) { if (s < 0.0) continue; WORK }", SC_TRIPS_EXACT, 5},
        {ASSUME("n = 4") "for (int y = -n; y <= n; y++) for (int x = -n; x <= n; x++) WORK", SC_TRIPS_EXACT, 9},
        {"for (int y = 0; y < 9; y++) for (int x = 0; x <= y; x++) WORK", SC_TRIPS_EXACT, 5},
        {"for (int y = 1; y < 16; y *= 2) for (int x = 0; x < y; x++) WORK", SC_TRIPS_EXACT, 3.75},
        {"for (int i = id * 8; i < id * 8 + 8; i++) WORK", SC_TRIPS_EXACT, 8},
        {"int first = offsets[id]; for (int i = first; i < first + 3; i++) WORK", SC_TRIPS_EXACT, 3},

        {"for (int i = 0; i < 16; i++) { if (i >= n) break; WORK }", SC_TRIPS_AT_MOST, 16},
        {"for (int i = 0; i < 40; i++) { WORK if (s > r) break; }", SC_TRIPS_AT_MOST, 40},
        {ASSUME("n = 9") "for (int i = 0; i < n; i++) { WORK if (s > r) return; }", SC_TRIPS_AT_MOST, 9},
        {"for (int i = 0; i < min(n, 12); i++) WORK", SC_TRIPS_AT_MOST, 12},
        {"int count = int(clamp(s, 2.0, 6.0)); for (int i = 0; i < count; i++) WORK", SC_TRIPS_AT_MOST, 6},
        {"for (int i = 0; i < (n & 7); i++) WORK", SC_TRIPS_AT_MOST, 7},
        {"for (int i = 0; i < (fine ? 32 : 8); i++) WORK", SC_TRIPS_AT_MOST, 32},
        {ASSUME("n in [2, 10]") "for (int i = 0; i < n; i++) WORK", SC_TRIPS_AT_MOST, 10},
        {ASSUME("n in [2, 10]") "for (int i = n; i < 16; i++) WORK", SC_TRIPS_AT_MOST, 14},
        {"for (uint i = gl_LocalInvocationIndex; i < 100u; i += 16u) WORK", SC_TRIPS_AT_MOST, 7},

        {ASSUME("trips = 20") "while (s < 1.0) WORK", SC_TRIPS_ASSUMED, 20},
        {"while (s < 1.0) { // shadercost: assume trips = 20\nWORK }", SC_TRIPS_ASSUMED, 20},
        {ASSUME("trips = 20") "\n// why\ndo {\nWORK\n} while (s < 1.0);", SC_TRIPS_ASSUMED, 20},
        {ASSUME("trips = 20") "for (int i = 0; i < 99; i++) { WORK if (s > r) break; }", SC_TRIPS_ASSUMED, 20},
        {ASSUME("trips = 2") "for (int i = 0; i < 99; i++) WORK", SC_TRIPS_EXACT, 99},
        {ASSUME("trips = 20") "s += 1.0;\nwhile (s < 1.0) WORK", SC_TRIPS_UNKNOWN, NAN},

        {"for (int i = 0; i < n; i++) WORK", SC_TRIPS_RUN_TIME, NAN},
        {"for (int i = 1; i < n; i *= 2) WORK", SC_TRIPS_RUN_TIME, NAN},
        {"for (float x = -1.0; x > r; x *= 4.0) WORK", SC_TRIPS_RUN_TIME, NAN},
        {ASSUME("m = 4") "for (int i = 0; i < n * m; i++) WORK", SC_TRIPS_RUN_TIME, NAN},
        {"for (float x = 0.0; x < 1.0; x += r) WORK", SC_TRIPS_RUN_TIME, NAN},
        {"while (s < r) WORK", SC_TRIPS_UNKNOWN, NAN},
        {ASSUME("n = 9") "for (int i = 0; i < n;) { WORK if (s > 0.0) i++; }", SC_TRIPS_UNKNOWN, NAN},
        {ASSUME("n = 9") "for (int i = 0; i < n || s < 1.0; i++) WORK", SC_TRIPS_UNKNOWN, NAN},
        {ASSUME("n = 9") "for (int i = 0; i < n; i--) WORK", SC_TRIPS_UNKNOWN, NAN},
        {ASSUME("offsets = 4") "int a = offsets[id], b = offsets[id + 1]; for (int i = a; i < b; i++) WORK",
         SC_TRIPS_UNKNOWN, NAN},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        test_row(cases[i].body);
        g_autoptr(ScGraph) graph = graph_of(cases[i].body);
        REQUIRE(graph && graph->loop_counts->len > 0);
        const ScLoopCount *loop = graph->loop_counts->pdata[graph->loop_counts->len - 1];
        CHECK_INT(loop->kind, cases[i].kind);
        CHECK_NEAR(isnan(loop->trips) ? -1 : loop->trips, isnan(cases[i].trips) ? -1 : cases[i].trips, 1e-9);
    }
}

TEST(the_advice_is_a_line_to_paste)
{
    static const char *const cases[][2] = {
        {"for (int i = 0; i < n; i++) WORK", "`// shadercost: assume n = 16` to the shader"},
        {"for (float x = 0.0; x < 1.0; x += r) WORK", "`// shadercost: assume r = 0.0625` to the shader"},
        {"for (int i = m; i < n; i++) WORK", "`// shadercost: assume m = 1, n = 17` to the shader"},
        {"for (int i = 0; i < scene.size.y; i++) WORK", "`// shadercost: assume scene.size.y = 16` to the shader"},
        {"while (s < r) WORK", "`// shadercost: assume trips = 16` above loop 1"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        test_row(cases[i][0]);
        g_autoptr(ScGraph) graph = graph_of(cases[i][0]);
        REQUIRE(graph);
        g_autofree char *advice = sc_loops_assume_text(graph->loop_counts, NULL);
        CHECK_TEXT(advice, cases[i][1]);

        g_autofree char *line = g_strndup(advice + 1, strcspn(advice + 1, "`"));
        g_autofree char *settled = g_strconcat(line, "\n", cases[i][0], NULL);
        g_autoptr(ScGraph) counted = graph_of(settled);
        REQUIRE(counted);
        CHECK_NEAR(((const ScLoopCount *)counted->loop_counts->pdata[0])->trips, 16, 0);
    }
}
