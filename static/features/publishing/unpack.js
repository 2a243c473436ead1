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
  });
}
