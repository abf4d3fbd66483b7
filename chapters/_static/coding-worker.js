// Pyodide, in a thread of its own. It gets the messages of coding-python.js, and answers them.
const MOST_PRINTED = 5000; // Characters in one run. An endless loop must not flood the page.
// Stands in for nplearn/book/language.py.
const LANGUAGE = `
import string, sys, types
__package__, messages = "book", {}
Message = type("Message", (string.Template,), {"delimiter": "@"})
sys.modules["book.language"] = types.SimpleNamespace(
    _=lambda message, /, **places: Message(messages[message]).substitute(places)
)`;
const JUDGE = `
import json, sys
sys.stdout.reconfigure(line_buffering=True)  # What was printed before Stop is seen.
def run(source, name, cases, translations, tell):
    messages.update(json.loads(translations))
    report = judge_source(source, name, json.loads(cases), tell)
    sys.stdout.flush()
    return json.dumps(report._asdict())
run`;
let run;
let room;

// Pyodide reports no progress, and waits for ever if its WebAssembly does not arrive.
function watchDownloads(total) {
  const plainFetch = self.fetch;
  let received = 0;
  const write = (chunk) => postMessage({ loaded: (received += chunk.length) / total });
  self.fetch = (...request) => {
    const answer = plainFetch(...request);
    answer
      .then((response) => {
        if (!response.ok) throw new Error(`${response.url} gave status ${response.status}`);
        return response.clone().body.pipeTo(new WritableStream({ write }));
      })
      .catch((error) => postMessage({ failure: error.message }));
    return answer;
  };
}

function printer() {
  const decoder = new TextDecoder();
  return {
    write(bytes) {
      if (room > 0) {
        const text = decoder.decode(bytes, { stream: true }).slice(0, room);
        room -= text.length;
        postMessage({ printed: text, cut: room <= 0 });
      }
      return bytes.length;
    },
  };
}

async function load({ folder, numpy, bytes }, runner) {
  watchDownloads(bytes);
  const { loadPyodide } = await import(`${folder}pyodide.mjs`);
  const pyodide = await loadPyodide({ indexURL: folder, packages: [folder + numpy] });
  pyodide.setStdin({ stdin: () => null });
  pyodide.setStdout(printer());
  pyodide.setStderr(printer());
  pyodide.runPython(LANGUAGE);
  pyodide.runPython(runner, { filename: "case_runner.py" });
  return pyodide.runPython(JUDGE);
}

self.onmessage = async ({ data: { runtime, exercise, source } }) => {
  try {
    run ??= await load(runtime, exercise.runner);
    room = MOST_PRINTED;
    postMessage({ started: true });
    const tell = (soFar) => postMessage({ soFar });
    postMessage({ report: JSON.parse(run(source, exercise.name, exercise.cases, JSON.stringify(exercise.messages), tell)) });
  } catch (error) {
    postMessage({ failure: error.message });
  }
};
