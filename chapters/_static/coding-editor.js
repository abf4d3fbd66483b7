// Make a text area fit for Python: numbered lines, indentation, and no trap for the keyboard.
window.codeEditor = (area, gutter) => {
  const INDENT = "    ";
  // Tab indents only once the reader works in the editor, so one who is passing through goes on.
  let editing = false;

  function layOut() {
    const lines = area.value.split("\n");
    gutter.textContent = lines.map((_, i) => i + 1).join("\n");
    area.rows = Math.max(lines.length + 1, 8);
  }

  // Unlike a change of the value, this can be undone.
  function replace(start, end, text) {
    area.focus();
    area.setSelectionRange(start, end);
    document.execCommand(text ? "insertText" : "delete", false, text);
  }

  const lineStart = () => area.value.slice(0, area.selectionStart).lastIndexOf("\n") + 1;

  function newLine() {
    const before = area.value.slice(lineStart(), area.selectionStart);
    const indent = before.match(/^\s*/)[0] + (/^[^#]*:\s*$/.test(before) ? INDENT : "");
    replace(area.selectionStart, area.selectionEnd, `\n${indent}`);
    area.scrollLeft = 0;
  }

  function shiftLines(outwards) {
    const { selectionStart: from, selectionEnd: to, value } = area;
    const start = lineStart();
    const end = `${value}\n`.indexOf("\n", Math.max(from, to - 1));
    const old = value.slice(start, end);
    const text = outwards ? old.replace(/^ {1,4}/gm, "") : old.replace(/^/gm, INDENT);
    if (text === old) return;
    replace(start, end, text);
    const last = Math.max(start, to + text.length - old.length);
    area.setSelectionRange(from === to ? last : start, last);
  }

  area.addEventListener("keydown", (event) => {
    if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey || event.key === "Shift") return;
    if (event.key !== "Tab") editing = event.key !== "Escape";
    if (event.key === "Enter") newLine();
    else if (event.key === "Tab" && editing) shiftLines(event.shiftKey);
    else return;
    event.preventDefault();
  });
  area.addEventListener("pointerdown", () => (editing = true));
  area.addEventListener("blur", () => (editing = false));
  area.addEventListener("input", layOut);
  layOut();

  function show(text) {
    if (area.value !== text) area.value = text;
    layOut();
  }

  return { show, replaceAll: (text) => replace(0, area.value.length, text) };
};
