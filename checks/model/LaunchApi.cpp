#include "model/LaunchApi.h"

#include "llvm/ADT/STLExtras.h"

namespace launchlint {

llvm::StringRef documentedName(llvm::StringRef Name) {
  for (const llvm::StringRef Suffix : {"_ptsz", "_ptds", "_v2"})
    Name.consume_back(Suffix);
  return Name;
}

llvm::ArrayRef<llvm::StringLiteral> launchFunctions() {
  static constexpr llvm::StringLiteral Names[] = {
      "cudaLaunchKernel",
      "cudaLaunchKernelEx",
      "cudaLaunchKernelExC",
      "cudaLaunchCooperativeKernel",
      "cudaGraphAddKernelNode",
      "cudaGraphKernelNodeSetParams",
      "cudaGraphExecKernelNodeSetParams",
      "cudaGraphAddNode",
      "cudaGraphNodeSetParams",
      "cudaGraphExecNodeSetParams",
      "cudaLaunchCooperativeKernelMultiDevice",
      "cudaLaunchDevice",
      "cudaLaunchFromPython",
      "cuLaunchKernel",
      "cuLaunchKernelEx",
      "cuLaunchCooperativeKernel",
      "cuGraphAddKernelNode",
      "cuGraphKernelNodeSetParams",
      "cuGraphExecKernelNodeSetParams",
      "cuGraphAddNode",
      "cuGraphNodeSetParams",
      "cuGraphExecNodeSetParams",
      "cuLaunchCooperativeKernelMultiDevice",
      "cuLaunchGrid",
      "cuLaunchGridAsync"};
  return Names;
}

bool isLaunchFunction(llvm::StringRef Name) {
  return Name.starts_with("cu") &&
         llvm::is_contained(launchFunctions(), documentedName(Name));
}

bool fetchesLastError(llvm::StringRef Name) {
  return llvm::is_contained(LastErrorFunctions, Name);
}

} // namespace launchlint
