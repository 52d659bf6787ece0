#include "python/Syntax.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

// NOLINTNEXTLINE(readability-identifier-naming): the grammar's own name.
extern "C" const TSLanguage *tree_sitter_python();

namespace launchlint::python {

Node Node::operator[](llvm::StringRef Field) const {
  return *this ? Node(ts_node_child_by_field_name(Raw, Field.begin(),
                                                  Field.size()),
                      *In)
               : Node();
}

std::vector<Node> Node::children(bool WithTokens) const {
  std::vector<Node> All;
  if (!*this)
    return All;
  TSTreeCursor Cursor = ts_tree_cursor_new(Raw);
  for (bool More = ts_tree_cursor_goto_first_child(&Cursor); More;
       More = ts_tree_cursor_goto_next_sibling(&Cursor))
    if (const Node Child(ts_tree_cursor_current_node(&Cursor), *In);
        WithTokens ||
        (ts_node_is_named(Child.Raw) && Child.kind() != "comment" &&
         Child.kind() != "line_continuation"))
      All.push_back(Child);
  ts_tree_cursor_delete(&Cursor);
  return All;
}

Node Node::first() const {
  const std::vector<Node> All = children();
  return All.empty() ? Node() : All.front();
}

void Node::walk(llvm::function_ref<bool(Node)> Visit) const {
  for (std::vector<Node> Pending{*this}; !Pending.empty();)
    if (const Node Next = Pending.back();
        Pending.pop_back(), Next && Visit(Next)) {
      const std::vector<Node> Inner = Next.children(/*WithTokens=*/true);
      llvm::append_range(Pending, llvm::reverse(Inner));
    }
}

llvm::StringRef Node::text() const {
  return *this ? In->Text.slice(begin(), end()) : "";
}

MappedText Node::mapped() const { return In->Mapped->slice(begin(), end()); }

Origin Node::origin() const {
  return *this ? In->Mapped->originOf(begin(), end()) : Origin();
}

MappedText Node::standIn(const llvm::Twine &Text) const {
  return {Text.str(), origin()};
}

Tree::Tree(llvm::StringRef Text, const MappedText *Mapped)
    : Text(Text), Mapped(Mapped), Parsed(nullptr, ts_tree_delete) {
  const std::unique_ptr<TSParser, decltype(&ts_parser_delete)> Parser(
      ts_parser_new(), ts_parser_delete);
  ts_parser_set_language(Parser.get(), tree_sitter_python());
  Parsed.reset(
      ts_parser_parse_string(Parser.get(), nullptr, Text.begin(), Text.size()));
}

} // namespace launchlint::python
