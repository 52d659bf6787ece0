// Works out how each file is to be linted.
#pragma once

#include "project/CompileCommands.h"
#include "project/Configuration.h"
#include "project/Settings.h"
#include "project/SourceTree.h"

namespace launchlint {

/// A translation unit, and how to parse it.
struct Job {
  enum Purpose : uint8_t {
    Findings,
    Launchers, ///< The other units whose launches it calls.
    ParseErrors,
  };

  std::string File, Root;
  CompileFlags Flags;
  const Configuration *Config = nullptr;
  IncludeClosure Reads;
  /// What to do about each header that was found nowhere.
  std::map<std::string, std::string> Remedies;
  /// The files that the build makes some of those from.
  std::map<std::string, std::string> HeaderTemplates;
  /// Why its compile command cannot be used; empty if it can.
  std::string Failure;
  /// The host's compiler builds it, not nvcc.
  bool IsHostOnly = false;
  bool IsEmbedded = false; ///< It comes from a script.
  bool IsAlone = false;    ///< No other file is linked with it.
  /// The parse is only to find what no kernel needs.
  bool SeeksHostCode = false;
  Purpose For = Findings;
  /// Otherwise assertions stay in, as conditions on the launch.
  bool HeedsNdebug = false;
};

/// Remembers what it has read from disk, so it serves one run.
class Project {
public:
  Project(const Settings &Given, const Toolkit &Cuda, const Overrides &Unsaved)
      : Given(Given), Unsaved(Unsaved), Tree(Cuda, Unsaved, !Given.IsPreview) {}

  /// The nearest configuration file's, with the command line applied.
  llvm::Expected<const Configuration *> configurationFor(llvm::StringRef File);
  llvm::Expected<Job> jobFor(llvm::StringRef File, size_t Build = 0);
  /// How many compile commands \p File has; at least 1.
  size_t buildsOf(llvm::StringRef File);
  /// About the configuration files that were read so far.
  std::vector<std::string> warnings() const;

  SourceTree &tree() { return Tree; }

private:
  llvm::Expected<const CompileCommands *> commandsFor(llvm::StringRef File);

  const Settings &Given;
  const Overrides &Unsaved;
  SourceTree Tree;
  llvm::StringMap<Configuration> Configurations;
  llvm::StringMap<CompileCommands> Databases;
};

} // namespace launchlint
