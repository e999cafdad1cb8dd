#include "tests/unit/check.h"

#include "parsers/source/switches.h"

TEST(a_switch_is_spelt_for_its_use)
{
    static const char *const cases[][3] = {
        {"#if X\n#elif Y", "X=true Y=No Z=2", "X=1 Y=0 Z=2"},
        {"if (X) a = Y;", "X=on Y=False", "X=true Y=false"},
        {"#ifdef X\n#if defined(Y) && !defined Z", "X=false Y=off Z=yes", "Z=yes"},
        {"#ifndef X\n#define X true\n#endif\nif (X) a;", "X=off", "X=false"},
        {"#if defined(X) && X", "X=false", "X=0"},
        {"#if X\n#endif\na = float(X);", "X=true", "X=1"},
        {"// #if X\nif (X) a;", "X=true", "X=true"},
        {"#if A && \\\n X", "X=true", "X=1"},
        {"#define A X\n#define B (A && B)\n#if B", "X=true", "X=1"},
        {"#if A", "A=X X=true", "A=X X=1"},
        {"float off;\n#if X", "X=off", "X=0"},
        {"#define ON 2\n#if X == ON", "X=ON", "X=ON"},
        {"#if X == ON", "ON=2 X=ON", "ON=2 X=ON"},
        {"const int ON = 2; a = X;", "X=ON", "X=ON"},
        {"#define PICK(m) fog_##m\n#define F(m) PICK(m)\nF(X)();", "X=on", "X=on"},
        {"a template's {{ flag }}", "X=yes", "X=yes"},
        {"\n#if X == true", "X=true", "X=1, refused at 2"},
        {"#if X\n#endif\nif (X) a;", "X=true", "X=(1>0)"},
        {"#if X\n#endif\nb = c && !X;", "X=no", "X=(0>1)"},
        {"#if X\n#endif\nif (X == 1) a;", "X=no", "X=0"},

        /* A test of whether it is defined that only guards its value. */
        {"#ifndef X\n#define X 1\n#endif\n#if X\n#endif", "X=false", "X=0"},
        {"#if !defined(X) || X\n#endif", "X=false", "X=0"},
        {"#ifndef X\n#error set it\n#endif\n#if X\n#endif", "X=false", "X=0"},
        {"#ifdef X\n#if X\na;\n#else\nb;\n#endif\n#endif", "X=false", "X=0"},
        {"#ifdef X\n#define Q X\n#else\n#define Q 1\n#endif\n#if Q\n#endif", "X=false", "X=0"},
        {"#if 0\n#ifdef X\na;\n#endif\n#endif\n#if X\n#endif", "X=false", "X=0"},

        /* One that chooses code. */
        {"#version 450\n#ifdef X\na;\n#endif\n#if X\n#endif", "X=false", ""},
        {"#version 310 es\n#ifdef X\na;\n#endif\n#if X\n#endif", "X=false", ", refused at 2"},
        {"#version 310 es\n#ifdef X\na;\n#endif\n#if X\n#endif", "X=true", "X=1"},
        {"#version 310 es\n#ifdef X\na;\n#if X\n#endif\n#endif", "X=false", ""},
        {"#version 310 es\n#ifdef X\na;\n#endif\n#if defined X && X\n#endif", "X=false", ""},
        {"#version 310 es\n#ifdef X\na;\n#endif\n#ifdef Y\n#if X\n#endif\n#endif", "X=false", ""},
        {"#version 310 es\n#if 0\n#if X\n#endif\n#endif\n#ifdef X\na;\n#endif", "X=false", ""},
        {"#version 450\n#ifdef X\na;\n#endif\nif (X) b;", "X=false", ", refused at 2"},
        {"#version 450\n#ifndef X\n#define X 1\n#endif\n#ifdef X\na;\n#endif\n#if X\n#endif", "X=false",
         ", refused at 5"},
        {"#define OFF 0\n#ifdef X\na;\n#endif", "X=OFF", ""},
        {"#version 450\n#define OFF 2\n#ifdef X\na;\n#endif\n#if X == OFF\n#endif", "X=OFF", ", refused at 3"},

        /* One that the shader's own definition always meets. */
        {"#ifndef X\n#define X\n#endif\n#ifdef X\na;\n#endif", "X=false", ", refused at 4"},
        {"#ifndef X\n#define X\n#endif\n#ifdef X\na;\n#endif", "X=true", "X=true"},
        {"#if !defined(X)\n#define X 0\n#endif\n#if defined X || Y\na;\n#endif", "X=off", ", refused at 4"},
        {"#ifdef X\n#else\n#define X 1\n#endif\n#ifndef X\na;\n#endif", "X=no", ", refused at 5"},
        {"#define X\n#ifdef X\na;\n#endif", "X=false", ", refused at 2"},
        {"#ifndef H\n#define H\n#ifndef X\n#define X\n#endif\n#endif\n#ifdef X\na;\n#endif", "X=false",
         ", refused at 7"},
        {"#ifdef FS\n#ifndef X\n#define X\n#endif\n#ifdef X\na;\n#endif\n#endif", "X=false", ", refused at 5"},
        {"#ifdef X\na;\n#endif\n#ifndef X\n#define X\n#endif\n#ifdef X\nb;\n#endif", "X=false", ", refused at 7"},
        {"#ifdef X\na;\n#endif\n#ifndef X\n#define X\n#endif", "X=false", ""},
        {"#ifdef HIGH\n#ifndef X\n#define X\n#endif\n#endif\n#ifdef X\na;\n#endif", "X=false", ""},
        {"#if !defined(X) && defined(HIGH)\n#define X\n#endif\n#ifdef X\na;\n#endif", "X=false", ""},
        {"#ifndef LOW\n#define X\n#else\n#ifdef X\na;\n#endif\n#endif", "X=false", ""},
        {"#ifndef X\n#define X\n#endif\n#ifdef LOW\n#undef X\n#endif\n#ifdef X\na;\n#endif", "X=false", ""},
        {"#if 0\n#define X\n#endif\n#ifdef X\na;\n#endif", "X=false", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        test_row(cases[i][0]);
        g_auto(GStrv) given = g_strsplit(cases[i][1], " ", -1);
        g_autoptr(ScSource) source = sc_source_from_text(cases[i][0], SC_STAGE_FRAGMENT, SC_API_OPENGLES);
        GPtrArray *defines = source->defines;
        for (char **define = given; *define; define++)
            sc_texts_add(defines, *define);
        g_autoptr(ScSwitches) switches = sc_switches_new(cases[i][0]);
        g_autoptr(ScSwitchFault) fault = sc_switches_spell(switches, defines, source);
        const int line = fault ? fault->line : 0;
        g_autofree char *spelt = sc_texts_join(defines, " ");
        g_autofree char *found = line ? g_strdup_printf("%s, refused at %d", spelt, line) : g_strdup(spelt);
        CHECK_TEXT(found, cases[i][2]);
    }
}
