// "Explain This Check".
import * as vscode from "vscode";
import type { Pages } from "./pages";
import { findProgram, run, type Program } from "./program";

function checksAtCursor(): string[] {
  const editor = vscode.window.activeTextEditor;
  if (!editor) {
    return [];
  }
  const { line } = editor.selection.active;
  const names = vscode.languages
    .getDiagnostics(editor.document.uri)
    .filter(({ source, range }) => source === "launchlint" && range.start.line <= line && line <= range.end.line)
    .flatMap(({ code }) => (typeof code === "object" ? code.value : (code ?? [])));
  return [...new Set(names.map(String))];
}

/** The check of the finding on the cursor's line. With several or none, the user picks. */
async function chooseCheck(program: Program): Promise<string | undefined> {
  const here = checksAtCursor();
  if (here.length === 1) {
    return here[0];
  }
  const rows = (await run(program, ["--list-checks"])).matchAll(/^(\S+) +(?:on|off) +(.*)$/gm);
  const items = [...rows]
    .map(([, label = "", description]) => ({ label, description }))
    .filter(({ label }) => here.length === 0 || here.includes(label));
  return (await vscode.window.showQuickPick(items, { placeHolder: "The check to explain" }))?.label;
}

export async function explain(pages: Pages): Promise<void> {
  const program = await findProgram();
  const check = await chooseCheck(program);
  if (check) {
    await pages.showMarkdown(check, await run(program, ["explain", check]));
  }
}
