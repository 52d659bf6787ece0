#include "support/Json.h"

namespace launchlint {

llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef Text) {
  constexpr int MaxDepth = 200;
  Text.consume_front("\xEF\xBB\xBF");
  int Depth = 0;
  bool InString = false;
  for (size_t At = 0; At < Text.size(); ++At) {
    const char Next = Text[At];
    if (Next == '"')
      InString = !InString;
    else if (InString)
      At += Next == '\\';
    else if (Next == ']' || Next == '}')
      --Depth;
    else if ((Next == '[' || Next == '{') && ++Depth > MaxDepth)
      return llvm::createStringError("it nests deeper than %d levels",
                                     MaxDepth);
  }
  return llvm::json::parse(Text);
}

} // namespace launchlint
