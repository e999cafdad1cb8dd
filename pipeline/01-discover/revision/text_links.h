/* Symbolic links that the checkout has as text files, as git writes them when core.symlinks is false, and those
 * that a sparse checkout leaves out. */
#pragma once

#include "pipeline/01-discover/revision/revision.h"

typedef struct {
    const ScRevision *revision; /* loaded */
    ScTree *working;
    const ScConfig *config;
    const ScPlan *plan;        /* or NULL */
    const ScResults *baseline; /* or NULL */
} ScTextLinkSearch;

/* Whether a real link at `path`, one of the revision's `text_links`, could change which shaders there are or what they
 * read. */
bool sc_link_concerns_shaders(const ScTextLinkSearch *search, const char *path);

/* The name of a file that the change edits: that link, or one behind it. NULL if there is none. */
char *sc_edit_behind_link(const ScTextLinkSearch *search, const char *path);

/* Fails, naming the link and the cure, if one that is a text file concerns shaders. */
bool sc_check_text_links(const ScTextLinkSearch *search, GError **error);
