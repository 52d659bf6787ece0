#include "parse/SourceOverlay.h"

#include "project/SourceText.h"
#include "project/Toolkit.h"

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace launchlint {
namespace {

struct ParseState {
  const Overrides &Unsaved;
  FileHashes &Inputs;
  std::string &Refusal;
  bool HidesToolkit;
};

/// A header's template as C++, with every option off and every value an unknown
/// name. Each character keeps its place.
void leaveUnconfigured(std::string &Text) {
  static const Regex Placeholder(
      R"(@([A-Za-z0-9_]+)@|\$\{([A-Za-z0-9_]+)\})"
      // Lines that say nothing without the build are left out.
      "|^(#[[:blank:]]*define[[:blank:]]+[A-Za-z0-9_]+[[:blank:]]+)?@[A-Za-z0-"
      "9_]+@[^[:graph:]]?$"
      "|#[[:blank:]]*cmakedefine.*",
      Regex::Newline);
  SmallVector<StringRef> Parts;
  for (StringRef Rest = Text; Placeholder.match(Rest, &Parts);
       Rest = StringRef(Text).substr(Parts[0].end() - Text.data())) {
    const StringRef Name = Parts[1].empty() ? Parts[2] : Parts[1];
    std::string Blanked = Name.empty() ? "" : " " + Name.str();
    Blanked.resize(Parts[0].size(), ' ');
    copy(Blanked, Text.begin() + (Parts[0].data() - Text.data()));
  }
}

class TextFile : public vfs::File {
public:
  TextFile(vfs::Status Status, std::string Path, ParseState Shared)
      : Status(std::move(Status)), Path(std::move(Path)), Shared(Shared) {}

  ErrorOr<vfs::Status> status() override { return Status; }
  ErrorOr<std::string> getName() override { return Path; }
  std::error_code close() override { return {}; }

  ErrorOr<std::unique_ptr<MemoryBuffer>>
  getBuffer(const Twine &Name, int64_t /*FileSize*/,
            bool /*RequiresNullTerminator*/, bool /*IsVolatile*/) override {
    Expected<std::string> Text =
        readSource(Path, Shared.Unsaved, &Shared.Inputs[Name.str()]);
    if (!Text) {
      Shared.Refusal = toString(Text.takeError());
      return std::errc::io_error;
    }
    if (any_of(std::array{".in", ".cmake", ".in.h"},
               [&](StringRef End) { return StringRef(Path).ends_with(End); }))
      leaveUnconfigured(*Text);
    return MemoryBuffer::getMemBufferCopy(
        joinLaunchBrackets(*Text).value_or(*Text), Name);
  }

private:
  vfs::Status Status;
  std::string Path;
  ParseState Shared;
};

class SourceOverlay : public vfs::ProxyFileSystem {
public:
  explicit SourceOverlay(ParseState Shared)
      : ProxyFileSystem(vfs::getRealFileSystem()), Shared(Shared) {}

  ErrorOr<vfs::Status> status(const Twine &Path) override {
    const std::string Name = Path.str();
    ErrorOr<vfs::Status> Found = lookUp(Name);
    // If it comes to exist, it may hide a header that is found later.
    if (!Found)
      Shared.Inputs.emplace(Name, 0);
    else if (Shared.HidesToolkit && isToolkitHeaderInSystem(Name))
      return std::errc::no_such_file_or_directory;
    return Found;
  }

  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override {
    const std::string Name = Path.str();
    ErrorOr<vfs::Status> Status = status(Name);
    if (!Status)
      return Status.getError();
    if (Status->isDirectory() || StringRef(Name).ends_with(".pch"))
      return ProxyFileSystem::openFileForRead(Name);
    return std::make_unique<TextFile>(*Status, canonicalPath(Name), Shared);
  }

private:
  ErrorOr<vfs::Status> lookUp(const std::string &Name) {
    const Overrides &Unsaved = Shared.Unsaved;
    const std::string Key = Unsaved.keyFor(Name);
    auto MadeUp = [&](sys::fs::file_type Type, size_t Size) {
      return vfs::Status(Name, {0, xxh3_64bits(Key)}, {}, 0, 0, Size, Type,
                         sys::fs::all_read);
    };
    if (const auto Text = Unsaved.find(Key); Text != Unsaved.end())
      return MadeUp(sys::fs::file_type::regular_file, Text->second.size());
    if (Unsaved.Removed.contains(Key))
      return std::errc::no_such_file_or_directory;
    ErrorOr<vfs::Status> OnDisk = ProxyFileSystem::status(Name);
    if (!OnDisk && Unsaved.hasFileBelow(Key))
      return MadeUp(sys::fs::file_type::directory_file, 0);
    return OnDisk;
  }

  ParseState Shared;
};

} // namespace

IntrusiveRefCntPtr<vfs::FileSystem> makeSourceOverlay(const Overrides &Unsaved,
                                                      FileHashes &Inputs,
                                                      std::string &Refusal,
                                                      bool HidesToolkit) {
  return makeIntrusiveRefCnt<SourceOverlay>(
      ParseState{Unsaved, Inputs, Refusal, HidesToolkit});
}

} // namespace launchlint
