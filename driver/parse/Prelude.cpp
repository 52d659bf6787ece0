#include "parse/Prelude.h"

#include "parse/Arguments.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace launchlint {
namespace {

bool isTorchInterface(StringRef Header) {
  return Header.starts_with("torch/") && !Header.starts_with("torch/csrc/") &&
         !Header.starts_with("torch/headeronly/") &&
         !is_contained({"torch/library.h", "torch/version.h"}, Header);
}

/// <vector> is costly, <cstdio> is not.
bool isCostlyStandard(StringRef Header) {
  return is_contained({"cuda_fp16.h", "cuda_bf16.h", "cublas_v2.h"}, Header) ||
         (!sys::path::has_extension(Header) && !Header.starts_with("c"));
}

bool isOpenCvCore(StringRef Header) {
  return is_contained({"opencv2/core.hpp", "opencv2/opencv.hpp",
                       "opencv2/core/core.hpp", "opencv2/core/cuda.hpp"},
                      Header);
}

/// The folders of installed packages that hold one of \p Headers. Others would
/// only keep files from sharing the layer.
std::vector<std::string> foldersWith(ArrayRef<StringRef> Headers,
                                     const Job &Unit, const Toolkit &Cuda) {
  CompileFlags Needed;
  copy_if(Unit.Flags.SystemFolders, std::back_inserter(Needed.SystemFolders),
          [&](StringRef Folder) {
            return any_of(Headers, [&](StringRef Header) {
              return sys::fs::exists(joinPath(Folder, Header));
            });
          });
  return folderArguments(Needed, Cuda);
}

} // namespace

Prelude preludeOf(const Job &Unit, const Toolkit &Cuda) {
  if (isC(Unit))
    return {{"", baseArguments(Unit, Cuda)}};
  Prelude Layers{{resourcePath("cuda/nvcc.h"), baseArguments(Unit, Cuda)}};
  auto Add = [&](StringRef Name, std::vector<std::string> Arguments = {}) {
    Layers.push_back({resourcePath("cuda/preludes/" + Name.str() + ".h"),
                      std::move(Arguments)});
  };
  const std::set<std::string> &Installed = Unit.Reads.SystemHeaders;
  auto Uses = [&](StringRef Prefix) {
    return any_of(Installed,
                  [&](StringRef Name) { return Name.starts_with(Prefix); });
  };
  // Where PyTorch is not installed, its stand-in serves.
  const auto Wanted =
      concat<const std::string>(Installed, Unit.Reads.Unresolved);

  Add("standard");
  // The costliest first, so that fewer forms of it are needed.
  if (any_of(Wanted, isPyTorchHeader)) {
    std::vector<std::string> Folders =
        foldersWith({"ATen/ATen.h", "torch/all.h", "Python.h", "cublas_v2.h",
                     "cusparse.h", "cusolverDn.h"},
                    Unit, Cuda);
    append_range(Folders, standInArguments(Unit.Flags));
    Add("aten", std::move(Folders));
    if (any_of(Wanted, isTorchInterface))
      Add("torch");
  }
  if (Uses("cub/") || Uses("thrust/"))
    Add("cub");
  if (Uses("thrust/"))
    Add("thrust");
  if (any_of(Installed, isOpenCvCore))
    Add("opencv", foldersWith({"opencv2/core.hpp"}, Unit, Cuda));
  if (Uses("cooperative_groups"))
    Add("groups");
  if (Layers.size() == 2 && none_of(Installed, isCostlyStandard))
    Layers.pop_back();
  return Layers;
}

std::vector<std::string> argumentsOf(ArrayRef<Layer> Layers) {
  std::vector<std::string> Arguments;
  for (const Layer &Each : Layers)
    append_range(Arguments, Each.Arguments);
  return Arguments;
}

std::vector<std::string> settingsOf(const Job &Unit, const Toolkit &Cuda) {
  std::vector<std::string> Settings = argumentsOf(preludeOf(Unit, Cuda));
  append_range(Settings, folderArguments(Unit.Flags, Cuda));
  append_values(Settings, Unit.Root, filePreamble(Unit, Side::Device),
                join(Unit.Flags.LateFolders, "\n"),
                join(Unit.Config->AssertMacros, "\n"));
  return Settings;
}

} // namespace launchlint
