#include "library/Libraries.h"

#include "library/Table.h"

#include "llvm/Support/GlobPattern.h"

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

template <typename Entry> class Matcher {
public:
  Matcher(std::initializer_list<llvm::ArrayRef<Entry>> Tables) {
    constexpr size_t MaxAlternatives = 1024;
    for (const llvm::ArrayRef<Entry> Each : Tables)
      for (const Entry &Row : Each)
        Rows.emplace_back(llvm::cantFail(llvm::GlobPattern::create(
                              Row.Names, MaxAlternatives)),
                          &Row);
  }

  const Entry *find(llvm::StringRef Name) const {
    const auto Found = llvm::find_if(
        Rows, [&](const auto &Row) { return Row.first.match(Name); });
    return Found == Rows.end() ? nullptr : Found->second;
  }

private:
  std::vector<std::pair<llvm::GlobPattern, const Entry *>> Rows;
};

Meaning meaningOf(llvm::StringRef Name, bool OnDevice) {
  static const Matcher<Row> Anywhere{standardCalls(), valueCalls(),
                                     pointerCalls()};
  static const Matcher<Row> Host{
      tensorOptionCalls(), hostCalls(),       memoryCalls(),   streamCalls(),
      queryCalls(),        launchCalls(),     vectorCalls(),   stringCalls(),
      tensorCalls(),       tensorViewCalls(), callableCalls(), pythonCalls()};

  const Row *Found = Anywhere.find(Name);
  if (!Found && !OnDevice)
    Found = Host.find(Name);
  return Found ? Found->Does : nullptr;
}

std::optional<Leaves> leavesOf(const ir::Type &Type, TypeLayout &Types) {
  static const Matcher<Layout> Classes{Layouts};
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
