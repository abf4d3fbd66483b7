// Run a reader's code in a worker, which starts at the first run and can always be stopped.
//
//   await Python.run(exercise, source, listener)   { passed, text }
//   Python.stop()                                  ends that run at once
//
// Meanwhile the listener gets { loaded: share }, { started: true } and { printed: text, cut }.
window.Python = (() => {
  const WORKER = new URL("coding-worker.js", document.currentScript.src);
  const runtime = JSON.parse(document.querySelector("script#runtime").text);
  runtime.folder = new URL(runtime.folder, location).href;
  let worker;
  let finish;
  let soFar = ""; // What is known of a run that has not ended.

  // Say what stops the browser from loading the script at that address, or null if nothing does.
  async function loadingFault(address) {
    const answer = await fetch(address, { method: "HEAD", cache: "no-store" }).catch(() => null);
    if (!answer?.ok) return _("The site cannot be reached. Check your connection, and try again.");
    if (answer.headers.get("Content-Type")?.includes("javascript")) return null;
    return _("This web server does not send scripts as JavaScript. Serve the book with “python chapters/_tools/serve.py”.");
  }

  function abandon(text) {
    worker?.terminate();
    worker = undefined;
    finish?.({ passed: false, text: `${text}\n\n${soFar}`.trim() });
  }

  function run(exercise, source, listener = () => {}) {
    let started = false;
    soFar = "";
    async function fail(reason) {
      if (started) return abandon(_("Python crashed ({reason}). Endless recursion or a huge array can do that. Press Run to try again.", { reason }));
      const failed = worker;
      failed.terminate();
      const fault = await loadingFault(WORKER);
      if (worker !== failed) return; // The reader has pressed Stop.
      abandon(
        fault
          ? `${_("Python did not load.")} ${fault}`
          : _("Python did not load ({reason}). Press Run again, or do this exercise in the chapter’s notebook, from the download menu.", { reason }),
      );
    }
    if (!worker) listener({ loaded: 0 });
    worker ??= new Worker(WORKER, { type: "module" });
    worker.onerror = (error) => fail(error.message ?? _("its worker did not start"));
    worker.onmessage = ({ data }) => {
      started ||= data.started;
      if ("failure" in data) fail(data.failure);
      else if (data.soFar) soFar = data.soFar;
      else if (data.report) finish(data.report);
      else if (!(started && "loaded" in data)) listener(data);
    };
    worker.postMessage({ runtime, exercise, source });
    return new Promise((resolve) => (finish = resolve));
  }

  return { run, stop: () => abandon(_("Stopped. If your code was running for long, look for an endless loop.")) };
})();
