// The scan of the page under the cursor. follower.py says where the cursor is.

const scan = document.getElementById("scan");
const ZOOM_STEP = 1.4;
let state = null;
let zoom = 1;
let server = "";

scan.innerHTML = `
  <header>
    <span role="status"></span>
    <button tabindex="-1" aria-label="Smaller">−</button>
    <button tabindex="-1" aria-label="Larger">+</button>
  </header>
  <div class="window">
    <svg class="page" role="img" aria-label="The scan of the page">
      <g id="marked">
        <image preserveAspectRatio="none" /><g class="lines" /><g class="gaps" /><g class="words" />
      </g>
    </svg>
  </div>
  <svg class="strip" role="img" aria-label="The line, enlarged"><use href="#marked" /></svg>`;
const part = (selector) => scan.querySelector(selector);

function setAll(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function rectangle([left, top, right, bottom]) {
  const margin = (bottom - top) / 8;
  return setAll(document.createElementNS("http://www.w3.org/2000/svg", "rect"), {
    x: left - margin,
    y: top - margin,
    width: Math.max(0, right - left + 2 * margin),
    height: Math.max(0, bottom - top + 2 * margin),
  });
}

function show(next) {
  if (next.zoom !== state?.zoom) zoom = next.zoom ?? 1;
  if (next.page && next.page !== state?.page) {
    const [width, height] = next.size;
    setAll(part("image"), { width, height, href: `${server}image?page=${next.page}` });
    part(".page").setAttribute("viewBox", `0 0 ${width} ${height}`);
  }
  state = next;
  if (scan.hidden === state.wanted) {
    scan.hidden = !state.wanted;
    dispatchEvent(new Event("resize"));
  }
  part("span").textContent = state.problem ?? state.name;
  part(".window").hidden = !state.page;
  for (const kind of ["lines", "words", "gaps"]) {
    part(`.${kind}`).replaceChildren(...(state[kind] ?? []).map(rectangle));
  }
  place();
}

// Scales the page, and brings the word into the middle of the window and of the strip.
function place() {
  const [line, word] = [state?.lines?.[0], state?.words?.[0]];
  part(".strip").style.visibility = line ? "" : "hidden";
  if (!state?.page || scan.hidden) return;
  const frame = part(".window");
  const [width, height] = state.size;
  const scale = zoom * Math.min(frame.offsetWidth / width, frame.offsetHeight / height);
  setAll(part(".page"), { width: Math.floor(width * scale), height: Math.floor(height * scale) });
  if (!line) return;
  const middle = (room) => {
    const box = [state.text, line].find(([left, , right]) => right - left <= room) ?? word;
    return (box[0] + box[2] - room) / 2;
  };
  const top = ((word[1] + word[3]) * scale - frame.clientHeight) / 2;
  frame.scrollTo(middle(frame.clientWidth / scale) * scale, top);

  const strip = part(".strip").getBoundingClientRect();
  const tall = 2 * (line[3] - line[1]);
  const wide = (tall * strip.width) / strip.height;
  const left = Math.max(line[0] - tall / 2, Math.min(middle(wide), line[2] + tall / 2 - wide));
  part(".strip").setAttribute("viewBox", `${left} ${line[1] - tall / 4} ${wide} ${tall}`);
}

function enlarge(by) {
  zoom = Math.max(1, Math.min(8, zoom * by));
  place();
}

async function follow(address) {
  server = address;
  try {
    for (;;) {
      const reply = await fetch(`${server}state?after=${state?.version}`);
      const next = await reply.json();
      if (next.version !== state?.version) show(next);
    }
  } catch {
    part("span").textContent = "proofer has closed. When it runs again, press v there.";
  }
}

part("[aria-label=Smaller]").onclick = () => enlarge(1 / ZOOM_STEP);
part("[aria-label=Larger]").onclick = () => enlarge(ZOOM_STEP);
part(".page").onclick = ({ clientX, clientY }) => {
  const toPage = part(".page").getScreenCTM().inverse();
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toPage);
  fetch(`${server}point?page=${state.page}&x=${Math.round(x)}&y=${Math.round(y)}`, { method: "POST" });
};
addEventListener("resize", place);

if (scan.dataset.follow) {
  follow(scan.dataset.follow);
  addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
    const by = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP }[key];
    if (by && !ctrlKey && !metaKey) enlarge(by);
  });
}
