// Building elements, and the browser's own services: the clipboard and files.

// An element with properties and children. Strings become text, never markup.
Lab.make = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};

Lab.element = (tag, className = "", textContent = "") => Lab.make(tag, { className, textContent });

Lab.count = (number) => number.toLocaleString("en-US");

Lab.button = (text, onclick, properties = {}) =>
  Lab.make("button", { type: "button", onclick, ...properties }, Lab.make("span", {}, text));

// Copies a text box, and says in `report` whether that worked.
// navigator.clipboard exists only on https and localhost, and a classroom has neither.
Lab.copy = async (box, report) => {
  box.select();
  const copied =
    document.execCommand("copy") ||
    (await navigator.clipboard?.writeText(box.value).then(
      () => true,
      () => false,
    ));
  box.scrollTop = 0;
  report.textContent = copied ? "Copied." : "Select the text and copy it.";
};

Lab.chooseJson = (use) => {
  const input = Lab.make("input", { type: "file", accept: ".json,application/json" });
  input.onchange = () => use(input.files[0]);
  input.click();
};

Lab.download = (name, href) => Lab.make("a", { href, download: name }).click();

Lab.downloadBlob = (name, blob) => {
  const address = URL.createObjectURL(blob);
  Lab.download(name, address);
  setTimeout(() => URL.revokeObjectURL(address), 60000);
};
