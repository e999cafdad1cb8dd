#include "shadercost/capture.h"

// clang-format off
SC_DEFINE_RECORD(ScDip,
    SC_TEXT(ScDip, kind, SC_PLAIN),
    SC_REAL(ScDip, from_s, SC_PLAIN),
    SC_REAL(ScDip, to_s, SC_PLAIN));

SC_DEFINE_RECORD(ScSeries,
    SC_TEXT(ScSeries, name, SC_PLAIN),
    SC_REALS(ScSeries, values, SC_PLAIN));

SC_DEFINE_RECORD(ScCapture,
    SC_TEXT(ScCapture, path, SC_PLAIN),
    SC_TEXT(ScCapture, core, SC_PLAIN),
    SC_REAL(ScCapture, start_s, SC_PLAIN),
    SC_REAL(ScCapture, duration_s, SC_PLAIN),
    SC_FIGURES(ScCapture, metrics, SC_PLAIN),
    SC_TEXTS(ScCapture, assumptions, SC_PLAIN),
    SC_RECORDS(ScCapture, timeline, ScSeries, SC_OPTIONAL),
    SC_RECORDS(ScCapture, dips, ScDip, SC_OPTIONAL));

SC_DEFINE_RECORD(ScWorkload,
    SC_TEXT(ScWorkload, path, SC_PLAIN),
    SC_TEXT(ScWorkload, core, SC_PLAIN));
// clang-format on
