// The environment that is selected in Microsoft's Python extension, if that is installed.
import * as vscode from "vscode";

interface PythonExtension {
  environments: {
    getActiveEnvironmentPath(folder?: vscode.Uri): { path: string };
    resolveEnvironment(path: string): Promise<{ executable: { sysPrefix?: string } } | undefined>;
    onDidChangeActiveEnvironmentPath(listener: () => void): vscode.Disposable;
  };
}

async function environments(): Promise<PythonExtension["environments"] | undefined> {
  const extension = vscode.extensions.getExtension<PythonExtension>("ms-python.python");
  return (await extension?.activate())?.environments;
}

/** The environment's folder, which holds its `bin`. */
export async function selectedEnvironment(): Promise<string | undefined> {
  const known = await environments();
  if (!known) {
    return undefined;
  }
  const { path } = known.getActiveEnvironmentPath(vscode.workspace.workspaceFolders?.[0]?.uri);
  return (await known.resolveEnvironment(path))?.executable.sysPrefix;
}

export async function onEnvironmentChange(listener: () => void): Promise<vscode.Disposable[]> {
  const known = await environments();
  return known ? [known.onDidChangeActiveEnvironmentPath(listener)] : [];
}
