"""Measures the text on a page as the browser has laid it out."""

from typing import NamedTuple

MEASURE = """() => {
    const texts = [];
    const roots = [document.body, ...[...document.querySelectorAll("count-down")].map(it => it.shadowRoot)];
    for (const root of roots) {
        const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
        while (walker.nextNode()) {
            const node = walker.currentNode, element = node.parentElement ?? root.host;
            const isShown = element.checkVisibility({opacityProperty: true, visibilityProperty: true});
            if (!node.data.trim() || !isShown || element.closest(".visually-hidden, .skip-link")) continue;
            const range = new Range();
            range.selectNodeContents(node);
            const size = parseFloat(getComputedStyle(element).fontSize);
            texts.push({words: node.data.trim(), element, size, lines: [...range.getClientRects()]});
        }
    }
    // A line's box is taller than its letters.
    const letters = ({left, right, top, bottom}, size) => {
        const middle = (top + bottom) / 2;
        return {left: left + 1, right: right - 1, top: middle - 0.36 * size, bottom: middle + 0.36 * size};
    };
    const within = (a, b) => a.left >= b.left && a.right <= b.right && a.top >= b.top && a.bottom <= b.bottom;
    const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const boxes = texts.map(it => it.lines.filter(line => line.width > 2).map(line => letters(line, it.size)));
    const cutOff = texts.flatMap(({words, element}, index) => {
        const frames = [new DOMRect(0, 0, innerWidth, innerHeight)];
        for (let it = element; it; it = it.parentElement) {
            if (getComputedStyle(it).overflow !== "visible") frames.push(it.getBoundingClientRect());
        }
        if (!boxes[index].every(box => frames.every(frame => within(box, frame)))) return [`cut off: ${words}`];
        const other = boxes.findIndex((own, n) => n > index && own.some(a => boxes[index].some(b => meet(a, b))));
        return other < 0 ? [] : [`${words} overlaps ${texts[other].words}`];
    });
    return [texts.map(it => [it.words, it.size]), cutOff];
}"""


class Text(NamedTuple):
    sizes: list
    cut_off: list
    """By the screen's edge, by a box that hides its overflow, or by other text."""

    @property
    def shown(self):
        return {words for words, _ in self.sizes}

    def smaller_than(self, pixels):
        return [f"{size:.3g}px: {words[:60]}" for words, size in self.sizes if size < pixels - 0.01]


def measure_text(page):
    return Text(*page.evaluate(MEASURE))
