#include "project/NvccFlags.h"

#include <gtest/gtest.h>

namespace launchlint {
namespace {

using Strings = std::vector<std::string>;

CompileFlags read(const Strings &Args) {
  CompileFlags Flags;
  EXPECT_EQ(toString(readCompilerArguments(Args, "/project", Flags)), "");
  return Flags;
}

TEST(NvccFlags, ReadsEverySpellingOfAValue) {
  EXPECT_EQ(
      read({"-Ia", "-I", "b", "-I=c", "--include-path=d,/e"}).IncludeFolders,
      (Strings{"/project/a", "/project/b", "/project/c", "/project/d", "/e"}));
}

TEST(NvccFlags, SplitsMacrosOnlyAtBareCommas) {
  EXPECT_EQ(
      read({"-DA=1,B", "-DF(x,y)=x", "-DS=\"a,b\"", "-DL=1\\,2", "-UA"}).Macros,
      (Strings{"-DA=1", "-DB", "-DF(x,y)=x", "-DS=\"a,b\"", "-DL=1,2", "-UA"}));
}

TEST(NvccFlags, KeepsTheNewestArchitecture) {
  EXPECT_EQ(read({"-gencode", "arch=compute_75,code=sm_75",
                  "--generate-code=arch=compute_90a,code=[compute_90a,sm_90a]",
                  "-arch=sm_80"})
                .Arch,
            "sm_90a");
  EXPECT_EQ(read({"-arch=native"}).Arch, "");
}

TEST(NvccFlags, ReadsHostOptionsButNotThoseOfOtherTools) {
  const CompileFlags Flags = read({"-Xcompiler", "-fPIC,-DHOST -mavx2",
                                   "-Xptxas", "-DPTX", "--std", "c++20"});
  EXPECT_EQ(Flags.Macros, Strings{"-DHOST"});
  EXPECT_EQ(Flags.Dialect, Strings{"-mavx2"});
  EXPECT_EQ(Flags.Standard, "c++20");
}

TEST(NvccFlags, RejectsAResponseFileThatNamesItself) {
  llvm::vfs::InMemoryFileSystem Disk;
  Disk.addFile("/project/a.rsp", 0, llvm::MemoryBuffer::getMemBuffer("@a.rsp"));
  CompileFlags Flags;
  EXPECT_EQ(
      toString(readCompilerArguments({"@a.rsp"}, "/project", Flags, Disk)),
      "response files are nested too deeply");
}

} // namespace
} // namespace launchlint
