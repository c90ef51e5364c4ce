from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from dabench import Domain, cached_arrays

from .digit_pair import Collection, DigitPair
from .images import grey_squares

SIDE = 16
COPIES = 12
FONTS = (
    *(
        f"DejaVu{family}{style}"
        for family in ("Sans", "SansMono")
        for style in ("", "-Bold", "-Oblique", "-BoldOblique")
    ),
    *(f"DejaVuSerif{style}" for style in ("", "-Bold", "-Italic", "-BoldItalic")),
    *(f"STIXGeneral{style}" for style in ("", "Bol", "Italic", "BolIta")),
    *("cmb10", "cmr10", "cmss10", "cmtt10"),
)


class FontDigits(DigitPair):
    """Printed digits, drawn from the fonts that ship with matplotlib, against handwritten ones.

    The handwritten ones are scikit-learn's copy of the UCI optical digits (Alpaydin and Kaynak 1998).
    """

    bases = ("fonts", "handwritten")
    source, target = example_pair = bases

    @staticmethod
    def collection(base: str) -> Collection:
        arrays = cached_arrays(draw_fonts if base == "fonts" else read_handwritten)
        return Collection(Domain(base, arrays["x"], arrays["y"]))


def read_handwritten() -> dict[str, np.ndarray]:
    from sklearn.datasets import load_digits  # slow to import, and needed only once

    digits = load_digits()
    return {"x": grey_squares(np.rint(digits.images * 255 / 16).astype(np.uint8), SIDE), "y": digits.target}


def draw_fonts() -> dict[str, np.ndarray]:
    from matplotlib import get_data_path

    rng = np.random.default_rng(0)
    images, labels = [], []
    for name in FONTS:
        font = ImageFont.truetype(Path(get_data_path(), "fonts", "ttf", f"{name}.ttf"), size=48)
        for digit in np.arange(10).repeat(COPIES):
            images.append(_draw(str(digit), font, rng))
            labels.append(digit)
    return {"x": grey_squares(images, SIDE), "y": np.array(labels)}


def _draw(digit: str, font: ImageFont.FreeTypeFont, rng: np.random.Generator) -> np.ndarray:
    """With its own stroke, tilt and width, and as tall as its square, like the handwritten digits."""
    canvas = Image.new("L", (96, 96))
    ImageDraw.Draw(canvas).text((48, 48), digit, fill=255, font=font, anchor="mm", stroke_width=int(rng.integers(3)))
    canvas = canvas.rotate(rng.uniform(-12, 12), Image.Resampling.BILINEAR)
    glyph = canvas.crop(canvas.getbbox())
    width = round(32 * glyph.width / glyph.height * rng.uniform(0.8, 1.1))
    square = Image.new("L", (32, 32))
    square.paste(glyph.resize((width, 32), Image.Resampling.BILINEAR), ((32 - width) // 2, 0))
    return np.asarray(square)
