"""Pretrained backbones, frozen and fine-tuned, and the streamed images that they read."""

import tracemalloc
from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image

import dabench
from dabench import Domain, ImageFiles, InputError, features_by
from dabench.tracks.adaptation.track import AdaptationTrack
from dabench.training.state import Survey
from dabench_plugins.backbones import pretrained
from dabench_plugins.backbones.pretrained import Pretrained
from dabench_plugins.datasets.office_caltech_photos import photos
from helpers import RESNET, context_for, evaluate, needs_weights, plugin

DINO = "vit_small_patch14_dinov2.lvd142m"


@pytest.fixture
def folders():
    """Stripes of two directions. Each domain repeats one file."""
    for seed, domain in enumerate("abc"):
        for number in range(24):
            pixels = np.random.default_rng([seed, number % 22]).integers(
                60 + 20 * seed, size=(48, 48, 3), dtype=np.uint8
            )
            (pixels if number % 2 else pixels.swapaxes(0, 1))[np.arange(48) % 12 < 6] += 150
            Path(domain, str(number % 2)).mkdir(parents=True, exist_ok=True)
            Image.fromarray(pixels).save(f"{domain}/{number % 2}/{number}.png")


def files(source, target, **options):
    return {"dataset": "files", "source": source, "target": target, **options}


@pytest.mark.parametrize("model", [RESNET, DINO])
def test_features_are_timms_own(model, real_data):
    needs_weights(model)
    timm, images = pretrained._timm(), photos(["dslr"], 224)[0][0].take(np.arange(0, 157, 60))
    peer = timm.create_model(
        model,
        pretrained=True,
        pretrained_cfg_overlay={"file": pretrained.locate(model)[1]},
        num_classes=0,
        **{"img_size": 224} if model == DINO else {},
    )
    mean, std = (np.reshape(peer.pretrained_cfg[name], (3, 1, 1)) for name in ("mean", "std"))
    expected = peer.eval()(torch.tensor((np.asarray(images.x) / 255 - mean) / std).float()).detach()
    np.testing.assert_allclose(features_by(Pretrained((3, 224, 224), model), images, "cpu"), expected, atol=1e-3)


def test_clip_needs_only_its_name(monkeypatch):
    """With random weights in the hub's place."""
    needs_weights(RESNET)
    from safetensors.torch import save_file

    name = "vit_xsmall_patch16_clip_224.tinyclip_yfcc15m"
    original = pretrained._timm().create_model(name)
    save_file(original.state_dict(), "weights.safetensors")
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda *_, **__: "weights.safetensors")
    images = Domain("grey", np.full((2, 1, 8, 8), 255, np.uint8))
    mean, std = (torch.tensor(original.pretrained_cfg[each]).view(3, 1, 1) for each in ("mean", "std"))
    expected = original.eval().forward_head(original.forward_features((torch.ones(2, 3, 224, 224) - mean) / std), True)
    np.testing.assert_allclose(features_by(Pretrained((1, 8, 8), name), images, "cpu"), expected.detach(), atol=1e-4)


def test_a_frozen_backbone_sees_each_distinct_image_once_in_a_grid(folders, in_process, monkeypatch):
    needs_weights(RESNET)
    forward, rows = Pretrained.forward, []
    monkeypatch.setattr(Pretrained, "forward", lambda self, x: rows.append(len(x)) or forward(self, x))
    tasks = [
        {"dataset": "features", "backbone": RESNET, "side": 72, "base": files(*pair)} for pair in ("ab", "ba", "ac")
    ]
    board = dabench.run({"recipe": "linear", "seeds": 2, "tasks": tasks, "methods": ["source-only", "coral"]})
    assert sum(rows) == 3 * 22
    assert board.query("metric == 'accuracy' and method == 'source-only'")["mean"].min() > 0.9


def test_fine_tuning_adapts_on_streamed_images_and_moves_the_backbone_gently(folders):
    needs_weights(RESNET)
    task, method = dabench.dataset("files", source="a", target="b", size=72).build(), plugin("method", "dann")()
    context = context_for(task, recipe="fine-tuned", backbone=RESNET, side=64, steps=30, batch_size=4)
    assert AdaptationTrack().evaluate(task, method, (), context).scores["accuracy"] == 1
    before, after = Pretrained((3, 64, 64), RESNET).layers.conv1.weight, method.network.backbone.layers.conv1.weight
    assert 0 < (before - after).abs().max() < 30 * 1e-4


@pytest.mark.parametrize("model", [RESNET, DINO])
def test_a_pretrained_backbone_holds_nothing_that_a_checkpoint_could_not(model):
    needs_weights(model)
    backbone = Pretrained((3, 28, 28), model, 28)
    start = Survey([backbone], set())
    backbone(torch.zeros(2, 3, 28, 28))
    assert Survey([backbone], set()).changed_since(start) == {}


def test_streamed_images_give_what_decoded_ones_do(folders, monkeypatch):
    monkeypatch.setattr("dabench.training.batches.MAX_HELD_BYTES", 0)
    streamed = dabench.dataset("files", source=["a", "c"], target="b", size=72).build()
    assert isinstance(streamed.target.x, ImageFiles)
    decoded = [Domain(each.name, np.asarray(each.x), each.y) for each in streamed.all_domains()]
    first, second = (
        evaluate(task, "dann", steps=3, batch_size=4)
        for task in (streamed, dabench.AdaptationTask(decoded[:2], decoded[2]))
    )
    np.testing.assert_equal(first.arrays, second.arrays)


def test_a_folder_larger_than_memory_is_never_held(folders):
    few = ImageFiles.of(sorted(Path("a").rglob("*.png")), 224)
    digests = np.random.default_rng(0).integers(256, size=(400_000, 16), dtype=np.uint8)
    huge = Domain("60 GB", ImageFiles(np.resize(few.paths, 400_000), digests, 224), np.arange(400_000) % 2)
    small = Domain("small", few, np.arange(24) % 2)
    tracemalloc.start()
    task = dabench.AdaptationTask(huge, small, transductive=True)
    with pytest.raises(InputError, match=r"400,000 images of 224 pixels would take 60\.2 GB"):
        evaluate(task, "source-only", recipe="linear")
    tracemalloc.reset_peak()
    evaluate(task, "dann", steps=2, batch_size=2, backbone="mlp", precision="fp32")
    assert tracemalloc.get_traced_memory()[1] < 200e6
    tracemalloc.stop()


@pytest.mark.parametrize(
    ("backbone", "message"),
    [("resnet18.a1_ink", f"such as {RESNET}"), ("resnet10t.c3_in1k", "DABENCH_OFFLINE forbids.*hf download timm/")],
)
def test_an_unknown_or_absent_model_is_refused_before_any_run(backbone, message, in_process):
    needs_weights(RESNET)
    with pytest.raises(InputError, match=message):
        dabench.run({"recipe": {"name": "fine-tuned", "backbone": backbone}, "tasks": "font-digits", "methods": "dann"})


def test_a_damaged_photo_is_found_before_any_run(folders):
    Path("b/0/2.png").write_text("not an image")
    with pytest.raises(InputError, match=r"0/2\.png"):
        dabench.dataset("files", source="a", target="b", size=100).build()
