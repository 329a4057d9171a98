// A person's decisions on a result of /duplicates/file, and the groups, cells and labels that follow from them.

export class DuplicateReview {
  verdicts = new Map(); // a possible duplicate -> whether it is one
  takenOut = new Set(); // of the groups that were found
  #chosen = []; // the rows that were chosen to be kept, the latest first
  #rows = new Map();
  #groupOf; // a row -> {number, keep, size}
  #found; // each row's cells as the server wrote them

  /** In `groups` and `possible`, a row is one object wherever it appears. */
  constructor(answer, hasOtherList) {
    this.hasOtherList = hasOtherList;
    const row = (each, isOther = false) => {
      const key = `${isOther} ${each.index}`;
      if (!this.#rows.has(key)) this.#rows.set(key, { index: each.index, line: each.line, text: each.text, texts: each.texts, cells: each.cells, isOther });
      return this.#rows.get(key);
    };
    const linked = (each, of) => Object.assign(row(each), { of, probability: each.probability });
    this.groups = answer.groups.map(({ group, keep, duplicates }) => {
      const first = row(keep, hasOtherList);
      return { number: group, rows: [first, ...duplicates.map((each) => linked(each, first))] };
    });
    this.possible = answer.possible.map((each) => Object.assign(linked(each, row(each.of, hasOtherList)), { isPossible: true }));
    this.#regroup();
    this.#found = this.#cells();
  }

  /** The same verdict again takes it back. */
  decide(row, isDuplicate) {
    if (this.verdicts.get(row) === isDuplicate) this.verdicts.delete(row);
    else this.verdicts.set(row, isDuplicate);
    this.#regroup();
  }

  takeOutOrPutBack(row) {
    if (!this.takenOut.delete(row)) this.takenOut.add(row);
    this.#regroup();
  }

  keep(row) {
    this.#chosen = [row, ...this.#chosen.filter((each) => each !== row)];
    this.#regroup();
  }

  /** {number, keep, size}, or undefined for a row that stands alone. */
  groupOf(row) {
    return this.#groupOf.get(row);
  }

  get counts() {
    const groups = [...new Set(this.#groupOf.values())];
    return {
      duplicates: groups.reduce((sum, { size }) => sum + size - 1, 0),
      groups: groups.length,
      undecided: this.possible.length - this.verdicts.size,
    };
  }

  /** What /corrections takes: the cells that differ from the server's, by the row's index. */
  changes() {
    const changed = [...this.#cells()].map(([row, cells]) =>
      [row.index, Object.entries(cells).filter(([name, value]) => value !== this.#found.get(row)[name])]);
    return Object.fromEntries(changed.filter(([, cells]) => cells.length).map(([index, cells]) => [index, Object.fromEntries(cells)]));
  }

  /** What `fit` reads. Identical texts teach it nothing, whatever else told their rows apart. */
  labels() {
    const parted = this.groups.flatMap(({ rows: [first, ...others] }) => others.filter((row) => this.takenOut.has(row) || this.takenOut.has(first)));
    const judged = [...this.verdicts, ...parted.map((row) => [row, false])];
    return judged.flatMap(([row, same]) => {
      const differing = row.texts.map((text, at) => [row.of.texts[at], text]).filter(([a, b]) => a && b && a !== b);
      // A yes holds for each column. A no does not say which column is to blame, if several differ.
      const pairs = same || differing.length < 2 ? differing : [[row.of.text, row.text]];
      return pairs.map(([a, b]) => ({ a, b, same }));
    });
  }

  /** Accepting a possible duplicate merges the groups of its two rows. */
  #regroup() {
    const sets = new Map([...this.#rows.values()].map((row) => [row, { rows: [row], number: Infinity }]));
    const merge = (one, other) => {
      const [small, large] = [sets.get(one), sets.get(other)].sort((x, y) => x.rows.length - y.rows.length);
      if (small === large) return;
      large.number = Math.min(large.number, small.number);
      for (const row of small.rows) sets.set(row, large);
      large.rows = large.rows.concat(small.rows);
    };
    for (const { number, rows } of this.groups) {
      const members = rows.filter((row) => !this.takenOut.has(row));
      if (members.length < 2) continue;
      const set = { rows: members, number };
      for (const row of members) sets.set(row, set);
    }
    for (const [row, isDuplicate] of this.verdicts) if (isDuplicate) merge(row, row.of);

    let lastNumber = this.groups.length;
    this.#groupOf = new Map();
    for (const set of new Set(sets.values())) {
      if (set.rows.length < 2) continue;
      const first = set.rows.reduce((best, row) => (row.index < best.index ? row : best));
      const keep = set.rows.find((row) => row.isOther) ?? this.#chosen.find((row) => sets.get(row) === set) ?? first;
      const group = { number: set.number === Infinity ? ++lastNumber : set.number, keep, size: set.rows.length };
      for (const row of set.rows) this.#groupOf.set(row, group);
    }
  }

  #cells() {
    const own = [...this.#rows.values()].filter((row) => !row.isOther);
    return new Map(own.map((row) => {
      const { number = null, keep = row } = this.groupOf(row) ?? {};
      const isUndecided = row.isPossible && !this.verdicts.has(row);
      return [row, {
        group: number,
        keep: keep === row,
        probability: isUndecided || keep === row.of ? row.probability : null, // it was judged against no other row
        possible_duplicate_of: isUndecided ? row.of.text : null,
        ...(this.hasOtherList && { duplicate_of: keep === row ? null : keep.text }),
      }];
    }));
  }
}
