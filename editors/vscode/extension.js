const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = async (context) => {
  const command = vscode.workspace.getConfiguration("symbound").get("path");
  const fileEvents = vscode.workspace.createFileSystemWatcher("**/*.{tex,sty,cls,given,toml}");
  const documentSelector = ["latex", "tex", "markdown"].map((language) => ({ scheme: "file", language }));
  context.subscriptions.push(fileEvents);
  client = new LanguageClient("symbound", { command, args: ["lsp"] }, { documentSelector, synchronize: { fileEvents } });
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(`"${command} lsp" did not start. Install symbound[lsp], or set symbound.path.`);
  }
};

exports.deactivate = () => (client?.isRunning() ? client.stop() : undefined);
