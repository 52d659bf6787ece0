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
    Bounds,      ///< An index against a length that the contract ties to it.
    LooseBounds, ///< The same where it does not.
    Indexing,    ///< What an index means, which is the same at any size.
    Host,        ///< What the host does around it.
    KernelsNeed, ///< What this kernel needs of its block.
    BlockLimit,  ///< What any device needs of a block.
    SizeLimit,   ///< A limit that only empty or huge data comes up against.
    GridHeight,  ///< The limit on y and z, which data of everyday size passes.
  };

  /// What is known of the harm that the fault does.
  enum Harm : uint8_t {
    Certain,
    Inferred, ///< From how the code is written, so it is never definite.
    None,     ///< It is against the rules, but works on every current device.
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
  Harm Does = Certain;

  bool isOfThreads() const { return About < Host; }
};

struct Witness {
  Assignment Values;
  Certainty Sureness = Certainty::Possible;
  /// For an extreme one: what rules it out, if that is known.
  Expr Precondition;
};

} // namespace launchlint
