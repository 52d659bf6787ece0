// The parts of VS Code's API and of vscode-languageclient that src/ uses. conda-forge has no
// declarations for either. `npm run check` does not read this file: it takes the real ones.

declare module "vscode" {
  interface Disposable {
    dispose(): unknown;
  }
  type Event<T> = (listener: (event: T) => unknown) => Disposable;
  class EventEmitter<T> {
    event: Event<T>;
    fire(data: T): void;
  }
  class Uri {
    static from(parts: { scheme: string; path?: string }): Uri;
    static joinPath(base: Uri, ...names: string[]): Uri;
    private constructor();
    readonly scheme: string;
    readonly path: string;
    readonly fsPath: string;
  }
  interface Position {
    readonly line: number;
  }
  interface Diagnostic {
    range: { start: Position; end: Position };
    source?: string;
    code?: string | number | { value: string | number };
  }
  interface TextEditor {
    readonly document: { uri: Uri; isDirty: boolean; save(): PromiseLike<boolean> };
    selection: { active: Position };
  }
  interface TextDocumentContentProvider {
    onDidChange?: Event<Uri>;
    provideTextDocumentContent(uri: Uri): string | undefined;
  }
  interface LogOutputChannel extends Disposable {
    info(message: string): void;
  }
  interface ExtensionContext {
    readonly subscriptions: Disposable[];
    readonly extensionUri: Uri;
  }
  enum ProgressLocation {
    Window,
  }
  enum ViewColumn {
    Beside,
  }

  namespace commands {
    function executeCommand(command: string, ...args: unknown[]): PromiseLike<unknown>;
    function registerCommand(command: string, action: () => unknown): Disposable;
  }
  namespace extensions {
    function getExtension<T>(id: string): { activate(): PromiseLike<T> } | undefined;
  }
  namespace languages {
    function getDiagnostics(uri: Uri): Diagnostic[];
  }
  namespace window {
    const activeTextEditor: TextEditor | undefined;
    function createOutputChannel(name: string, options: { log: true }): LogOutputChannel;
    function showErrorMessage(message: string, ...items: string[]): PromiseLike<string | undefined>;
    function showQuickPick<T extends { label: string }>(
      items: T[],
      options: { placeHolder?: string },
    ): PromiseLike<T | undefined>;
    function showTextDocument(
      uri: Uri,
      options: { viewColumn?: ViewColumn; preserveFocus?: boolean },
    ): PromiseLike<TextEditor>;
    function withProgress<T>(
      options: { location: ProgressLocation; title?: string },
      task: () => PromiseLike<T>,
    ): PromiseLike<T>;
  }
  namespace workspace {
    const workspaceFolders: readonly { uri: Uri }[] | undefined;
    const onDidChangeConfiguration: Event<{ affectsConfiguration(section: string): boolean }>;
    const onDidChangeWorkspaceFolders: Event<unknown>;
    function getConfiguration(section: string): { get<T>(name: string, otherwise: T): T };
    function registerTextDocumentContentProvider(scheme: string, provider: TextDocumentContentProvider): Disposable;
  }
}

declare module "vscode-languageclient/node" {
  import type { LogOutputChannel } from "vscode";

  class LanguageClient {
    constructor(
      name: string,
      server: { command: string; args?: string[]; options?: { cwd?: string; env?: NodeJS.ProcessEnv } },
      options: { documentSelector?: { scheme: string; language: string }[]; outputChannel?: LogOutputChannel },
    );
    start(): Promise<void>;
    dispose(): Promise<void>;
  }
}
