// Names, teams and house rules. Each change is sent as it is made, so that seats get their names.

import { byId, html } from "../../lib/dom.js";
import { insistOnMicrophone, wantMicrophone } from "../sound/hearing.js";
import { act, goTo, inWords, onState } from "../store.js";

const TYPING_MS = 400;

const form = byId("players");
const fields = form.elements;
const problem = byId("set-up-problem");
const names = [...fields.player];
let isDirty = false;
let timer;
let saving = Promise.resolve();

const playerCount = () => Number(fields.shape.value) || 4;
const numberOrNull = (select) => (select.value ? Number(select.value) : null);

function layOut() {
  for (const team of form.querySelectorAll("#names h3")) team.hidden = fields.shape.value !== "teams";
  names.forEach((input, index) => {
    input.parentElement.hidden = index >= playerCount();
    input.parentElement.dataset.side = fields.shape.value === "teams" ? index >> 1 : index;
  });
}

/** Saves run one after another, so that the last thing typed is the one that stays. */
function save() {
  clearTimeout(timer);
  timer = null;
  saving = saving.then(async () => {
    const saved = await act(
      "/api/set-up",
      {
        players: names
          .slice(0, playerCount())
          .map((input) => input.value.trim() || input.placeholder),
        teams: fields.shape.value === "teams",
        phrase: fields.phrase.value.trim() || fields.phrase.placeholder,
        false_call_loses: fields.false_call_loses.checked,
        time_limit_s: numberOrNull(fields.time_limit_s),
        first_to: numberOrNull(fields.first_to),
      },
      (error) => (problem.textContent = inWords(error)),
    );
    if (saved) problem.textContent = "";
    if (saved && !timer) isDirty = false;
    return saved;
  });
  return saving;
}

function choose(select, value) {
  const wanted = String(value ?? "");
  if (![...select.options].some((option) => option.value === wanted)) {
    select.append(html("option", {}, wanted));
  }
  select.value = wanted;
}

function fill({ players, teams, rules }) {
  fields.shape.value = teams ? "teams" : players.length;
  players.forEach((name, index) => {
    const input = names[index];
    if ((input.value.trim() || input.placeholder) !== name) input.value = name;
  });
  if ((fields.phrase.value.trim() || fields.phrase.placeholder) !== rules.phrase) {
    fields.phrase.value = rules.phrase;
  }
  fields.false_call_loses.checked = rules.false_call_loses;
  choose(fields.time_limit_s, rules.time_limit_s);
  choose(fields.first_to, rules.first_to);
  layOut();
}

form.oninput = () => {
  isDirty = true;
  layOut();
  clearTimeout(timer);
  timer = setTimeout(save, TYPING_MS);
};

form.onsubmit = async (event) => {
  event.preventDefault();
  if (!(await save())) return;
  wantMicrophone();
  goTo("deal");
};

byId("to-sound-check").onclick = async () => {
  if (!(await save())) return;
  insistOnMicrophone();
  goTo("sound-check");
};

const settings = ({ players, teams, rules }) => JSON.stringify([players, teams, rules]);

onState((state, before) => {
  if (!isDirty && (!before || settings(before) !== settings(state))) fill(state);
  byId("to-sound-check").hidden = Boolean(state.demo);
});
