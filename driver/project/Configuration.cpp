#include "project/Configuration.h"

#include "model/Architecture.h"
#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

using namespace llvm;

namespace launchlint {
namespace {

constexpr StringRef Keys[] = {"checks",        "warnings-as-errors",
                              "severity",      "strict",
                              "arch",          "exclude",
                              "extra-args",    "error-handlers",
                              "assert-macros", "central-error-check",
                              "baseline"};

/// `**/` may stand for no folder at all.
Expected<GlobPattern> globFor(StringRef Pattern, std::string &Storage) {
  constexpr size_t MaxAlternatives = 1024;
  Pattern.consume_front("!");
  SmallVector<StringRef> Parts;
  sys::path::remove_leading_dotslash(Pattern).ltrim('/').split(Parts, "**/");
  Storage = join(Parts, "{,*/}");
  return GlobPattern::create(Storage, MaxAlternatives);
}

/// Errors go to the stream, which gives them a line and a column.
class Reader {
public:
  explicit Reader(yaml::Stream &Stream) : Stream(Stream) {}

  void read(Configuration &Config) {
    for (yaml::Document &Each : Stream) {
      readDocument(Each.getRoot(), Config);
      if (HasFailed || Stream.failed())
        return;
    }
    if (CentralCheck)
      Config.Checks.erase("cuda-unchecked-launch");
  }

private:
  void readDocument(yaml::Node *Root, Configuration &Config) {
    forEachKey(Root, [&](StringRef Key, yaml::KeyValueNode &Entry) {
      if (!is_contained(Keys, Key))
        return report(Entry.getKey(), unknownName("key", Key, Keys));
      // Lists and maps add up.
      if (!Seen.insert(Key).second &&
          is_contained({"strict", "arch", "baseline", "central-error-check"},
                       Key))
        Config.Warnings.push_back(
            displayPath(Config.Path) + ": '" + Key.str() +
            "' is set more than once; the last one counts");
      readKey(Key, Entry.getValue(), Config);
    });
  }

  void readKey(StringRef Key, yaml::Node *Value, Configuration &Config) {
    if (Key == "checks" || Key == "warnings-as-errors") {
      CheckSet &Set = Key == "checks" ? Config.Checks : Config.WarningsAsErrors;
      report(Value, applyGlobs(join(list(Value), ","), Set));
    } else if (Key == "severity") {
      readSeverities(Value, Config);
    } else if (Key == "strict") {
      Config.Strict = boolean(Value);
    } else if (Key == "central-error-check") {
      CentralCheck = boolean(Value);
    } else if (Key == "arch") {
      Config.Arch = scalar(Value);
      report(Value, checkArchitecture(Config.Arch));
    } else if (Key == "exclude") {
      for (const std::string &Written : list(Value)) {
        StringRef Pattern = StringRef(Written).rtrim('/');
        std::string Storage;
        report(Value, globFor(Pattern, Storage).takeError());
        Config.Exclude.emplace_back(Pattern);
      }
    } else if (Key == "baseline") {
      Config.Baseline = canonicalPath(scalar(Value), Config.Folder);
    } else if (Key == "extra-args") {
      append_range(Config.ExtraArgs, list(Value));
    } else if (Key == "error-handlers") {
      append_range(Config.ErrorHandlers, list(Value));
    } else {
      append_range(Config.AssertMacros, list(Value));
    }
  }

  void readSeverities(yaml::Node *Map, Configuration &Config) {
    static constexpr StringRef Levels[] = {"error", "warning", "remark"};
    forEachKey(Map, [&](StringRef Glob, yaml::KeyValueNode &Entry) {
      CheckSet Checks;
      report(Entry.getKey(), applyGlobs(Glob, Checks));
      const std::string Name = scalar(Entry.getValue());
      const StringRef *Level = find(Levels, Name);
      if (Level == std::end(Levels))
        report(Entry.getValue(), unknownName("severity", Name, Levels));
      else
        for (const std::string &Check : Checks)
          Config.Severities[Check] = static_cast<Severity>(Level - Levels);
    });
  }

