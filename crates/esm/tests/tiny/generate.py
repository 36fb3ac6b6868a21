"""Writes a tiny random ESM-2 model, and what `transformers` makes of some sequences."""

from pathlib import Path

import torch
from safetensors.torch import save_file
from transformers import EsmConfig, EsmModel

FOLDER = Path(__file__).parent
LETTERS = "....LAGVSERTIDPKQNFYMHWCXBUZO"
SEQUENCES = [
    "M",
    "ACDEFGHIKLMNPQRSTVWYXBUZO",
    "MQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEGIPPDQQRLIFAGKQLEDGRTLSDYNIQKESTLHLVLRLRGG",
]


def main() -> None:
    torch.manual_seed(1)
    torch.set_grad_enabled(False)
    config = EsmConfig(
        vocab_size=33,
        pad_token_id=1,
        mask_token_id=32,
        hidden_size=32,
        intermediate_size=96,
        num_attention_heads=2,
        num_hidden_layers=2,
        layer_norm_eps=1e-5,
        position_embedding_type="rotary",
        emb_layer_norm_before=False,
        token_dropout=True,
    )
    config.save_pretrained(FOLDER)
    model = EsmModel(config, add_pooling_layer=False).eval()
    for parameter in model.parameters():
        parameter.add_(0.2 * torch.randn_like(parameter))
    weights = {f"esm.{name}": value.data for name, value in model.named_parameters()}
    # The published files keep the rotary frequencies in the layers.
    frequencies = "esm.encoder.layer.0.attention.self.rotary_embeddings.inv_freq"
    weights[frequencies] = model.rotary_embeddings.inv_freq
    save_file(weights, FOLDER / "model.safetensors")
    expected = {}
    for sequence in SEQUENCES:
        tokens = torch.tensor([[0, *map(LETTERS.index, sequence), 2]])
        expected[sequence] = model(tokens).last_hidden_state[0, 1:-1]
    save_file(expected, FOLDER / "expected.safetensors")


if __name__ == "__main__":
    main()
