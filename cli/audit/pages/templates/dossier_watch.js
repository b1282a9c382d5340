// Opens a sign's replays in the viewer. Each is read from its download, so the page holds it once.
const stage = document.getElementById("stage");

function viewerWith(links) {
  const bytes = Uint8Array.from(atob(document.getElementById("viewer").textContent), (character) =>
    character.charCodeAt(0),
  );
  const page = new DOMParser().parseFromString(new TextDecoder().decode(bytes), "text/html");
  const slot = page.getElementById("attachments");
  const replays = links.map(({ download, href }) => ({ name: download, data: href.split(",")[1] }));
  // With no `<` in it, a file's name cannot end the element.
  const attachments = JSON.stringify({ ...JSON.parse(slot.textContent), replays });
  slot.textContent = attachments.replaceAll("<", "\\u003c");
  return `<!doctype html>${page.documentElement.outerHTML}`;
}

for (const button of document.querySelectorAll(".watch")) {
  button.addEventListener("click", () => {
    const links = [...button.closest(".clip, .card").querySelectorAll("a[download]")];
    const frame = document.createElement("iframe");
    frame.title = "The viewer";
    frame.sandbox = "allow-scripts";
    frame.srcdoc = viewerWith(links);
    const title = button.closest(".card").querySelector("h3").textContent;
    stage.querySelector("strong").textContent = `${title}.`;
    stage.append(frame);
    stage.showModal();
    frame.focus();
  });
}
stage.querySelector("button").addEventListener("click", () => stage.close());
stage.addEventListener("close", () => stage.querySelector("iframe").remove());
