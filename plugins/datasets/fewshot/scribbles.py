import numpy as np
from PIL import Image, ImageDraw

from dabench import Domain, cached_arrays

from ..images import grey_squares
from .new_classes import Characters, NewClasses

SIDE, CANVAS = 16, 48
CLASSES = (300, 50, 100)
DRAWINGS = 12
STROKES = 2
TREMOR = 0.07
# A cubic Bezier curve is these combinations of its four control points.
TIMES = np.linspace(0, 1, 10)[:, None]
BEZIER = np.array([1, 3, 3, 1]) * TIMES ** np.arange(4) * (1 - TIMES) ** np.arange(4)[::-1]


class Scribbles(NewClasses):
    """Made-up characters of two curves each, drawn with an unsteady hand."""

    def characters(self) -> Characters:
        x = cached_arrays(draw)["x"]
        y = np.arange(len(x)) // DRAWINGS
        train, validation, test = (
            Domain("scribbles", x[rows], y[rows])
            for rows in np.split(np.arange(len(x)), DRAWINGS * np.cumsum(CLASSES[:2]))
        )
        return Characters(train, validation, test)


def draw() -> dict[str, np.ndarray]:
    rng = np.random.default_rng(0)
    characters = rng.uniform(0, 1, (sum(CLASSES), STROKES, 4, 2)).repeat(DRAWINGS, axis=0)
    images = []
    for strokes in BEZIER @ rng.normal(characters, TREMOR) * CANVAS:
        canvas = Image.new("L", (CANVAS, CANVAS))
        for stroke in strokes:
            ImageDraw.Draw(canvas).line(stroke.ravel().tolist(), fill=255, width=4)
        images.append(np.asarray(canvas))
    return {"x": grey_squares(images, SIDE)}
