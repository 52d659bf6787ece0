#include "library/Libraries.h"

#include "library/Table.h"
#include "model/GlobTable.h"

namespace launchlint {
namespace {

using namespace library;

constexpr Layout Layouts[] = {
    {"{std::vector,thrust::*_vector,thrust::*vector_base}", vectorLeaves},
    {"std::{unique,shared}_ptr", pointerLeaves},
    {"std::basic_string", stringLeaves},
    {"std::function", functionLeaves},
    {"std::optional", optionalLeaves},
    {"c10::TensorOptions", tensorOptionLeaves},
    {"torch::stable::Tensor", pointerLeaves},
    {"cooperative_groups::thread_block_tile", tileLeaves},
};

Meaning meaningOf(llvm::StringRef Name, bool OnDevice) {
  static const GlobTable<Row> Anywhere{standardCalls(), valueCalls(),
                                       pointerCalls()};
  static const GlobTable<Row> Host{
      tensorOptionCalls(), hostCalls(),       memoryCalls(),   streamCalls(),
      queryCalls(),        launchCalls(),     vectorCalls(),   stringCalls(),
      tensorCalls(),       tensorViewCalls(), callableCalls(), pythonCalls()};

  const Row *Found = Anywhere.find(Name);
  if (!Found && !OnDevice)
    Found = Host.find(Name);
  return Found ? Found->Does : nullptr;
}

std::optional<Leaves> leavesOf(const ir::Type &Type, TypeLayout &Types) {
  static const GlobTable<Layout> Classes{Layouts};
  const Layout *Found = Classes.find(Type.Name);
  return Found ? std::optional(Found->Members(Type, Types)) : std::nullopt;
}

} // namespace

const Library &knownLibraries() {
  static constexpr Library Known{meaningOf, leavesOf, deviceProperty,
                                 runOperation};
  return Known;
}

} // namespace launchlint
