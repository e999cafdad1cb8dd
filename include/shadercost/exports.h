/* Reads what profilers export. Each reader is chosen by the file's content. */
#pragma once

#include "shadercost/capture.h"
#include "shadercost/target.h"

#include <stdio.h>

/* An open file, and its name in messages and results. Both are borrowed. `stream` is NULL if no file was given. */
typedef struct {
    FILE *stream;
    const char *path;
} ScExport;

/* A file that extends the table of counters. */
typedef struct ScCounterFile ScCounterFile;
SC_DECLARE_RECORD(ScCounterFile)

ScCounterFile *sc_counter_file_parse(const char *text, const char *path, GError **error);

/* Reads the file once, in bounded memory. `counter_files` (ScCounterFile) may be NULL; later ones win. */
ScCapture *sc_capture_parse(ScExport file, const ScTarget *target, const GPtrArray *counter_files, GError **error);

/* `events` is RenderDoc's event list, and `map` says which shaders a marker or label runs. The rows name shaders as
 * the files do, with forward slashes. The caller sets the core. */
ScWorkload *sc_workload_parse(ScExport file, ScExport events, ScExport map, GError **error);
