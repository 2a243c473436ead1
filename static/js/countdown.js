// <count-down seconds="90" done="Time is up">. It counts from the server's figure, since a phone's clock may be off.

function clockFace(seconds) {
  const twoDigits = (part) => String(Math.floor(part)).padStart(2, "0");
  const hours = seconds >= 3600 ? `${Math.floor(seconds / 3600)}:` : "";
  return `${hours}${twoDigits((seconds / 60) % 60)}:${twoDigits(seconds % 60)}`;
}

customElements.define(
  "count-down",
  class extends HTMLElement {
    static observedAttributes = ["seconds"];
    face = this.attachShadow({ mode: "open" });

    attributeChangedCallback(_attribute, _before, seconds) {
      this.end = Date.now() + 1000 * Number(seconds);
      this.tick();
    }

    connectedCallback() {
      this.timer = setInterval(() => this.tick(), 1000);
    }

    disconnectedCallback() {
      clearInterval(this.timer);
    }

    tick() {
      const left = Math.max(0, Math.round((this.end - Date.now()) / 1000));
      this.face.textContent = (!left && this.getAttribute("done")) || clockFace(left);
    }
  },
);
