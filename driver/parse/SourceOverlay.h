// The file system as Clang is to see it.
#pragma once

#include "support/Files.h"

#include "llvm/Support/VirtualFileSystem.h"

namespace launchlint {

/// The disk, with \p Unsaved laid over it and split launch brackets joined.
/// Adds each file that is read to \p Inputs, with the hash of its contents, and
/// each that is sought in vain. It sets \p Refusal if one cannot be read.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
makeSourceOverlay(const Overrides &Unsaved, FileHashes &Inputs,
                  std::string &Refusal, bool HidesToolkit);

} // namespace launchlint
