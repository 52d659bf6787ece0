// What a rule asks the judge, and the evidence that it may get back.
#pragma once

#include "model/Finding.h"
#include "model/Traversal.h"

namespace launchlint {

/// What is left of a claim once its fault has been ruled out.
struct Proviso {
  Caveat Limit;
  /// Holds for a thread that needs the caveat. None if every thread does.
  Expr Needed = {};
};

/// Something that must hold of a launch for every input.
struct Obligation {
  enum Subject : uint8_t {
    Threads,     ///< What the threads of an accepted launch do.
    Host,        ///< What the host does around it.
    KernelsNeed, ///< What this kernel needs of its block.
    BlockLimit,  ///< What any device needs of a block.
    SizeLimit,   ///< A limit that only empty or huge data comes up against.
  };

  std::string Claim; ///< "'a[i]' stays within 'a'"
  Span Where;
  /// Holds wherever the claim fails, or else a proviso is needed. With
  /// `Confirm` it may hold elsewhere too.
  Expr Fault;
  Subject About = Threads;
  /// Looks for the fault under one set of inputs. Its last call is for the
  /// witness that is returned.
  llvm::function_ref<std::optional<Assignment>(const Assignment &)> Confirm;
  std::vector<Proviso> Provisos;
  /// If set, the claim can be proved but no witness would count, and why.
  std::string OnlyProof;
  /// The values that the fault comes from, if they are fewer than it mentions.
  Expr RestsOn;
  /// That it is a fault is itself inferred, so it is never definite.
  bool IsInferred = false;
  /// It is wrong at any size, so unknown sizes may be made up.
  bool AtAnySize = false;
  /// It sets sizes against each other that the launcher is given apart, and
  /// that its callers may be bound to keep in step.
  bool RelatesInputs = false;
  /// It may do so. That is taken to be the case where it rests on three sizes
  /// or more, and holds when they are all alike.
  bool MayRelateInputs = false;
  /// Data of everyday size breaks it, so callers that are not seen to limit the
  /// size are not trusted to.
  bool OutlastsCallers = false;
  /// A witness may choose the lengths that a whole block reads from its input.
  bool MayChooseLengths = false;
  /// It is against the rules, but does no harm on any current device.
  bool IsHarmless = false;
};

struct Witness {
  Assignment Values;
  Certainty Sureness = Certainty::Possible;
  /// For an extreme one: what rules it out, if that is known.
  Expr Precondition;
};

} // namespace launchlint
