// package.json keeps VS Code from activating any of this in a workspace that is not trusted.
import * as vscode from "vscode";
import { explain } from "./explain";
import { inspect } from "./inspect";
import { Pages } from "./pages";
import { MissingProgram } from "./program";
import { onEnvironmentChange } from "./python";
import { Server } from "./server";

let server: Server | undefined;

async function showFailure(error: unknown, readme: vscode.Uri): Promise<void> {
  const remedies: Record<string, [string, ...unknown[]]> = {
    "How to Install": ["markdown.showPreview", readme],
    "Open Settings": ["workbench.action.openSettings", "launchlint.path"],
    "Look Again": ["launchlint.restart"],
  };
  const choice = await vscode.window.showErrorMessage(
    error instanceof Error ? error.message : String(error),
    ...(error instanceof MissingProgram ? Object.keys(remedies) : []),
  );
  const remedy = choice && remedies[choice];
  if (remedy) {
    await vscode.commands.executeCommand(...remedy);
  }
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const readme = vscode.Uri.joinPath(context.extensionUri, "README.md");
  const reporting = (action: () => Promise<void>) => (): Promise<void> =>
    action().catch((error: unknown) => void showFailure(error, readme));
  const pages = new Pages();
  const started = (server = new Server());
  const restart = reporting(() => started.restart());

  context.subscriptions.push(
    vscode.workspace.registerTextDocumentContentProvider(Pages.scheme, pages),
    vscode.commands.registerCommand("launchlint.inspect", reporting(() => inspect(pages))),
    vscode.commands.registerCommand("launchlint.explain", reporting(() => explain(pages))),
    vscode.commands.registerCommand("launchlint.restart", restart),
    vscode.workspace.onDidChangeWorkspaceFolders(restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("launchlint") && restart()),
    ...(await onEnvironmentChange(restart)),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  await server?.dispose();
}
