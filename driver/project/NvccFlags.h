// Reading nvcc's command lines, and those of Clang and GCC.
#pragma once

#include "support/CompileFlags.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace launchlint {

/// Adds to \p Flags what matters for parsing in \p Args, a command that runs in
/// \p Folder, and drops the rest. Fails if a response file is not in \p Disk.
llvm::Error readCompilerArguments(
    llvm::ArrayRef<std::string> Args, llvm::StringRef Folder,
    CompileFlags &Flags,
    llvm::vfs::FileSystem &Disk = *llvm::vfs::getRealFileSystem());

} // namespace launchlint
