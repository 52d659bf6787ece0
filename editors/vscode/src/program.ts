// Finds the launchlint program, and runs it without a shell.
import { execFile } from "node:child_process";
import { constants, promises as fs } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import { selectedEnvironment } from "./python";

export interface Program {
  command: string;
  /** The user's own options. They come last, since they may hold `--`. */
  userArguments: string[];
  options: { cwd: string; env: NodeJS.ProcessEnv };
}

export class MissingProgram extends Error {}

async function isProgram(file: string): Promise<boolean> {
  try {
    await fs.access(file, constants.X_OK);
    return (await fs.stat(file)).isFile();
  } catch {
    return false;
  }
}

function usualPlaces(folders: string[], env: NodeJS.ProcessEnv): string[] {
  const environments = [
    env.VIRTUAL_ENV,
    ...folders.flatMap((folder) => [path.join(folder, ".venv"), path.join(folder, "venv")]),
    env.CONDA_PREFIX,
  ];
  return [
    ...environments.flatMap((prefix) => (prefix ? [path.join(prefix, "bin")] : [])),
    ...(env.PATH ?? "").split(path.delimiter).filter((folder) => path.isAbsolute(folder)),
  ];
}

export async function findProgram(): Promise<Program> {
  const settings = vscode.workspace.getConfiguration("launchlint");
  const folders = (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
  const cwd = folders[0] ?? homedir();
  // launchlint also reads PyTorch's headers from the environment that this variable names.
  const env = { ...process.env, VIRTUAL_ENV: (await selectedEnvironment()) ?? process.env.VIRTUAL_ENV };

  const named = settings.get<string>("path", "");
  const candidates = named.includes("/")
    ? [path.resolve(cwd, named.replace(/^~(?=\/)/, homedir))]
    : usualPlaces(folders, env).map((folder) => path.join(folder, named || "launchlint"));
  for (const command of candidates) {
    if (await isProgram(command)) {
      return { command, userArguments: settings.get<string[]>("arguments", []), options: { cwd, env } };
    }
  }
  throw new MissingProgram(
    named
      ? `The setting launchlint.path names "${named}", which is not a program.`
      : "launchlint was not found in the Python environment or on the PATH. Install the wheel of " +
          'a release with "pip install launchlint-*.whl", or set launchlint.path.',
  );
}

/** Its standard output. A failure carries the program's own message. */
export function run(program: Program, args: string[]): Promise<string> {
  return new Promise((resolve, reject) => {
    const options = { ...program.options, maxBuffer: Infinity };
    execFile(program.command, args, options, (error, stdout, stderr) =>
      error ? reject(new Error(stderr.trim() || error.message)) : resolve(stdout),
    );
  });
}
