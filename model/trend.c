#include "shadercost/trend.h"

// clang-format off
SC_DEFINE_RECORD(ScHistory,
    SC_TEXTS(ScHistory, moved, SC_PLAIN));
// clang-format on
