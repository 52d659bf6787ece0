// "Inspect This Launch".
import * as path from "node:path";
import * as vscode from "vscode";
import type { Pages } from "./pages";
import { findProgram, run } from "./program";

export async function inspect(pages: Pages): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.uri.scheme !== "file") {
    throw new Error("Put the cursor on a launch or in a kernel, in a file that has been saved.");
  }
  // The command reads the file from the disk.
  if (editor.document.isDirty && !(await editor.document.save())) {
    throw new Error("The file could not be saved, so it was not inspected.");
  }
  const place = `${editor.document.uri.fsPath}:${editor.selection.active.line + 1}`;
  const program = await findProgram();
  const text = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: "launchlint: inspecting" },
    () => run(program, ["inspect", place, ...program.userArguments]),
  );
  await pages.showText(`Launch at ${path.basename(place)}`, text);
}
