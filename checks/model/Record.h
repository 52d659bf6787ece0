// JSON in both directions for a struct that lists its fields once.
#pragma once

#include "model/Bytes.h"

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

/// A member as JSON. Strings keep their bytes, which may be a path's.
llvm::json::Value packed(const auto &Member) { return Member; }
inline llvm::json::Value packed(const std::string &Member) {
  return packBytes(Member);
}
inline llvm::json::Value packed(const std::vector<std::string> &Member) {
  return llvm::json::Array(llvm::map_range(Member, packBytes));
}

inline bool restoreBytes(auto & /*Member*/) { return true; }
inline bool restoreBytes(std::string &Member) {
  Member = unpackBytes(Member);
  return true;
}
inline bool restoreBytes(std::vector<std::string> &Member) {
  return llvm::all_of(Member,
                      [](std::string &Each) { return restoreBytes(Each); });
}

/// Reads what `packed` wrote.
bool mapPacked(llvm::json::ObjectMapper &Fields, llvm::StringLiteral Key,
               auto &Member) {
  return Fields.map(Key, Member) && restoreBytes(Member);
}

template <Record T> llvm::json::Value toJSON(const T &Value) {
  llvm::json::Object Json;
  T::fields(Value, [&](llvm::StringLiteral Key, const auto &Member) {
    Json[Key] = packed(Member);
  });
  return Json;
}

template <Record T>
bool fromJSON(const llvm::json::Value &Json, T &Value, llvm::json::Path Path) {
  llvm::json::ObjectMapper Mapper(Json, Path);
  bool Mapped = static_cast<bool>(Mapper);
  T::fields(Value, [&](llvm::StringLiteral Key, auto &Member) {
    Mapped = Mapped && mapPacked(Mapper, Key, Member);
  });
  return Mapped;
}

} // namespace launchlint
