// The search page: the sections that the glossary names for a term, the API entries of that name
// or the exercise of that number, and then what Pagefind finds in the text. The core comes first.
(() => {
  const { terms, places, glossary } = window.searchTable;
  const urls = Object.keys(places); // Pagefind's page n.html is the section urls[n].
  const input = document.querySelector(".book-search input");
  const [status, list, more] = ["status", "results", "more"].map((id) => document.getElementById(`search-${id}`));
  const PAGEFIND = new URL("pagefind/pagefind.js", location.href);
  const PAGE_SIZE = 10;
  const PARTICLES = /(?<=[가-힣])들?(?:에서|에게|으로|부터|까지|보다|처럼|이란|이라|이나|이다|[은는이가을를의에로와과도만란들])[은는의도]?$/;
  let pagefind;
  let failures = 0;

  // Case, spacing, hyphens and plurals do not tell two terms apart.
  const key = (text) => text.normalize("NFKC").toLowerCase().replace(/['’]?s\b|[^\p{L}\p{N}]/gu, "");
  const names = new Set(terms.flatMap((term) => term.names.flatMap((name) => [name, ...name.split(" ")]).map(key)));

  // Korean attaches a particle to a noun: 표준편차를. But 밀도 and 차이 only end as if they had one.
  function bare(word) {
    const stem = word.replace(PARTICLES, "");
    const starts = [...word].map((_letter, cut) => word.slice(0, word.length - cut));
    const known = starts.find((start) => start.length >= stem.length && names.has(key(start)));
    return known ?? (stem.length > 1 ? stem : word);
  }

  // The entries with that name, and those with a name that starts with those words or, in Korean, holds them.
  function termsFor(query) {
    const wanted = key(query);
    const starts = (name) => [...name.matchAll(/[ -]/g)].some(({ index }) => key(name.slice(0, index)) === wanted);
    const holds = (name) => /^[가-힣]{2,}$/.test(wanted) && key(name).includes(wanted);
    const named = (test) => terms.filter((term) => wanted && term.names.some(test));
    const exact = named((name) => key(name) === wanted);
    return { exact, near: exact.length ? [] : [...named(starts), ...named(holds)] };
  }

  // Korean may write a term with or without spaces. The book has 정규 분포, and many type 정규분포.
  function asInTheBook(query, entries) {
    const same = entries.flatMap((term) => term.names).find((name) => key(name) === key(query));
    return /^[가-힣 ]+$/.test(query) && same ? same : query;
  }

  // "nplearn.Parzen.pdf" is called "pdf" or "npl.Parzen.pdf", and an exercise "3.2" or "exercise 3.2".
  function isCalled({ title, number }, query) {
    if (number) return query.match(/^\p{L}*\s*([\d.]+)$/u)?.[1] === number;
    return title.toLowerCase().endsWith(`.${query.toLowerCase().replace(/^(npl|nplearn)\./, "")}`);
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

  function fromText(url, excerpt, query) {
    const { body } = new DOMParser().parseFromString(`… ${excerpt} …`, "text/html");
    const found = [...body.querySelectorAll("mark")].map((mark) => mark.textContent);
    const term = terms.find(({ names, links }) => links.includes(url) && names.some((name) => key(name).includes(key(query))));
    return term && !found.length ? fromGlossary(url, term, query) : result(url, [query, ...found], ...body.childNodes);
  }

  // Pagefind cuts an unknown word until something matches, down to "z" for "zzzzq". An ending may differ, but no more.
  function hasEveryWord({ content, meta }, query) {
    const text = `${content} ${meta.title} ${meta.terms}`.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
    const words = query.match(/[\p{L}\p{N}]+/gu) ?? [];
    const stem = (word) => word.slice(0, Math.max(3, Math.ceil(word.length / 2))).normalize("NFKD").replace(/\p{M}/gu, "");
    return words.every((word) => text.includes(stem(word.toLowerCase())));
  }

  // The best sections by their text, and whether there are more. Only those on show are fetched.
  async function searchText(query, shown) {
    if (location.protocol === "file:") {
      return { fault: _("To search the whole text, open the book from a web server: run “make serve”.") };
    }
    let failed = false;
    try {
      pagefind ??= import(`${PAGEFIND}?${failures}`); // A new address, since a failure is remembered.
      const { search } = await pagefind;
      const parts = await Promise.all(["core", "other"].map((part) => search(query, { filters: { part } })));
      const all = parts.flatMap(({ results }) => results);
      const hits = (await Promise.all(all.slice(0, shown).map((hit) => hit.data()))).filter((hit) => hasEveryWord(hit, query));
      if (hits.length) return { hits, hasMore: all.length > shown };
    } catch {
      failed = true;
    }
    // Pagefind also finds nothing when a part of its index does not arrive.
    const fault = (await loadingFault(PAGEFIND)) ?? (failed ? _("The search did not load. Try again.") : null);
    if (fault) [pagefind, failures] = [null, failures + 1];
    return { fault };
  }

  async function find(typed, shown) {
    const { exact, near } = termsFor(typed);
    const query = asInTheBook(typed, exact);
    const { hits = [], hasMore, fault } = await searchText(query, shown);
    const taught = (entries) => entries.flatMap((term) => term.links.map((url) => [url, fromGlossary(url, term, query)]));
    const called = Object.entries(places)
      .filter(([, place]) => place.summary && isCalled(place, query))
      .map(([url, { summary }]) => [url, result(url, [query], element("mark", {}, query), `: ${summary}`)]);
    const quoted = hits.map(({ url: page, excerpt }) => {
      const url = urls[page.match(/(\d+)\.html$/)[1]];
      return [url, fromText(url, excerpt, query)];
    });
    const [core, other] = [true, false].map((wanted) => (results) => results.filter(([url]) => places[url].core === wanted));
    const [named, nearly] = [taught(exact), taught(near)];
    const found = new Map();
    for (const [url, item] of [core(named), other(named), core(nearly), called, core(quoted), other(nearly), other(quoted)].flat()) {
      if (!found.has(url)) found.set(url, item);
    }
    return { items: [...found.values()], hasMore, fault };
  }

  function statusText({ items: { length: count }, hasMore, fault }, query) {
    if (fault) return `${_("Only the glossary’s terms were searched for “{query}”.", { query })} ${fault}`;
    if (!count) return _("No sections for “{query}”. Try fewer words, or look in the glossary.", { query });
    if (count === 1) return _("1 section for “{query}”.", { query });
    return hasMore ? _("The best {count} sections for “{query}”.", { count, query }) : _("{count} sections for “{query}”.", { count, query });
  }

  async function search(shown = PAGE_SIZE) {
    const query = input.value.trim();
    const found = query ? await find(query.normalize().split(/\s+/).map(bare).join(" "), shown) : { items: [] };
    if (query !== input.value.trim()) return; // The reader has typed on.
    list.replaceChildren(...found.items);
    status.textContent = query && statusText(found, query);
    more.hidden = !found.hasMore;
    more.onclick = () => search(shown + PAGE_SIZE).then(() => list.children[found.items.length]?.firstChild.focus());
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
