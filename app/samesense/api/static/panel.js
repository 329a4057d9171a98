// The place where one form's progress, error and result appear.

export class Panel {
  #running = new AbortController();

  constructor(element) {
    this.element = element;
    [this.status, this.error, this.output] = element.children;
  }

  /** `work(signal)` gives {view, summary}. A new run cancels the last, so no stale answer shows. */
  async run(progress, work) {
    this.#running.abort();
    const { signal } = (this.#running = new AbortController());
    this.#show({ busy: true, status: progress });
    try {
      const { view, summary } = await work(signal);
      if (signal.aborted) return;
      this.output.replaceChildren(view);
      this.#show({ status: summary });
    } catch (error) {
      if (signal.aborted) return;
      this.output.replaceChildren();
      this.#show({ error: error.message });
    }
    this.#reveal();
  }

  #show({ busy = false, status = "", error = "" }) {
    this.element.classList.toggle("busy", busy);
    this.output.setAttribute("aria-busy", busy);
    this.status.textContent = status;
    this.error.textContent = error;
  }

  /** On a phone the result starts below the screen, and nothing would seem to have happened. */
  #reveal() {
    const isBelow = this.element.getBoundingClientRect().top > innerHeight * 0.8;
    if (isBelow && document.activeElement.id !== "key") this.element.scrollIntoView();
  }
}
