// Each message that a reader sees is one whole sentence with named places, so that it can be translated.
//
//   _("Found {count} sections.", { count })
//
// Another edition puts its sentences in `window.translations`. What is not there stays English.
window._ = (message, places = {}) =>
  (window.translations?.[message] ?? message).replace(/\{(\w+)\}/g, (place, name) => places[name] ?? place);
