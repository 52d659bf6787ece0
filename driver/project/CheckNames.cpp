#include "project/CheckNames.h"

#include "rules/Registry.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"

using namespace llvm;

namespace launchlint {

CheckSet defaultChecks() {
  CheckSet Checks;
  for (const Check &C : allChecks())
    if (C.OnByDefault)
      Checks.emplace(C.Name);
  return Checks;
}

Error applyGlobs(StringRef Globs, CheckSet &Checks) {
  SmallVector<StringRef> Items;
  SplitString(Globs, Items, ", \t\r\n");
  for (StringRef Item : Items) {
    const bool Remove = Item.consume_front("-");
    Expected<GlobPattern> Glob = GlobPattern::create(Item);
    if (!Glob)
      return createStringError("'" + Item + "': " + toString(Glob.takeError()));
    bool Matched = Item == "*";
    for (const Check &C : allChecks()) {
      if (!Glob->match(C.Name))
        continue;
      Matched = true;
      if (Remove)
        Checks.erase(C.Name.str());
      else
        Checks.emplace(C.Name);
    }
    if (!Matched)
      return unknownCheck(Item);
  }
  return Error::success();
}

Error unknownCheck(StringRef Name) {
  return unknownName("check", Name,
                     map_to_vector(allChecks(), [](const Check &C) {
                       return StringRef(C.Name);
                     }));
}

Error unknownName(StringRef Kind, StringRef Name, ArrayRef<StringRef> Known) {
  std::string Message = ("unknown " + Kind + " '" + Name + "'").str();
  auto Distance = [&](StringRef Other) {
    return std::pair(!Other.contains(Name),
                     Name.edit_distance_insensitive(Other));
  };
  if (!Known.empty())
    Message +=
        "; did you mean '" + std::ranges::min(Known, {}, Distance).str() + "'?";
  return createStringError(Message);
}

} // namespace launchlint
