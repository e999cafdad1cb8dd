#include "parsers/source/comments.h"

#include "parsers/source/arms.h"

#define BLANKS " \t\302\240"

typedef struct {
    const char *start;
    const char *end;
    bool follows_code; /* on its first line */
    bool is_dead;      /* under `#if 0` or the like */
} Comment;

struct ScComments {
    const char *text;
    GArray *list; /* Comment, in order; NULL until it is needed */
};

ScComments *sc_comments_new(const char *text)
{
    ScComments *comments = g_new0(ScComments, 1);
    comments->text = text;
    return comments;
}

void sc_comments_free(ScComments *comments)
{
    g_clear_pointer(&comments->list, g_array_unref);
    g_free(comments);
}

static GArray *list_comments(const char *text)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(Comment));
    g_autofree char *code = sc_source_blank_comments(text);
    g_autoptr(GArray) arms = sc_find_literal_arms(code);
    Comment comment = {.end = text};
    const char *read = code;
    int line = 1;
    guint arm = 0;
    while ((comment.start = sc_find_comment(comment.end, &comment.end))) {
        for (; read - code < comment.start - text; read++) {
            line += *read == '\n';
            comment.follows_code = *read != '\n' && (comment.follows_code || g_ascii_isgraph(*read));
        }
        while (arm + 1 < arms->len && g_array_index(arms, ScArm, arm + 1).line <= line)
            arm++;
        comment.is_dead = g_array_index(arms, ScArm, arm).is_dead;
        g_array_append_val(list, comment);
    }
    return list;
}

static int compare_with_place(const void *element, const void *place)
{
    const Comment *comment = element;
    return comment->end <= (const char *)place ? -1 : comment->start > (const char *)place;
}

static const char *back_over(const char *start, const char *at, const char *characters)
{
    while (at > start && strchr(characters, at[-1]))
        at--;
    return at;
}

ScWordPlace sc_comments_place(ScComments *comments, const char *at)
{
    if (!comments->list)
        comments->list = list_comments(comments->text);
    guint index = 0;
    if (!g_array_binary_search(comments->list, at, compare_with_place, &index))
        return SC_WORD_IN_CODE;
    const Comment *comment = &g_array_index(comments->list, Comment, index);
    if (comment->is_dead)
        return SC_WORD_DISUSED;
    const bool is_block = comment->start[1] == '*';
    const char *body = comment->start + 2;
    const char *marks_end = back_over(body, at, BLANKS);
    const char *marks = back_over(body, marks_end, "/*!<");
    const bool opens_again =
        g_strstr_len(marks, marks_end - marks, "//") || g_strstr_len(marks, marks_end - marks, "/*");
    if (opens_again && is_block)
        return SC_WORD_DISUSED;
    if (marks == body || strchr("\r\n", back_over(body, marks, BLANKS)[-1]))
        return SC_WORD_LEADS_COMMENT;
    if (!opens_again)
        return SC_WORD_WITHIN_COMMENT;
    /* After code, a second comment may follow the first. In a comment that has its line to itself, it is an old one. */
    return comment->follows_code ? SC_WORD_LEADS_COMMENT : SC_WORD_DISUSED;
}
