// The examples, and their buttons.

import { announceChange, button, html, replace } from "./dom.js";

/**
 * `form` is {read, write, isEmpty, run} and perhaps `mayReplace`. An example is what `write` takes.
 * What an example replaces can be brought back, however many examples follow it.
 */
export function offerExamples(element, examples, form) {
  const replaced = [];
  let isExample = false;
  const write = (state) => {
    form.write(state);
    announceChange(element);
  };
  const restore = () => {
    write(replaced.pop());
    back.hidden = replaced.length === 0;
    element.closest("form").querySelector("textarea, input").focus();
  };
  const back = button("Bring back what I had", restore, { class: "link", hidden: "" });
  const show = (example) => {
    if (form.mayReplace?.() === false) return;
    if (!isExample && !form.isEmpty()) replaced.push(form.read());
    back.hidden = replaced.length === 0;
    write(example);
    isExample = true;
    form.run();
  };
  // A change of the options leaves an example an example.
  element.closest("form").addEventListener("input", ({ target }) => {
    if (!target.closest("select, [data-part=options], [data-part=fitting]")) isExample = false;
  });
  Object.assign(element, { className: "examples", role: "group", ariaLabel: "Examples" });
  replace(element, html("span", { class: "quiet" }, "Try an example"),
    Object.entries(examples).map(([name, example]) => button(name, () => show(example))), back);
}

const source = (name, lines) => ({ file: new File([lines.join("\n")], name) });
const sheet = (name, lines) => ({ source: source(name, lines) });

export const PAIRS = {
  "Changed number": [
    "The shop refunds card payments within 5 days.",
    "Card payments are refunded by the shop within 15 days.",
  ],
  "Paraphrase": ["The repair cost $4,500.", "The repair cost 4.5 thousand dollars."],
  "Swapped roles": ["The landlord sued the builder.", "The builder sued the landlord."],
  "Negation": ["The parcel was insured.", "The parcel wasn’t insured."],
  "Dropped condition": ["Guests may use the pool only when a lifeguard is present.", "Guests may use the pool."],
};

export const DOCUMENTS = {
  "Two versions of a policy": [
    source("returns-2030.md", [
      "# Returns",
      "1. You may return any item within 30 days of delivery.",
      "2. We pay the postage for faulty items.",
      "3. Gift cards cannot be returned.",
      "# Refunds",
      "1. We will refund you to the card that you used.",
      "2. Please contact us if you need help.",
    ]),
    source("returns-2031.md", [
      "# Returns",
      "1. Items must be in their original packaging.",
      "2. You may return any item within 14 days of delivery.",
      "3. We pay the postage for faulty items.",
      "4. Gift cards cannot be returned.",
      "# Refunds",
      "1. We may refund you to the card that you used.",
      "2. Please contact us if you need assistance.",
    ]),
  ],
};

export const ANSWERS = {
  "A help desk's answers": {
    sheet: sheet("help-desk.csv", [
      "Question,Model answer,Answer",
      "How long is the trial?,The trial lasts 14 days.,Two weeks.",
      "How long is the trial?,The trial lasts 14 days.,You can try it for 30 days.",
      "When does the shop open?,At 9 am.,It opens at 9:00 in the morning.",
      "Can I return a gift card?,Gift cards cannot be returned.,Gift cards can be returned.",
      "Where do you ship from?,From Leeds.,All orders leave our warehouse in Leeds.",
    ]),
  },
  "A class, with key points": {
    sheet: sheet("class-8b.csv", [
      "Pupil,Answer",
      "Asha,The sun heats the water and it evaporates. The vapour cools and condenses into clouds.",
      "Ben,Water evaporates when the sun heats it.",
      "Chloe,I don't know.",
    ]),
    question: "How do clouds form?",
    points: "Water evaporates.\nThe vapour condenses.",
  },
  "A quiz": {
    sheet: sheet("quiz-8b.csv", [
      "Pupil,Q1: Which gas do plants take in?,Q2: Which organ pumps blood?,Q3: Why does ice float?",
      "Answer key,Carbon dioxide,The heart,It is less dense than water.",
      "Asha,CO2,the heart,Ice is less dense than water.",
      "Ben,carbon dioxide,the liver,Because it is lighter than water.",
      "Chloe,oxygen,heart,Because it is cold.",
    ]),
  },
  "A chatbot, with sources": {
    sheet: sheet("chatbot.csv", [
      "Question,Answer",
      "When is the pool open?,The pool is open from 7 am to 9 pm.",
      "What does a swim cost?,A swim costs £6 for adults. Pensioners get a free towel on Tuesdays.",
      "What do children pay?,Children pay £4.",
    ]),
    sources: "The pool is open from 7 am to 9 pm. It is closed on public holidays.\n\nA swim costs £6 for adults. Children pay £3.",
  },
};

export const LISTS = {
  "Support tickets": {
    sheet: sheet("tickets.csv", [
      "Ticket,Subject",
      "101,How do I cancel my subscription?",
      "102,Where is my order?",
      "103,how can i cancel my subscription",
      "104,How long does a refund take?",
      "105,How can I reset my password?",
      "106,how long does a refund take",
      "107,How do I reset my password?",
      "108,Do you ship to Norway?",
      "109,Do you ship to Sweden?",
      "110,Can you tell me where my package is?",
    ]),
  },
};

const LABELLED = [
  "She bought a bike.,She bought a bicycle.,yes",
  "Refunds take 5 days.,A refund takes 15 days.,no",
  "The shop opens at 3 pm.,The shop opens at 15:00.,yes",
  "The parcel was insured.,The parcel was not insured.,no",
  "Smoking is not allowed.,Smoking is forbidden.,yes",
  "The landlord sued the builder.,The builder sued the landlord.,no",
  "The trial lasts two weeks.,The trial lasts 14 days.,yes",
  "Prices rose in May.,Prices fell in May.,no",
  "The meeting was called off.,The meeting was cancelled.,yes",
  "Snow fell overnight.,He plays the violin.,no",
  "Your order is on its way.,We have sent your order by courier.,yes",
  "You must sign the form.,You may sign the form.,no",
];

export const SHEETS = {
  "Pairs with labels": sheet("labelled.csv", ["Text 1,Text 2,Same", ...LABELLED]),
  "Pairs without labels": sheet("pairs.csv", ["Text 1,Text 2", ...LABELLED.map((row) => row.replace(/,\w+$/, ""))]),
};
