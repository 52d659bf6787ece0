#include "gate/Baseline.h"

#include "gate/Suppressions.h"

#include <gtest/gtest.h>

#include <random>

using namespace launchlint;

namespace {

/// Pieces of a grammar, strung together at random.
std::string jumble(std::mt19937 &Random, llvm::ArrayRef<const char *> Pieces) {
  std::string Text;
  for (unsigned Count = Random() % 24; Count > 0; --Count)
    Text += Pieces[Random() % Pieces.size()];
  return Text;
}

TEST(IndexedText, CountsColumnsInUtf16) {
  const IndexedText Source("\xEF\xBB\xBF"
                           "a\r\n\u00e9\U0001F600x\n\xE9y");
  EXPECT_EQ(Source.line(1), "a");
  EXPECT_EQ(Source.widePosition(Source.text().find('a')).Column, 1);
  EXPECT_EQ(Source.widePosition(Source.text().find('x')).Column, 4);
  EXPECT_EQ(Source.widePosition(Source.text().find('y')).Column, 2);
  EXPECT_EQ(Source.offset(99, 99), Source.text().size());
}

TEST(Suppressions, BlocksPairByTheirLists) {
  const IndexedText Source("/*NOLINTBEGIN(a)\nNOLINTBEGIN(b)\nNOLINTEND(a)\n"
                           "NOLINTEND(b)\nNOLINTED\n");
  const std::vector<Directive> Found = parseDirectives("/a.cu", Source);
  ASSERT_EQ(Found.size(), 2U);
  EXPECT_EQ(Source.lineAt(Found[0].End), 3);
  EXPECT_EQ(Source.lineAt(Found[1].End), 4);
}

TEST(Suppressions, AnyTextGivesDirectivesInsideIt) {
  for (unsigned Seed = 0; Seed < 5000; ++Seed) {
    std::mt19937 Random(Seed);
    const IndexedText Source(
        jumble(Random, {"NOLINT", "BEGIN", "END", "NEXTLINE", "(", ")", ",",
                        "cuda-*", "//", "/*", "*/", "R\"", "[", "\n", "\r", " ",
                        "\xEF\xBB\xBF"}));
    for (const Directive &D : parseDirectives("/a.cu", Source)) {
      ASSERT_LE(D.Begin, D.End) << Source.text().str();
      ASSERT_LE(D.End, Source.text().size()) << Source.text().str();
      ASSERT_TRUE(Source.text(D.Where).starts_with("NOLINT"));
    }
  }
}

TEST(Baseline, NoPartOfOneIsTakenForAWhole) {
  const llvm::StringRef Whole =
      R"({"launchlintBaseline": 1, "findings": [{"file": "a.cu", )"
      R"("check": "c", "kernel": "k", "fault": "f", "context": "x"}]})";
  auto Parses = [](llvm::StringRef Json) {
    return llvm::expectedToOptional(Baseline::parse(Json, "/")).has_value();
  };
  EXPECT_TRUE(Parses(Whole));
  for (size_t Length = 0; Length < Whole.size(); ++Length)
    EXPECT_FALSE(Parses(Whole.take_front(Length))) << Length;
  for (const char *Other :
       {"[]", R"({"version": 1, "findings": []})",
        R"({"launchlintBaseline": 1, "findings": [{"file": 3}]})"})
    EXPECT_FALSE(Parses(Other)) << Other;
}

} // namespace
