// Starts `bones lsp` for the rulebooks that are open in VS Code.

const { execFile } = require("child_process");
const os = require("os");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");
const built = require("./built.json"); // written by `bones vscode`

const LANGUAGE = "rulebones";
const SETTING = "rulebones.path";
const STARTS_A_LINE = new RegExp(`^(?:${built.firstWords.join("|")})\\b`, "im");
const HOLDS_CODE = /^[^#\s]/m;

let client;
let output;
let restarts = Promise.resolve();

function activate(context) {
  output = vscode.window.createOutputChannel("Rulebones");
  const seen = new Set();
  let started = false;

  function opened(document) {
    if (document.languageId !== LANGUAGE) return;
    // Only the first look counts, so that the user can still choose Rulebones for the file.
    const isFirstLook = !seen.has(document.uri.toString());
    seen.add(document.uri.toString());
    if (isFirstLook && belongsToAnotherTool(document)) {
      vscode.languages.setTextDocumentLanguage(document, "plaintext");
      vscode.window.setStatusBarMessage("Rulebones: this is not a rulebook, so it is shown as plain text.", 10000);
    } else if (!started) {
      started = true;
      restart();
    }
  }

  context.subscriptions.push(
    output,
    vscode.commands.registerCommand("rulebones.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration(SETTING) && restart()),
    vscode.workspace.onDidOpenTextDocument(opened),
  );
  vscode.workspace.textDocuments.forEach(opened);
}

/** Firebase, udev, Snort and others use the ending `.rules` too. */
function belongsToAnotherTool(document) {
  const text = document.getText();
  return !document.isUntitled && HOLDS_CODE.test(text) && !STARTS_A_LINE.test(text);
}

/** Restarts wait for one another, so that there are never two servers. */
function restart() {
  restarts = restarts.then(deactivate).then(start);
  return restarts;
}

async function start() {
  const { command, args, advice } = chooseProgram();
  // Never the open folder: Windows looks for a program in the working folder first.
  const options = { cwd: os.homedir() };
  output.appendLine(`Starting ${[command, ...args].join(" ")}`);
  try {
    await tryOut(command, args, options);
    const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: LANGUAGE }));
    const clientOptions = { documentSelector, outputChannel: output };
    client = new LanguageClient(LANGUAGE, "Rulebones", { command, args, options }, clientOptions);
    await client.start();
  } catch (error) {
    output.appendLine(String(error));
    const reason = error.code === "ENOENT" ? "was not found" : "did not start";
    complain(`Rulebones cannot check your rulebooks, because ${command} ${reason}. ${advice}`);
  }
}

/** Only the user's own settings count, so that opening a folder never runs a program of that folder's choosing. */
function chooseProgram() {
  const setting = String(vscode.workspace.getConfiguration().inspect(SETTING)?.globalValue ?? "").trim();
  if (setting) {
    // Windows' "Copy as path" adds the quotes.
    const command = setting.replace(/^"(.*)"$/, "$1").replace(/^~(?=[\\/])/, () => os.homedir());
    return { command, args: ["lsp"], advice: `Put the full path of bones in the setting ${SETTING}, or empty it.` };
  }
  const advice = `Run "bones vscode" again, or put the full path of bones in the setting ${SETTING}.`;
  const [command, ...args] = built.server;
  return { command, args, advice };
}

/** Tries the program once. The client would start a broken one five times, with several messages for each. */
function tryOut(command, args, options) {
  return new Promise((resolve, reject) => {
    const finished = (error) => (error ? reject(error) : resolve());
    execFile(command, [...args, "--help"], { ...options, timeout: 60000, windowsHide: true }, finished).stdin?.end();
  });
}

async function complain(message) {
  const choice = await vscode.window.showErrorMessage(message, "Open the Setting", "Show Details");
  if (choice === "Open the Setting") vscode.commands.executeCommand("workbench.action.openSettings", SETTING);
  if (choice === "Show Details") output.show();
}

async function deactivate() {
  const running = client;
  client = undefined;
  await running?.dispose().catch((error) => output.appendLine(String(error)));
}

module.exports = { activate, deactivate };
