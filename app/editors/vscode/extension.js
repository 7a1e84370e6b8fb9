const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

async function start(files) {
  const command = vscode.workspace.getConfiguration("rulewright").get("command");
  client = new LanguageClient(
    "rulewright",
    "Rulewright",
    { command, args: ["lsp"] },
    {
      documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "rulewright" })),
      synchronize: { fileEvents: files },
    },
  );
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(
      `"${command} lsp" did not start. Put the program's full path in the setting rulewright.command.`,
    );
  }
}

async function stop() {
  if (client?.isRunning()) await client.stop();
}

exports.activate = (context) => {
  const files = vscode.workspace.createFileSystemWatcher("**/*.{rules,csv,tsv,xlsx,ods}");
  const restart = vscode.workspace.onDidChangeConfiguration(async (change) => {
    if (!change.affectsConfiguration("rulewright.command")) return;
    await stop();
    await start(files);
  });
  context.subscriptions.push(files, restart);
  return start(files);
};

exports.deactivate = stop;
