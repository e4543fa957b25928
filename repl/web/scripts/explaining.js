// The explanation that opens beside a card, a cell or a word. Hovering shows it, and a click or a tap pins it.

import { byId, idsOf, room, seatQuery } from "./page.js";

const HOVER_DELAY = 300;
const GAP = 12;
const about = byId("about");
let asked = 0; // counts questions, so that a late answer to an old one is dropped
let hovering = 0;
let isPinned = false;

export function closeAbout() {
  asked += 1;
  clearTimeout(hovering);
  about.hidden = true;
  isPinned = false;
}

export function explainWord(word, beside, pinned = true) {
  const query = seatQuery();
  query.set("word", word);
  return explain(query, beside, { pinned });
}

/** `why` asks why it cannot be chosen `after` those ids. `buttons` are the choices to offer with it. */
export function explainItem(element, { after, why, ...extras }, pinned = true) {
  const query = seatQuery();
  for (const id of idsOf(element)) query.append("id", id);
  for (const id of after) query.append("after", id);
  if (why) query.set("why", "");
  return explain(query, element, { pinned, ...extras });
}

function made(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

async function explain(query, beside, { pinned, remark, buttons = [] }) {
  closeAbout();
  isPinned = pinned;
  const question = asked;
  const box = beside.getBoundingClientRect();
  const response = await fetch(`about?${query}`).catch(() => null);
  const text = response ? await response.text() : "The table could not be reached.";
  if (question !== asked) return;
  if (response?.ok) about.innerHTML = text;
  else about.replaceChildren(made("p", "why", text));
  if (remark) about.prepend(made("p", "why", remark));
  if (buttons.length) about.prepend(made("div", "buttons", ...buttons.map(copyOf)));
  const close = made("button", "close", "Close");
  close.addEventListener("click", closeAbout);
  about.prepend(close);
  about.classList.toggle("pinned", pinned);
  about.hidden = false;
  about.scrollTop = 0;
  placeBeside(box);
}

function copyOf(button) {
  const copy = button.cloneNode(true);
  copy.hidden = false;
  copy.addEventListener("click", () => {
    closeAbout();
    byId("choices").querySelector(`.choice[value="${button.value}"]`)?.click();
  });
  return copy;
}

function placeBeside(box) {
  about.style.left = about.style.top = "0";
  const { width, height } = about.getBoundingClientRect();
  const within = (value, most) => Math.max(GAP, Math.min(value, most - GAP));
  let left = box.right + GAP + width < innerWidth ? box.right + GAP : box.left - GAP - width;
  let top = box.top + box.height / 2 - height / 2;
  if (left < 0) [left, top] = [box.left, box.bottom + GAP + height < innerHeight ? box.bottom + GAP : box.top - GAP - height];
  about.style.left = `${within(left, innerWidth - width)}px`;
  about.style.top = `${within(top, innerHeight - height)}px`;
}

/** `standing` says what to add about choosing an element. */
export function watchForQuestions(standing) {
  let hovered = null;
  room.addEventListener("pointermove", (event) => {
    const element = event.target.closest(".word, [data-ids]");
    if (event.pointerType !== "mouse" || element === hovered) return;
    hovered = element;
    if (isPinned) return;
    closeAbout();
    if (!element || element.matches(".cell.can:not(:has(.token)), .die")) return;
    const ask = element.dataset.ids
      ? () => explainItem(element, standing(element), false)
      : () => explainWord(element.textContent, element, false);
    hovering = setTimeout(() => element.isConnected && ask(), HOVER_DELAY);
  });
  room.addEventListener("pointerleave", () => isPinned || closeAbout());
}
