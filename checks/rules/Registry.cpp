#include "rules/Registry.h"
namespace launchlint {
llvm::ArrayRef<Check> allChecks() { return {}; }
void runRules(const Program &, const RuleOptions &, FileReport &) {}
} // namespace launchlint
