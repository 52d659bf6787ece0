#include "probe/DeviceCode.h"

#include "parse/Frontend.h"
#include "run/Workers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace launchlint {
namespace {

/// Directives stay: an `#if` may end outside, and a macro be used outside.
void blank(std::string &Text, size_t Begin, size_t End) {
  bool AtLineStart = false, InDirective = false;
  for (size_t At = Begin; At < std::min(End, Text.size()); ++At) {
    char &Next = Text[At];
    if (Next == '\n') {
      InDirective &= StringRef(Text).take_front(At).rtrim('\r').ends_with("\\");
      AtLineStart = true;
    } else if (!isSpace(Next)) {
      InDirective |= std::exchange(AtLineStart, false) && Next == '#';
      Next = InDirective ? Next : ' ';
    }
  }
}

std::string owned(char *Allocated) {
  const std::unique_ptr<char, decltype(&free)> Holder(Allocated, free);
  return Allocated ? join(split(Allocated, "(anonymous namespace)::"), "") : "";
}

} // namespace

Expected<Overrides> withoutHostCode(const LintedFile &Unit,
                                    const Settings &Lint) {
  Expected<Toolkit> Cuda = findToolkit(Lint.CudaPath);
  if (!Cuda)
    return Cuda.takeError();
  const Overrides NoneUnsaved;
  Project Sources(Lint, *Cuda, NoneUnsaved);
  Expected<Job> Whole = Sources.jobFor(Unit.Path);
  if (!Whole)
    return Whole.takeError();
  Whole->Flags.Macros = Unit.Flags.Macros;
  Whole->SeeksHostCode = true;
  Expected<std::string> Listing = runInChild([&] {
    std::string Fields;
    for (const Stretch &Each :
         runFrontend(*Whole, *Cuda, Side::Device, preludeOf(*Whole, *Cuda), {},
                     NoneUnsaved)
             .HostCode)
      Fields +=
          formatv("{0} {1} {2}", Each.Begin, Each.End, Each.File).str() + '\0';
    return Fields;
  });
  if (!Listing)
    return Listing.takeError();
  Overrides Blanked;
  for (StringRef Entry : split(*Listing, '\0')) {
    size_t Begin = 0, End = 0;
    if (Entry.consumeInteger(10, Begin) || !Entry.consume_front(" ") ||
        Entry.consumeInteger(10, End))
      continue;
    const auto [Text, IsNew] = Blanked.try_emplace(Entry.drop_front().str());
    if (IsNew)
      if (Error Problem = readSource(Text->first).moveInto(Text->second))
        return Problem;
    blank(Text->second, Begin, End);
  }
  return Blanked;
}

std::string referencesTo(ArrayRef<std::string> MangledKernels) {
  std::string Code = "\nconst void *__launchlint_kernels[] = {nullptr";
  for (const std::string &Kernel : MangledKernels) {
    ItaniumPartialDemangler Parts;
    if (!Parts.partialDemangle(Kernel.c_str()))
      Code += formatv(",\n(const void *)static_cast<void (*){0}>(&{1})",
                      owned(Parts.getFunctionParameters(nullptr, nullptr)),
                      owned(Parts.getFunctionName(nullptr, nullptr)));
  }
  return Code + "};\n";
}

} // namespace launchlint
