// The exercises' answer boxes.
for (const form of document.querySelectorAll("form.answer")) {
  const input = form.querySelector("input");
  const show = ({ verdict, message }) => {
    form.dataset.verdict = verdict;
    form.querySelector("output").value = message;
  };
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const judged = TypedNumber.judge(input.value, JSON.parse(form.dataset.key));
    show(judged);
    // The hint stays in view while the reader corrects the number.
    form.classList.toggle("hinted", judged.verdict === "wrong");
  });
  input.addEventListener("input", () => show({ verdict: "", message: "" }));
}
