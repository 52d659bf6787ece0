#include "project/Handlers.h"

#include "project/Words.h"

using namespace llvm;

namespace launchlint {

std::string launchCheckFor(const Job &Unit, const Overrides &Unsaved) {
  for (const std::string &Name : Unit.Config->ErrorHandlers)
    for (const std::string &File : Unit.Reads.Files) {
      const std::string Text =
          expectedToOptional(readSource(File, Unsaved)).value_or("");
      std::optional<StringRef> First;
      forEachWord(
          StringRef(Text).contains(Name) ? Text : StringRef(),
          [&](const Word &Each) {
            StringRef Rest =
                StringRef(Text).substr(Each.Text.end() - Text.data()).ltrim();
            if (!First && Each.Text == Name && Rest.consume_front("("))
              First = Rest.substr(0, Rest.find_first_of(",)")).trim();
          });
      if (!First)
        continue;
      const bool TakesNothing =
          First->empty() || *First == "void" || First->contains('=');
      const bool TakesText = First->contains("char") ||
                             First->contains("string") ||
                             First->starts_with("\"");
      return Name + (TakesNothing ? "();"
                     : TakesText  ? "(\"kernel launch\");"
                                  : "(cudaGetLastError());");
    }
  return "";
}

} // namespace launchlint
