/* Lowering adds a qualifier to each declaration and leaves the default statement as it is. Changing the default would
 * also lower what this compile never saw: inactive branches, unused functions and the files that follow a header. */

#include "rules/rewrite/rewrite.h"

bool sc_rewrite_can_lower(const ScName *name)
{
    /* A macro in front of the type may be a qualifier in another permutation. */
    return name->precision ? name->precision->is_written : name->type->is_written && !name->type->follows_macro;
}

ScEdit *sc_rewrite_lower(const ScSyntax *syntax, const ScName *name)
{
    const ScToken *token = name->precision ? name->precision : name->type;
    ScEdit *edit = SC_NEW(ScEdit);
    edit->line = token->line;
    edit->column = token->start - sc_tokens_line_start(syntax->tokens, token->line);
    edit->length = name->precision ? token->length : 0;
    edit->text = g_strdup(name->precision ? "mediump" : "mediump ");
    return edit;
}
