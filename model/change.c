#include "shadercost/change.h"

const char *const sc_verdict_words[] = {"unchanged", "regressed", "improved", "added", "removed", "incomparable", NULL};

// clang-format off
SC_DEFINE_RECORD(ScChange,
    SC_TEXT(ScChange, shader, SC_REQUIRED),
    SC_TEXT(ScChange, permutation, SC_PLAIN),
    SC_TEXT(ScChange, core, SC_PLAIN),
    SC_ENUM(ScChange, verdict, sc_verdict_words, SC_REQUIRED),
    SC_TEXTS(ScChange, reasons, SC_PLAIN),
    SC_TEXT(ScChange, renamed_from, SC_OPTIONAL),
    SC_TEXT(ScChange, accepted, SC_OPTIONAL),
    SC_RECORD(ScChange, before, ScResult, SC_PLAIN),
    SC_RECORD(ScChange, after, ScResult, SC_PLAIN),
    SC_REAL(ScChange, frame_ms, SC_OPTIONAL),
    SC_RECORDS(ScChange, lines, ScLineCost, SC_OPTIONAL));

SC_DEFINE_RECORD(ScCheck,
    SC_TEXT(ScCheck, base, SC_PLAIN),
    SC_TEXTS(ScCheck, notices, SC_PLAIN));
// clang-format on
