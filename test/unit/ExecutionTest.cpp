#include "exec/Execution.h"
#include "ModuleBuilder.h"
#include "library/Libraries.h"

#include <gtest/gtest.h>

namespace launchlint {
namespace {

class Interpreter : public testing::Test {
protected:
  const Launch &launchOf(const ir::Function &Entry) {
    Link.emplace(Own.Made, Project);
    Graph.emplace(*Link, llvm::ArrayRef<std::string>());
    Env.emplace(*Link, *Graph, knownLibraries(), defaultArchitecture());
    Run = execute(*Env, Entry, Depth::WithKernels);
    return Run->Model.Launches.at(0);
  }

  const ir::Function &libraryFunction(const std::string &Name) {
    ir::Function &F = Own.declare(Name);
    F.Traits |= ir::Function::IsLibrary;
    return F;
  }

  FakeProject Project;
  ModuleBuilder &Own = Project.file("/p/own.cu");
  std::optional<Linker> Link;
  std::optional<CallGraph> Graph;
  std::optional<Environment> Env;
  std::unique_ptr<Execution> Run;
};

TEST_F(Interpreter, AnEntryPointsParametersAreInputs) {
  const Launch &L = launchOf(Own.define(
      "start", 1,
      {Own.launch(Own.compute(Op::Div, Own.parameter(0), Own.number(64)),
                  Own.number(64))}));
  EXPECT_EQ(print(L.Grid[0]), "p0 / 64");
  EXPECT_TRUE(L.Block[0].is(64));
  EXPECT_TRUE(L.Body.has_value());
  EXPECT_TRUE(Run->Origins.at(0).UsesParameters);
}

TEST_F(Interpreter, LoadsWhatALaunchRestsOnAndNothingElse) {
  ModuleBuilder &Sizes = Project.file("/p/sizes.cpp");
  Sizes.define("twice", 1,
               {ModuleBuilder::giveBack(Sizes.compute(
                   Op::Mul, Sizes.parameter(0), Sizes.number(2)))});
  Project.file("/p/log.cpp").define("log", 0, {});
  const Launch &L = launchOf(
      Own.define("start", 0,
                 {Own.call(Own.declare("log")),
                  Own.launch(Own.number(1), Own.call(Own.declare("twice", 1),
                                                     {Own.number(48)}))}));
  EXPECT_TRUE(L.Block[0].is(96));
  EXPECT_EQ(Project.Loaded, std::vector<std::string>{"/p/sizes.cpp"});
}

TEST_F(Interpreter, ASizeFromAFunctionWithNoBodyAnywhereIsAnInput) {
  const Launch &L = launchOf(Own.define(
      "start", 0, {Own.launch(Own.number(1), Own.call(Own.declare("pick")))}));
  EXPECT_TRUE(L.Block[0].has(kind::Input));
}

TEST_F(Interpreter, AStatusThatIsDroppedChecksNothing) {
  EXPECT_FALSE(
      launchOf(Own.define("start", 0,
                          {Own.launch(Own.number(1), Own.number(32)),
                           Own.call(libraryFunction("cudaGetLastError"))}))
          .Unchecked.empty());
}

TEST_F(Interpreter, AStatusThatIsReturnedChecksTheLaunch) {
  EXPECT_TRUE(launchOf(Own.define("start", 0,
                                  {Own.launch(Own.number(1), Own.number(32)),
                                   ModuleBuilder::giveBack(Own.call(
                                       libraryFunction("cudaGetLastError")))}))
                  .Unchecked.empty());
}

TEST(LibraryTables, GoByQualifiedNameAndSide) {
  const Library &Known = knownLibraries();
  EXPECT_NE(Known.MeaningOf("malloc", /*OnDevice=*/false), nullptr);
  EXPECT_EQ(Known.MeaningOf("Pool::malloc", /*OnDevice=*/false), nullptr);
  EXPECT_NE(Known.MeaningOf("std::vector::operator[]", /*OnDevice=*/false),
            nullptr);
  EXPECT_EQ(Known.MeaningOf("malloc", /*OnDevice=*/true), nullptr);
}

} // namespace
} // namespace launchlint
