#include "tests/unit/check.h"

#include "parsers/source/outline.h"
#include "shadercost/rule.h"

TEST(ignore_comments)
{
    static const char *const cases[][2] = {
        {"a; // shadercost: ignore a/b it is fine", "a/b@1(it is fine)"},
        {"// shadercost: ignore a/b\n\n// more\nx;", "a/b@4()"},
        {"/* Shadercost: IGNORE a/b: why */ x;", "a/b@1(why)"},
        {"x; /* a *///shadercost:ignore a/b, c/d, as agreed\r\ny;", "a/b@1(as agreed) c/d@1(as agreed)"},
        {"x;\n/// shadercost: ignore a/b.", "a/b@-1(.)"},
        {"x; // shadercost: ignore", "@1()"},
        {"x; // shadercost: ignored a/b", ""},
        {"x; // write shadercost: ignore a/b to silence it", ""},
        {"// // shadercost: ignore a/b\nx;", ""},
        {"// y; // shadercost: ignore a/b\nx;", ""},
        {"x; // HDR // shadercost: ignore a/b", "a/b@1()"},
        {"/*\n// shadercost: ignore a/b\ny;\n*/\nx;", ""},
        {"/*// shadercost: ignore a/b\ny; */ x;", ""},
        {"x; /* y; // shadercost: ignore a/b */", ""},
        {"/* y;\n/* shadercost: ignore a/b */\nx;", ""},
        {"/* y; */\n// shadercost: ignore a/b\nx;", "a/b@3()"},
        {"// /*\n// shadercost: ignore a/b\nx;", "a/b@3()"},
        {"/** shadercost: ignore a/b see http://c */ x;", "a/b@1(see http://c)"},
        {"#if 0\n#ifdef A\n#endif\ny; // shadercost: ignore a/b\n#else\nx; // shadercost: ignore c/d\n#endif",
         "c/d@6()"},
        {"#if 1\r\n#else\r\n// shadercost: ignore a/b\r\n#endif\r\nx;", ""},
        {"#if 0 && A\n// shadercost: ignore a/b\n#endif\nx;", ""},
        {"#if 0 || A\nx; // shadercost: ignore a/b\n#endif", "a/b@2()"},
        {"#define A 0\n#include \"sets_a\"\n#if A\nx; // shadercost: ignore a/b\n#endif", "a/b@4()"},
        {"// shadercost: ignore-next-line a/b\nx;", ""},
        {"shadercost: ignore a/b", ""},
        {"", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        test_row(cases[i][0]);
        g_autoptr(GPtrArray) marks = sc_marks_parse(cases[i][0], SC_MARK_IGNORE);
        g_autoptr(GString) found = g_string_new(NULL);
        SC_EACH (const ScMark, mark, marks)
            g_string_append_printf(found, "%s%s@%d(%s)", found->len ? " " : "", mark->rule, mark->code_line,
                                   mark->reason);
        CHECK_TEXT(found->str, cases[i][1]);
    }
}

TEST(uniform_names)
{
    static const char *const cases[][2] = {
        {"uniform highp vec4 a, b[2];\nin vec2 uv; out vec4 c; const float k = 1.0;", "a b"},
        {"layout(std140) uniform B { vec4 a; float b; } u;", "B a b std140 u"},
        {"struct L { vec3 c; };\nuniform L light;", "L c light"},
        {"#define U uniform\nU vec4 a;", "a"},
        {"UNIFORM(vec4, a)\nvoid main() { vec4 local; }", "a vec4"},
        {"float f(in float x, float y) { float z; }\nU vec4 a;", "a"},
        {"#if A\nvoid f() {\n#else\nvoid f(int x) {\n#endif\n}\nuniform float a;", "a"},
        {"#if V\nuniform float a;\n#else\nuniform float a, b;\n#endif", "a b again:a"},
        {"// uniform float a;", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GPtrArray) names = sc_texts_new();
        g_autoptr(GPtrArray) repeated = sc_texts_new();
        sc_find_uniforms(cases[i][0], names, repeated);
        SC_EACH (const char, name, repeated)
            g_ptr_array_add(names, g_strconcat("again:", name, NULL));
        g_autofree char *joined = sc_texts_join(names, " ");
        CHECK_TEXT(joined, cases[i][1]);
    }
}
