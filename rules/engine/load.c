#include "shadercost/ruleset.h"

bool sc_rules_check(const ScConfig *config, ScTree *tree, GError **error)
{
    SC_EACH (const char, name, config->rules) {
        g_autofree char *path = sc_config_resolve(config, name);
        g_autoptr(GBytes) bytes = sc_tree_read(tree, path, error);
        g_autoptr(ScRuleFile) file = bytes ? sc_rule_file_parse(bytes, name, error) : NULL;
        if (!file)
            return false;
    }
    return true;
}
