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

Expected<DeviceCode> DeviceCode::of(const LintedFile &Unit,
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
      Fields += formatv("{0} {1} {2} {3}", Each.Begin, Each.End,
                        static_cast<int>(Each.Is), Each.File)
                    .str() +
                '\0';
    return Fields;
  });
  if (!Listing)
    return Listing.takeError();
  DeviceCode Code;
  for (StringRef Entry : split(*Listing, '\0')) {
    unsigned Begin = 0, End = 0, Is = 0;
    if (Entry.consumeInteger(10, Begin) || !Entry.consume_front(" ") ||
        Entry.consumeInteger(10, End) || !Entry.consume_front(" ") ||
        Entry.consumeInteger(10, Is))
      continue;
    const auto [Text, IsNew] = Code.Files.try_emplace(Entry.drop_front().str());
    if (IsNew)
      if (Error Problem = readSource(Text->first).moveInto(Text->second))
        return Problem;
    if (Is == Stretch::Host)
      blank(Text->second, Begin, End);
    else
      Code.Kept.push_back(
          {Text->first, Begin, End, static_cast<Stretch::Kind>(Is)});
  }
  return Code;
}

bool DeviceCode::leaveOutRejected(StringRef Failure) {
  const auto Rejected = find_if(Kept, [&](const Stretch &Each) {
    const StringRef Text = Files[Each.File];
    size_t Line = 0;
    return !Failure.split(Each.File + "(").second.consumeInteger(10, Line) &&
           Text.take_front(Each.Begin).count('\n') < Line &&
           Line <= Text.take_front(Each.End).count('\n') + 1;
  });
  if (Rejected == Kept.end())
    return false;
  const Stretch Gone = std::move(*Rejected);
  Kept.erase(Rejected);
  std::string &Text = Files[Gone.File];
  blank(Text, Gone.Begin, Gone.End);
  if (Gone.Is != Stretch::DeviceBody)
    return true;
  constexpr StringLiteral Trap = "__trap();";
  const size_t Room = StringRef(Text).take_front(Gone.End).find(
      std::string(Trap.size(), ' '), Gone.Begin);
  if (Room != StringRef::npos)
    Text.replace(Room, Trap.size(), Trap);
  return Room != StringRef::npos;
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
