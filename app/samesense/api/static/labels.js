// The page's words and signs for the API's names.

import NAMES from "./names.js"; // the server makes it from data/names.toml

export const { controls: CONTROLS, kinds: KINDS, methods: METHODS, tasks: TASKS } = NAMES;

export const SCALE = [
  "Different topics",
  "Same topic",
  "Some shared details",
  "Important information differs",
  "Minor details differ",
  "Equivalent",
];

// `steps` are the lowest and the highest step of the scale whose words agree with the verdict.
export const VERDICTS = {
  equivalent: { sign: "=", name: NAMES.verdicts.equivalent, steps: [5, 5], meaning: "Either text can stand in for the other." },
  a_says_more: { sign: "⊃", name: NAMES.verdicts.a_says_more, steps: [2, 4], meaning: "A has all of B, and a detail or condition besides." },
  b_says_more: { sign: "⊂", name: NAMES.verdicts.b_says_more, steps: [2, 4], meaning: "B has all of A, and a detail or condition besides." },
  conflict: { sign: "≠", name: NAMES.verdicts.conflict, steps: [2, 3], meaning: "The same statement, with a decisive part changed." },
  related: { sign: "~", name: NAMES.verdicts.related, steps: [1, 3], meaning: "The same topic, but another statement." },
  unrelated: { sign: "∅", name: NAMES.verdicts.unrelated, steps: [0, 0], meaning: "The texts are on different topics." },
};

export const OUTCOMES = {
  ...VERDICTS,
  scored: { sign: "•", name: "Scored" },
  failed: { sign: "✗", name: "Failed" },
  passed: { sign: "✓", name: "Passed" },
  error: { sign: "!", name: "Not readable" },
};

// `differs`, `paired` and `reworded` are the page's own: see `agreeing` in alignment.js.
export const RELATIONS = {
  differs: { sign: "≠", name: "differs" },
  opposite: { sign: "≠", name: "opposite" },
  equivalent: { sign: "=", name: "equivalent" },
  reworded: { sign: "≅", name: "harmless rewording" },
  a_more_specific: { sign: "A+", name: "A is more specific" },
  b_more_specific: { sign: "B+", name: "B is more specific" },
  paired: { sign: "↔", name: "paired" },
  similar: { sign: "≈", name: "similar" },
  related: { sign: "~", name: "related" },
  unmatched: { sign: "∅", name: "unmatched" },
};

// What is known of a sentence of an answer.
export const CLAIMS = {
  supported: { sign: "✓", name: "Supported" },
  unsupported: { sign: "✗", name: "Not supported" },
  unsure: { sign: "?", name: "Not sure" },
  unchecked: { sign: "∅", name: "Not checked" },
};

export const METHOD_SUMMARIES = {
  "hybrid": "A model trained on people's judgements. It gives a score, a verdict and what differs.",
  "hybrid-nli": "The standard method, reading each pair in both orders: slower, and a little surer.",
  "chunk-rule": "Matches phrases through a dictionary. A score only.",
  "chunk-corpus": "Matches phrases, and weighs the matches as it learned from examples. A score only.",
  "bipartite-words": "Finds the best one-to-one pairing of the words. A score only.",
  "bipartite-entities": "Pairs words, with each name, amount and date kept whole. A score only.",
  "bipartite-context": "Pairs words, and also weighs their neighbours. A score only.",
  "greedy": "Gives each word its best match, and weighs the word order. A score only.",
  "overlap": "Only counts the words that both texts have. A score only.",
};

export const WORD_MEASURES = { vectors: "Their use in texts", wordnet: "A dictionary (WordNet)", combined: "Both" };

export const ENCODINGS = {
  "": "Recognise it",
  "utf-8": "Unicode (UTF-8)",
  "utf-16": "Unicode (UTF-16)",
  "windows-1252": "Western (Windows)",
  "mac_roman": "Western (Mac)",
  "windows-1250": "Central European (Windows)",
  "windows-1251": "Cyrillic (Windows)",
  "windows-1254": "Turkish (Windows)",
  "cp932": "Japanese (Shift JIS)",
  "gb18030": "Chinese (GB 18030)",
};

// A term that ends in _a, _b or a digit gets that ending after these words.
export const TERMS = {
  base: "Starting value",
  judge_score: "How close the model finds them",
  judge_equivalent: "The model's belief that they mean the same",
  judge_conflict: "The model's belief that they conflict",
  cosine: "Closeness of the topics",
  shared_letter_runs: "Shared spelling",
  identical: "The texts are identical",
  matched_sentences: "Sentences that both texts have",
  other_sentences: "Sentences that only one text has",
  floor: "Lowest score allowed",
  cap: "Highest score allowed",
  same_string: "The same characters",
  predicate_sum: "Points for the verbs",
  predicate_comparisons: "Verbs compared",
  argument_sum: "Points for the other phrases",
  argument_comparisons: "Other phrases compared",
  combined: "Both together",
  chunks: "Phrases in",
  vp_sum: "Points for verb phrases",
  np_sum: "Points for noun phrases",
  pp_sum: "Points for phrases with a preposition",
  vp_chunks: "Verb phrases in",
  np_chunks: "Noun phrases in",
  pp_chunks: "Phrases with a preposition in",
  probability: "Chance of a score of",
  matching_sum: "Likeness of the paired words, added up",
  tokens: "Words counted in",
  shared_tokens: "Words that both have",
  semantic: "Likeness of the words",
  word_order: "Likeness of their order",
};
