// Say what stops the browser from loading the script at that address, or null if nothing does.
window.loadingFault = async (address) => {
  const answer = await fetch(address, { method: "HEAD", cache: "no-store" }).catch(() => null);
  if (!answer?.ok) return _("The site cannot be reached. Check your connection, and try again.");
  if (answer.headers.get("Content-Type")?.includes("javascript")) return null;
  return _("This web server does not send scripts as JavaScript. Serve the book with “python chapters/_tools/serve.py”.");
};
