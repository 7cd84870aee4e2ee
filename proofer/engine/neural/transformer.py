"""How well readings fit their context, by a pretrained model. Needs the `neural` extra."""

from collections.abc import Sequence

import torch
import transformers

from proofer.errors import ProoferError

_MOST_TOKENS = 128  # of one reading in its context, which no ordinary text reaches


def _shared_start(sentences: list[list[int]]) -> int:
    differing = (
        at for at, tokens in enumerate(zip(*sentences, strict=False)) if len({*tokens}) > 1
    )
    return next(differing, min(map(len, sentences)))


class Transformer:
    """A causal model such as GPT-2, or a masked one such as XLM-RoBERTa.

    Weights are read from safetensors alone, and no code that comes with a model is run.
    """

    def __init__(self, name: str) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(
                name, trust_remote_code=False
            )
            self.masked: bool = self.tokenizer.mask_token_id is not None
            kind = (
                transformers.AutoModelForMaskedLM
                if self.masked
                else transformers.AutoModelForCausalLM
            )
            self.model = kind.from_pretrained(
                name, use_safetensors=True, trust_remote_code=False, dtype=torch.float32
            ).eval()
        except Exception as error:  # the hub, the tokenizer and the weights each have their own
            cause = str(error).strip().split("\n")[0]
            raise ProoferError(
                f"The language model {name} cannot be loaded ({cause}). Check the connection, or "
                "set PROOFER_NEURAL_MODEL to a model's folder."
            ) from error
        # With a large vocabulary, predicting at every position would take most of the time.
        self._wanted = torch.empty(0)
        self.model.get_output_embeddings().register_forward_pre_hook(
            lambda _, inputs: inputs[0][self._wanted]
        )

    def fits(self, before: str, readings: Sequence[str], after: str) -> list[float]:
        """The log probability of each reading in its place, up to a constant that they share."""
        sentences: list[list[int]] = [
            self.tokenizer(" ".join(f"{before}{reading}{after}".split()))["input_ids"]
            for reading in readings
        ]
        if not self.masked:
            sentences = [[self.tokenizer.eos_token_id, *sentence] for sentence in sentences]
        alike = all(sentence == sentences[0] for sentence in sentences)
        if alike or max(map(len, sentences)) > _MOST_TOKENS:
            return [0.0] * len(readings)
        start = _shared_start(sentences)
        with torch.inference_mode():
            if self.masked:
                return self._masked_fits(sentences, start)
            return self._causal_fits(sentences, start)

    def _causal_fits(self, sentences: list[list[int]], start: int) -> list[float]:
        """Everything from the first difference on is predicted, so the words after count too."""
        targets = [[(at - 1, each[at]) for at in range(start, len(each))] for each in sentences]
        return self._log_probabilities(sentences, targets)

    def _masked_fits(self, sentences: list[list[int]], start: int) -> list[float]:
        """The tokens that differ are unmasked one at a time, from the left."""
        shared_end = _shared_start([sentence[start:][::-1] for sentence in sentences])
        inputs, targets, owners = [], [], []
        for owner, sentence in enumerate(sentences):
            end = len(sentence) - shared_end
            for at in range(start, end):
                masks = [self.tokenizer.mask_token_id] * (end - at)
                inputs.append([*sentence[:at], *masks, *sentence[end:]])
                targets.append([(at, sentence[at])])
                owners.append(owner)
        fits = [0.0] * len(sentences)
        for owner, fit in zip(owners, self._log_probabilities(inputs, targets), strict=True):
            fits[owner] += fit
        return fits

    def _log_probabilities(
        self, inputs: list[list[int]], targets: list[list[tuple[int, int]]]
    ) -> list[float]:
        """For each input, the sum over its targets: a position, and the token predicted there."""
        tokens = torch.zeros(len(inputs), max(map(len, inputs)), dtype=torch.long)
        present = torch.zeros_like(tokens)
        self._wanted = torch.zeros_like(tokens, dtype=torch.bool)
        for row, (sentence, wanted) in enumerate(zip(inputs, targets, strict=True)):
            tokens[row, : len(sentence)] = torch.tensor(sentence)
            present[row, : len(sentence)] = 1
            self._wanted[row, [position for position, _ in wanted]] = True
        logits = self.model(input_ids=tokens, attention_mask=present).logits
        answers = [token for wanted in targets for _, token in wanted]
        each = logits.log_softmax(-1)[range(len(answers)), answers]
        return [float(part.sum()) for part in each.split([len(wanted) for wanted in targets])]
