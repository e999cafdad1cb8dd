#include "parsers/source/arms.h"

enum { MAX_NESTING = 64 };

/* What a condition comes to. */
typedef struct {
    double number;     /* with the source's defines */
    bool is_vague;     /* `number` is a guess: the compiler decides it, or the expression is beyond this reader */
    const char *macro; /* an unset macro that could change it, or NULL */
} Value;

typedef struct {
    Value is_defined;
    Value value;
} Macro;

typedef struct {
    Value outer;
    Value taken; /* by this arm or an earlier one */
} Chain;

typedef struct {
    GHashTable *macros; /* name -> Macro */
    const ScToken *at;  /* in the directive being read */
    GArray *chains;     /* Chain: the `#if`s that are open */
    Value active;
    bool follows_macros;
} Reader;

static Value fixed(double number)
{
    return (Value){number, false, NULL};
}

static bool is_never(Value value)
{
    return value.number == 0 && !value.is_vague && !value.macro;
}

static Value negated(Value value)
{
    value.number = value.number == 0;
    return value;
}

static Value made_from(double number, Value a, Value b)
{
    return (Value){number, a.is_vague || b.is_vague, a.macro ? a.macro : b.macro};
}

static Value both(Value a, Value b)
{
    if (is_never(a) || is_never(b))
        return fixed(0);
    return a.number == 0 ? made_from(0, a, b) : made_from(b.number != 0, b, a);
}

static Value either(Value a, Value b)
{
    return negated(both(negated(a), negated(b)));
}

static Macro *macro_named(const Reader *reader, const char *text)
{
    g_autofree char *name = g_strndup(text, sc_identifier_length(text));
    Macro *macro = g_hash_table_lookup(reader->macros, name);
    if (macro)
        return macro;
    const bool is_languages = g_str_has_prefix(name, "GL_") || g_str_has_prefix(name, "__");
    const Value unset = {0, is_languages, is_languages ? NULL : name};
    macro = g_new(Macro, 1);
    *macro = (Macro){unset, unset};
    g_hash_table_insert(reader->macros, g_steal_pointer(&name), macro);
    return macro;
}

static bool takes(Reader *reader, const char *text)
{
    const bool is_next = sc_token_is(reader->at, text);
    reader->at += is_next;
    return is_next;
}

static Value apply(const ScToken *mark, Value a, Value b)
{
    if (sc_token_in(mark, "&& ||"))
        return *mark->text == '&' ? both(a, b) : either(a, b);
    const char *holding = a.number < b.number ? "< <= !=" : a.number > b.number ? "> >= !=" : "== <= >=";
    return made_from(sc_token_in(mark, holding), a, b);
}

static Value read_expression(Reader *reader, size_t level, int depth);

static Value read_operand(Reader *reader, int depth)
{
    if (depth < MAX_NESTING && takes(reader, "!"))
        return negated(read_operand(reader, depth + 1));
    if (depth < MAX_NESTING && takes(reader, "(")) {
        const Value inner = read_expression(reader, 0, depth + 1);
        takes(reader, ")");
        return inner;
    }
    if (reader->at->kind == SC_TOKEN_NUMBER)
        return fixed((double)g_ascii_strtoll(reader->at++->text, NULL, 0));
    const bool asks_defined = takes(reader, "defined");
    const bool has_bracket = asks_defined && takes(reader, "(");
    if (reader->at->kind != SC_TOKEN_WORD)
        return (Value){0, true, NULL};
    const Macro *macro = macro_named(reader, reader->at++->text);
    if (has_bracket)
        takes(reader, ")");
    return asks_defined ? macro->is_defined : macro->value;
}

static Value read_expression(Reader *reader, size_t level, int depth)
{
    static const char *const marks[] = {"||", "&&", "== !=", "< > <= >="};
    if (level == G_N_ELEMENTS(marks))
        return read_operand(reader, depth);
    Value value = read_expression(reader, level + 1, depth);
    while (sc_token_in(reader->at, marks[level])) {
        const ScToken *mark = reader->at++;
        value = apply(mark, value, read_expression(reader, level + 1, depth));
    }
    return value;
}

/* Arithmetic is not worked out: it is vague, and any macro in it could change it. */
static Value read_rest(Reader *reader)
{
    const ScToken *first = reader->at;
    Value value = read_expression(reader, 0, 0);
    if (reader->at->kind == SC_TOKEN_END)
        return value;
    value = (Value){0, true, NULL};
    for (const ScToken *token = first; token->kind != SC_TOKEN_END; token++) {
        if (token->kind == SC_TOKEN_WORD && !sc_token_is(token, "defined"))
            value = made_from(0, value, macro_named(reader, token->text)->value);
    }
    return value;
}

