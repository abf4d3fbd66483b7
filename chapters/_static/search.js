// The search page: the API entries of that name or the exercise of that number, and then the sections
// in the order of search-rank.js.
(() => {
  const language = document.documentElement.lang;
  const { terms, places, glossary } = searchTables[language];
  const input = document.querySelector(".book-search input");
  const [status, list, more] = ["status", "results", "more"].map((id) => document.getElementById(`search-${id}`));
  const PAGE_SIZE = 10;
  const [EXCERPT, LEAD] = [30, 8]; // Words in all, and before the first that was found.

  // "nplearn.Parzen.pdf" is called "pdf" or "npl.Parzen.pdf", and an exercise "3.2" or "exercise 3.2".
  // Most classes inherit their methods, so "Parzen.pdf" also finds the class and each entry for "pdf".
  function called(query) {
    const entries = Object.keys(places).filter((url) => places[url].summary);
    const number = query.match(/^\p{L}*\s*([\d.]+)$/u)?.[1];
    if (number) return entries.filter((url) => places[url].number === number);
    const named = (name) => entries.filter((url) => places[url].title.toLowerCase().endsWith(`.${name}`));
    const name = query.toLowerCase().replace(/^(npl|nplearn)\.|\(\)$/g, "");
    const [owner, method] = name.split(".");
    return named(name).length || !named(owner).length ? named(name) : [...named(`density.${method}`), ...named(owner)];
  }

  function result(url, marks, ...excerpt) {
    const address = new URL(url, location.href);
    for (const mark of new Set(marks)) address.searchParams.append("mark", mark);
    const { title, page, optional } = places[url];
    const label = optional ? [" ", element("span", { className: "mark-label" }, _("optional"))] : [];
    const link = element("a", { href: address }, title);
    return element("li", {}, link, ...label, element("small", {}, page), element("p", {}, ...excerpt));
  }

  function fromGlossary(url, { term, id, names, meaning }, query) {
    const entry = element("a", { href: `${glossary}#${id}` }, _("Glossary"));
    return result(url, [query, ...names], element("mark", {}, term), `: ${meaning} (`, entry, ")");
  }

  // The stretch of a section that has the most of the words, with those marked.
  function excerpt(lang, url, words) {
    const pieces = (searchTables[lang].places[url]?.text ?? "").split(" ");
    const found = pieces.map((piece) => Ranking.firstIn(piece, words));
    const stretches = [...found.keys()].filter((i) => found[i]).map((i) => Math.max(0, i - LEAD));
    const count = (from) => new Set(found.slice(from, from + EXCERPT).filter(Boolean)).size;
    const [from = 0] = stretches.sort((a, b) => count(b) - count(a));
    const shown = pieces.slice(from, from + EXCERPT).flatMap((piece, i) => [found[from + i] ? element("mark", {}, piece) : piece, " "]);
    return { count: count(from), quote: element("span", { lang }, from ? "… " : "", ...shown, from + EXCERPT < pieces.length ? "…" : "") };
  }

  // This edition's text is quoted if it has a word, then its glossary, and then the other edition's text.
  function fromText(url, words, query) {
    const own = excerpt(language, url, words);
    const term = terms.find(({ names, meaning, links }) => links.includes(url) && Ranking.firstIn(`${names} ${meaning}`, words));
    if (!own.count && term) return fromGlossary(url, term, query);
    const other = own.count ? null : Object.keys(searchTables).map((lang) => excerpt(lang, url, words)).find(({ count }) => count);
    return result(url, [query, ...words], (other ?? own).quote);
  }

  // Each result is a function that makes its item, since few of them are ever shown.
  function find(query) {
    const { words, unknown, hits } = Ranking.of(query);
    const taught = hits.map(({ url, term }) => [url, () => (term ? fromGlossary(url, term, query) : fromText(url, words, query))]);
    const entries = called(query).map((url) => [url, () => result(url, [query], places[url].summary)]);
    // "Parzen" is first a term, and only then a class.
    const asTerm = /[._]/.test(query) || !entries.length ? [] : taught.filter((_hit, i) => hits[i].term);
    const found = new Map();
    for (const [url, make] of [...asTerm, ...entries, ...taught]) if (!found.has(url)) found.set(url, make);
    return { results: [...found.values()], unknown };
  }

  function statusText(query, count, unknown) {
    if (!count) return _("No sections for “{query}”. Try fewer words, or look in the glossary.", { query });
    const found = count === 1 ? _("1 section for “{query}”.", { query }) : _("{count} sections for “{query}”.", { count, query });
    return unknown.length ? `${found} ${_("Not in the book: {words}.", { words: unknown.join(", ") })}` : found;
  }

  function search() {
    const query = input.value.trim();
    const { results, unknown } = find(query);
    function showMore() {
      const items = results.splice(0, PAGE_SIZE).map((make) => make());
      list.append(...items);
      more.hidden = !results.length;
      return items[0];
    }
    status.textContent = query && statusText(query, results.length, unknown);
    list.replaceChildren();
    showMore();
    more.onclick = () => showMore().firstChild.focus();
    history.replaceState(null, "", `?${new URLSearchParams({ q: query })}`);
  }

  let pause;
  input.addEventListener("input", () => {
    clearTimeout(pause);
    pause = setTimeout(search, 200);
  });
  input.form.addEventListener("submit", (event) => {
    event.preventDefault();
    clearTimeout(pause);
    search();
  });
  input.value = new URLSearchParams(location.search).get("q") ?? "";
  input.focus();
  search();
})();
