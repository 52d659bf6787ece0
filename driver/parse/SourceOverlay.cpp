#include "parse/SourceOverlay.h"

#include "project/SourceText.h"

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace launchlint {
namespace {

struct Reading {
  const Overrides &Unsaved;
  FileHashes &Inputs;
  std::string &Refusal;
};

class TextFile : public vfs::File {
public:
  TextFile(vfs::Status Status, std::string Path, Reading Shared)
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
    return MemoryBuffer::getMemBufferCopy(
        joinLaunchBrackets(*Text).value_or(*Text), Name);
  }

private:
  vfs::Status Status;
  std::string Path;
  Reading Shared;
};

class SourceOverlay : public vfs::ProxyFileSystem {
public:
  explicit SourceOverlay(Reading Shared)
      : ProxyFileSystem(vfs::getRealFileSystem()), Shared(Shared) {}

  ErrorOr<vfs::Status> status(const Twine &Path) override {
    const Overrides &Unsaved = Shared.Unsaved;
    auto Text = Unsaved.empty() ? Unsaved.end()
                                : Unsaved.find(canonicalPath(Path.str()));
    if (Text == Unsaved.end())
      return ProxyFileSystem::status(Path);
    return vfs::Status(Path, {0, xxh3_64bits(Text->first)}, {}, 0, 0,
                       Text->second.size(), sys::fs::file_type::regular_file,
                       sys::fs::all_read);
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
  Reading Shared;
};

} // namespace

IntrusiveRefCntPtr<vfs::FileSystem> makeSourceOverlay(const Overrides &Unsaved,
                                                      FileHashes &Inputs,
                                                      std::string &Refusal) {
  return makeIntrusiveRefCnt<SourceOverlay>(Reading{Unsaved, Inputs, Refusal});
}

} // namespace launchlint
