#include "ModuleBuilder.h"
#include "link/Callers.h"

#include <gtest/gtest.h>

namespace launchlint {
namespace {

using Names = std::vector<std::string>;

class Link : public testing::Test {
protected:
  /// "start" launches, and "outer" calls it through "wrapper".
  void addCallChain() {
    Own.define("start", 0, {Own.launch(Own.number(1), Own.number(32))});
    ModuleBuilder &Middle = Project.file("/p/src/middle.cpp"),
                  &Top = Project.file("/p/src/top.cpp");
    Middle.define("wrapper", 0, {Middle.call(Middle.declare("start"))});
    Top.define("outer", 0, {Top.call(Top.declare("wrapper"))});
  }

  struct FixedTrials : CallerTrials {
    Dependence dependenceOf(const ir::Function & /*F*/, unsigned /*Site*/,
                            Question /*Asked*/) override {
      return Need;
    }
    bool isTooLarge(const ir::Function & /*F*/) override { return AreLarge; }
    Dependence Need;
    bool AreLarge = false;
  };

  Names ancestors(Dependence Need, bool AreLarge = false) {
    FixedTrials Trials;
    Trials.Need = Need;
    Trials.AreLarge = AreLarge;
    Linker Linked(Own.Made, Project);
    CallGraph Graph(Linked, {});
    Names Found;
    for (const Ancestor &Each :
         findAncestors(Linked, Graph, [](unsigned) { return true; }, Trials))
      Found.push_back(Each.Function->Name);
    return Found;
  }

  FakeProject Project;
  ModuleBuilder &Own = Project.file("/p/src/own.cu");
};

TEST_F(Link, AsksALargeCallerOnlyAboutErrorChecks) {
  addCallChain();
  EXPECT_EQ(ancestors({.Values = true}, /*AreLarge=*/true), Names{"start"});
  EXPECT_GT(
      ancestors({.Values = true, .Status = true}, /*AreLarge=*/true).size(),
      1U);
}

TEST_F(Link, LoadsOnlyTheNearestDefinition) {
  const ir::Function &Declared = Own.declare("size");
  const ir::Function &Near =
      Project.file("/p/src/near.cpp").define("size", 0, {});
  Project.file("/p/far/far.cpp").define("size", 0, {});
  Project.file("/p/src/unrelated.cpp").define("other", 0, {});
  Linker Linked(Own.Made, Project);
  EXPECT_EQ(&Linked.resolve(Declared), &Declared);
  EXPECT_TRUE(Linked.loadDefinition(Declared));
  EXPECT_EQ(&Linked.resolve(Declared), &Near);
  EXPECT_EQ(Project.Loaded, Names{"/p/src/near.cpp"});
}

TEST_F(Link, DoesNotChooseBetweenRivals) {
  const ir::Function &Declared = Own.declare("size");
  Project.file("/p/src/a.cpp").define("size", 0, {});
  Project.file("/p/src/b.cpp").define("size", 0, {});
  Linker Linked(Own.Made, Project);
  EXPECT_FALSE(Linked.loadDefinition(Declared));
  EXPECT_EQ(Linked.rivalDefinitions(Declared), (Names{"a.cpp", "b.cpp"}));
}

TEST_F(Link, AnotherFilesStaticFunctionIsNoDefinition) {
  const ir::Function &Declared = Own.declare("size");
  Project.file("/p/src/a.cpp").define("size", 0, {}).Traits |=
      ir::Function::IsInternal;
  EXPECT_FALSE(Linker(Own.Made, Project).loadDefinition(Declared));
}

TEST_F(Link, ClimbsThroughWrappersAndListsCallersFirst) {
  addCallChain();
  EXPECT_EQ(ancestors({.Values = true}), (Names{"outer", "wrapper", "start"}));
}

TEST_F(Link, LoadsNoCallerThatHasNothingToTell) {
  addCallChain();
  EXPECT_EQ(ancestors({}), Names{"start"});
  EXPECT_EQ(Project.Loaded, Names{});
}

} // namespace
} // namespace launchlint
