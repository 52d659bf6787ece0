// JSON in both directions for a struct that lists its fields once.
#pragma once

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/JSON.h"

namespace launchlint {

/// Has `static void fields(auto &Self, auto Field)`, which calls `Field` with
/// the key and the value of each member.
template <typename T>
concept Record =
    requires(T &Self) { T::fields(Self, [](llvm::StringLiteral, auto &) {}); };

/// An enumeration for which `namesOf` lists the enumerators in order.
template <typename T>
concept NamedEnum = std::is_enum_v<T> && requires(T Value) { namesOf(Value); };

template <NamedEnum T> const char *nameOf(T Value) {
  return namesOf(Value)[static_cast<size_t>(Value)];
}

template <NamedEnum T> llvm::json::Value toJSON(T Value) {
  return nameOf(Value);
}

template <NamedEnum T>
bool fromJSON(const llvm::json::Value &Json, T &Value, llvm::json::Path Path) {
  for (auto [Position, Name] : llvm::enumerate(namesOf(Value)))
    if (Json.getAsString() == Name) {
      Value = static_cast<T>(Position);
      return true;
    }
  Path.report("unknown name");
  return false;
}

template <Record T> llvm::json::Value toJSON(const T &Value) {
  llvm::json::Object Json;
  T::fields(Value, [&](llvm::StringLiteral Key, const auto &Member) {
    Json[Key] = Member;
  });
  return Json;
}

template <Record T>
bool fromJSON(const llvm::json::Value &Json, T &Value, llvm::json::Path Path) {
  llvm::json::ObjectMapper Mapper(Json, Path);
  bool Mapped = static_cast<bool>(Mapper);
  T::fields(Value, [&](llvm::StringLiteral Key, auto &Member) {
    Mapped = Mapped && Mapper.map(Key, Member);
  });
  return Mapped;
}

} // namespace launchlint
