#include "ModuleBuilder.h"
#include "ir/Printer.h"

#include <gtest/gtest.h>

namespace launchlint {
namespace {

class Ir : public testing::Test {
protected:
  Ir() {
    Source.define("twice", 1,
                  {ModuleBuilder::giveBack(Source.compute(
                      Op::Mul, Source.parameter(0), Source.number(-2)))});
    Bytes = ir::encode(Source.Made);
  }

  llvm::Expected<std::unique_ptr<ir::Module>> decode(llvm::StringRef Stored) {
    return ir::decodeModule(Stored, [&](llvm::StringRef) { return &File; });
  }

  static std::string text(const ir::Module &Whole) {
    std::string Text;
    llvm::raw_string_ostream Out(Text);
    ir::print(Whole, Out);
    return Text;
  }

  ModuleBuilder Source{"/p/a.cu"};
  SourceFile File;
  std::string Bytes;
};

TEST_F(Ir, PrintsTheSameAfterAStayInTheCache) {
  const std::string Text = text(*llvm::cantFail(decode(Bytes)));
  EXPECT_EQ(Text, text(Source.Made));
  EXPECT_NE(Text.find("(load %p0) -2)"), std::string::npos) << Text;
}

TEST_F(Ir, RefusesEveryTruncation) {
  for (size_t Length = 0; Length < Bytes.size(); ++Length)
    EXPECT_TRUE(llvm::errorToBool(decode(Bytes.substr(0, Length)).takeError()))
        << Length;
}

TEST_F(Ir, RefusesANumberLongerThanAnyThatIsWritten) {
  const std::string Endless(11, '\xff');
  EXPECT_EQ(ir::decodeBody(Endless + '\0', Source.Made).Root.Is,
            ir::Code::TooDeep);
}

TEST_F(Ir, ADamagedBodyIsOneThatCannotBeFollowed) {
  const std::string &Body = Source.Made.Functions.front().Encoded;
  EXPECT_EQ(
      ir::decodeBody(Body.substr(0, Body.size() / 2), Source.Made).Root.Is,
      ir::Code::TooDeep);
}

} // namespace
} // namespace launchlint
