// @ts-check
// Added to the page under test: once the demo stops, posts its picture, or else its message.

new MutationObserver(() => {
  const state = document.body.dataset.state;
  if (state === "finished") {
    document.querySelector("canvas")?.toBlob((body) => fetch("/picture", { method: "POST", body }));
  } else if (state === "failed") {
    fetch("/message", { method: "POST", body: document.getElementById("message")?.textContent });
  }
}).observe(document.body, { attributes: true });
