import numpy as np
import pytest

import dabench
from dabench import InputError
from dabench_plugins.datasets.variants import blended, rotated


def build(**options):
    return dabench.dataset("font-digits", **options).build()


def test_a_quarter_turn_is_exact_and_corners_match_the_background():
    images = np.random.default_rng(0).integers(256, size=(3, 1, 8, 8), dtype=np.uint8)
    np.testing.assert_array_equal(rotated(images, 90), np.rot90(images, axes=(2, 3)))
    assert (rotated(np.full((1, 1, 8, 8), 200, np.uint8), 45) == 200).all()


def test_blending_inverts_a_photo_under_the_strokes():
    photos, inverted = (blended(np.full((5, 1, 8, 8), shade, np.uint8)) for shade in (0, 255))
    assert photos.shape == (5, 3, 8, 8)
    assert len(np.unique(photos, axis=0)) == 5
    np.testing.assert_array_equal(inverted, 255 - photos)


def test_a_colour_variant_puts_every_domain_in_three_channels():
    task, grey = build(target="handwritten-colour"), build()
    assert task.target.x.shape == (len(grey.target), 3, 16, 16)
    np.testing.assert_array_equal(task.sources[0].x, grey.sources[0].x.repeat(3, axis=1))
    assert task.fingerprint == build(target="handwritten-colour").fingerprint


def test_variants_of_one_collection_share_no_image():
    task = build(source=["handwritten", "handwritten-rotated-180"], target="handwritten-rotated-90")
    upright = [
        np.rot90(each.x, -turns, (2, 3)) for each, turns in zip((*task.sources, task.target), (0, 2, 1), strict=True)
    ]
    images = [{image.tobytes() for image in each} for each in upright]
    assert sum(map(len, images)) == len(set.union(*images)) == 1797
    assert min(map(len, images)) > 550


@pytest.mark.parametrize("name", ["Fonts_Rotated_30_Color", " fonts rotated30 colour", "fonts-rotated-390-colour"])
def test_other_spellings_name_the_same_task(name):
    assert dabench.dataset("font-digits", source=name).task_name("") == "fonts-rotated-30-colour->handwritten"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "handwriten-colour"}, "Did you mean 'handwritten'"),
        ({"target": "handwritten-rotated"}, "NAME-rotated-DEGREES"),
        ({"target": "handwritten-rotated--30"}, "NAME-rotated-DEGREES"),
        ({"target": "fonts-rotated-0"}, "must be different domains"),
        ({"source": []}, "at least one source"),
        ({"target_classes": 1}, "target_classes"),
    ],
)
def test_a_wrong_variant_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        build(**options)


def test_a_partial_target_has_fewer_classes_and_the_source_all(real_data):
    task = dabench.dataset("digits", source="usps", target="usps-rotated-30", target_classes=4).build()
    assert set(task.target.y) == set(task.test.y) == {0, 1, 2, 3}
    assert len(task.source_classes) == 10