  void forEachKey(yaml::Node *Node,
                  function_ref<void(StringRef, yaml::KeyValueNode &)> Visit) {
    if (auto *Map = dyn_cast_if_present<yaml::MappingNode>(Node))
      for (yaml::KeyValueNode &Entry : *Map) {
        if (const std::string Key = scalar(Entry.getKey()); !HasFailed)
          Visit(Key, Entry);
        if (HasFailed)
          return;
      }
    else if (!isa_and_present<yaml::NullNode>(Node))
      report(Node, createStringError("expected 'key: value' lines"));
  }

  std::string scalar(yaml::Node *Node) {
    SmallString<64> Storage;
    if (auto *Plain = dyn_cast_if_present<yaml::ScalarNode>(Node))
      return Plain->getValue(Storage).str();
    if (auto *Block = dyn_cast_if_present<yaml::BlockScalarNode>(Node))
      return Block->getValue().str();
    report(Node, createStringError("expected a single value"));
    return "";
  }

  bool boolean(yaml::Node *Node) {
    const std::optional<bool> Value = yaml::parseBool(scalar(Node));
    if (!Value)
      report(Node, createStringError("expected true or false"));
    return Value.value_or(false);
  }

  /// A single value counts as a list of one.
  std::vector<std::string> list(yaml::Node *Node) {
    std::vector<std::string> Items;
    if (auto *Sequence = dyn_cast_if_present<yaml::SequenceNode>(Node))
      for (yaml::Node &Item : *Sequence) {
        Items.push_back(scalar(&Item));
        if (HasFailed)
          break;
      }
    else if (!isa_and_present<yaml::NullNode>(Node))
      Items.push_back(scalar(Node));
    return Items;
  }

  void report(yaml::Node *Where, Error Problem) {
    if (!Problem)
      return;
    HasFailed = true;
    Stream.printError(Where, toString(std::move(Problem)));
  }

  yaml::Stream &Stream;
  StringSet<> Seen;
  bool CentralCheck = false;
  /// Ends the reading: to skip a value, LLVM recurses as deeply as it nests.
  bool HasFailed = false;
};

void keepFirst(const SMDiagnostic &Problem, void *First) {
  if (auto &Message = *static_cast<std::string *>(First); Message.empty())
    raw_string_ostream(Message)
        << Problem.getLineNo() << ':' << Problem.getColumnNo() + 1 << ": "
        << Problem.getMessage();
}

} // namespace

bool Configuration::excludes(StringRef File) const {
  if (Exclude.empty() || !isWithin(File, Folder))
    return false;
  // As in .gitignore, the last pattern that matches counts, `!` takes back, and
  // one with no slash matches at any depth.
  for (const StringRef Pattern : reverse(Exclude)) {
    const bool Anchored = Pattern.contains('/');
    std::string Storage;
    const GlobPattern Glob = cantFail(globFor(Pattern, Storage));
    for (StringRef Path = File.drop_front(Folder.size()).ltrim('/');
         !Path.empty(); Path = sys::path::parent_path(Path))
      if (Glob.match(Anchored ? Path : sys::path::filename(Path)))
        return !Pattern.starts_with("!");
  }
  return false;
}

Expected<Configuration> parseConfiguration(StringRef Text, StringRef Path) {
  std::string Problem;
  SourceMgr Sources;
  Sources.setDiagHandler(keepFirst, &Problem);
  yaml::Stream Stream(Text, Sources);
  Configuration Config{sys::path::parent_path(Path).str(), Path.str()};
  Reader(Stream).read(Config);
  if (!Problem.empty())
    return createStringError(displayPath(Path) + ":" + Problem);
  return Config;
}

Error checkArchitecture(StringRef Name) {
  if (Name.empty() || findArchitecture(Name))
    return Error::success();
  auto Known = map_range(architectures(), [](const Architecture &A) {
    return "sm_" + utostr(A.Capability);
  });
  return createStringError("unknown architecture '" + Name + "'; known are " +
                           join(to_vector(Known), ", "));
}

} // namespace launchlint
