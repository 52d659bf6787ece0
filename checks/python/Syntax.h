// Python's syntax tree, as tree-sitter gives it.
#pragma once

#include "python/MappedText.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/Twine.h"

#include <memory>
#include <tree_sitter/api.h>

namespace launchlint::python {

class Tree;

class Node {
public:
  Node() = default;
  Node(TSNode Raw, const Tree &In) : Raw(Raw), In(&In) {}

  explicit operator bool() const { return In && !ts_node_is_null(Raw); }
  /// The grammar's name for it, such as "call"; empty for no node.
  llvm::StringRef kind() const { return *this ? ts_node_type(Raw) : ""; }
  Node operator[](llvm::StringRef Field) const;
  /// Without comments. Keywords and signs are left out, unless asked for.
  std::vector<Node> children(bool WithTokens = false) const;
  Node first() const;
  /// Goes on into a node if \p Visit returns true.
  void walk(llvm::function_ref<bool(Node)> Visit) const;

  unsigned begin() const { return ts_node_start_byte(Raw); }
  unsigned end() const { return ts_node_end_byte(Raw); }
  llvm::StringRef text() const;
  MappedText mapped() const;
  Origin origin() const;
  MappedText standIn(const llvm::Twine &Text) const;
  const void *identity() const { return Raw.id; }

private:
  TSNode Raw{};
  const Tree *In = nullptr;
};

class Tree {
public:
  /// Both outlive it. Without \p Mapped, its nodes have no origins.
  explicit Tree(llvm::StringRef Text, const MappedText *Mapped = nullptr);
  Tree(const Tree &) = delete;

  Node root() const { return {ts_tree_root_node(Parsed.get()), *this}; }
  bool hasErrors() const {
    return ts_node_has_error(ts_tree_root_node(Parsed.get()));
  }

private:
  friend Node;
  llvm::StringRef Text;
  const MappedText *Mapped;
  std::unique_ptr<TSTree, decltype(&ts_tree_delete)> Parsed;
};

} // namespace launchlint::python
