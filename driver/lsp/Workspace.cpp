#include "lsp/Workspace.h"

#include "lsp/HalfTyped.h"
#include "project/Selection.h"
#include "run/LintPaths.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace launchlint {
namespace {

/// A common header has too many includers to try them all.
constexpr size_t IncludersToTry = 4;

bool launchesCodeOf(const Results &Run, StringRef File) {
  return any_of(Run.Launches, [&](const LaunchRow &Row) {
    return Row.Where.File == File || Row.KernelBody.File == File;
  });
}

} // namespace

Workspace::Workspace(Settings Lint, GateSettings Gate,
                     std::function<bool()> IsOutdated)
    : Given(std::move(Lint)), Gate(std::move(Gate)) {
  Given.IsCancelled = [this, IsOutdated = std::move(IsOutdated)] {
    return WasCancelled = WasCancelled || IsOutdated();
  };
}

void Workspace::update(const lsp::URIForFile &Uri, int64_t Version,
                       std::string Text) {
  const std::string Path = canonicalPath(Uri.file());
  Document &Doc = Documents[Path];
  Doc.Uri = Uri;
  Doc.Version = Version;
  Doc.Stale = true;
  Unsaved[Path] = std::move(Text);
  invalidateReadersOf(Path);
}

void Workspace::close(const std::string &Path) {
  Documents.erase(Path);
  Unsaved.erase(Path);
  invalidateReadersOf(Path);
}

void Workspace::reconsider(const std::string &Path) {
  if (Document *Doc = find(Path)) {
    Doc->Unit.clear();
    Doc->LastWhole.reset();
  }
  invalidateReadersOf(Path);
}

void Workspace::invalidateReadersOf(const std::string &Path) {
  // A run that failed or found no launch does not say which files it read.
  std::erase_if(Runs, [&](const auto &Entry) {
    const auto &[Unit, Run] = Entry;
    return Unit == Path || Run.Launches.empty() ||
           any_of(Run.Files,
                  [&](const LintedFile &File) { return File.readerOf(Path); });
  });
  for (Document &Doc : make_second_range(Documents))
    Doc.Stale |= !Runs.contains(Doc.Unit);
}

Document *Workspace::find(const std::string &Path) {
  const auto Found = Documents.find(Path);
  return Found == Documents.end() ? nullptr : &Found->second;
}

std::string Workspace::nextStale() const {
  for (const auto &[Path, Doc] : Documents)
    if (Doc.Stale)
      return Path;
  return "";
}

bool Workspace::preview(const std::string &Path) {
  Document &Doc = Documents.at(Path);
  if (!Doc.Unit.empty() || kindOf(Path) != FileKind::Cuda ||
      !awaitsPyTorch(Path, Given, Unsaved))
    return false;
  Settings Quick = Given;
  Quick.IsPreview = true;
  const std::optional<Results> Run =
      expectedToOptional(lintThroughGate({Path}, Quick, Gate, Unsaved));
  if (std::exchange(WasCancelled, false) || !Run ||
      any_of(Run->Files,
             [](const LintedFile &File) { return !File.Failure.empty(); }))
    return false;
  Doc.Run = *Run;
  return true;
}

bool Workspace::lint(const std::string &Path) {
  Document &Doc = Documents.at(Path);
  const std::set<std::string> Before(make_first_range(Runs).begin(),
                                     make_first_range(Runs).end());
  const std::string Unit = Doc.Unit.empty() ? chooseUnit(Path) : Doc.Unit;
  const Results &Run = resultsOf(Unit);
  if (std::exchange(WasCancelled, false)) {
    std::erase_if(
        Runs, [&](const auto &Entry) { return !Before.contains(Entry.first); });
    return false;
  }
  Doc.Unit = Unit;
  Doc.Stale = false;
  const std::string &Text = Unsaved.at(Path);
  Doc.IsHalfTyped = Doc.LastWhole && Doc.LastWhole->first != Text &&
                    isHalfTyped(Run, Doc.LastWhole->second);
  if (Doc.IsHalfTyped) {
    Doc.Run =
        followEdit(Doc.LastWhole->second, Path, Doc.LastWhole->first, Text);
  } else {
    Doc.Run = Run;
    Doc.LastWhole = {Text, Run};
  }
  return true;
}

const Results &Workspace::resultsOf(const std::string &Unit) {
  auto [Entry, IsNew] = Runs.try_emplace(Unit);
  if (IsNew)
    if (Error E = lintThroughGate({Unit}, Given, Gate, Unsaved)
                      .moveInto(Entry->second))
      Entry->second.Files = {{.Path = Unit, .Failure = toString(std::move(E))}};
  return Entry->second;
}

std::vector<std::string>
Workspace::includersOf(const std::string &Header) const {
  // Linting the header by itself will report whatever goes wrong here.
  const std::optional<Toolkit> Cuda =
      expectedToOptional(findToolkit(Given.CudaPath));
  if (!Cuda)
    return {};
  Settings Wider = Given;
  Wider.WithIncluders = true;
  Project Sources(Wider, *Cuda, Unsaved);
  const Selection Chosen =
      expectedToOptional(selectJobs({Header}, Wider, Sources))
          .value_or(Selection());

  std::vector<std::string> Includers(Chosen.Jobs.size());
  std::ranges::transform(Chosen.Jobs, Includers.begin(), &Job::File);
  // Open files first, then the one named like the header.
  std::ranges::sort(Includers, std::less(), [&](StringRef File) {
    return std::tuple(!Unsaved.contains(File),
                      sys::path::stem(File) != sys::path::stem(Header), File);
  });
  return Includers;
}

std::string Workspace::chooseUnit(const std::string &Path) {
  if (kindOf(Path) != FileKind::Header)
    return Path;
  const std::vector<std::string> Includers = includersOf(Path);
  for (const std::string &Unit : ArrayRef(Includers).take_front(IncludersToTry))
    if (launchesCodeOf(resultsOf(Unit), Path))
      return Unit;
  const bool HasOwnLaunches = scanText(Unsaved.at(Path)).MayLaunch;
  return HasOwnLaunches || Includers.empty() ? Path : Includers.front();
}

} // namespace launchlint
