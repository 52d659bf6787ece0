#include "project/Words.h"
#include "parse/MacroGuess.h"

#include "llvm/ADT/StringExtras.h"

#include <gtest/gtest.h>

namespace launchlint {
namespace {

/// Top-level words get a "^", and those of a macro its name.
std::string words(llvm::StringRef Text) {
  std::string Found;
  forEachWord(Text, [&](const Word &Each) {
    Found += (Each.AtTopLevel ? "^" : Each.InMacro.str() + ":") +
             Each.Text.str() + " ";
  });
  return Found;
}

TEST(Words, LeaveOutCommentsAndLiterals) {
  EXPECT_EQ(words("a /* b */ \"c\\\" d\" '\"' 1'000 e // f \xB5\r\ng"),
            "^a ^e ^g ");
}

TEST(Words, OnlyBodiesAreBelowTheTopLevel) {
  EXPECT_EQ(words("namespace n { extern \"C\" { f() { g; } h; } }"),
            "^namespace ^n ^extern ^f :g ^h ");
  EXPECT_EQ(words("#if A\nf() {\n#else\ng() {\n#endif\nx; } y;"),
            ":A ^f ^g :x ^y ");
}

TEST(Words, ADeclarationIsNoUse) {
  std::string Declared;
  forEachWord(
      "void a(); template <> void b<int>() { void c(); }"
      "template void d<int>(); void (*e)() = f; void\ng();",
      [&](const Word &Each) { Declared += Each.IsDeclared ? Each.Text : ""; });
  EXPECT_EQ(Declared, "abg");
}

TEST(Words, AMacroGoesOnAfterABackslash) {
  EXPECT_EQ(words("#define M a \\\r\n  b\r\nc"), ":M M:a M:b ^c ");
}

std::string toEnable(llvm::StringRef Directive, bool ForElse = false) {
  auto IsDefined = [](llvm::StringRef Name) { return Name == "KNOWN"; };
  return llvm::join(macrosToEnable(Directive, ForElse, IsDefined), " ");
}

TEST(MacroGuess, ReadsTheUsualTests) {
  EXPECT_EQ(toEnable("ifdef GPU // why\r\n"), "GPU");
  EXPECT_EQ(toEnable("if (HAVE_CUDA == 1)"), "HAVE_CUDA=1");
  EXPECT_EQ(toEnable("if VERSION > 7"), "VERSION=8");
  EXPECT_EQ(toEnable("if defined(GPU) && defined(FP8)"), "GPU FP8");
  EXPECT_EQ(toEnable("if defined(GPU) || defined(FP8)"), "GPU");
  EXPECT_EQ(toEnable("if defined(KNOWN) && defined(GPU)"), "GPU");
  EXPECT_EQ(toEnable("if !defined (GPU) || defined (OFF)", /*ForElse=*/true),
            "GPU");
}

TEST(MacroGuess, LeavesAloneWhatNoBuildWouldDefine) {
  for (const char *Directive :
       {"if 0", "ifdef _WIN32", "ifndef GUARD_H", "if KNOWN"})
    EXPECT_EQ(toEnable(Directive), "") << Directive;
}

} // namespace
} // namespace launchlint
