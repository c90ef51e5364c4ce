"""Any of timm's pretrained image encoders, by name."""

from contextlib import suppress
from difflib import get_close_matches
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from dabench import Backbone, Domain, InputError, import_torchvision, is_offline

MAX_SIDE = 224


class Pretrained(Backbone):
    """Without its head. Images are resized to `side`, by default that of its training, or 224 if that was more."""

    def __init__(self, input_shape: tuple[int, ...], model: str, side: int | None = None) -> None:
        self._model, self._side = model, side
        super().__init__(input_shape)

    def build(self, input_shape: tuple[int, ...]) -> nn.Module:
        if input_shape[0] not in (1, 3):
            raise InputError(f"a pretrained backbone takes grey or RGB images, not {input_shape[0]} channels")
        config, weights = locate(self._model)
        side = self._side or min(MAX_SIDE, config.input_size[-1])
        resized = {"img_size": side} if config.fixed_input_size else {}  # its position embeddings are resampled
        self._side, self._moments = side, (config.mean, config.std)
        return _timm().create_model(
            self._model, pretrained=True, pretrained_cfg_overlay={"file": weights}, num_classes=0, **resized
        )

    def preprocessing(self, data: Domain) -> nn.Module:
        assert self._side
        is_bytes = data.x.dtype == "uint8"
        return AsItWasTrained(self._side, *self._moments, *((0, 255) if is_bytes else (data.x.min(), data.x.max())))


class AsItWasTrained(nn.Module):
    mean: Tensor
    std: Tensor

    def __init__(self, side: int, mean: Any, std: Any, black: float, white: float) -> None:
        super().__init__()
        self.side, span = side, float(white - black) or 1.0
        self.register_buffer("mean", float(black) + span * torch.tensor(mean).view(-1, 1, 1))
        self.register_buffer("std", span * torch.tensor(std).view(-1, 1, 1))

    def forward(self, x: Tensor) -> Tensor:
        x = x.float()
        if x.shape[2:] != (self.side, self.side):
            x = F.interpolate(x, self.side, mode="bilinear", antialias=True)
        return ((x - self.mean) / self.std).contiguous(memory_format=torch.channels_last)


def locate(model: str) -> tuple[Any, str]:
    """Its configuration, and the file of its weights. Only safetensors are taken, so that nothing is unpickled."""
    timm = _timm()
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError

    known = timm.list_pretrained()
    if model not in known:
        near = get_close_matches(model, known, n=3, cutoff=0.3)
        raise InputError(f"timm has no pretrained model {model!r}. Give its whole name, such as {' or '.join(near)}")
    config = timm.models.get_pretrained_cfg(model)
    if not config.hf_hub_id:
        raise InputError(f"the weights of {model} are not on the Hugging Face hub")
    file = "open_clip_model.safetensors" if "open_clip" in (config.hf_hub_filename or "") else "model.safetensors"
    with suppress(LocalEntryNotFoundError):
        return config, hf_hub_download(config.hf_hub_id, file, local_files_only=True)
    if is_offline():
        raise InputError(f"DABENCH_OFFLINE forbids downloading {model}. Run: hf download {config.hf_hub_id} {file}")
    try:
        return config, hf_hub_download(config.hf_hub_id, file)
    except (HfHubHTTPError, LocalEntryNotFoundError) as error:
        raise InputError(f"cannot download {file} of {config.hf_hub_id}: {error}") from None


def _timm() -> Any:
    if not find_spec("timm"):
        raise InputError("pretrained backbones need a package that is not installed. Run: pip install timm")
    import_torchvision()
    return import_module("timm")
