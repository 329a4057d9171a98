// Connects the two forms to the service and to the views.

import { getInfo, post } from "./api.js";
import { comparisonSummary, comparisonView, methodsView } from "./comparison.js";
import { byId, html } from "./dom.js";
import { evaluationsView, evaluationSummary, evaluationView } from "./evaluation.js";
import { EXAMPLES } from "./labels.js";
import { MethodMenu } from "./methods.js";
import { Panel } from "./panel.js";

function connectComparison(menu) {
  const panel = new Panel(byId("comparison"));
  const texts = () => ({ a: byId("a").value, b: byId("b").value });
  const compare = (pair = texts()) =>
    panel.run("Comparing…", async (signal) => {
      const answer = await post("align", { ...pair, ...menu.fields() }, signal);
      return { view: comparisonView(pair, answer), summary: comparisonSummary(answer) };
    });
  const compareAll = (pair = texts()) =>
    panel.run("Comparing with all methods…", async (signal) => {
      const outcomes = await menu.each((fields) => post("similarity", { ...pair, ...fields }, signal), signal);
      const view = methodsView(outcomes, ({ name }) => {
        menu.select(name);
        byId("compare-all").focus({ preventScroll: true }); // the button that had it is about to go
        compare(pair);
      });
      return { view, summary: "All methods have answered." };
    });

  onSubmit("compare", compare);
  byId("compare-all").addEventListener("click", () => compareAll());
  byId("compare").addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) compare();
  });
  for (const [name, [a, b]] of Object.entries(EXAMPLES)) {
    const click = () => {
      byId("a").value = a;
      byId("b").value = b;
      compare();
    };
    byId("examples").append(html("button", { type: "button", click }, name));
  }
}

function connectEvaluation(menu, limits) {
  const panel = new Panel(byId("evaluation"));
  const evaluate = () =>
    panel.run(`Evaluating with ${menu.selected.name}…`, async (signal) => {
      const file = await chosenFile(limits);
      const answer = await upload(file, menu.fields(), signal);
      return { view: evaluationView(file.name, answer), summary: `Evaluated ${evaluationSummary(answer)}.` };
    });
  const evaluateAll = () =>
    panel.run("Evaluating…", async (signal) => {
      const file = await chosenFile(limits);
      const outcomes = await menu.each((fields) => {
        panel.status.textContent = `Evaluating with ${fields.method}…`;
        return upload(file, fields, signal);
      }, signal);
      return { view: evaluationsView(file.name, outcomes), summary: "Evaluated with all methods." };
    });

  onSubmit("evaluate", evaluate);
  byId("evaluate-all").addEventListener("click", () => byId("evaluate").reportValidity() && evaluateAll());
  byId("file").addEventListener("change", () => byId("file").files.length && evaluate());
  onFileDrop((files) => {
    byId("file").files = files;
    byId("evaluate").scrollIntoView();
    evaluate();
  });
}

/** Checked here because a browser reports either fault of an upload as a lost connection. */
async function chosenFile({ max_body_bytes }) {
  const [file, ...others] = byId("file").files;
  if (!file || others.length) throw new Error("Choose one file to evaluate.");
  if (file.size > max_body_bytes) {
    throw new Error(`${file.name} is over this server's limit of ${max_body_bytes.toLocaleString("en")} bytes. ` +
      "Use the command samesense evaluate, or raise SAMESENSE_MAX_BODY_BYTES.");
  }
  const content = await file.arrayBuffer().catch(() => {
    throw new Error(`${file.name} is a folder, or has changed since you chose it. Choose the file again.`);
  });
  return new File([content], file.name);
}

function upload(file, fields, signal) {
  const body = new FormData();
  body.set("file", file);
  for (const [name, value] of [...new FormData(byId("evaluate")), ...Object.entries(fields)]) {
    if (value) body.set(name, value);
  }
  return post("evaluate/file", body, signal).catch((error) => {
    // The message names the option that would mend the file's reading.
    if (error.cause === "validation") byId("file-options").open = true;
    throw error;
  });
}

function onSubmit(formId, action) {
  byId(formId).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

/** Anywhere on the page, since a file that misses the box would replace the page and its texts. */
function onFileDrop(action) {
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dragging", type === "dragover");
      if (type === "drop") action(event.dataTransfer.files);
    });
  }
}

try {
  const info = await getInfo();
  const menu = new MethodMenu(info);
  byId("version").textContent = info.version;
  byId("access").hidden = !info.key_required;
  connectComparison(menu);
  connectEvaluation(menu, info.limits);
  for (const control of document.querySelectorAll("button, input")) control.disabled = false;
} catch (error) {
  byId("start-error").textContent = `${error.message} Reload the page when the server is ready.`;
}
