// The "Write it yourself" box: its buttons, its report, and the code that the browser remembers.
(() => {
  // From disk a worker cannot start, so the note about the notebook stays.
  if (location.protocol === "file:") return;
  const form = document.querySelector("form.coding");
  const exercise = JSON.parse(form.dataset.exercise);
  const { run, stop, again, report } = form.elements;
  const [area, progress, printed] = ["textarea", "progress", "pre"].map((tag) => form.querySelector(tag));
  const stale = form.querySelector(".coding-stale");
  const PATIENCE = 5000; // Milliseconds. A right answer needs less than one second.
  let judged; // The code that the report is about.
  let slow;

  const key = `nplearn-code-${exercise.name}`;
  area.value = exercise.starter;
  const editor = codeEditor(area, form.querySelector(".coding-lines"));
  form.hidden = false;

  function restore() {
    editor.show(localStorage.getItem(key) || exercise.starter);
    compare();
  }

  try {
    restore();
    area.addEventListener("input", () => localStorage.setItem(key, area.value));
    // Follow the reader's other tabs, or the next key pressed here would overwrite their work.
    addEventListener("storage", (event) => event.key === key && event.newValue !== null && restore());
    addEventListener("pageshow", ({ persisted }) => persisted && restore());
  } catch {
    // The reader has turned storage off. The editor works without it.
  }

  // "Correct" goes as soon as the code changes. A fault stays to be read, and says that it is old.
  function compare() {
    const changed = area.value !== judged;
    if (changed && form.dataset.verdict === "right") say("changed", _("The code has changed since it ran. Press Run to check it."));
    const text = changed && form.dataset.verdict === "wrong" ? _("This report is about your earlier code. Press Run to check the new code.") : "";
    if (stale.textContent !== text) stale.textContent = text;
  }

  function say(verdict, text) {
    form.dataset.verdict = verdict;
    if (report.value !== text) report.value = text; // A screen reader says each change.
    progress.hidden = verdict !== "loading";
  }

  function clear() {
    say("", "");
    compare();
    printed.textContent = "";
    printed.parentElement.hidden = true;
  }

  function follow(news) {
    if ("loaded" in news) {
      say("loading", _("Loading Python and NumPy. The first time, this downloads up to 19 MB."));
      progress.value = news.loaded;
    } else if (news.started) {
      say("running", _("Running…"));
      slow = setTimeout(say, PATIENCE, "running", _("Still running. Your code may have an endless loop. Press Stop to end it."));
    } else {
      printed.append(news.printed, news.cut ? `\n${_("[The rest is not shown.]")}` : "");
      printed.parentElement.hidden = false;
    }
  }

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (!stop.disabled) return;
    clear();
    stop.disabled = false;
    run.ariaDisabled = "true"; // A disabled button would lose the keyboard's focus.
    judged = area.value;
    const { passed, text } = await Python.run(exercise, judged, follow);
    clearTimeout(slow);
    say(passed ? "right" : "wrong", text);
    compare();
    if (document.activeElement === stop) run.focus();
    stop.disabled = true;
    run.ariaDisabled = null;
  });
  stop.addEventListener("click", Python.stop);
  again.addEventListener("click", () => {
    if (area.value === exercise.starter || !confirm(_("Replace your code with the unfinished function?"))) return;
    editor.replaceAll(exercise.starter);
    if (stop.disabled) clear();
  });
  area.addEventListener("input", compare);
  area.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    form.requestSubmit();
  });
})();
