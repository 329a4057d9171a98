// A checked sheet's marks with a person's corrections, and the cells and labels that follow.

const share = (part, whole) => Number((part / whole).toFixed(4));
const countOf = (items, test) => items.filter(test).length;

/** One answer: a row of the route's `rows`. `number` is its question's, in a quiz. */
class Answer {
  correction = null; // {passed, covered}, once a person has marked it

  constructor(row, number) {
    Object.assign(this, row, { number });
    this.points = row.result?.points ?? [];
  }

  get passed() {
    return (this.correction ?? this.result)?.passed ?? null;
  }

  get state() {
    return this.error ? "error" : this.passed ? "passed" : "failed";
  }

  get isNotSure() {
    return !this.correction && this.result?.sure === false;
  }

  /** For each key point. An answer that passes has them all. */
  get covered() {
    return this.points.map(({ covered }, at) => this.passed || (this.correction?.covered[at] ?? covered));
  }

  /** False where a person has only confirmed the result. */
  get isChanged() {
    return this.passed !== this.result.passed || this.covered.some((covered, at) => covered !== this.points[at].covered);
  }

  get reason() {
    if (!this.isChanged) return this.result.reason;
    const points = this.points.length ? `, with ${countOf(this.covered, Boolean)} of ${this.points.length} points` : "";
    return `Marked as ${this.passed ? "passed" : "failed"} by a person${points}.`;
  }

  mark(passed) {
    this.correction = { passed, covered: this.correction?.covered ?? this.points.map(({ covered }) => covered) };
  }

  /** With every point it passes, unless it is known to have failed for something else. */
  cover(at, isCovered) {
    const covered = this.covered.with(at, isCovered);
    const { passed, claims } = this.result;
    const hasOtherFault = !passed && (this.points.every((point) => point.covered) || claims.some((claim) => !claim.supported));
    this.correction = { passed: covered.every(Boolean) && !hasOtherFault, covered };
  }

  /** The download's cells that the correction changes. JSON Lines has lists where a sheet has texts. */
  cells(hasLists) {
    if (!this.isChanged) return { sure: true };
    const list = (texts) => (hasLists ? texts : texts.join("; "));
    const missing = this.points.filter((_, at) => !this.covered[at]).map(({ text }) => text);
    return {
      passed: this.passed,
      sure: true,
      probability: null,
      reason: this.reason,
      unchecked: list([]),
      ...(this.points.length && { mark: share(this.points.length - missing.length, this.points.length), missing_points: list(missing) }),
      ...(this.passed && { unsupported: list([]), claims: list([]) }),
    };
  }

  /** A label says whether the answer gives a reference, and a key point is a reference of its own. */
  labels() {
    const { question, references, answer } = this.texts;
    const label = (texts, correct) => ({ question, references: texts, answer, correct });
    // A failure for a missing point or for its sources says nothing of the model answer.
    const isOfReferences = this.passed || (this.covered.every(Boolean) && this.result.claims.length === 0);
    return answer.trim() === "" ? [] : [
      ...(references.length && isOfReferences ? [label(references, this.passed)] : []),
      ...this.points.map(({ text }, at) => label([text], this.covered[at])),
    ];
  }
}

/** One row of the sheet, which in a quiz has several answers. */
class Pupil {
  constructor(answers) {
    const [{ line, index, name }] = answers;
    Object.assign(this, { answers, line, index, name });
  }

  /** What the mark counts, as {name, isRight}: a quiz's questions, or else the key points. */
  get parts() {
    const [first] = this.answers;
    if (first.number) return this.answers.map(({ number, passed }) => ({ name: `Question ${number}`, isRight: passed }));
    return first.covered.map((isRight, at) => ({ name: first.points[at].text, isRight }));
  }

  /** {right, outOf}, or null if there is nothing to count or an answer could not be checked. */
  get mark() {
    const { parts } = this;
    const isOpen = parts.length === 0 || parts.some(({ isRight }) => isRight === null);
    return isOpen ? null : { right: countOf(parts, ({ isRight }) => isRight), outOf: parts.length };
  }

  cells(hasLists) {
    const corrected = this.answers.filter(({ correction }) => correction);
    if (!corrected[0].number) return corrected[0].cells(hasLists);
    const own = corrected.flatMap((answer) =>
      Object.entries(answer.cells(hasLists)).map(([name, value]) => [`${name}_${answer.number}`, value]));
    return {
      ...Object.fromEntries(own),
      questions_passed: countOf(this.answers, ({ passed }) => passed),
      mark: this.mark && share(this.mark.right, this.mark.outOf),
      sure: !this.answers.some(({ isNotSure, error }) => isNotSure || error),
    };
  }
}

/** What `/check/file` answered. Its counts include the rows that it did not list. */
export class Marking {
  #response;

  constructor(response) {
    this.#response = response;
    const { rows, questions } = response;
    const width = questions.length || 1;
    this.isQuiz = questions.length > 0;
    this.rowCount = response.count / width;
    this.answers = rows.map((row, at) => new Answer(row, questions[at % width]));
    const pupils = Array.from({ length: rows.length / width }, (_, at) => new Pupil(this.answers.slice(at * width, (at + 1) * width)));
    // Sorted once, so that no row moves away while it is being corrected.
    // An answer that surely fails may still have a key point, and so a mark, that is not sure.
    const doubt = ({ answers }) =>
      answers.some(({ isNotSure }) => isNotSure) ? 2 : answers.some(({ points }) => points.some(({ sure }) => !sure)) ? 1 : 0;
    this.pupils = pupils.sort((one, other) => doubt(other) - doubt(one));
  }

  get corrected() {
    return this.answers.filter(({ correction }) => correction);
  }

  /** How many answers are "passed", "failed" or "error". */
  total(state) {
    const gain = countOf(this.corrected, (each) => each.state === state) - countOf(this.corrected, (each) => each.outcome === state);
    return (this.#response.outcomes[state] ?? 0) + gain;
  }

  get notSureCount() {
    return this.#response.not_sure_count - countOf(this.corrected, ({ result }) => !result.sure);
  }

  /** As `/corrections` takes them. */
  changes() {
    const { added_columns: columns, files: [sheet] } = this.#response;
    const cells = (pupil) => Object.entries(pupil.cells(sheet.name.endsWith(".jsonl"))).filter(([name]) => columns.includes(name));
    const pupils = this.pupils.filter(({ answers }) => answers.some(({ correction }) => correction));
    return Object.fromEntries(pupils.map((pupil) => [pupil.index, Object.fromEntries(cells(pupil))]));
  }

  /** As `fit --task answer` reads them. */
  labels() {
    return this.corrected.flatMap((answer) => answer.labels());
  }
}
