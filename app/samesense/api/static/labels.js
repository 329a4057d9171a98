// The page's words and signs for the API's names.

export const SCALE = [
  "Different topics",
  "Same topic",
  "Some shared details",
  "Important information differs",
  "Minor details differ",
  "Equivalent",
];

export const VERDICTS = {
  equivalent: { sign: "=", name: "Equivalent", meaning: "Either text can stand in for the other." },
  a_says_more: { sign: "⊃", name: "A says more", meaning: "A has all of B, and a detail or condition besides." },
  b_says_more: { sign: "⊂", name: "B says more", meaning: "B has all of A, and a detail or condition besides." },
  conflict: { sign: "≠", name: "Conflict", meaning: "The same statement, with a decisive part changed." },
  related: { sign: "~", name: "Related", meaning: "The same topic, but another statement." },
  unrelated: { sign: "∅", name: "Unrelated", meaning: "The texts are on different topics." },
};

export const RELATIONS = {
  equivalent: { sign: "=", name: "equivalent" },
  opposite: { sign: "≠", name: "opposite" },
  a_more_specific: { sign: "A+", name: "A is more specific" },
  b_more_specific: { sign: "B+", name: "B is more specific" },
  similar: { sign: "≈", name: "similar" },
  related: { sign: "~", name: "related" },
  unmatched: { sign: "∅", name: "unmatched" },
};

export const EXAMPLES = {
  "Changed number": [
    "The shop refunds card payments within 5 days.",
    "Card payments are refunded by the shop within 15 days.",
  ],
  "Paraphrase": ["The repair cost $4,500.", "The repair cost 4.5 thousand dollars."],
  "Swapped roles": ["The landlord sued the builder.", "The builder sued the landlord."],
  "Negation": ["The parcel was insured.", "The parcel wasn’t insured."],
  "Dropped condition": [
    "Guests may use the pool only when a lifeguard is present.",
    "Guests may use the pool.",
  ],
};
