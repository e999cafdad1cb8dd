/* Lowering adds a qualifier to each declaration and leaves the default statement as it is. Changing the default would
 * also lower what this compile never saw: inactive branches, unused functions and the files that follow a header. */

#include "rules/rewrite/rewrite.h"
#include "shadercost/observation.h"

bool sc_rewrite_lower(const ScSyntax *syntax, const ScName *name, GPtrArray *edits)
{
    const ScToken *token = name->precision ? name->precision : name->type;
    /* A macro in front of the type may be a qualifier in another permutation. */
    if (!token->is_written || (!name->precision && (token->follows_macro || token->is_unsettled)))
        return false;
    ScEdit *edit = SC_NEW(ScEdit);
    edit->line = token->line;
    edit->column = token->start - sc_tokens_line_start(syntax->tokens, token->line);
    edit->length = name->precision ? token->length : 0;
    edit->text = g_strdup(name->precision ? "mediump" : "mediump ");
    g_ptr_array_add(edits, edit);
    return true;
}
