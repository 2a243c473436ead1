# /// script
# dependencies = ["fonttools[woff]>=4.55,<5", "shapely>=2,<3"]
# ///
"""Draws arena.woff2, the site's display face: block capitals with cut corners. Run it with `uv run`.

A glyph is a few strokes of a square pen, as "x,y x,y ..." with ";" between them. The pen's centre runs from
y = 0 on the baseline to y = 8 at the top, and from x = 0 to the glyph's width.
"""

import unicodedata
from pathlib import Path

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from shapely import LineString, box, get_parts, union_all
from shapely.affinity import translate
from shapely.geometry.polygon import orient

UNIT = 72
PEN = 1.1
BEARING = 0.45

RING = "2,0 4,0 5,1 5,7 4,8 1,8 0,7 0,1 1,0 2,0"
BOWL = "0,0 0,8 4,8 5,7 5,4.4 4,3.4 0,3.4"
GLYPHS = {
    "A": (5, "0,0 0,6.4 1.6,8 3.4,8 5,6.4 5,0; 0,3 5,3"),
    "B": (5, "0,4 0,8 3.8,8 4.8,7 4.8,5.2 3.7,4.1 0,4.1; 3.2,4.1 3.8,4.1 5,2.9 5,1 4,0 0,0 0,4"),
    "C": (5, "5,6.6 5,7 4,8 1,8 0,7 0,1 1,0 4,0 5,1 5,1.4"),
    "D": (5, "0,4 0,8 3.5,8 5,6.5 5,1.5 3.5,0 0,0 0,4"),
    "E": (4.3, "4.3,8 0,8 0,0 4.3,0; 0,4.1 3.3,4.1"),
    "F": (4.2, "4.2,8 0,8 0,0; 0,3.8 3.3,3.8"),
    "G": (5, "5,6.9 5,7 4,8 1,8 0,7 0,1 1,0 4,0 5,1 5,3.6 3.3,3.6"),
    "H": (5, "0,0 0,8; 5,0 5,8; 0,4 5,4"),
    "I": (0, "0,0 0,8"),
    "J": (4.4, "4.4,8 4.4,1 3.4,0 1,0 0,1 0,1.8"),
    "K": (5, "0,0 0,8; 5.2,9.8 1.8,4 5.2,-1.8; 0,4 1,4"),
    "L": (4, "0,8 0,0 4,0"),
    "M": (7, "0,0 0,8; 7,0 7,8; 0,9.4 3.5,3.2 7,9.4"),
    "N": (5.3, "0,0 0,8; 5.3,0 5.3,8; 0.1,9 5.2,-1"),
    "O": (5, RING),
    "P": (5, BOWL),
    "Q": (5, RING + "; 3.4,1.8 5.4,-0.6"),
    "R": (5, BOWL + "; 2.9,2.9 5.1,-1.8"),
    "S": (5, "5,6.9 5,7 4,8 1,8 0,7 0,5.1 1,4.1 4,4.1 5,3.1 5,1 4,0 1,0 0,1 0,1.1"),
    "T": (5, "0,8 5,8; 2.5,8 2.5,0"),
    "U": (5, "0,8 0,1 1,0 4,0 5,1 5,8"),
    "V": (5.6, "-0.1,10 2.8,-1 5.7,10"),
    "W": (8.6, "-0.1,10 2,-1 4.3,7.4 6.6,-1 8.7,10"),
    "X": (5.4, "-0.2,10 5.6,-2; 5.6,10 -0.2,-2"),
    "Y": (5, "0,8 0,4.8 1,3.8 4,3.8 5,4.8 5,8; 2.5,3.8 2.5,0"),
    "Z": (4.8, "0,8 4.8,8 4.8,6.8 0,1.2 0,0 4.8,0"),
    "0": (5, RING),
    "1": (5, "0.6,8 2.6,8 2.6,0; 0.3,0 4.8,0"),
    "2": (5, "0,6.7 0,7 1,8 4,8 5,7 5,5.2 0,1.6 0,0 5,0"),
    "3": (5, "0,6.9 0,7 1,8 4,8 5,7 5,5.3 3.8,4.1 2.6,4.1; 3,4.1 3.8,4.1 5,2.9 5,1 4,0 1,0 0,1 0,1.1"),
    "4": (5, "0,8 0,3.8 1,2.8 5,2.8; 4.4,8 4.4,0"),
    "5": (5, "4.7,8 0,8 0,4.5 4,4.5 5,3.5 5,1 4,0 1,0 0,1 0,1.2"),
    "6": (5, "4,8 1,8 0,7 0,1 1,0 4,0 5,1 5,3.4 4,4.4 0,4.4"),
    "7": (5, "0,8 5,8 5,6.8 1.3,-2"),
    "8": (5, "2,4.1 3.8,4.1 4.9,5.2 4.9,7 3.9,8 1.1,8 0.1,7 0.1,5.2 1.2,4.1 2,4.1;"
             "2,4.1 3.8,4.1 5,2.9 5,1 4,0 1,0 0,1 0,2.9 1.2,4.1 2,4.1"),
    "9": (5, "1,0 4,0 5,1 5,7 4,8 1,8 0,7 0,4.6 1,3.6 5,3.6"),
    ".": (0, "0,0 0,0.1"),
    ",": (0, "0,0.1 0,-0.9"),
    ":": (0, "0,0.8 0,0.9; 0,5.6 0,5.7"),
    "!": (0, "0,0 0,0.1; 0,3.4 0,8"),
    "?": (4.6, "2.2,0 2.2,0.1; 0,6.9 0,7 1,8 3.6,8 4.6,7 4.6,5.6 2.2,3.9 2.2,3.3"),
    "'’": (0, "0,8 0,6.4"),
    "-": (1.8, "0,3.6 1.8,3.6"),
    "–−": (3.6, "0,3.8 3.6,3.8"),
    "_": (4, "0,-0.9 4,-0.9"),
    "+": (4.2, "0,4 4.2,4; 2.1,1.9 2.1,6.1"),
    "·": (0, "0,3.9 0,4"),
    "/": (3, "-0.2,-2 3.2,10"),
    "(": (1.2, "1.2,8 1,8 0,7 0,1 1,0 1.2,0"),
    ")": (1.2, "0,8 0.2,8 1.2,7 1.2,1 0.2,0 0,0"),
    "#": (6, "1.2,0 1.2,8; 4.8,0 4.8,8; 0,2 6,2; 0,6 6,6"),
    "%": (6.4, "1,-2 5.4,10; 0,6.6 0,7.6; 6.4,0.4 6.4,1.4"),
}  # fmt: skip
DESCENDING = ",_"
# By combining character, around the middle of the letter.
ACCENTS = {
    "\u0300": "-0.7,11.2 0.5,10.6",
    "\u0301": "0.7,11.2 -0.5,10.6",
    "\u0302": "-1.2,10.5 0,11.2 1.2,10.5",
    "\u0303": "-1.5,10.6 -0.6,11.1 0.6,10.6 1.5,11.1",
    "\u0308": "-1.3,10.6 -1.3,10.9; 1.3,10.6 1.3,10.9",
    "\u030a": "0,10.6 0,10.9",
    "\u0327": "0.3,-1.2 0.3,-2 -0.6,-2.4",
}


