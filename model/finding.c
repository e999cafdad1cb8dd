#include "shadercost/finding.h"

// clang-format off
SC_DEFINE_RECORD(ScSaving,
    SC_TEXT(ScSaving, shader, SC_PLAIN),
    SC_TEXT(ScSaving, permutation, SC_PLAIN),
    SC_TEXT(ScSaving, core, SC_PLAIN),
    SC_TEXT(ScSaving, unit, SC_PLAIN),
    SC_REAL(ScSaving, before, SC_PLAIN),
    SC_REAL(ScSaving, after, SC_PLAIN),
    SC_TEXTS(ScSaving, bound_after, SC_PLAIN));

SC_DEFINE_RECORD(ScFinding,
    SC_TEXT(ScFinding, rule, SC_REQUIRED),
    SC_ENUM(ScFinding, severity, sc_severity_words, SC_PLAIN),
    SC_TEXT(ScFinding, path, SC_PLAIN),
    SC_INT(ScFinding, line, SC_PLAIN),
    SC_TEXT(ScFinding, message, SC_REQUIRED),
    SC_TEXT(ScFinding, advice, SC_OPTIONAL),
    SC_TEXT(ScFinding, snippet, SC_OPTIONAL),
    SC_TEXT(ScFinding, fingerprint, SC_OPTIONAL),
    SC_TEXT(ScFinding, unit, SC_OPTIONAL),
    SC_TEXTS(ScFinding, shaders, SC_PLAIN),
    SC_TEXTS(ScFinding, cores, SC_PLAIN),
    SC_RECORDS(ScFinding, savings, ScSaving, SC_OPTIONAL),
    SC_TEXT(ScFinding, patch, SC_OPTIONAL),
    SC_TEXT(ScFinding, moved, SC_OPTIONAL));

SC_DEFINE_RECORD(ScSighting,
    SC_RECORD(ScSighting, finding, ScFinding, SC_REQUIRED));
// clang-format on
