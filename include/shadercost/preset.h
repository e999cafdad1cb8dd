/* All that is known of an engine or a language: one file of parsers/presets. Patterns are PCRE, where ^ and $ match at
 * each line. */
#pragma once

#include "shadercost/config.h"
#include "shadercost/source.h"

/* What to do with the text that a pattern finds. */
typedef struct {
    char *find;
    char *unless;  /* sc_text_rule_finds() finds nothing in a text that has this */
    char *replace; /* in `rewrites`: one line, which may name groups as \1 */
    char *reason;  /* in `skips` */
    char *header;  /* in `file_headers` */
    GRegex *regex;
    GRegex *unless_regex;
} ScTextRule;
SC_DECLARE_RECORD(ScTextRule)

typedef struct {
    char *name;

    /* How its files are known. */
    GPtrArray *extensions; /* also those that it takes where `include` is not given */
    ScTextRule *sign;      /* in text without comments; NULL if its files are known as another preset's */
    char *beside;          /* a file in the same folder is a sign too */
    char *advice;          /* why such a file is skipped where no preset is named */
    bool is_automatic;     /* such a file is read with it instead. It sets no more than `stage` and `default_version` */
    bool reads_includes;   /* `sign`, `whole` and `skips` see the text of a file's includes, before its own */
    GPtrArray *libraries;  /* files that shaders include, whose folder `init` looks for */
    char *absorbs;         /* a preset whose files this one takes too, so that `init` does not write both */

    /* How they are read. */
    ScShaderSet *settings; /* defaults for the entry that names it; NULL if it only gives advice */
    ScLanguage language;
    GPtrArray *stage_names;     /* ScEntry: stage -> what `{stage}` stands for in `prepare` */
    GPtrArray *stage_flags;     /* ScEntry: a stage, or "other" -> the arguments that `{stage_flags}` stands for */
    GPtrArray *skips;           /* ScTextRule: files that it cannot take */
    ScTextRule *whole;          /* a file without this is a library, and not a shader */
    GPtrArray *rewrites;        /* ScTextRule, for a shader and its includes. Lines keep their numbers */
    bool includes_once;         /* as if each include had `#pragma once` */
    GPtrArray *headers;         /* ScEntry: "all" or a stage -> text that the engine puts first */
    GPtrArray *file_headers;    /* ScTextRule: the same, for the files that have the pattern */
    char *footer;               /* text that it puts last */
    ScTextRule *mode_section;   /* its group has lines `NAME = #define A`, each a permutation */
    ScTextRule *switch_section; /* its group has lines `MACRO = true` or `false`, each a default that can be flipped */
    ScTextRule *tested_switch; /* in a file with neither section, its group is a macro that is off and can be flipped */

    /* For a `prepare` command that runs scripts of the preset's own. They write their whole message, and exit with 1
     * for a compile error, with 3 for a shader that is unsupported, and otherwise have failed. */
    char *scripts;            /* a folder of embedded files; a command has a copy of it in `{scripts}` */
    GPtrArray *find_tools;    /* a command that runs once, in the config's folder. What it prints is `{tools}` */
    char *needs;              /* what to install if that fails */
    GPtrArray *nearest_files; /* the nearest file of each name at or above the root is a dependency */
} ScPreset;
SC_DECLARE_RECORD(ScPreset)

/* ScPreset, by name. They last as long as the program. */
const GPtrArray *sc_presets(void);

/* NULL if `name` is, or if no preset with settings has it. */
const ScPreset *sc_preset_find(const char *name);

/* Names the preset in the set, and gives the set whichever of its settings it lacks. Its `defines` stay apart, as each
 * permutation gets those that it does not mention. */
bool sc_preset_apply(const char *name, ScShaderSet *set, GError **error);

bool sc_preset_has_extension(const ScPreset *preset, const char *path);
bool sc_text_rule_finds(const ScTextRule *rule, const char *text);

/* Those of the `file_headers` that a file with this comment-free text gets. */
char *sc_preset_header(const ScPreset *preset, const char *words);

/* The text after the preset's `rewrites`. */
char *sc_preset_rewrite(const ScPreset *preset, const char *text);
