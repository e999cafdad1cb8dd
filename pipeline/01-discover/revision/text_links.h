/* Symbolic links that the checkout has as text files, as git writes them when core.symlinks is false. */
#pragma once

#include "pipeline/01-discover/revision/revision.h"

typedef struct {
    const ScRevision *revision; /* loaded */
    ScTree *working;
    const ScConfig *config;
    const ScPlan *plan;        /* or NULL */
    const ScResults *baseline; /* or NULL */
} ScTextLinkSearch;

/* Fails, naming the link and the cure, if a real link there could change which shaders there are or what they read. */
bool sc_check_text_links(const ScTextLinkSearch *search, GError **error);
