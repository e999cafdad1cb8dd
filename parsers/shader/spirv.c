/* SPIR-V input, which is validated before anything else reads it. */
#include "parsers/shader/front_end.h"
#include "parsers/shader/module.h"

#include <spirv-tools/libspirv.h>

const char *sc_opcode_name(SpvOp opcode)
{
    return spvOpcodeString(opcode);
}

/* What the validator says of a module that is newer than it is. */
static bool is_too_new(const char *complaint)
{
    return g_str_has_prefix(complaint, "Invalid capability operand") ||
           g_str_has_prefix(complaint, "Invalid SPIR-V binary version") ||
           g_str_has_prefix(complaint, "Invalid extended instruction import");
}

static bool validate(const uint32_t *words, size_t count, ScResult *outcome)
{
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_validator_options options = spvValidatorOptionsCreate();
    /* Which layouts are allowed depends on the device's features. */
    spvValidatorOptionsSetSkipBlockLayout(options, true);
    spv_diagnostic diagnostic = NULL;
    const bool is_valid =
        spvValidateWithOptions(context, options, &(spv_const_binary_t){words, count}, &diagnostic) == SPV_SUCCESS;
    if (!is_valid) {
        const char *said = diagnostic ? diagnostic->error : "no reason was given";
        g_autofree char *complaint = g_utf8_make_valid(said, (gssize)strcspn(said, "\n"));
        if (is_too_new(complaint)) {
            sc_result_refuse(outcome, SC_STATUS_UNSUPPORTED, "the module is newer than this build's SPIRV-Tools: %s",
                             complaint);
        } else {
            sc_result_refuse(outcome, SC_STATUS_ERROR, "the SPIR-V module is not valid");
            sc_result_add_message(outcome, SC_SEVERITY_ERROR, SC_UNKNOWN, complaint);
        }
    }
    spvDiagnosticDestroy(diagnostic);
    spvValidatorOptionsDestroy(options);
    spvContextDestroy(context);
    return is_valid;
}

bool sc_accept_spirv(const ScSource *source, ScCompiled *compiled, ScResult *outcome)
{
    size_t size = 0;
    const void *bytes = g_bytes_get_data(source->code, &size);
    const size_t count = size / sizeof(uint32_t);
    if (count == 0 || size % sizeof(uint32_t)) {
        sc_result_refuse(outcome, SC_STATUS_ERROR, "the SPIR-V module is cut short: it has %zu bytes", size);
        return false;
    }
    uint32_t *words = g_memdup2(bytes, size);
    compiled->spirv = g_bytes_new_take(words, size);
    compiled->api = SC_API_VULKAN;
    compiled->has_precision = true;
    if (words[0] == GUINT32_SWAP_LE_BE(SpvMagicNumber))
        for (size_t i = 0; i < count; i++)
            words[i] = GUINT32_SWAP_LE_BE(words[i]);
    return validate(words, count, outcome);
}
