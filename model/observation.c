#include "shadercost/observation.h"

// clang-format off
SC_DEFINE_RECORD(ScEdit,
    SC_INT(ScEdit, line, SC_PLAIN),
    SC_INT(ScEdit, column, SC_PLAIN),
    SC_INT(ScEdit, length, SC_PLAIN),
    SC_TEXT(ScEdit, text, SC_PLAIN),
    SC_TEXT(ScEdit, subject, SC_PLAIN),
    SC_BOOL(ScEdit, is_uniform, SC_PLAIN));

SC_DEFINE_RECORD(ScObservation,
    SC_TEXT(ScObservation, analysis, SC_PLAIN),
    SC_INT(ScObservation, line, SC_PLAIN),
    SC_TEXT(ScObservation, subject, SC_PLAIN),
    SC_TEXT(ScObservation, message, SC_PLAIN),
    SC_TEXT(ScObservation, advice, SC_PLAIN),
    SC_TEXT(ScObservation, unit, SC_PLAIN),
    SC_FIGURES(ScObservation, figures, SC_PLAIN),
    SC_RECORDS(ScObservation, edits, ScEdit, SC_PLAIN),
    SC_BOOL(ScObservation, is_veto, SC_PLAIN),
    SC_TEXTS(ScObservation, uniforms, SC_PLAIN),
    SC_REALS(ScObservation, kept_lines, SC_PLAIN),
    SC_TEXTS(ScObservation, kept_names, SC_PLAIN),
    SC_INT(ScObservation, cause_line, SC_PLAIN));

SC_DEFINE_RECORD(ScInspection,
    SC_TEXT(ScInspection, skipped, SC_PLAIN),
    SC_RECORDS(ScInspection, observations, ScObservation, SC_PLAIN),
    SC_INT(ScInspection, peak_line, SC_PLAIN));
// clang-format on
