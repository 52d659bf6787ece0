// What parsing a file and precompiling its headers have in common.
#pragma once

#include "parse/Frontend.h"

#include "clang/Frontend/FrontendAction.h"

namespace clang {
class CompilerInvocation;
class Sema;
} // namespace clang

namespace launchlint {

/// Libraries are mostly modelled by name, and their bodies take most of the
/// time.
bool isSkippedInLibrary(const clang::Decl *D);

/// Sets up a parse of the project's own code.
std::unique_ptr<clang::ASTConsumer>
watchProject(clang::Preprocessor &PP, const Job &Unit, SourceFacts &Facts,
             Parse &Result, std::function<void(clang::Sema &)> Finish);

/// All but the file's name.
std::vector<std::string> argumentsFor(const Job &Unit, const Toolkit &Cuda,
                                      llvm::ArrayRef<Layer> Layers);

void readFirst(llvm::ArrayRef<Layer> Layers, Precompiled Ready,
               clang::CompilerInvocation &Invocation);

void execute(llvm::ArrayRef<std::string> Arguments,
             clang::FrontendAction &Action, SourceFacts &Facts,
             const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> &Disk,
             llvm::function_ref<void(clang::CompilerInvocation &)> Adjust);

} // namespace launchlint
