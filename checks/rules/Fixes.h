// Edits that more than one rule suggests, and the pieces that all are made of.
#pragma once

#include "rules/RuleContext.h"

namespace launchlint {

Edit replaceWith(const Span &Where, const std::string &Text);
/// None if more code follows on that line. A comment stays with the statement
/// that it is about.
std::optional<Span> endOfLineAfter(const Span &Statement);
/// \p Statement on a line of its own after the one that \p After ends on.
Edit statementAfter(const Span &After, const std::string &Statement);
/// Lines of code. A leading tab stands for one level of indentation.
using Lines = llvm::SmallVector<std::string, 4>;
/// Puts statements around a launch, each on a line of its own, with braces
/// where the launch is the lone body of an `if` or a loop.
std::vector<Edit> insertBeside(const LaunchSyntax &Syntax, const Lines &Before,
                               const Lines &After);
/// Includes headers such as "stdio", unless the file has them.
void addIncludes(Fix &Remedy, const Span &InFile,
                 llvm::ArrayRef<std::string> Headers);
/// The file defines this macro or function only further down.
bool isDefinedAfter(const std::string &Name, const Span &Place);
/// The text, in parentheses unless it is a single name or number.
std::string operandText(const Span &Where);
bool isName(llvm::StringRef Text);
/// Where \p Name stands as a whole word in \p Within.
std::vector<Span> occurrences(llvm::StringRef Name, const Span &Within);
/// One level of indentation, as the function has it.
llvm::StringRef indentUnit(const Span &Function);

/// Whether threads of a block rely on each other, so that none may leave early
/// and their number matters.
bool threadsCooperate(const Kernel &K);

/// It does something besides its accesses, or may.
bool hasOtherEffects(const Kernel &K);

/// An early return for the threads past each extent that the grid was divided
/// from. None if the kernel has no names for the index and the extent.
std::optional<Fix> addGuard(RuleContext &C, const Access &Use,
                            const Assignment &Values);
/// The ways to check the launch for errors, the best first.
std::vector<Fix> checkLaunch(const RuleContext &C);
Fix correctStride(const RuleContext &C, const Access &Use, Expr Wrong,
                  Expr Right, bool Certain);
Fix changeBlockSize(const RuleContext &C, Int Threads,
                    const std::string &Message);

/// Whether the file includes `<Header.h>` itself, above that place and in every
/// build.
bool includes(const Span &InFile, const std::string &Header);

/// Where the launcher declares the dim3 that \p Sizes names, which other
/// launches may share; or else \p Sizes itself.
Span declarationOf(const Span &Sizes, const LaunchSyntax &In);

} // namespace launchlint
