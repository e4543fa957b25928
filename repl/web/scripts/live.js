// Talks to the server: commands go by POST, and every change comes back over a WebSocket.

import { byId, decisionShown } from "./page.js";

const LONGEST_RETRY = 3000;
let hiding = 0;

export function complain(message) {
  const alert = byId("trouble");
  alert.textContent = message;
  alert.hidden = false;
  clearTimeout(hiding);
  hiding = setTimeout(() => (alert.hidden = true), 4000 + 40 * message.length);
}

/** Keeps a connection open. A new one is sent the whole table, so nothing is missed. */
export function follow(receive) {
  let socket;
  let delay = 200;
  let retry = 0;
  const connect = () => {
    clearTimeout(retry);
    if (socket) socket.onclose = socket.onmessage = null;
    socket?.close();
    socket = new WebSocket(new URL("live", location.href).href.replace(/^http/, "ws"));
    socket.onmessage = (event) => {
      delay = 200;
      byId("offline").hidden = true;
      receive(JSON.parse(event.data));
    };
    socket.onclose = (event) => {
      byId("offline").textContent = event.reason || "The connection to the table is lost. Trying again…";
      byId("offline").hidden = false;
      retry = setTimeout(connect, (delay = Math.min(2 * delay, LONGEST_RETRY)));
    };
  };
  connect();
  // A phone that has slept or changed its network can be left with a dead socket that still looks open.
  addEventListener("online", connect);
  document.addEventListener("visibilitychange", () => document.hidden || connect());
  addEventListener("unanswered", connect);
}

export function watchCommands() {
  const choices = byId("choices");
  let clicked = ""; // the decision that was showing when the latest run of clicks began
  const dropRepeat = (event) => {
    if (event.detail === 1) clicked = decisionShown();
    if (event.detail < 2 || clicked === decisionShown()) return;
    event.preventDefault(); // the rest of a double click or tap has landed on the next decision
    event.stopPropagation();
  };
  addEventListener("click", dropRepeat, true);
  choices.addEventListener("submit", (event) => {
    event.preventDefault();
    if (event.submitter) send(event.target, event.submitter);
  });
  byId("trouble").addEventListener("click", () => (byId("trouble").hidden = true));
}

async function send(form, button) {
  const choices = byId("choices");
  const isChoice = button.matches(".choice, #enter");
  if (isChoice && choices.classList.contains("busy")) return;
  const body = new URLSearchParams(new FormData(form));
  if (isChoice) {
    body.set("choice", button.value);
    choices.classList.add("busy"); // until the next decision comes
  }
  byId("trouble").hidden = true;
  let refusal = "";
  try {
    const response = await fetch(button.getAttribute("formaction") ?? "choose", { method: "POST", body });
    if (!response.ok) refusal = await response.text();
  } catch {
    refusal = "The table could not be reached. Try again when it is back.";
  }
  if (refusal) {
    complain(refusal);
    choices.classList.remove("busy");
  }
  if (isChoice) {
    const isStale = () => form.isConnected && (refusal || choices.classList.contains("busy"));
    setTimeout(() => isStale() && dispatchEvent(new Event("unanswered")), 3000);
  }
}
