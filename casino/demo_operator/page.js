// The operator's page: it asks its own server for a launch, frames the game, and exchanges messages with it.

const byId = (id) => document.getElementById(id);
const game = byId("game");
const messages = [];
let gameOrigin = "";
let paused = false;

async function ask(method, path) {
  const answer = await (await fetch(path, { method })).json();
  if (answer.error) byId("notice").textContent = answer.error;
  return answer;
}

/** A launch URL works once, so each opening gets its own. */
async function launch() {
  byId("notice").textContent = "";
  const { url } = await ask("POST", `/launch/${byId("table").value}`);
  if (!url) return;
  gameOrigin = new URL(url).origin;
  game.src = url;
}

const tellGame = (type) => gameOrigin && game.contentWindow.postMessage({ type }, gameOrigin);

function setBusy(busy) {
  byId("table").disabled = byId("launch").disabled = busy;
}

addEventListener("message", ({ source, origin, data }) => {
  if (source !== game.contentWindow || origin !== gameOrigin) return;
  messages.push(JSON.stringify(data));
  showLog("messages", messages);
  if (data.type === "ready" && paused) tellGame("pause");
  if (data.type === "busy" || data.type === "idle") setBusy(data.type === "busy");
  if (data.type === "cashier") byId("deposit").focus();
  if (data.type === "error" && data.code === "unauthenticated") setBusy(false);
  if (data.type === "exit") {
    [game.src, gameOrigin] = ["about:blank", ""];
    byId("notice").textContent = "Choose a game.";
    setBusy(false);
  }
});

byId("launch").onclick = byId("table").onchange = launch;
byId("deposit").onclick = async () => {
  await ask("POST", "/deposit");
  tellGame("refresh");
};
byId("pause").onclick = ({ target }) => {
  paused = !paused;
  target.textContent = paused ? "Resume" : "Pause";
  tellGame(paused ? "pause" : "resume");
};

/** Newest first. */
function showLog(id, lines) {
  const items = lines.map((line) => Object.assign(document.createElement("li"), { textContent: line }));
  if (byId(id).textContent !== lines.toReversed().join("")) byId(id).replaceChildren(...items.toReversed());
}

async function showState() {
  const { balance, wallet_calls: calls, webhooks } = await ask("GET", "/state");
  byId("balance").textContent = balance;
  showLog("wallet", calls);
  showLog(
    "webhooks",
    webhooks.map(({ type, data }) => `${type} ${JSON.stringify(data)}`),
  );
  setTimeout(showState, 1000);
}

for (const { slug, name } of await ask("GET", "/tables")) {
  byId("table").add(new Option(name, slug, false, slug === "ultimate-solo"));
}
showState();
launch();
