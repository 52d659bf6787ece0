// Keeps one `launchlint lsp` running.
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { findProgram, run } from "./program";

export class Server {
  private readonly log = vscode.window.createOutputChannel("launchlint", { log: true });
  private client: LanguageClient | undefined;
  private pending: Promise<unknown> = Promise.resolve();

  restart(): Promise<void> {
    return this.inTurn(async () => {
      await this.stopClient();
      await this.startClient();
    });
  }

  async dispose(): Promise<void> {
    await this.inTurn(() => this.stopClient());
    this.log.dispose();
  }

  /** Two settings may change at once, and two restarts at once would leave two servers. */
  private inTurn(step: () => Promise<void>): Promise<void> {
    return (this.pending = this.pending.then(step, step));
  }

  private async startClient(): Promise<void> {
    const program = await findProgram();
    // The client would answer a mistyped option by starting the server five times.
    await run(program, ["--list-checks", ...program.userArguments]);
    this.log.info(`Starting ${program.command}`);
    const languages = vscode.workspace.getConfiguration("launchlint").get<string[]>("languages", []);
    this.client = new LanguageClient(
      "launchlint",
      { command: program.command, args: ["lsp", ...program.userArguments], options: program.options },
      {
        documentSelector: [
          ...languages.map((language) => ({ scheme: "file", language })),
          { scheme: "untitled", language: "cuda-cpp" },
        ],
        outputChannel: this.log,
      },
    );
    await this.client.start();
  }

  private async stopClient(): Promise<void> {
    // A server that is busy does not answer in time; the client then kills it.
    await this.client?.dispose().catch((error: unknown) => this.log.info(String(error)));
    this.client = undefined;
  }
}
