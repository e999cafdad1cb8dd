#include "pipeline/report/html/shelf.h"

#include "shadercost/json.h"

#include <gio/gio.h>

#define PACK_BYTES (SC_MIB / 2)
#define COMPRESSION_LEVEL 4

struct ScShelf {
    json_t *packs;
    GString *open; /* the JSON of the pack being filled */
    int first;     /* its first number */
    int count;
};

ScShelf *sc_shelf_new(void)
{
    ScShelf *shelf = g_new(ScShelf, 1);
    *shelf = (ScShelf){json_array(), g_string_new(NULL), 0, 0};
    return shelf;
}

static void seal_pack(ScShelf *shelf)
{
    g_string_append_c(shelf->open, ']');
    g_autoptr(GZlibCompressor) gzip = g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP, COMPRESSION_LEVEL);
    g_autoptr(GOutputStream) memory = g_memory_output_stream_new_resizable();
    g_autoptr(GOutputStream) stream = g_converter_output_stream_new(memory, G_CONVERTER(gzip));
    /* A stream into memory cannot fail. */
    g_output_stream_write_all(stream, shelf->open->str, shelf->open->len, NULL, NULL, NULL);
    g_output_stream_close(stream, NULL, NULL);
    GMemoryOutputStream *packed = G_MEMORY_OUTPUT_STREAM(memory);
    g_autofree char *text =
        g_base64_encode(g_memory_output_stream_get_data(packed), g_memory_output_stream_get_data_size(packed));
    json_array_append_new(shelf->packs, json_pack("[is]", shelf->first, text));
    g_string_truncate(shelf->open, 0);
    shelf->first = shelf->count;
}

int sc_shelf_put(ScShelf *shelf, const void *record)
{
    if (shelf->open->len >= PACK_BYTES)
        seal_pack(shelf);
    g_string_append_c(shelf->open, shelf->open->len ? ',' : '[');
    sc_json_write_compact(record, shelf->open);
    return shelf->count++;
}

json_t *sc_shelf_close(ScShelf *shelf)
{
    if (shelf->open->len > 0)
        seal_pack(shelf);
    json_t *packs = shelf->packs;
    g_string_free(shelf->open, TRUE);
    g_free(shelf);
    return packs;
}