static void read_definition(Reader *reader, bool defines)
{
    if (reader->at->kind != SC_TOKEN_WORD || is_never(reader->active))
        return;
    Macro *macro = macro_named(reader, reader->at++->text);
    /* Under its own `#ifndef` it is a default or, with no value, an include guard. */
    const bool is_default = defines && reader->chains->len > 0 && reader->active.macro && reader->active.number != 0 &&
                            reader->active.macro == macro->is_defined.macro;
    if (is_default && reader->at->kind == SC_TOKEN_END)
        reader->active.macro = g_array_index(reader->chains, Chain, reader->chains->len - 1).outer.macro;
    const Value active = reader->active;
    const Value value = defines ? read_rest(reader) : fixed(0);
    macro->value = is_never(negated(active)) ? value
                                             : made_from(active.number != 0 ? value.number : macro->value.number,
                                                         made_from(0, active, value), macro->value);
    macro->is_defined = is_default ? fixed(1)
                        : defines  ? either(active, macro->is_defined)
                                   : both(negated(active), macro->is_defined);
}

static Value read_condition(Reader *reader, const ScToken *keyword)
{
    if (sc_token_is(keyword, "else"))
        return fixed(1);
    if (sc_token_in(keyword, "if elif"))
        return read_rest(reader);
    const Value is_defined = macro_named(reader, reader->at->text)->is_defined;
    return sc_token_is(keyword, "ifdef") ? is_defined : negated(is_defined);
}

/* Whether the directive starts or ends an arm. */
static bool read_directive(Reader *reader, const char *text)
{
    g_autoptr(GArray) tokens = sc_lex(text, NULL);
    const ScToken *keyword = &g_array_index(tokens, ScToken, 0);
    reader->at = keyword + 1;
    if (reader->follows_macros && sc_token_in(keyword, "define undef"))
        read_definition(reader, sc_token_is(keyword, "define"));
    if (sc_token_in(keyword, "if ifdef ifndef")) {
        const Chain opened = {reader->active, fixed(0)};
        g_array_append_val(reader->chains, opened);
    }
    if (reader->chains->len == 0 || !sc_token_in(keyword, "if ifdef ifndef elif else endif"))
        return false;
    Chain *chain = &g_array_index(reader->chains, Chain, reader->chains->len - 1);
    if (sc_token_is(keyword, "endif")) {
        reader->active = chain->outer;
        g_array_set_size(reader->chains, reader->chains->len - 1);
        return true;
    }
    const Value condition = read_condition(reader, keyword);
    reader->active = both(chain->outer, both(negated(chain->taken), condition));
    chain->taken = either(chain->taken, condition);
    return true;
}

static void predefine(Reader *reader, const ScSource *source)
{
    bool is_es = false;
    const int version = sc_source_version(sc_source_text(source), &is_es);
    const bool is_vulkan = source->api != SC_API_OPENGLES;
    *macro_named(reader, "GL_ES") = (Macro){fixed(is_es), fixed(is_es)};
    *macro_named(reader, "VULKAN") = (Macro){fixed(is_vulkan), fixed(is_vulkan ? 100 : 0)};
    *macro_named(reader, "__VERSION__") = (Macro){fixed(1), fixed(version == SC_UNKNOWN ? 100 : version)};
    SC_EACH (const char, define, source->defines) {
        g_autofree char *text = g_strdelimit(g_strconcat("define ", define, NULL), "=", ' ');
        read_directive(reader, text);
    }
}

static void arm_clear(void *arm)
{
    g_free(((ScArm *)arm)->macro);
}

/* With no `source`, no macro has a known value. */
static GArray *read_arms(const char *code, const ScSource *source)
{
    g_autoptr(GHashTable) macros = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GArray) chains = g_array_new(FALSE, FALSE, sizeof(Chain));
    Reader reader = {macros, NULL, chains, fixed(1), .follows_macros = source != NULL};
    if (source)
        predefine(&reader, source);
    GArray *arms = g_array_new(FALSE, FALSE, sizeof(ScArm));
    g_array_set_clear_func(arms, arm_clear);
    const ScArm top = {0, true, false, false, NULL};
    g_array_append_val(arms, top);
    ScLexer lexer = {code, 1};
    for (ScToken token; (token = sc_lexer_next(&lexer)).kind != SC_TOKEN_END;) {
        if (token.kind != SC_TOKEN_DIRECTIVE)
            continue;
        g_autofree char *text = g_strdelimit(g_strndup(token.text + 1, (size_t)token.length - 1), "\\", ' ');
        if (!read_directive(&reader, text))
            continue;
        const bool is_compiled = reader.active.number != 0 && !reader.active.is_vague;
        const ScArm arm = {token.line, is_compiled, reader.active.is_vague, is_never(reader.active),
                           is_compiled ? NULL : g_strdup(reader.active.macro)};
        g_array_append_val(arms, arm);
    }
    return arms;
}

GArray *sc_find_arms(const ScSource *source)
{
    g_autofree char *code = sc_source_blank_comments(sc_source_text(source));
    return read_arms(code, source);
}

GArray *sc_find_literal_arms(const char *code)
{
    return read_arms(code, NULL);
}
