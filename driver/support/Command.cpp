#include "support/Command.h"

#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace launchlint {

cl::OptionCategory &optionCategory() {
  static cl::OptionCategory Category("Options");
  return Category;
}

ExitStatus fail(Error Problem) {
  WithColor::error(errs(), "launchlint")
      << toString(std::move(Problem)) << '\n';
  return CouldNotRun;
}

} // namespace launchlint
