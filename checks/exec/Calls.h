// Finds what a call means: a library's row, a body to run in place, or nothing
// that is known. Owns the stack of frames.
#pragma once

#include "exec/Frame.h"
#include "exec/Library.h"

namespace launchlint {

class Calls {
public:
  explicit Calls(Machine &M) : M(M) {}

  /// Calls the entry point with free inputs.
  void runEntry();

  Expr call(const ir::Node &N, Expr Into);
  Expr construct(const ir::Node &N, Expr Into);
  /// May give no value.
  Expr dispatch(Call C);
  /// Runs the callee's body, which it must have.
  Expr run(const Call &C);
  bool mayRun(const ir::Function &F) const;
  Call withUnknowns(const ir::Function &F, Content From);

  void destroy(const Cleanup &Owned);
  /// Destroys what the frame has come to own beyond its first \p Kept objects.
  void unwind(size_t Kept);
  /// The same where the scope ends for every path.
  void leaveScope(size_t Kept);

  Frame &frame() const { return *Frames.back(); }
  llvm::ArrayRef<Frame *> frames() const { return Frames; }
  bool inEntry() const { return Frames.size() == 1; }

  /// The frames below this many are the host's, if a kernel is running.
  size_t HostFrames = 0;

private:
  Meaning meaningOf(const Call &C);
  Expr callEach(const Call &C, Expr Pointer,
                llvm::function_ref<const ir::Function *(const Buffer *)> Find,
                bool GuessesClass = false);
  Expr objectOfClass(Expr This, const ir::Type *Class);
  Expr callVirtual(const Call &C);
  Expr callAnyOverrider(const Call &C);
  Expr copy(const Call &C);
  Expr runHelper(const Call &C);
  void bindParameters(const Call &C);

  Machine &M;
  std::vector<Frame *> Frames;
  /// The virtual methods of which each overrider is being tried.
  std::vector<const ir::Function *> Undecided;
  unsigned FrameCount = 0, LauncherCalls = 0;
};

} // namespace launchlint
