#include "cli/Commands.h"

#include "project/Project.h"
#include "rules/Registry.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace launchlint {

ExitStatus explainCommand(const Options &Given) {
  if (Given.Paths.size() != 1)
    return fail(createStringError(
        "explain takes one check's name; --list-checks has them"));
  const std::string &Name = Given.Paths.front();
  const Check *Found = find_if(allChecks(), [&](const Check &C) {
    return C.Name == Name || C.Name == "cuda-" + Name;
  });
  if (Found == allChecks().end())
    return fail(unknownCheck(Name));
  Expected<std::string> Page = readFile(pageOf(Found->Name));
  if (!Page)
    return fail(Page.takeError());
  outs() << *Page;
  return Clean;
}

ExitStatus listChecksCommand(const Options &Given) {
  const Overrides NoneUnsaved;
  Project Here(Given.Lint, Toolkit(), NoneUnsaved);
  Expected<const Configuration *> Config = Here.configurationFor(
      canonicalPath(Given.Paths.empty() ? "." : Given.Paths.front()));
  if (!Config)
    return fail(Config.takeError());
  std::vector<Check> Checks = allChecks();
  std::ranges::sort(Checks, std::less<StringRef>(), &Check::Name);
  for (const Check &C : Checks)
    outs() << formatv("{0,-27} {1,-3}  {2}\n", C.Name,
                      (*Config)->Checks.contains(C.Name.str()) ? "on" : "off",
                      C.Summary);
  return Clean;
}

} // namespace launchlint
