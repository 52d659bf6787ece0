#include "link/Callers.h"

namespace launchlint {
namespace {

using Function = ir::Function;

/// A function with more users than this is a library's interface: any value may
/// come, so it is examined by itself.
struct Limits {
  size_t Files, Callers;
  /// How many functions of other files are followed, wrappers aside. The last
  /// is taken for an interface too.
  unsigned Height;
};
constexpr Limits ForValues{3, 8, 1}, ForEssentials{12, 32, 2},
    InProgram{12, 32, 8};

bool isWrapper(const Function &F) {
  constexpr size_t FewUses = 4;
  return F.Uses.size() <= FewUses;
}

bool isInHeader(const Function &F) {
  return F.Where.valid() && F.Where.File->Path != F.In->Path;
}

bool otherFilesCanName(const Function &F) {
  return !F.Symbol.empty() && !F.has(Function::IsMain) &&
         !F.has(Function::IsKernel) &&
         (!F.has(Function::IsInternal) || isInHeader(F));
}

class CallerSearch {
public:
  CallerSearch(Linker &Link, CallGraph &Graph, CallerTrials &Trials)
      : Link(Link), Graph(Graph), Trials(Trials) {}

  void ask(const Function &F, unsigned Site, Question Asked, unsigned Height) {
    Pending.emplace(Height, Step{&F, Site, Asked});
  }

  /// Lowest first: only so many files are loaded, and the near ones tell most.
  void explore() {
    while (!Pending.empty()) {
      const auto [Height, Next] = *Pending.begin();
      Pending.erase(Pending.begin());
      const auto [Entry, Added] = Explored[Next.Of].try_emplace(Next.Site);
      if (Added || Entry->second.Asked < Next.Asked)
        Entry->second = inquire(Next, Height);
    }
  }

  void listAfterCallers(const Function &F, std::vector<Ancestor> &Order) {
    auto Unlisted = Explored.extract(&F);
    if (!Unlisted)
      return;
    for (const Inquiry &About : llvm::make_second_range(Unlisted.mapped()))
      for (const CallGraph::Caller &Each : About.Callers)
        listAfterCallers(*Each.From, Order);
    Order.push_back({&F, std::move(Unlisted.mapped())});
  }

private:
  using Inquiry = Ancestor::Inquiry;
  struct Step {
    const Function *Of;
    unsigned Site;
    Question Asked;
  };

  bool isOwn(const Function &F) const { return F.In == &Link.own(); }

  /// What is left to ask of the callers in other files; none if nothing is.
  std::optional<std::pair<Question, Limits>>
  questionAbove(const Step &At, unsigned Height) const {
    const Limits Essentials = Link.isProgram() ? InProgram : ForEssentials;
    const Limits Values = Link.isProgram() ? InProgram : ForValues;
    // Another file's private function has no inputs but what its callers pass.
    const bool IsPrivate = !otherFilesCanName(*At.Of);
    if (Height >= Essentials.Height &&
        (!IsPrivate || At.Asked == Question::OnlyStatus))
      return std::nullopt;
    const Dependence Need = Trials.dependenceOf(*At.Of, At.Site, At.Asked);
    if (At.Asked == Question::Everything &&
        (Need.Shape || (Need.Values && (IsPrivate || Height < Values.Height))))
      return std::pair(Question::Everything,
                       Need.Shape || Need.Status ? Essentials : Values);
    if (Need.Status && Height < Essentials.Height)
      return std::pair(Question::OnlyStatus, Essentials);
    return std::nullopt;
  }

  bool mayAskOtherFiles(const Function &F, bool HasOwnCallers) const {
    if (!isOwn(F))
      return true;
    // Each file that includes a header answers for its own calls.
    return otherFilesCanName(F) && !(isInHeader(F) && HasOwnCallers) &&
           Link.mayHaveOtherUsers(F);
  }

  std::vector<CallGraph::Caller> callersElsewhere(const Function &F) const {
    std::vector<CallGraph::Caller> All = Graph.callersOf(F);
    // Another file's generic lambda may be instantiated and never used.
    llvm::erase_if(All, [&](const CallGraph::Caller &Each) {
      return isOwn(*Each.From) || (Each.From->Is == Function::Lambda &&
                                   Graph.callersOf(*Each.From).empty());
    });
    return All;
  }

  Inquiry inquire(const Step &At, unsigned Height) {
    const Function &F = *At.Of;
    Inquiry Made{.Asked = At.Asked};
    auto Add = [&](const CallGraph::Caller &Each, Question Asked) {
      const Function &From = *Each.From;
      const bool Counts =
          !isOwn(From) && From.Is != Function::Lambda && !isWrapper(From);
      Made.Callers.push_back(Each);
      Made.CallersGiveValues |= Asked == Question::Everything;
      ask(From, At.Site, Asked, Height + (Counts ? 1 : 0));
    };
    // These make sense only where they are written.
    const bool IsPart =
        F.Is == Function::Lambda || F.Is == Function::Initializer;
    for (const CallGraph::Caller &Each : Graph.callersOf(F))
      if (IsPart || isOwn(*Each.From))
        Add(Each, At.Asked);
    if (IsPart || !mayAskOtherFiles(F, !Made.Callers.empty()))
      return Made;
    const auto Above = questionAbove(At, Height);
    if (!Above)
      return Made;
    const auto [Asked, Most] = *Above;
    // A header's many templates over one launch often have a file each.
    const bool IsOneOfMany =
        F.has(Function::IsTrial) && isInHeader(F) &&
        FirstTrial.try_emplace(At.Site, &F).first->second != &F;
    Made.HasOtherCallers =
        otherFilesCanName(F) && (IsOneOfMany || !Link.loadUsers(F, Most.Files));
    const std::vector<CallGraph::Caller> Others = callersElsewhere(F);
    Made.HasOtherCallers |= Others.size() > Most.Callers;
    if (Made.HasOtherCallers)
      return Made;
    for (const CallGraph::Caller &Each : Others)
      if (Asked == Question::OnlyStatus || !Trials.isTooLarge(*Each.From)) {
        Add(Each, Asked);
      } else {
        Made.HasLargeCallers = true;
        if (Trials.dependenceOf(F, At.Site, Asked).Status)
          Add(Each, Question::OnlyStatus);
      }
    return Made;
  }

  Linker &Link;
  CallGraph &Graph;
  CallerTrials &Trials;
  std::multimap<unsigned, Step> Pending;
  std::map<const Function *, std::map<unsigned, Inquiry>> Explored;
  std::map<unsigned, const Function *> FirstTrial;
};

} // namespace

std::vector<Ancestor> findAncestors(Linker &Link, CallGraph &Graph,
                                    llvm::function_ref<bool(unsigned)> IsWanted,
                                    CallerTrials &Trials) {
  CallerSearch Up(Link, Graph, Trials);
  for (const Function &F : Link.own().Functions)
    if (&Link.resolve(F) == &F)
      for (const unsigned Site : F.Sites)
        if (IsWanted(Site))
          Up.ask(F, Site, Question::Everything, 0);
  Up.explore();
  std::vector<Ancestor> Order;
  for (const Function &F : Link.own().Functions)
    if (!F.Sites.empty())
      Up.listAfterCallers(F, Order);
  return Order;
}

} // namespace launchlint
