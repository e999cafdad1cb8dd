/* A core to compile for, and what is known of the device that has it. */
#pragma once

#include "shadercost/record.h"

typedef struct {
    char *core;
    int shader_cores;
    double clock_mhz;
    char *resolution; /* "1920x1080" */
    double fps;
    char *capture;
    char *workload;
} ScTarget;
SC_DECLARE_RECORD(ScTarget)

/* Checks what the field table cannot. */
bool sc_target_check(const ScTarget *target, GError **error);

/* The cycles that one fragment may take on this device, or NAN if the config does not say enough. */
double sc_target_fragment_budget(const ScTarget *target);
