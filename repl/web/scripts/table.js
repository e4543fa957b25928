// Shows one seat's parts as the server sends them. The server draws everything; the page only swaps it in.

import { closeAbout, explainWord, watchForQuestions } from "./explaining.js";
import { watchKeys } from "./keys.js";
import { follow, complain, watchCommands } from "./live.js";
import { byId, decisionShown, room, seatQuery } from "./page.js";
import { markChoices, standing, watchClicks } from "./picking.js";

const parts = new Map(); // for each reader that this link allows, each part's HTML by its name
const tabs = [...document.querySelectorAll(".tab")];
const title = document.title;
let present = null;

const isDue = (reader) => /^[^>]*>\s*<form [^>]* data-due>/.test(parts.get(reader)?.choices ?? "");

function receive(message) {
  const wasDue = new Set([...parts.keys()].filter(isDue));
  const isFirst = parts.size === 0;
  for (const [reader, name, html] of message.parts) parts.set(reader, { ...parts.get(reader), [name]: html });
  present = message.present;
  const due = [...parts.keys()].filter(isDue);
  let reader = Number(room.dataset.reader);
  // Someone with several seats is taken to one that has something to do, unless they are just looking at another.
  if (!isFirst && !due.includes(reader)) reader = due.find((each) => wasDue.has(reader) || !wasDue.has(each)) ?? reader;
  show(reader);
}

function show(reader) {
  const isSameReader = reader === Number(room.dataset.reader);
  const hadFocus = byId("choices").contains(document.activeElement);
  const decision = decisionShown();
  const typed = byId("filter")?.value;
  room.dataset.reader = reader;
  for (const [name, html] of Object.entries(parts.get(reader) ?? {})) {
    const holder = byId(name);
    if (html.startsWith(`<!--${holder.firstChild.data}-->`)) continue;
    const before = name === "boards" && isSameReader ? placesOfCards() : null;
    holder.innerHTML = html;
    if (before) slideFrom(before);
  }
  const isNewDecision = decision !== decisionShown();
  if (isNewDecision) {
    closeAbout();
    byId("choices").scrollTop = 0;
  } else if (typed) {
    byId("filter").value = typed;
  }
  refresh(isNewDecision);
  if (hadFocus && !byId("choices").contains(document.activeElement)) {
    (typed && !isNewDecision ? byId("filter") : byId("choices")).focus({ preventScroll: true });
  }
}

function refresh(isNewDecision) {
  markChoices(isNewDecision);
  for (const player of document.querySelectorAll("[data-person]")) {
    player.classList.toggle("absent", present !== null && !present.includes(Number(player.dataset.person)));
  }
  for (const tab of tabs) tab.ariaCurrent = tab.dataset.seat === room.dataset.reader ? "page" : null;
  for (const link of document.querySelectorAll("#menu a")) link.search = seatQuery();
  document.title = (document.querySelector("[data-due]") ? "Your turn · " : "") + title;
  const prompt = byId("prompt").textContent;
  if (byId("announcer").textContent !== prompt) byId("announcer").textContent = prompt;
}

const movable = () => byId("boards").querySelectorAll(".spot[data-ids], .cell[data-ids^='#'] .token");
const idOf = (element) => element.closest("[data-ids]").dataset.ids.split(" ")[0];

function placesOfCards() {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return null;
  return new Map([...movable()].map((element) => [idOf(element), element.getBoundingClientRect()]));
}

function slideFrom(before) {
  const moves = [...movable()].map((element) => [element, before.get(idOf(element)), element.getBoundingClientRect()]);
  for (const [element, old, now] of moves) {
    const start = old ? { transform: `translate(${old.x - now.x}px, ${old.y - now.y}px)` } : { opacity: 0 };
    if (!old || Math.hypot(old.x - now.x, old.y - now.y) > 8) {
      element.animate([start, { transform: "none", opacity: 1 }], { duration: 260, easing: "ease-out" });
    }
  }
}

function onSubmit(form, act) {
  form.hidden = false;
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    act(form.querySelector("input").value.trim());
  });
}

async function addSeat(link) {
  const [, key] = link.match(/\/t\/([0-9a-f-]+)\/?(\?.*)?$/) ?? [];
  const both = new URL(`../${location.pathname.split("/").at(-2)}-${key}/`, location.href);
  if (key && (await fetch(both, { method: "HEAD" })).ok) location.assign(both);
  else complain("That is not a link to a seat at this table.");
}

for (const tab of tabs) {
  tab.addEventListener("click", (event) => {
    if (parts.size === 0) return;
    event.preventDefault();
    show(Number(tab.dataset.seat));
  });
}
onSubmit(byId("look-up"), (word) => {
  byId("menu").open = false;
  explainWord(word, byId("menu"));
});
onSubmit(byId("add-seat"), addSeat);
byId("choices").tabIndex = -1;
watchClicks();
watchForQuestions(standing);
watchKeys();
watchCommands();
refresh(true);
follow(receive);
