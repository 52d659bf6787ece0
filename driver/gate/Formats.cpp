#include "gate/Formats.h"

#include "project/SourceTree.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace launchlint {

const std::string &checkoutRoot() {
  static const std::string Root =
      projectRoot(joinPath(canonicalPath("."), "."));
  return Root;
}

std::string checkoutPath(StringRef Path) {
  if (isWithin(Path, checkoutRoot()))
    Path = Path.drop_front(checkoutRoot().size()).ltrim('/');
  return Path.str();
}

std::string describeFully(const Finding &F) {
  std::string Text = F.Message;
  auto Append = [&](const Location &Where, StringRef Message) {
    Text += '\n';
    if (!Where.File.empty())
      Text += formatv("{0}:{1}: ", checkoutPath(Where.File), Where.Line);
    Text += Message;
  };
  for (const Note &N : F.Notes)
    Append(N.Where, N.Message);
  for (const Fix &Remedy : F.Fixes)
    Append(Remedy.Where, Remedy.Message);
  return Text;
}

std::string describeGap(const LaunchRow &Row) {
  return (Row.Status == Coverage::Skipped ? "launch skipped: "
                                          : "launch only partly analysed: ") +
         Row.Reason;
}

} // namespace launchlint
