"""A local Hugging Face translation model: Opus-MT (Marian) or T5."""

from collections.abc import Iterator, Sequence
from typing import Any

from srsadapt import net
from srsadapt.errors import SourceError, import_extra
from srsadapt.languages import Language, language
from srsadapt.parallel import batches
from srsadapt.text import clean
from srsadapt.translators.model import Request, without_full_stop

_BATCH = 32
# Where the best Opus-MT model from English is not called opus-mt-en-<code>.
_OPUS_NAMES = {"pt": "opus-mt-tc-big-en-pt", "tr": "opus-mt-tc-big-en-tr", "ja": "opus-tatoeba-en-ja"}


class HuggingFace:
    def __init__(self, name: str, lang: Language) -> None:
        self._name = name or f"Helsinki-NLP/{_OPUS_NAMES.get(lang.code, f'opus-mt-en-{lang.code}')}"
        self._lang = lang

    def translate(self, requests: Sequence[Request]) -> Iterator[tuple[Request, str]]:
        torch, transformers = import_extra("torch", "hf"), import_extra("transformers", "hf")
        try:
            tokenizer = transformers.AutoTokenizer.from_pretrained(self._name, local_files_only=net.offline())
            model = transformers.AutoModelForSeq2SeqLM.from_pretrained(self._name, local_files_only=net.offline())
        except (OSError, ValueError) as error:
            raise SourceError(f"{self._name} could not be loaded ({str(error).splitlines()[0]})") from None
        model.to("cuda" if torch.cuda.is_available() else "cpu")
        prefix = self._prefix(model.config, tokenizer)
        for batch in batches(sorted(requests, key=lambda request: len(request.text)), _BATCH):
            inputs = tokenizer([prefix + r.text for r in batch], return_tensors="pt", padding=True, truncation=True)
            longest = 16 + 2 * inputs["input_ids"].shape[1]
            output = model.generate(**inputs.to(model.device), max_length=longest, num_beams=4, do_sample=False)
            for request, answer in zip(batch, tokenizer.batch_decode(output, skip_special_tokens=True), strict=True):
                yield request, without_full_stop(request, clean(answer))

    def _prefix(self, config: Any, tokenizer: Any) -> str:
        """What tells this model the target language. Without it, a model answers in some other one."""
        if config.model_type == "marian":
            codes = [token for token in tokenizer.get_vocab() if token.startswith(">>")]
            ours = [code for code in codes if self._lang.covers(code.strip("<>").replace("cmn", "zh"))]
            if ours or not codes:
                return f"{ours[0]} " if ours else ""
        elif config.model_type == "t5":
            tasks = getattr(config, "task_specific_params", None)
            if not tasks or f"translation_en_to_{self._lang.code}" in tasks:
                return f"translate English to {language(self._lang.code).name}: "
        else:
            raise SourceError(f"{self._name} is a {config.model_type} model; Opus-MT (Marian) and T5 are supported")
        raise SourceError(f"{self._name} does not translate into {self._lang.name}")