def ink(strokes, pen):
    lines = ([tuple(map(float, at.split(","))) for at in stroke.split()] for stroke in strokes.split(";"))
    return union_all([LineString(line).buffer(pen, cap_style="square", join_style="mitre") for line in lines])


def shapes():
    """Each glyph's characters, width and outline."""
    for characters, (width, strokes) in GLYPHS.items():
        floor = -3 if characters in DESCENDING else -PEN
        shape = ink(strokes, PEN) & box(-PEN, floor, width + PEN, 8 + PEN)
        yield characters + characters.lower(), width, shape
        for accent, marks in ACCENTS.items():
            letter = unicodedata.normalize("NFC", characters + accent)
            if len(letter) == 1 and ord(letter) < 0x100:
                yield letter + letter.lower(), width, shape | translate(ink(marks, 0.7), width / 2)


def outline(shape):
    pen = TTGlyphPen(None)
    for part in get_parts(shape.simplify(0.01)):
        clockwise = orient(part, -1)
        for ring in (clockwise.exterior, *clockwise.interiors):
            first, *rest = [((x + PEN + BEARING) * UNIT, (y + PEN) * UNIT) for x, y in ring.coords[:-1]]
            pen.moveTo(first)
            for point in rest:
                pen.lineTo(point)
            pen.closePath()
    return pen.glyph()


def main():
    glyphs = {name: TTGlyphPen(None).glyph() for name in (".notdef", "space")}
    advances = dict.fromkeys(glyphs, 270)
    names = {ord(" "): "space", 0xA0: "space"}
    for characters, width, shape in shapes():
        name = f"uni{ord(characters[0]):04X}"
        glyphs[name], advances[name] = outline(shape), round((width + 2 * (PEN + BEARING)) * UNIT)
        names |= dict.fromkeys(map(ord, characters), name)
    font = FontBuilder(1000, isTTF=True)
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap(names)
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics({name: (advances[name], getattr(glyphs[name], "xMin", 0)) for name in glyphs})
    font.setupHorizontalHeader(ascent=960, descent=-225)
    font.setupNameTable({"familyName": "Arena", "styleName": "Regular"})
    font.setupOS2(sTypoAscender=960, sTypoDescender=-225, usWinAscent=960, usWinDescent=225, fsType=0)
    font.setupPost()
    font.font.flavor = "woff2"
    font.save(Path(__file__).with_name("arena.woff2"))


if __name__ == "__main__":
    main()
