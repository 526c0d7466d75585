// Starts `bugmap lsp` for VS Code. All that it shows comes from that server.
const os = require('node:os');
const vscode = require('vscode');
const { LanguageClient } = require('vscode-languageclient/node');

/** @type {LanguageClient | undefined} */
let client;

/**
 * @param {vscode.ExtensionContext} context
 * @returns {Promise<void>}
 */
exports.activate = async (context) => {
  const settings = vscode.workspace.getConfiguration('bugmap');
  /** @type {string[]} */
  const events = context.extension.packageJSON.activationEvents;
  const documentSelector = events
    .filter((event) => event.startsWith('onLanguage:'))
    .map((event) => ({ scheme: 'file', language: event.slice('onLanguage:'.length) }));
  const server = {
    command: settings.get('path', 'bugmap'),
    args: ['lsp', ...settings.get('arguments', [])],
    // Windows looks for a program in the working folder first, where a project could plant one.
    options: { cwd: os.homedir() },
  };
  client = new LanguageClient('bugmap', 'bugmap', server, { documentSelector });
  context.subscriptions.push(
    vscode.commands.registerTextEditorCommand('bugmap.testThisProject', ({ document }) => {
      vscode.commands
        .executeCommand('bugmap.runTests', document.uri.toString())
        .then(undefined, (/** @type {Error} */ error) => vscode.window.showErrorMessage(`bugmap: ${error.message}`));
    }),
  );
  await client.start();
};

/** @returns {Promise<void> | undefined} */
exports.deactivate = () => (client?.isRunning() ? client.stop() : undefined);
