#include "runtime_probe/replay/Cuda.h"

#include "llvm/Support/DynamicLibrary.h"

namespace launchlint::probe::cuda {

void *lookUp(const char *Name) {
  static llvm::sys::DynamicLibrary Driver = [] {
    std::string Error;
    auto Library =
        llvm::sys::DynamicLibrary::getPermanentLibrary("libcuda.so.1", &Error);
    if (!Library.isValid())
      abandon("the NVIDIA driver is not installed (" + Error + ")");
    return Library;
  }();
  void *Function = Driver.getAddressOfSymbol(Name);
  if (!Function)
    abandon(llvm::Twine("the NVIDIA driver has no ") + Name +
            "; one for CUDA 12.4 or later is needed");
  return Function;
}

std::string errorName(Status Code) {
  const char *Name = nullptr;
  Entry<Status, const char **>{"cuGetErrorName"}.attempt(Code, &Name);
  return Name ? Name : "error " + std::to_string(Code);
}

} // namespace launchlint::probe::cuda
