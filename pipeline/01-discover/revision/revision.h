/* The commit that the working tree is compared with. */
#pragma once

#include "shadercost/discover.h"

typedef struct {
    char *folder;      /* the project's, as the config spells it */
    char *real_folder; /* the same with links resolved, as git spells it */
    char *top;
    char *head;   /* the commit whose history is the change: "HEAD", unless another is checked */
    char *commit; /* or git's empty tree, which stands for the time before the first commit */
    char *label;
    bool is_cut_off;  /* nothing that the clone has comes before it: it is the empty tree, or the end of a shallow clone
                       */
    bool is_fallback; /* it is HEAD, for want of a commit that has the baseline */
    bool is_in_ci;    /* an untracked file is then the job's, and no part of the change */

    /* Filled by sc_revision_load(). Paths are absolute. */
    ScTree *tree;           /* the disk as the commit had it */
    GHashTable *edited;     /* the files that differ: changed, new or deleted */
    bool reroutes;          /* a file is gone or a link differs, so an unedited shader may include something else */
    GHashTable *tracked;    /* the files and submodules that git can compare */
    GHashTable *generated;  /* in CI, the files that git neither tracks nor ignores */
    GHashTable *unreadable; /* submodule or file -> why the commit's side of it is missing, and what to run */
    GHashTable *dissolved;  /* the commit's submodules that are gone, and whose files the clone lacks */
    GHashTable *absent;     /* what the checkout leaves out: file -> its blob's id in the index, submodule -> NULL */
    GHashTable *unseen;     /* what differs in a way that the checkout does not show -> why, and what to run */
    GHashTable
        *text_links; /* the symbolic links that are checked out as text files, or are absent -> where they lead */
} ScRevision;

void sc_revision_free(ScRevision *revision);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScRevision, sc_revision_free)

/* In these, `head` is a ref, or NULL for the commit that is checked out. */

/* Where `head` branched from `ref`, in the repository that holds `folder`. */
ScRevision *sc_revision_merge_base(const char *folder, const char *ref, const char *head, GError **error);

/* The commit `head` itself. */
ScRevision *sc_revision_of_head(const char *folder, const char *head, GError **error);

/* The full id of `head`, or NULL if git knows of none. */
char *sc_revision_head(const char *folder, const char *head);

/* The full id of `ref`, if the checked-out commit is that one or a merge of it. */
char *sc_revision_checked_out(const char *folder, const char *ref, GError **error);

/* The last commit that changed `path`, or else `head`; NULL outside git. */
ScRevision *sc_revision_last_change(const char *folder, const char *path, const char *head);

/* Another commit of the same repository. */
ScRevision *sc_revision_at(const ScRevision *revision, const char *commit);

/* Whether `earlier` is `revision`, or comes before it. */
bool sc_revision_follows(const ScRevision *revision, const ScRevision *earlier);

typedef struct {
    char *id; /* NULL for a commit that is yet to be made */
    char *message;
} ScCommit;
SC_DECLARE_RECORD(ScCommit)

/* The ScCommits since the revision, the newest first, with those that a merge in progress brings in. */
GPtrArray *sc_revision_commits(const ScRevision *revision, GError **error);

/* Finds what differs from the working tree, whether committed, staged or neither. Binary files are passed over, unless
 * they are SPIR-V or go into `plan`, which may be NULL (edits.c). */
bool sc_revision_load(ScRevision *revision, ScTree *working, const ScPlan *plan, GError **error);

/* These take a name from the project's folder. Whether the file differs from the commit's; whether git knows it, or a
 * submodule that holds it; and whether the checkout leaves it out. */
bool sc_revision_has_edit(const ScRevision *revision, const char *name);
bool sc_revision_tracks(const ScRevision *revision, const char *name);
bool sc_revision_hides(const ScRevision *revision, const char *name);

/* Adds to `renames` (new name -> old name) the files among `gone` that git takes to have become files among `fresh`.
 * Names are relative to the project's folder (renames.c). */
bool sc_revision_find_renames(const ScRevision *revision, ScTree *working, GHashTable *gone, GHashTable *fresh,
                              GHashTable *renames, GError **error);
