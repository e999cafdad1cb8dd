#include "shadercost/notify.h"

// clang-format off
SC_DEFINE_RECORD(ScNotify,
    SC_TEXT(ScNotify, type, SC_REQUIRED));
// clang-format on
