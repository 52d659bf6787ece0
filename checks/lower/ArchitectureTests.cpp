#include "lower/ArchitectureTests.h"

#include "lower/Names.h"

#include "clang/AST/Attr.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace launchlint {
namespace {

bool isDeviceMacro(const Token &Name) {
  const llvm::StringRef Word = Name.getIdentifierInfo()->getName();
  return Word.starts_with("__CUDA_ARCH_") && Word != "__CUDA_ARCH_LIST__";
}

/// Most such groups only choose between versions of a device function.
bool holdsOnlyDeviceFunctions(llvm::StringRef Group) {
  return (Group.contains("__device__") || Group.contains("__global__")) &&
         llvm::none_of(std::array{"define ", "__host__", "<<<"},
                       [&](const char *Word) { return Group.contains(Word); });
}

class Recorder : public PPCallbacks {
public:
  Recorder(Preprocessor &PP, SourceFacts &Facts)
      : PP(PP), SM(PP.getSourceManager()), Facts(Facts) {}

  void MacroExpands(const Token &Name, const MacroDefinition & /*Definition*/,
                    SourceRange /*Range*/,
                    const MacroArgs * /*Args*/) override {
    use(Name);
  }
  void Defined(const Token &Name, const MacroDefinition & /*Definition*/,
               SourceRange /*Range*/) override {
    use(Name);
  }
  void Ifdef(SourceLocation At, const Token &Name,
             const MacroDefinition & /*Definition*/) override {
    if (isDeviceMacro(Name))
      Groups.insert(At);
  }
  void Ifndef(SourceLocation At, const Token &Name,
              const MacroDefinition &Definition) override {
    Ifdef(At, Name, Definition);
  }
  void If(SourceLocation At, SourceRange /*Condition*/,
          ConditionValueKind /*Value*/) override {
    if (std::exchange(IsInCondition, false))
      Groups.insert(At);
  }
  void Elif(SourceLocation /*At*/, SourceRange Condition,
            ConditionValueKind Value, SourceLocation Start) override {
    If(Start, Condition, Value);
  }
  void Endif(SourceLocation At, SourceLocation Start) override {
    if (Groups.erase(Start) && !SM.isInSystemHeader(At) &&
        !holdsOnlyDeviceFunctions(
            SM.getBufferData(SM.getFileID(At))
                .slice(SM.getFileOffset(Start), SM.getFileOffset(At))))
      Facts.ArchitectureTests.push_back(Start);
  }

private:
  void use(const Token &Name) {
    if (!isDeviceMacro(Name))
      return;
    const SourceLocation At = SM.getExpansionLoc(Name.getLocation());
    if (PP.isParsingIfOrElifDirective())
      IsInCondition = true;
    else if (!SM.isInSystemHeader(SM.getSpellingLoc(Name.getLocation())))
      Facts.ArchitectureTests.push_back(At);
  }

  Preprocessor &PP;
  const SourceManager &SM;
  SourceFacts &Facts;
  /// The open `#if` groups that test the architecture.
  llvm::DenseSet<SourceLocation> Groups;
  bool IsInCondition = false;
};

} // namespace

void watchArchitectureTests(Preprocessor &PP, SourceFacts &Facts) {
  PP.addPPCallbacks(std::make_unique<Recorder>(PP, Facts));
}

bool hostCodeTestsArchitecture(const Definitions &Defined,
                               const SourceFacts &Facts,
                               const SourceManager &SM) {
  std::vector<SourceLocation> Left = Facts.ArchitectureTests;
  for (const auto *All : {&Defined.Functions, &Defined.Patterns})
    for (const FunctionDecl *F : *All)
      if (!Left.empty() &&
          (F->hasAttr<CUDAGlobalAttr>() ||
           (hasAnnotation(F, "device") && !hasAnnotation(F, "host"))))
        llvm::erase_if(Left, [&, Body = SM.getExpansionRange(
                                     F->getSourceRange())](SourceLocation At) {
          return Body.getBegin() < At && At < Body.getEnd();
        });
  return !Left.empty();
}

} // namespace launchlint
