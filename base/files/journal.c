/* As bytes, each entry is its question with a NUL, the size of its answer, and the answer. A question is the letter of
 * the query and then the path. */
#include "base/files/journal.h"

#include "base/platform/threads.h"

enum { QUESTIONS_PER_THREAD = 256 };

struct ScJournal {
    ScTree *tree;
    ScMutex lock;
    GHashTable *answers; /* question -> GBytes */
    bool is_contradicted;
};

static ScJournal *journal_new(ScTree *tree)
{
    ScJournal *journal = g_new0(ScJournal, 1);
    journal->tree = tree;
    journal->answers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    sc_mutex_init(&journal->lock);
    return journal;
}

static void journal_free(ScJournal *journal)
{
    g_hash_table_unref(journal->answers);
    sc_mutex_clear(&journal->lock);
    g_free(journal);
}

ScJournal *sc_journal_open(ScTree *tree)
{
    ScJournal *journal = journal_new(tree);
    sc_tree_set_journal(tree, journal);
    return journal;
}

void sc_journal_close(ScJournal *journal)
{
    sc_tree_set_journal(journal->tree, NULL);
    journal_free(journal);
}

static char *question_for(ScTreeQuery query, const char *path)
{
    return g_strconcat((const char[]){(char)query, '\0'}, path, NULL);
}

void sc_journal_omit_content(ScJournal *journal, const char *path)
{
    g_autofree char *question = question_for(SC_QUERY_CONTENT, path);
    g_hash_table_remove(journal->answers, question);
}

void sc_journal_note(ScJournal *journal, ScTreeQuery query, const char *path, GBytes *answer)
{
    if (!journal)
        return;
    g_autofree char *question = question_for(query, path);
    SC_HOLD(&journal->lock);
    GBytes *earlier = g_hash_table_lookup(journal->answers, question);
    if (earlier)
        journal->is_contradicted |= earlier != answer && !g_bytes_equal(earlier, answer);
    else
        g_hash_table_insert(journal->answers, g_steal_pointer(&question), g_bytes_ref(answer));
}

void sc_journal_note_text(ScJournal *journal, ScTreeQuery query, const char *path, const char *answer)
{
    g_autoptr(GBytes) bytes = journal ? g_bytes_new(answer, answer ? strlen(answer) + 1 : 0) : NULL;
    sc_journal_note(journal, query, path, bytes);
}

void sc_journal_note_texts(ScJournal *journal, ScTreeQuery query, const char *path, const GPtrArray *answer)
{
    if (!journal)
        return;
    /* No list at all is not an empty one. */
    GString *all = g_string_new(answer ? "[" : "");
    for (guint i = 0; answer && i < answer->len; i++)
        g_string_append_len(all, answer->pdata[i], (gssize)strlen(answer->pdata[i]) + 1);
    g_autoptr(GBytes) bytes = g_string_free_to_bytes(all);
    sc_journal_note(journal, query, path, bytes);
}

GBytes *sc_journal_bytes(const ScJournal *journal)
{
    if (journal->is_contradicted)
        return NULL;
    GString *all = g_string_new(NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, journal->answers);
    for (void *question, *answer; g_hash_table_iter_next(&each, &question, &answer);) {
        size_t size = 0;
        const char *data = g_bytes_get_data(answer, &size);
        g_string_append_len(all, question, (gssize)strlen(question) + 1);
        g_string_append_len(all, (const char *)&size, sizeof size);
        g_string_append_len(all, data ? data : "", (gssize)size);
    }
    return g_string_free_to_bytes(all);
}

static const char *answer_in(const char *entry, size_t *size)
{
    const char *after_question = entry + strlen(entry) + 1;
    memcpy(size, after_question, sizeof *size);
    return after_question + sizeof *size;
}

/* Where each entry starts. NULL if the bytes are damaged. */
static GPtrArray *entries_in(GBytes *bytes)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    size_t left = 0;
    for (const char *at = g_bytes_get_data(bytes, &left); left > 0;) {
        size_t size = 0;
        const char *end = memchr(at, '\0', left);
        const size_t head = end ? (size_t)(end - at) + 1 + sizeof size : 0;
        if (!end || end == at || head > left)
            return NULL;
        answer_in(at, &size);
        if (size > left - head)
            return NULL;
        g_ptr_array_add(entries, (void *)at);
        at += head + size;
        left -= head + size;
    }
    return g_steal_pointer(&entries);
}

static void read_again(ScJournal *journal, const char *path)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(GBytes) content = sc_tree_read(journal->tree, path, &cause);
    if (content)
        sc_journal_note(journal, SC_QUERY_CONTENT, path, content);
    else if (cause)
        sc_journal_note_text(journal, SC_QUERY_READ_ERROR, path, cause->message);
}

static void ask_again(void *entry, void *context)
{
    ScJournal *journal = context;
    ScTree *tree = journal->tree;
    const char *question = entry, *path = question + 1;
    const ScTreeQuery query = (ScTreeQuery)*question;
    if (query == SC_QUERY_CONTENT || query == SC_QUERY_READ_ERROR) {
        read_again(journal, path);
    } else if (query == SC_QUERY_HAS_FILE) {
        sc_journal_note_text(journal, query, path, sc_tree_has_file(tree, path) ? "" : NULL);
    } else if (query == SC_QUERY_FILES_BELOW || query == SC_QUERY_NAMES) {
        g_autoptr(GPtrArray) list =
            query == SC_QUERY_NAMES ? sc_tree_names(tree, path) : sc_tree_list(tree, path, NULL);
        sc_journal_note_texts(journal, query, path, list);
    } else {
        g_autofree char *found =
            query == SC_QUERY_SPELLING ? sc_tree_find_in_any_case(tree, path) : sc_tree_real_path(tree, path);
        sc_journal_note_text(journal, query, path, found);
    }
}

static bool has_answers(const ScJournal *now, const GPtrArray *entries)
{
    SC_EACH (const char, entry, entries) {
        size_t size = 0;
        const char *old = answer_in(entry, &size);
        GBytes *answer = g_hash_table_lookup(now->answers, entry);
        if (!answer || g_bytes_get_size(answer) != size ||
            (size > 0 && memcmp(g_bytes_get_data(answer, NULL), old, size) != 0))
            return false;
    }
    return true;
}

/* Other threads may be using the tree, so the new answers go in a journal that it does not know of. */
bool sc_journal_holds(GBytes *bytes, ScTree *tree, guint threads)
{
    g_autoptr(GPtrArray) entries = entries_in(bytes);
    if (!entries)
        return false;
    ScJournal *now = journal_new(tree);
    sc_parallel_each(entries, MIN(threads, entries->len / QUESTIONS_PER_THREAD + 1), ask_again, now);
    const bool holds = has_answers(now, entries);
    journal_free(now);
    return holds;
}
