// Joins textual-serve's terminal to the scan, the browser's own keys, and what serving.py says.

const notice = document.getElementById("notice");
const again = notice.querySelector("button");
const LOST = "The connection to proofer is lost. Every decision is saved. " +
  "If proofer serve was started again, open the new address that it printed.";

const socketAddress = new URL("ws", location.href.replace(/^http/, "ws"));
const { dataset } = document.getElementById("terminal");
dataset.sessionWebsocketUrl = socketAddress;
dataset.fontSize = new URLSearchParams(location.search).get("fontsize") ?? dataset.fontSize;
again.onclick = () => location.reload();

function end({ words, cause = "", again: canReturn = true }) {
  if (notice.classList.contains("ended")) return;
  notice.classList.add("ended");
  notice.querySelector("p").textContent = words;
  notice.querySelector("pre").textContent = cause;
  again.hidden = !canReturn;
  again.focus();
}

// Called with textual-serve's session, just before it connects.
function opened(session) {
  const terminal = (window.terminal = session.terminal);
  terminal.options.rescaleOverlappingGlyphs = true; // a sign from another font may be too wide
  terminal.attachCustomKeyEventHandler((event) => {
    const chord = event.ctrlKey || event.metaKey;
    return !(chord && ["KeyV", "KeyR", "Equal", "Minus", "Digit0"].includes(event.code));
  });
  const focus = () => notice.classList.contains("ended") || terminal.focus();
  for (const event of ["click", "focus"]) addEventListener(event, focus);
  focus();

  let picked = false;
  queueMicrotask(() => {
    session.socket.addEventListener("close", () => picked || end({ words: LOST }));
    session.socket.addEventListener("message", ({ data }) => {
      const [kind, details] = typeof data === "string" ? JSON.parse(data) : [];
      if (kind === "page") follow("page/");
      if (kind === "picked") picked = true;
      if (kind === "ended") picked ? location.reload() : end(details);
    });
  });
}
