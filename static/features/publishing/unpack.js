// Installs the modules and sprites of a page that has no server. publishing/assets.py fills in `packed`.
{
  const packed = { modules: {}, sprites: [] };
  const imports = Object.entries(packed.modules).map(([name, code]) => [
    name,
    `data:text/javascript;charset=utf-8,${encodeURIComponent(code)}`,
  ]);
  const map = document.createElement("script");
  map.type = "importmap";
  map.textContent = JSON.stringify({ imports: Object.fromEntries(imports) });
  document.head.append(map);

  document.addEventListener("DOMContentLoaded", () => {
    const sprites = `<div class="visually-hidden" aria-hidden="true">${packed.sprites.join("")}</div>`;
    document.body.insertAdjacentHTML("beforeend", sprites);
    // All pages share one folder, so the first word of a file's name says which part of the menu it belongs to.
    const part = (url) => url.pathname.match(/\/(matches|ratings)[^/]*$/)?.[1];
    for (const link of document.querySelectorAll(".masthead nav a")) {
      if (part(link) === part(location)) link.setAttribute("aria-current", "page");
      else link.removeAttribute("aria-current");
    }
  });
}
