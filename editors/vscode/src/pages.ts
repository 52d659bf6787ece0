// Shows the program's output in read-only tabs.
import * as vscode from "vscode";

export class Pages implements vscode.TextDocumentContentProvider {
  static readonly scheme = "launchlint";
  private readonly texts = new Map<string, string>();
  private readonly changes = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changes.event;

  provideTextDocumentContent(uri: vscode.Uri): string | undefined {
    return this.texts.get(uri.path);
  }

  async showText(title: string, text: string): Promise<void> {
    await vscode.window.showTextDocument(this.store(title, text), {
      viewColumn: vscode.ViewColumn.Beside,
      preserveFocus: true,
    });
  }

  async showMarkdown(title: string, text: string): Promise<void> {
    await vscode.commands.executeCommand("markdown.showPreviewToSide", this.store(`${title}.md`, text));
  }

  private store(title: string, text: string): vscode.Uri {
    const uri = vscode.Uri.from({ scheme: Pages.scheme, path: `/${title}` });
    this.texts.set(uri.path, text);
    this.changes.fire(uri);
    return uri;
  }
}
