/* Records that the page needs only when they are opened. They are compressed in packs, and the page unpacks one pack
 * at a time, so that neither the file nor the time to load it grows much with the detail. */
#pragma once

#include "shadercost/record.h"

#include <jansson.h>

typedef struct ScShelf ScShelf;

ScShelf *sc_shelf_new(void);

/* Returns the number by which the page asks for the record. */
int sc_shelf_put(ScShelf *shelf, const void *record);

/* Frees the shelf and returns its packs: [[first number, base64 of the gzip of a JSON array], ...]. */
json_t *sc_shelf_close(ScShelf *shelf);
