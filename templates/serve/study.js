// The forms work without this script. It adds keys, and keeps an answer while the connection is down.

const RETRY_MILLISECONDS = 2000;

/** @param {string} html */
function show(html) {
  const next = new DOMParser().parseFromString(html, "text/html");
  document.title = next.title;
  document.body.replaceWith(next.body);
  window.scrollTo(0, 0);
  arrive();
}

function arrive() {
  const first = document.getElementById("answer") ?? document.querySelector("h1");
  first?.focus({ preventScroll: true });
  document.getElementById("onward")?.click();
}

/**
 * The server stores an answer once however often it comes, so it is safe to send it again.
 * @param {HTMLFormElement} form
 * @param {URLSearchParams} body
 */
async function send(form, body) {
  const fault = /** @type {Element} */ (form.querySelector(".fault"));
  try {
    const response = await fetch(form.action, { method: "POST", body });
    const text = await response.text();
    if (response.ok) return show(text);
    if (response.status === 502 || response.status === 504) throw new Error("the proxy has no server");
    fault.textContent = text;
    form.removeAttribute("aria-busy");
  } catch {
    fault.textContent = "The connection is down. Your answer will be sent as soon as it is back.";
    setTimeout(send, RETRY_MILLISECONDS, form, body);
  }
}

document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  event.preventDefault();
  if (form.hasAttribute("aria-busy")) return;
  form.setAttribute("aria-busy", "true");
  const body = new URLSearchParams();
  new FormData(form, event.submitter).forEach((value, name) => body.append(name, String(value)));
  send(form, body);
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || !/^[1-9]$/.test(event.key)) return;
  const choice = document.querySelectorAll("form:not([aria-busy]) [type=radio]")[Number(event.key) - 1];
  if (choice instanceof HTMLInputElement) {
    choice.checked = true;
    choice.focus();
  }
});

arrive();
