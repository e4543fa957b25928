// Choosing by clicking on the table.
//
// Each choice's button lists its steps: the things and cells to click, in order. A step with several ids takes them in
// any order. Clicks narrow the choices down, and the last one presses the button.

import { closeAbout, explainItem, explainWord } from "./explaining.js";
import { byId, choiceButtons, idsOf, room } from "./page.js";

const FEWEST_TO_FILTER = 9;
let picks = []; // the ids of each element that has been clicked
let choices = [];
let standIns = {};
let isTouch = false;

const items = () => [...room.querySelectorAll("[data-ids]")];
const offeredIds = (ids) => ids.map((id) => standIns[id] ?? id); // alike copies are offered as one
const matches = (ids, step) => offeredIds(ids).some((id) => step.includes(id));
const isPicked = (ids) => picks.some((pick) => pick[0] === ids[0]);

/** The steps that a choice still needs, or null if it does not fit the picks. */
function remaining(steps) {
  const left = steps.map((step) => [...step]);
  for (const pick of picks) {
    const place = left[0]?.findIndex((id) => offeredIds(pick).includes(id)) ?? -1;
    if (place < 0) return null;
    left[0].splice(place, 1);
    if (left[0].length === 0) left.shift();
  }
  return left;
}

const candidates = () =>
  choices.map(({ button, steps }) => ({ button, left: remaining(steps) })).filter(({ left }) => left);
const nextIds = () => [...new Set(candidates().flatMap(({ left }) => left[0] ?? []))];
const finished = () => candidates().filter(({ left }) => left.length === 0).map(({ button }) => button);

/** Reads the decision that is on the page, and marks what can be clicked. */
export function markChoices(isNewDecision) {
  if (isNewDecision) {
    picks = [];
    byId("choices").classList.remove("busy");
  }
  standIns = JSON.parse(byId("choices").querySelector("form").dataset.standIns);
  choices = choiceButtons().map((button) => ({ button, steps: JSON.parse(button.dataset.steps) }));
  // A zone that can be chosen is clicked anywhere on its tray, and not just on its title.
  const involved = new Set(choices.flatMap(({ steps }) => steps.flat()));
  for (const tray of room.querySelectorAll("[data-zone]")) {
    const title = tray.querySelector("h2");
    const [holder, other] = involved.has(tray.dataset.zone) ? [tray, title] : [title, tray];
    holder?.setAttribute("data-ids", tray.dataset.zone);
    other?.removeAttribute("data-ids");
  }
  mark();
  const onTable = choices.filter(({ steps }) => steps.length);
  if (isNewDecision && 2 * onTable.length >= choices.length) bringMarksIntoView();
}

/** On a small screen, all that can be clicked may lie off the top, or under the choices. */
function bringMarksIntoView() {
  const marked = [...byId("boards").querySelectorAll(".can")];
  const isShowing = (element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height * 0.8));
  };
  if (!marked.some(isShowing)) marked[0]?.scrollIntoView({ block: "center" });
}

export function mark() {
  const next = nextIds();
  const taken = JSON.parse(byId("choices").querySelector("form").dataset.taken);
  const hinted = choices.find(({ button }) => button.classList.contains("hinted"))?.steps.flat() ?? [];
  for (const element of items()) {
    const ids = idsOf(element);
    element.classList.toggle("can", matches(ids, next));
    element.classList.toggle("picked", isPicked(ids));
    element.classList.toggle("taken", taken.includes(ids[0]));
    element.classList.toggle("suggested", ids.some((id) => hinted.includes(id)));
    element.classList.remove("pointed");
  }
  if (choices.length === 0) return;
  const filter = byId("filter");
  const words = filter.value.toLowerCase().split(/\s+/);
  const fitting = new Set(candidates().map(({ button }) => button));
  for (const { button } of choices) button.hidden = !fitting.has(button) || !abbreviates(words, labelOf(button));
  filter.hidden = choices.length < FEWEST_TO_FILTER && !filter.value && document.activeElement !== filter;
  const verb = matchMedia("(pointer: coarse)").matches ? "Tap" : "Click";
  const guide = byId("guide");
  guide.hidden = next.length === 0 && picks.length === 0;
  guide.textContent = picks.length
    ? `${next.length ? "Now choose where it goes" : "Now choose what to do"}. ${verb} the felt to start again.`
    : `${verb} what is marked on the table, or a button.`;
}

