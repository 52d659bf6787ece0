#include "support/Relocation.h"

#include "model/Bytes.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace launchlint {
namespace {

bool endsPath(char C) {
  return isSpace(C) || C == '\0' || C == '"' || C == '\'';
}

void relocate(json::Value &Json, const Relocation &Moved) {
  if (const std::optional<StringRef> Text = Json.getAsString()) {
    Json = packBytes(Moved(unpackBytes(*Text)));
  } else if (json::Array *Items = Json.getAsArray()) {
    for (json::Value &Item : *Items)
      relocate(Item, Moved);
  } else if (json::Object *Members = Json.getAsObject()) {
    json::Object Renamed;
    for (auto &[Key, Member] : *Members) {
      relocate(Member, Moved);
      Renamed[asUtf8(Moved(Key))] = std::move(Member);
    }
    Json = std::move(Renamed);
  }
}

} // namespace

std::string Relocation::operator()(StringRef Text) const {
  if (From == To)
    return Text.str();
  std::string Moved;
  while (!Text.empty()) {
    // A path begins at the first slash of a word, as in -I/src.
    const StringRef Before = Text.take_front(Text.find('/'));
    Moved += Before;
    Text = Text.substr(Before.size());
    StringRef Old, New;
    for (const auto &[Was, Is] : zip(From, To))
      if (StringRef Rest = Text;
          Was.size() > Old.size() && Rest.consume_front(Was) &&
          (Rest.empty() || Rest.front() == '/' || endsPath(Rest.front())))
        std::tie(Old, New) = std::pair(StringRef(Was), StringRef(Is));
    const StringRef Below = Text.substr(Old.size()).take_until(endsPath);
    (Moved += New) += Below;
    Text = Text.substr(Old.size() + Below.size());
  }
  return Moved;
}

Expected<json::Value> Relocation::parse(StringRef Text) const {
  Expected<json::Value> Json = json::parse(Text);
  if (Json && From != To)
    relocate(*Json, *this);
  return Json;
}

} // namespace launchlint
