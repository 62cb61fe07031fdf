// @ts-check
// Added to the page under test: once the demo stops, posts its picture, or else its message.

// Chromium reports a device's errors late or not at all, unless someone listens.
const requestDevice = globalThis.GPUAdapter?.prototype.requestDevice;
if (requestDevice) {
  GPUAdapter.prototype.requestDevice = async function (/** @type {GPUDeviceDescriptor} */ descriptor) {
    const device = await requestDevice.call(this, descriptor);
    device.addEventListener("uncapturederror", (event) => console.error(event.error.message));
    return device;
  };
}

new MutationObserver(() => {
  const state = document.body.dataset.state;
  if (state === "finished") {
    document.querySelector("canvas")?.toBlob((body) => fetch("/picture", { method: "POST", body }));
  } else if (state === "failed") {
    fetch("/message", { method: "POST", body: document.getElementById("message")?.textContent });
  }
}).observe(document.body, { attributes: true });
