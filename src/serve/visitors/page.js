// Every text is set as text: nothing here parses markup.

/**
 * @typedef {object} Turn
 * @property {number} turn
 * @property {string} message
 * @property {string} reply
 * @property {string[]} sources
 * @property {string[]} choices
 * @property {boolean} can_be_rated
 * @property {boolean | null} helpful
 */

/**
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} kind
 * @returns {T}
 */
function find(parent, selector, kind) {
  const found = parent.querySelector(selector);
  if (!(found instanceof kind)) throw new TypeError(selector);
  return found;
}

const texts = document.body.dataset;
const turns = find(document, "#turns", HTMLElement);
const status = find(document, "#status", HTMLElement);
const failure = find(document, "#failure", HTMLElement);
const form = find(document, "form", HTMLFormElement);
const box = find(form, "textarea", HTMLTextAreaElement);
let isBusy = false;
let shownCount = 0;
let retry = () => {};

/** @param {string} id */
function fromTemplate(id) {
  const { content } = find(document, id, HTMLTemplateElement);
  return find(document.importNode(content, true), "*", HTMLElement);
}

/**
 * @param {object} [body]
 * @returns {Promise<Turn & {turns: Turn[]}>}
 */
async function call(body) {
  const posting = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch("visitor/messages", body ? posting : {}).catch(() => null);
  const reply = await response?.json().catch(() => null);
  if (!response?.ok || !reply) throw new Error(reply?.error?.message ?? texts.offline);
  return reply;
}

/**
 * A link always shows the address that it opens.
 * @param {string} text
 */
function withLinks(text) {
  return text.split(/(https?:\/\/[!#-'*-;=?-Z_a-z~]*[\w/=])/).map((piece, at) => {
    const link = { href: piece, textContent: piece, target: "_blank", rel: "noopener noreferrer" };
    return at % 2 ? Object.assign(document.createElement("a"), link) : piece;
  });
}

/** @param {string} message */
function addQuestion(message) {
  const question = fromTemplate("#question");
  question.append(message);
  return turns.appendChild(question);
}

/** @param {Turn} turn */
function addReply(turn) {
  const reply = fromTemplate("#reply");
  const source = find(reply, ".source", HTMLElement);
  find(reply, "p", HTMLElement).append(...withLinks(turn.reply));
  source.append(turn.sources.join(" · "));
  source.hidden = turn.sources.length === 0;
  for (const choice of turn.choices) {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: choice });
    button.dataset.message = choice;
    find(reply, ".choices", HTMLElement).append(button);
  }
  addRating(find(reply, ".rating", HTMLElement), turn);
  turns.append(reply);
  shownCount = turn.turn + 1;
}

/**
 * @param {HTMLElement} rating
 * @param {Turn} turn
 */
function addRating(rating, turn) {
  const buttons = [...rating.querySelectorAll("button")];
  const mark = (/** @type {Turn} */ { helpful }) => {
    for (const button of buttons) button.setAttribute("aria-pressed", String(button.value === String(helpful)));
  };
  const rate = (/** @type {boolean} */ helpful) =>
    attempt(async () => {
      mark(await call({ turn: turn.turn, helpful }));
      status.textContent = texts.thanks ?? "";
    });
  for (const button of buttons) button.addEventListener("click", () => rate(button.value === "true"));
  rating.hidden = !turn.can_be_rated;
  mark(turn);
}

/**
 * Does one thing at a time. If it fails, says why and offers to do `again`.
 * @param {() => Promise<void>} work
 * @param {() => Promise<void>} [again]
 */
async function attempt(work, again = work) {
  if (isBusy) return;
  const button = find(form, "button", HTMLButtonElement);
  [isBusy, failure.hidden, status.textContent] = [true, true, ""];
  button.setAttribute("aria-disabled", "true");
  try {
    await work();
  } catch (error) {
    retry = () => attempt(again);
    find(failure, "span", HTMLElement).textContent = error instanceof Error ? error.message : "";
    [failure.hidden, status.textContent] = [false, ""];
  }
  isBusy = false;
  button.removeAttribute("aria-disabled");
}

/** Shows the turns that the server has and the page lacks, and returns them. */
async function catchUp() {
  const missed = (await call()).turns.filter((turn) => turn.turn >= shownCount);
  for (const turn of missed) {
    addQuestion(turn.message);
    addReply(turn);
  }
  turns.lastElementChild?.previousElementSibling?.scrollIntoView();
  return missed;
}

/**
 * What was typed stays in the box until its reply has come.
 * @param {string} message
 */
function send(message) {
  const clearBox = () => {
    if (box.value.trim().startsWith(message)) box.value = box.value.trim().slice(message.length).trimStart();
  };
  const post = async () => {
    const question = addQuestion(message);
    status.textContent = texts.waiting ?? "";
    status.scrollIntoView();
    try {
      addReply(await call({ message }));
    } catch (error) {
      question.remove();
      throw new Error(`${texts.notSent} ${error instanceof Error ? error.message : ""}`);
    }
    status.textContent = "";
    question.scrollIntoView();
  };
  const isTyped = box.value.trim() === message;
  const postAndClear = async () => {
    await post();
    if (isTyped) clearBox();
  };
  // It may have arrived though its reply did not.
  const again = async () => {
    if ((await catchUp()).at(-1)?.message !== message) await post();
    if (isTyped) clearBox();
  };
  if (message) attempt(postAndClear, again);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  send(box.value.trim());
});
box.addEventListener("keydown", (event) => {
  // Safari ends an IME's composition before the Enter that ended it, which only the code 229 betrays.
  const isComposing = event.isComposing || event.keyCode === 229;
  if (event.key === "Enter" && !event.shiftKey && !isComposing) {
    event.preventDefault();
    send(box.value.trim());
  }
});
document.addEventListener("click", ({ target }) => {
  if (target instanceof HTMLElement && target.dataset.message) send(target.dataset.message);
});
find(failure, "button", HTMLButtonElement).addEventListener("click", () => {
  box.focus();
  retry();
});

await attempt(async () => {
  await catchUp();
});
// A screen reader is told of new replies, and not read the old ones.
turns.setAttribute("aria-live", "polite");