export const labelOf = (button) => button.querySelector(".label").textContent.toLowerCase();

/** Whether the label has words that start with these, in order. */
function abbreviates(words, label) {
  const rest = label.split(/\s+/).values();
  return words.every((word) => {
    for (let whole = rest.next(); word && !whole.done; whole = rest.next()) {
      if (whole.value.startsWith(word)) return true;
    }
    return !word;
  });
}

export function startAgain() {
  picks = [];
  closeAbout();
  mark();
}

/** What an explanation of this element should say about choosing it. */
export function standing(element) {
  const ids = idsOf(element);
  const after = picks.map((pick) => offeredIds(pick)[0]);
  if (matches(ids, nextIds()) || isPicked(ids)) return { after };
  if (candidates().some(({ left }) => matches(ids, left.flat()))) {
    return { after, remark: "First choose one of the things that are marked." };
  }
  return { after, why: !startedBy(ids).some(needsMoreClicks) };
}

const startedBy = (ids) => choices.filter(({ steps }) => matches(ids, steps[0] ?? []));
const needsMoreClicks = ({ steps }) => steps.flat().length > 1;

function click(element, isRepeat) {
  const ids = idsOf(element);
  let isSure = true;
  if (isRepeat && !isTouch) return;
  if (!matches(ids, nextIds())) {
    if (isPicked(ids)) return isTouch && finished().length === 1 ? finished()[0].click() : startAgain();
    // It may be meant as a place for what is picked, so a choice that it would make by itself is only offered.
    const others = startedBy(ids);
    const wasOnlyRead = nextIds().length === 0;
    if (!others.some(needsMoreClicks) && !(others.length && wasOnlyRead)) {
      return explainItem(element, { ...standing(element), buttons: others.map(({ button }) => button) });
    }
    [picks, isSure] = [[], false];
  }
  picks.push(ids);
  mark();
  const buttons = finished();
  // A finger cannot hover, so its first tap on a card shows the card, and the second plays it.
  const shouldRead = isTouch && picks.length === 1 && ids[0].startsWith("#");
  closeAbout();
  if (buttons.length === 0) bringMarksIntoView();
  if (buttons.length === 1 && candidates().length === 1 && isSure && !shouldRead) buttons[0].click();
  else if (buttons.length || shouldRead) explainItem(element, { after: [], buttons });
}

/** Pointing at a button shows what it involves. */
function point(target) {
  const involved = choices.find(({ button }) => button === target.closest(".choice"))?.steps.flat() ?? [];
  for (const element of items()) element.classList.toggle("pointed", idsOf(element).some((id) => involved.includes(id)));
}

export function watchClicks() {
  addEventListener("pointerdown", (event) => (isTouch = event.pointerType !== "mouse"), true);
  room.addEventListener("click", (event) => {
    const element = event.target.closest(".can, .picked") ?? event.target.closest("[data-ids]");
    const word = event.target.closest(".word");
    if (word && !element?.matches(".can, .picked")) explainWord(word.textContent, word);
    else if (element) byId("choices").classList.contains("busy") || click(element, event.detail > 1);
    else if (byId("boards").contains(event.target)) startAgain();
    else if (!event.target.closest("button")) closeAbout();
  });
  for (const type of ["mouseover", "focusin"]) byId("choices").addEventListener(type, (event) => point(event.target));
  byId("choices").addEventListener("mouseleave", () => point(room));
}
